//! How fast a device was when it was measured.

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::{Call, Failure, record};

record! {
    pub struct Speed {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fp32_gflops: Option<Number>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fp64_gflops: Option<Number>,
        /// A kernel reading global memory, in 10^9 bytes a second.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub memory_gb_per_s: Option<Number>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub to_device_gb_per_s: Option<Number>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub from_device_gb_per_s: Option<Number>,
        /// From queueing a kernel to its start, in microseconds.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub launch_latency_us: Option<Number>,
        /// The measurements that were tried and gave no figure.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub failures: Vec<SpeedFailure>,
    }
}

record! {
    pub struct SpeedFailure {
        /// The member that would have held the figure, or clpeak's name for a test that has none.
        pub measure: String,
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        pub call: Call,
        pub error: Failure,
    }
}

/// One of the figures in [`Speed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Measure {
    Fp32,
    Fp64,
    Memory,
    ToDevice,
    FromDevice,
    LaunchLatency,
}

impl SpeedFailure {
    /// A timer that is too coarse to give a figure is none.
    pub fn is_fault(&self) -> bool {
        !matches!(self.error, Failure::BadReply(_))
    }

    /// The measurement in words, or by its name if it is of a later release.
    pub fn label(&self) -> &str {
        let known = Measure::ALL.into_iter().find(|measure| measure.name() == self.measure);
        known.map_or(&self.measure, |measure| measure.label())
    }
}

impl Measure {
    pub const ALL: [Self; 6] =
        [Self::Fp32, Self::Fp64, Self::Memory, Self::ToDevice, Self::FromDevice, Self::LaunchLatency];

    /// Its member in the dump.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fp32 => "fp32_gflops",
            Self::Fp64 => "fp64_gflops",
            Self::Memory => "memory_gb_per_s",
            Self::ToDevice => "to_device_gb_per_s",
            Self::FromDevice => "from_device_gb_per_s",
            Self::LaunchLatency => "launch_latency_us",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Fp32 => "Single precision",
            Self::Fp64 => "Double precision",
            Self::Memory => "Memory bandwidth",
            Self::ToDevice => "Transfer to the device",
            Self::FromDevice => "Transfer from the device",
            Self::LaunchLatency => "Launch latency",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Fp32 | Self::Fp64 => "GFLOPS",
            Self::Memory | Self::ToDevice | Self::FromDevice => "GB/s",
            Self::LaunchLatency => "µs",
        }
    }

    pub fn lower_is_better(self) -> bool {
        self == Self::LaunchLatency
    }
}

impl Speed {
    /// Its errors, crashes and hangs.
    pub fn faults(&self) -> impl Iterator<Item = &SpeedFailure> {
        self.failures.iter().filter(|failure| failure.is_fault())
    }

    pub fn get(&self, measure: Measure) -> Option<f64> {
        let figure = match measure {
            Measure::Fp32 => &self.fp32_gflops,
            Measure::Fp64 => &self.fp64_gflops,
            Measure::Memory => &self.memory_gb_per_s,
            Measure::ToDevice => &self.to_device_gb_per_s,
            Measure::FromDevice => &self.from_device_gb_per_s,
            Measure::LaunchLatency => &self.launch_latency_us,
        };
        figure.as_ref()?.as_f64()
    }

    pub fn set(&mut self, measure: Measure, value: f64) {
        let figure = match measure {
            Measure::Fp32 => &mut self.fp32_gflops,
            Measure::Fp64 => &mut self.fp64_gflops,
            Measure::Memory => &mut self.memory_gb_per_s,
            Measure::ToDevice => &mut self.to_device_gb_per_s,
            Measure::FromDevice => &mut self.from_device_gb_per_s,
            Measure::LaunchLatency => &mut self.launch_latency_us,
        };
        let is_whole = value >= 0.0 && value.fract() == 0.0;
        *figure = if is_whole { Some(Number::from(value as u64)) } else { Number::from_f64(value) };
    }

    pub fn failure(&self, measure: Measure) -> Option<&SpeedFailure> {
        self.failures.iter().find(|failure| failure.measure == measure.name())
    }
}
