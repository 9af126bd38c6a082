//! Whether a listed device works.

use crate::catalogue::{ErrorCode, Key};
use crate::report::{Device, ProbeFailure, ProbeStep, Subject};

/// Why the test kernel did not run. A device that takes only binaries, as FPGAs do, has not failed.
pub fn probe_failure(device: &Device) -> Option<&ProbeFailure> {
    let failure = device.probe.as_ref()?.failure.as_ref()?;
    let is_harmless = match failure.step {
        ProbeStep::CreateProgram | ProbeStep::Build | ProbeStep::CreateKernel => lacks_compiler(device),
        _ => failure.step.is_dispensable(),
    };
    (!is_harmless).then_some(failure)
}

pub fn lacks_compiler(device: &Device) -> bool {
    let failure = device.probe.as_ref().and_then(|probe| probe.failure.as_ref());
    device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) == Some(false)
        || failure.is_some_and(|failure| failure.error.is(ErrorCode::CL_COMPILER_NOT_AVAILABLE))
}

pub fn works(device: &Device) -> bool {
    device.boolean(Key::CL_DEVICE_AVAILABLE) != Some(false) && probe_failure(device).is_none()
}
