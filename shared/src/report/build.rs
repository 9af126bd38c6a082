//! The outcome of building somebody's own source file on a device.

use std::collections::BTreeMap;

use super::binary::FigureRow;
use super::{Binary, Call, Device, Failure, Figure, KernelResources, Subject, Value, record};
use crate::catalogue::{Key, Unit};

/// The most kernels of one build that are judged and compared. Each is looked up among the binary's.
const MAX_KERNELS: usize = 1024;

record! {
    pub struct Build {
        /// The file's name. Its text is never recorded.
        pub source: String,
        /// The file's SHA-256, in hexadecimal.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub sha256: Option<String>,
        /// One SHA-256 for all the files that it includes. Absent without any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub included_sha256: Option<String>,
        #[serde(default)]
        pub options: String,
        pub built: bool,
        /// The compiler's messages, without the lines of source that they quote.
        #[serde(default)]
        pub log: String,
        /// How long `clBuildProgram` took.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub milliseconds: Option<u64>,
        /// The first call that failed. One can fail after the program has built.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
        pub failed_call: Option<Call>,
        /// How that call failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<Failure>,
        #[serde(default)]
        pub kernels: Vec<BuiltKernel>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub binary: Option<Binary>,
    }
}

record! {
    pub struct BuiltKernel {
        pub name: String,
        #[serde(default)]
        pub properties: KernelProperties,
        /// Why a property is missing, by its name, or why the kernel is, under `clCreateKernel`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub errors: BTreeMap<String, Failure>,
    }
}

record! {
    /// The driver's answers to `clGetKernelWorkGroupInfo`.
    pub struct KernelProperties {
        #[serde(rename = "CL_KERNEL_WORK_GROUP_SIZE", default, skip_serializing_if = "Option::is_none")]
        pub work_group_size: Option<u64>,
        /// The size that the source demands with `reqd_work_group_size`. Absent when it demands none.
        #[serde(rename = "CL_KERNEL_COMPILE_WORK_GROUP_SIZE", default, skip_serializing_if = "Option::is_none")]
        pub required_work_group_size: Option<[u64; 3]>,
        #[serde(rename = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE")]
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub preferred_multiple: Option<u64>,
        #[serde(rename = "CL_KERNEL_LOCAL_MEM_SIZE", default, skip_serializing_if = "Option::is_none")]
        pub local_memory: Option<u64>,
        #[serde(rename = "CL_KERNEL_PRIVATE_MEM_SIZE", default, skip_serializing_if = "Option::is_none")]
        pub private_memory: Option<u64>,
    }
}

/// What became of a source file on a device, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuildOutcome {
    Builds,
    /// It builds, but a kernel needs more than the device has.
    DoesNotFit,
    Fails,
    Crashes,
    TimesOut,
}

impl BuildOutcome {
    pub fn words(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::DoesNotFit => "does not fit",
            Self::Fails => "does not build",
            Self::Crashes => "crashes the driver",
            Self::TimesOut => "times out",
        }
    }
}

/// A limit that a kernel exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    LocalMemory {
        needed: u64,
        limit: u64,
    },
    /// The required work-group has more work-items than the device allows.
    WorkGroup {
        needed: u64,
        limit: u64,
    },
    /// The same, in one dimension, counted from 0.
    Dimension {
        dimension: usize,
        needed: u64,
        limit: u64,
    },
    /// The device allows the required work-group, but the driver gives this kernel a lower limit.
    OwnLimit {
        needed: u64,
        limit: u64,
    },
}

impl Build {
    /// The file and its options, as in `blur.cl -DN=4`. Builds with the same title are compared.
    pub fn title(&self) -> String {
        format!("{} {}", self.source, self.options.trim()).trim_end().into()
    }

    pub fn outcome(&self, device: &Device) -> BuildOutcome {
        // Drivers launch beyond a kernel's own limit often enough that it is no proof.
        let cannot_fit = |kernel| !matches!(self.misfit(kernel, device), None | Some(Misfit::OwnLimit { .. }));
        match &self.error {
            Some(Failure::Timeout) if !self.was_binary_too_slow() => BuildOutcome::TimesOut,
            Some(error) if error.is_fatal() && *error != Failure::Timeout => BuildOutcome::Crashes,
            _ if !self.built || self.kernels.iter().any(|kernel| kernel.creation_error().is_some()) => {
                BuildOutcome::Fails
            }
            _ if self.listed_kernels().any(cannot_fit) => BuildOutcome::DoesNotFit,
            _ => BuildOutcome::Builds,
        }
    }

    /// PoCL compiles every kernel to machine code when it is asked for the binary, which a program need never do.
    pub fn was_binary_too_slow(&self) -> bool {
        let is_of_binary = self.failed_call.as_ref().is_some_and(|call| call.function() == Call::clGetProgramInfo);
        self.built && is_of_binary && self.error == Some(Failure::Timeout)
    }

    /// Such as `clBuildProgram: crash: SIGSEGV`.
    pub fn failure(&self) -> Option<String> {
        let error = self.error.as_ref()?;
        Some(self.failed_call.as_ref().map_or(error.to_string(), |call| format!("{call}: {error}")))
    }

    /// Such as `asking blur for CL_KERNEL_WORK_GROUP_SIZE gave CL_OUT_OF_RESOURCES`. Whether it fits is then not known.
    pub fn failed_query(&self) -> Option<String> {
        let mut created = self.kernels.iter().filter(|kernel| kernel.creation_error().is_none());
        let of_kernel = created.find_map(|kernel| {
            let (name, error) = kernel.errors.first_key_value()?;
            Some(format!("asking {} for {name} gave {error}", kernel.name))
        });
        if of_kernel.is_some() || !self.built || self.was_binary_too_slow() {
            return of_kernel;
        }
        Some(format!("a later call failed ({})", self.failure()?))
    }

    /// What `source` starts with where a watched program gave a binary, or intermediate code such as SPIR-V.
    pub const BINARY_PREFIX: &str = "binary ";
    pub const IL_PREFIX: &str = "il ";

    /// Whether a watched program made it from a binary, as from a cache.
    pub fn is_from_binary(&self) -> bool {
        self.source.starts_with(Self::BINARY_PREFIX)
    }

    pub fn is_from_il(&self) -> bool {
        self.source.starts_with(Self::IL_PREFIX)
    }

    /// The lines of its log that speak of an error.
    pub fn error_lines(&self) -> impl Iterator<Item = &str> {
        self.log.lines().map(str::trim).filter(|line| line.to_ascii_lowercase().contains("error"))
    }

    /// The first of those, or else the log's first line.
    pub fn first_error(&self) -> Option<&str> {
        self.error_lines().next().or_else(|| self.log.lines().map(str::trim).find(|line| !line.is_empty()))
    }

    /// Why it did not build, without what stands before the word `error`, which may name a temporary file.
    pub fn error_message(&self) -> Option<&str> {
        let (_, message) = self.error_lines().find_map(|line| line.rsplit_once("error:"))?;
        (!self.built).then(|| message.trim())
    }

    pub fn listed_kernels(&self) -> impl Iterator<Item = &BuiltKernel> {
        self.kernels.iter().take(MAX_KERNELS)
    }

    /// What the binary records about that kernel.
    pub fn resources(&self, kernel: &BuiltKernel) -> Option<&KernelResources> {
        self.binary.as_ref()?.kernels.iter().find(|resources| resources.name == kernel.name)
    }

    /// The driver's answers about a kernel, then what the binary adds.
    pub fn figures(&self, kernel: &BuiltKernel) -> Vec<Figure> {
        let mut figures = kernel.properties.figures();
        figures.extend(self.resources(kernel).map(KernelResources::figures).unwrap_or_default());
        figures
    }

    pub fn code(&self) -> Option<&str> {
        self.binary.as_ref()?.code.as_deref()
    }

    /// The first limit of the device that the kernel exceeds.
    pub fn misfit(&self, kernel: &BuiltKernel, device: &Device) -> Option<Misfit> {
        self.local_memory_misfit(kernel, device).or_else(|| work_group_misfit(&kernel.properties, device))
    }

    fn local_memory_misfit(&self, kernel: &BuiltKernel, device: &Device) -> Option<Misfit> {
        let limit = device.number(Key::CL_DEVICE_LOCAL_MEM_SIZE)?;
        // A driver's answer can be 0, or include a few bytes of its own, so what the binary declares comes first.
        let declared = || self.resources(kernel)?.local_bytes.filter(|&bytes| bytes > 0);
        let needed = declared().or(kernel.properties.local_memory)?;
        (needed > limit).then_some(Misfit::LocalMemory { needed, limit })
    }
}

fn work_group_misfit(kernel: &KernelProperties, device: &Device) -> Option<Misfit> {
    let required = kernel.required_work_group_size?;
    let needed = required.into_iter().fold(1, u64::saturating_mul);
    if let Some(limit) = device.number(Key::CL_DEVICE_MAX_WORK_GROUP_SIZE).filter(|&limit| needed > limit) {
        return Some(Misfit::WorkGroup { needed, limit });
    }
    if let Some(Value::Numbers(limits)) = device.properties.get(Key::CL_DEVICE_MAX_WORK_ITEM_SIZES) {
        for (dimension, (&needed, &limit)) in required.iter().zip(limits).enumerate() {
            if needed > limit {
                return Some(Misfit::Dimension { dimension, needed, limit });
            }
        }
    }
    kernel.work_group_size.filter(|&limit| needed > limit).map(|limit| Misfit::OwnLimit { needed, limit })
}

impl BuiltKernel {
    pub fn creation_error(&self) -> Option<&Failure> {
        self.errors.get(&Call::clCreateKernel.to_string())
    }
}

impl KernelProperties {
    /// Such as `64 × 1 × 1`. `None` for a kernel that was not asked.
    pub fn required_size(&self) -> Option<String> {
        match self.required_work_group_size {
            Some([x, y, z]) => Some(format!("{x} × {y} × {z}")),
            None => self.work_group_size.map(|_| "none".into()),
        }
    }

    pub fn figures(&self) -> Vec<Figure> {
        Figure::recorded(self.rows())
    }

    /// Of each figure that there can be, with its name.
    pub fn labels() -> [(&'static str, &'static str); 4] {
        Self::default().rows().map(|(name, label, ..)| (name, label))
    }

    fn rows(&self) -> [FigureRow; 4] {
        [
            ("CL_KERNEL_WORK_GROUP_SIZE", "Largest work-group", Unit::None, self.work_group_size),
            ("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "Preferred multiple", Unit::None, self.preferred_multiple),
            ("CL_KERNEL_LOCAL_MEM_SIZE", "Local memory", Unit::Bytes, self.local_memory),
            ("CL_KERNEL_PRIVATE_MEM_SIZE", "Private memory", Unit::Bytes, self.private_memory),
        ]
    }
}
