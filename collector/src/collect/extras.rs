//! The slow work on a device, which is done only when a flag asks for it.

use shared::report::{Device, Failure, Position, ProbeStep};

use super::session::Session;
use super::worker::probe::ReleaseContext;
use super::{ExtraArgs, deep, speed};

pub fn perform(session: &mut Session, wanted: &ExtraArgs, position: Position, device: &mut Device) {
    if !wanted.deep && !wanted.speed {
        return;
    }
    if !runs_kernels(device) {
        if wanted.deep {
            device.tests = deep::skip_tests("the device did not run the test kernel");
        }
        return;
    }
    // A crash in a self-test or a measurement is recorded there.
    if wanted.deep {
        device.tests = deep::run_tests(session, position, device);
    }
    let has_hung = device.tests.iter().any(|test| test.error == Some(Failure::Timeout));
    if wanted.speed && !has_hung {
        device.speed = Some(speed::measure(session, position, device));
    }
    let _ = session.ask(ReleaseContext { device: position.device });
}

/// A wrong result is worth a closer look. After any other failure, each further test would only repeat it.
fn runs_kernels(device: &Device) -> bool {
    let Some(probe) = &device.probe else { return false };
    probe.failure.as_ref().is_none_or(|failure| probe.verified || failure.step == ProbeStep::CheckResult)
}
