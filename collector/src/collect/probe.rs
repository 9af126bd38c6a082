//! The work that needs a context on a device: its image formats, and the test kernel.

use cl3::memory::{CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};
use shared::catalogue::Key;
use shared::catalogue::names::{IMAGE_ACCESS, IMAGE_TYPE};
use shared::report::{
    Call, Device, Failure, ImageFormats, ImageQuery, Position, Probe, ProbeFailure, ProbeStep, Subject, Version,
};

use super::session::{Fault, Session};
use super::worker::probe::{
    BuildProbe, CreateContext, ListImageFormats, QueryProbe, ReadProbeLog, RecogniseProbeBinary, ReleaseContext,
    RunProbe, expected_output,
};
use super::{Kernel, Request, printed};

pub fn exercise(session: &mut Session, request: &Request, position: Position, device: &mut Device) {
    let wants_images = request.image_formats && device.boolean(Key::CL_DEVICE_IMAGE_SUPPORT) != Some(false);
    if session.has_given_up() || (!wants_images && request.kernel == Kernel::Skip) {
        return;
    }
    if let Err(fault) = session.ask_device(position, CreateContext) {
        if fault.call.is_some() {
            device.probe =
                Some(Probe { failure: Some(failed_at(ProbeStep::CreateContext, fault)), ..Probe::default() });
        }
        return;
    }
    let has_compiler = device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) != Some(false);
    device.probe = Some(if request.kernel != Kernel::Skip && has_compiler {
        try_kernel(session, position, device, request.kernel)
    } else {
        Probe::default()
    });
    if wants_images {
        device.image_formats = Some(image_formats(session, position, device));
    }
    // A crash in it is recorded as an incident.
    if let Err(fault) = session.ask(ReleaseContext { device: position.device })
        && !fault.failure.is_fatal()
        && let Some(probe @ Probe { verified: true, failure: None, .. }) = &mut device.probe
    {
        probe.failure =
            Some(ProbeFailure { step: ProbeStep::Release, error: fault.failure, ..ProbeFailure::default() });
    }
}

/// A device of unknown version is tried for everything.
fn may_have(device: &Device, major: u16, minor: u16) -> bool {
    device.opencl_version().is_none_or(|version| version >= Version::new(major, minor, 0))
}

fn image_formats(session: &mut Session, position: Position, device: &Device) -> ImageFormats {
    let mut queries = Vec::new();
    for image_type in IMAGE_TYPE.0 {
        for access in IMAGE_ACCESS.0 {
            let query = ImageQuery { image_type: image_type.value as u32, access: access.value };
            let has_type =
                may_have(device, 1, 2) || matches!(query.image_type, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE3D);
            let has_access = may_have(device, 2, 0) || query.access != CL_MEM_KERNEL_READ_AND_WRITE;
            if has_type && has_access {
                queries.push(query);
            }
        }
    }
    let answers = session.ask_device_all(position, queries.iter().copied().map(ListImageFormats));
    let answers = answers.into_iter().map(|answer| answer.map_err(|fault| fault.failure));
    ImageFormats::from_answers(queries.into_iter().zip(answers))
}

fn try_kernel(session: &mut Session, position: Position, device: &Device, wanted: Kernel) -> Probe {
    let mut probe = Probe::default();
    if let Err(fault) = session.ask_device(position, BuildProbe) {
        // After a fatal failure the program, and so its log, is gone with the worker.
        if !fault.failure.is_fatal() {
            let log = session.ask_device(position, ReadProbeLog).unwrap_or_default();
            probe.build_log = Some(printed::capped(log.trim())).filter(|log| !log.is_empty());
        }
        probe.failure = Some(failed_at(ProbeStep::Build, fault));
        return probe;
    }
    if may_have(device, 1, 1) {
        match session.ask_device(position, QueryProbe) {
            Ok(multiple) => probe.work_group_multiple = Some(multiple as u64),
            Err(fault) => probe.failure = Some(failed_at(ProbeStep::QueryKernel, fault)),
        }
    }
    if wanted == Kernel::Run {
        match session.ask_device(position, RunProbe) {
            Ok(output) => match verify(&output) {
                Ok(()) => probe.verified = true,
                Err(wrong) => probe.failure = Some(wrong),
            },
            // The query ended the worker, and the next did not get as far again. The query is the cause.
            Err(fault) if probe.failure.is_some() && !is_in_running(&fault) => return probe,
            Err(fault) => probe.failure = Some(failed_at(ProbeStep::Run, fault)),
        }
        match session.ask_device(position, RecogniseProbeBinary) {
            Ok(format) => probe.binary_format = format,
            // A crash is recorded as an incident.
            Err(fault) if fault.failure.is_fatal() || probe.failure.is_some() => {}
            Err(fault) => probe.failure = Some(failed_at(ProbeStep::ReadBinary, fault)),
        }
    }
    probe
}

fn verify(output: &[u32]) -> Result<(), ProbeFailure> {
    for (item, (&actual, expected)) in output.iter().zip(expected_output()).enumerate() {
        if actual != expected {
            let error = Failure::BadReply(format!("work-item {item} gave {actual}, expected {expected}"));
            return Err(ProbeFailure { step: ProbeStep::CheckResult, error, ..ProbeFailure::default() });
        }
    }
    Ok(())
}

fn step_of(fault: &Fault) -> Option<ProbeStep> {
    fault.call.as_ref().and_then(Call::probe_step)
}

fn is_in_running(fault: &Fault) -> bool {
    use ProbeStep::{CreateBuffer, CreateQueue, ReadResult, Run};
    matches!(step_of(fault), Some(CreateQueue | CreateBuffer | Run | ReadResult))
}

/// `attempted` stands in where the call that failed belongs to no step.
fn failed_at(attempted: ProbeStep, fault: Fault) -> ProbeFailure {
    ProbeFailure { step: step_of(&fault).unwrap_or(attempted), error: fault.failure, ..ProbeFailure::default() }
}
