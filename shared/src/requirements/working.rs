//! Whether a program can use a device at all, whatever its properties promise.

use super::{Outcome, Unmet};
use crate::catalogue::Key;
use crate::report::{Call, DeviceRef, Incident, ProbeStep, Subject};

/// Stands where a written requirement would.
const REQUIREMENT: &str = "a device that works";

const ACCELERATOR_OR_CUSTOM: u64 = 1 << 3 | 1 << 4;

/// The first thing in the report that keeps programs from using the device.
pub(super) fn obstacle(at: DeviceRef) -> Option<Unmet> {
    let unmet = |outcome, actual| Unmet { requirement: REQUIREMENT.into(), outcome, actual, reason: None };
    for check in [hidden_by_loader, unavailable, failed_probe, missing_compiler] {
        if let Some(actual) = check(at) {
            return Some(unmet(Outcome::Fails, actual));
        }
    }
    let incidents = at.report.incidents.iter().map(|incident| (effect(incident, at), incident));
    let (outcome, incident) = incidents.min_by_key(|(outcome, _)| *outcome)?;
    (outcome != Outcome::Meets).then(|| unmet(outcome, describe(incident)))
}

fn hidden_by_loader(at: DeviceRef) -> Option<String> {
    let drivers = at.report.drivers.as_ref()?;
    let driver = drivers.iter().find(|driver| driver.only_alone && driver.platforms.contains(&at.position.platform))?;
    Some(format!("programs do not see it: {} works only when it is loaded alone", driver.library))
}

fn unavailable(at: DeviceRef) -> Option<String> {
    (at.device.boolean(Key::CL_DEVICE_AVAILABLE) == Some(false)).then(|| "it says that it is not available".into())
}

fn failed_probe(at: DeviceRef) -> Option<String> {
    let failure = at.device.probe.as_ref()?.failure.as_ref()?;
    let is_harmless = match failure.step {
        _ if failure.error.is_fatal() => false,
        // A program can run a kernel without asking about it.
        ProbeStep::QueryKernel => true,
        ProbeStep::CreateProgram | ProbeStep::Build | ProbeStep::CreateKernel => runs_only_binaries(at),
        _ => false,
    };
    (!is_harmless).then(|| format!("it cannot {}: {}", failure.step.action(), failure.error))
}

fn missing_compiler(at: DeviceRef) -> Option<String> {
    let is_missing = at.device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) == Some(false) && !runs_only_binaries(at);
    is_missing.then(|| "it cannot compile a kernel: it says that it has no compiler".into())
}

/// An FPGA has no compiler by design, and its programs bring their binaries.
fn runs_only_binaries(at: DeviceRef) -> bool {
    let is_special = at.device.number(Key::CL_DEVICE_TYPE).is_some_and(|kind| kind & ACCELERATOR_OR_CUSTOM != 0);
    is_special && at.device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) == Some(false)
}

/// What a crash or a hang means for an ordinary program, which clreport's workers do not protect.
fn effect(incident: &Incident, at: DeviceRef) -> Outcome {
    let is_here = incident.platform.is_none_or(|platform| platform == at.position.platform)
        && incident.device.is_none_or(|device| device == at.position.device);
    match &incident.call {
        // A program lists the devices of all drivers before it picks one.
        Call::Load | Call::clIcdGetPlatformIDsKHR | Call::clGetPlatformIDs | Call::clGetDeviceIDs => Outcome::Fails,
        // Few programs ask for an extension's properties.
        Call::Query(key) if is_here && incident.platform.is_some() && key.since.is_some() => Outcome::Fails,
        Call::After(_) | Call::Unnamed if is_here => Outcome::Unknown,
        _ => Outcome::Meets,
    }
}

fn describe(incident: &Incident) -> String {
    let place = match &incident.call {
        Call::Load => "while it loads".into(),
        call => format!("in {call}"),
    };
    let driver = incident.driver.as_deref().unwrap_or("a driver");
    format!("{driver} stops programs {place} ({})", incident.failure)
}
