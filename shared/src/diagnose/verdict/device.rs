//! Whether a program can use a device, whatever its properties promise.

use super::{Judgement, Part, State};
use crate::catalogue::Key;
use crate::catalogue::known_messages::{Meaning, meaning_of};
use crate::diagnose::case::{bounded, recorded};
use crate::report::{Call, Device, DeviceRef, Incident, Measure, ProbeStep, Report, Subject};

/// Each device is held against each of these, so no more are read. A real machine's few are mostly alike.
const MOST_INCIDENTS: usize = 256;
/// Among more devices than this, a message says nothing of any one.
const MOST_CANDIDATES: usize = 64;
const ACCELERATOR_OR_CUSTOM: u64 = 1 << 3 | 1 << 4;

/// What a report shows of one device, in order from the worst.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Programs cannot use it.
    Broken(String),
    /// Something failed, and the report does not say whether it was this device.
    Suspect(String),
    /// Its driver failed in a call that few programs make.
    Flawed(String),
    Listed,
    RanKernel,
}

/// A message that speaks against the devices which were not seen to build a kernel.
struct Complaint<'a> {
    line: &'a str,
    /// It says that a kernel did not build, and only one device can be meant.
    is_certain: bool,
}

impl Standing {
    pub fn of(at: DeviceRef) -> Self {
        Self::beside(complaint(at.report).as_ref(), at)
    }

    fn beside(complaint: Option<&Complaint>, at: DeviceRef) -> Self {
        if let Some(evidence) = hidden_by_loader(at).or_else(|| unavailable(at)) {
            return Self::Broken(evidence);
        }
        let probed = after_probe(at.device);
        if matches!(probed, Self::Broken(_)) {
            return probed;
        }
        if let Some(evidence) = missing_compiler(at) {
            return Self::Broken(evidence);
        }
        if at.report.incidents.len() > MOST_INCIDENTS {
            return Self::Suspect(format!("the drivers failed in more than {MOST_INCIDENTS} calls"));
        }
        let incidents = at.report.incidents.iter().filter_map(|incident| after_incident(incident, at));
        let messages = complaint.and_then(|complaint| complaint.against(at.device));
        let formats = at.device.fault_of_images();
        let formats = formats.map(|error| Self::Flawed(format!("it cannot list its image formats: {error}")));
        incidents.chain(messages).chain(formats).chain(refused_query(at)).fold(probed, Self::min)
    }

    pub fn judgement(self, at: DeviceRef) -> Judgement {
        let part = Part::Device(at.position);
        match self {
            Self::Broken(evidence) => part.is(State::Fails, evidence),
            Self::Flawed(evidence) => part.is(State::FailsInPart, evidence),
            Self::Suspect(evidence) => part.is(State::NotExamined, evidence),
            Self::Listed if runs_only_binaries(at.device) => part.is(State::NotExamined, "listed; runs only binaries"),
            Self::Listed if was_measured(at.device) => {
                part.is(State::NotExamined, "ran a benchmark, which checks no result")
            }
            Self::Listed => part.is(State::NotExamined, "only listed"),
            Self::RanKernel => part.succeeded(at.report, "ran the test kernel"),
        }
    }
}

pub(super) fn judge_all(report: &Report) -> Vec<Judgement> {
    let complaint = complaint(report);
    report.devices().map(|at| Standing::beside(complaint.as_ref(), at).judgement(at)).collect()
}

pub(super) fn was_measured(device: &Device) -> bool {
    device.speed.as_ref().is_some_and(|speed| Measure::ALL.into_iter().any(|each| speed.get(each).is_some()))
}

/// A paste's errors may be its program's own, and show no device to work in any case.
fn refused_query(at: DeviceRef) -> Option<Standing> {
    at.device.probe.as_ref().filter(|probe| probe.verified)?;
    let is_refused = |key: Key| at.device.is_core(key) && at.device.advertises(key) != Some(false);
    let (key, error) = at.device.errors.iter().find(|(key, _)| is_refused(*key))?;
    Some(Standing::Flawed(format!("asking for {} gave {error}", key.name)))
}

fn hidden_by_loader(at: DeviceRef) -> Option<String> {
    let mut hidden = recorded(&at.report.drivers).iter().filter(|driver| driver.only_alone);
    let driver = hidden.find(|driver| bounded(&driver.platforms).contains(&at.position.platform))?;
    Some(format!("programs do not see it: {} works only when it is loaded alone", driver.library))
}

fn unavailable(at: DeviceRef) -> Option<String> {
    (at.device.boolean(Key::CL_DEVICE_AVAILABLE) == Some(false)).then(|| "it says that it is not available".into())
}

fn missing_compiler(at: DeviceRef) -> Option<String> {
    let says_so = at.device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) == Some(false);
    (says_so && !runs_only_binaries(at.device))
        .then(|| "it cannot compile a kernel: it says that it has no compiler".into())
}

/// An FPGA has no compiler by design, and its programs bring their binaries.
pub(super) fn runs_only_binaries(device: &Device) -> bool {
    let is_special = device.number(Key::CL_DEVICE_TYPE).is_some_and(|kind| kind & ACCELERATOR_OR_CUSTOM != 0);
    is_special && device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) == Some(false)
}

fn after_probe(device: &Device) -> Standing {
    let Some(probe) = &device.probe else { return Standing::Listed };
    let Some(failure) = &probe.failure else {
        return if probe.verified { Standing::RanKernel } else { Standing::Listed };
    };
    let evidence = format!("it cannot {}: {}", failure.step.action(), failure.error);
    match failure.step {
        _ if failure.error.is_fatal() => Standing::Broken(evidence),
        _ if failure.step.is_dispensable() => Standing::Flawed(evidence),
        ProbeStep::CreateProgram | ProbeStep::Build | ProbeStep::CreateKernel if runs_only_binaries(device) => {
            Standing::Listed
        }
        _ => Standing::Broken(evidence),
    }
}

/// What a crash or a hang means for an ordinary program, which clreport's workers do not protect.
fn after_incident(incident: &Incident, at: DeviceRef) -> Option<Standing> {
    let may_be_here = incident.platform.is_none_or(|platform| platform == at.position.platform)
        && incident.device.is_none_or(|device| device == at.position.device);
    let is_here = may_be_here && incident.platform.is_some();
    let standing = match &incident.call {
        // A program lists the devices of all drivers before it picks one.
        Call::Load | Call::clIcdGetPlatformIDsKHR | Call::clGetPlatformIDs | Call::clGetDeviceIDs => Standing::Broken,
        // Few programs ask for an extension's properties.
        Call::Query(key) if is_here && key.since.is_some() && !incident.is_harmless(at.report) => Standing::Broken,
        Call::clReleaseContext
        | Call::clReleaseCommandQueue
        | Call::clReleaseMemObject
        | Call::clReleaseProgram
        | Call::clReleaseKernel
            if is_here =>
        {
            Standing::Broken
        }
        Call::After(_) | Call::Unnamed if may_be_here => Standing::Suspect,
        _ if is_here => Standing::Flawed,
        _ => return None,
    };
    Some(standing(describe(incident)))
}

pub(super) fn describe(incident: &Incident) -> String {
    let place = match &incident.call {
        Call::Load => "while it loads".into(),
        call => format!("in {call}"),
    };
    if incident.only_together {
        return format!("through the loader, programs stop {place} ({})", incident.failure);
    }
    let driver = incident.driver.as_deref().unwrap_or("a driver");
    format!("{driver} stops programs {place} ({})", incident.failure)
}

fn complaint(report: &Report) -> Option<Complaint<'_>> {
    use Meaning::*;
    if report.platforms.len() > MOST_CANDIDATES || report.devices().nth(MOST_CANDIDATES).is_some() {
        return None;
    }
    // A device that is known to fail accounts for the message.
    if report.devices().any(|at| matches!(after_probe(at.device), Standing::Broken(_))) {
        return None;
    }
    let candidates = report.devices().filter(|at| at.device.probe.is_none()).count();
    if candidates == 0 {
        return None;
    }
    let complaints = report.output.iter().filter_map(|line| match meaning_of(line)? {
        LibclcFileMissing | LibclcHeaderMissing | ProcessorUnknownToLlvm | AmdCompilerMismatch | BuildFailed => {
            Some(Complaint { line, is_certain: candidates == 1 })
        }
        LlvmLoadedTwice | IntelRuntimeAborted | NeedsRoot | MaliKernelDriverUnreachable | MaliLibraryDoesNotFit => {
            Some(Complaint { line, is_certain: false })
        }
        _ => None,
    });
    complaints.min_by_key(|complaint| !complaint.is_certain)
}

impl Complaint<'_> {
    fn against(&self, device: &Device) -> Option<Standing> {
        let line = self.line.trim();
        match device.probe {
            Some(_) => None,
            None if self.is_certain => Some(Standing::Broken(format!("it cannot compile a kernel: {line}"))),
            None => Some(Standing::Suspect(format!("a driver failed, perhaps its own: {line}"))),
        }
    }
}
