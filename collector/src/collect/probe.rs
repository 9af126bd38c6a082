//! The work that needs a context on a device: its image formats, and the test kernel.

use serde::de::DeserializeOwned;
use shared::catalogue::Key;
use shared::catalogue::names::{IMAGE_ACCESS, IMAGE_TYPE};
use shared::report::{
    Device, Failure, ImageFormats, ImageQuery, Position, Probe, ProbeFailure, ProbeStep, Subject, Version,
};

use super::protocol::{Exercise, Function, Task};
use super::session::{Fault, Session};
use super::worker::expected_output;
use super::{Kernel, Request, printed};

pub fn exercise(session: &mut Session, request: &Request, position: Position, device: &mut Device) {
    let wants_images = request.image_formats && device.boolean(Key::CL_DEVICE_IMAGE_SUPPORT) != Some(false);
    if session.has_given_up() || (!wants_images && request.kernel == Kernel::Skip) {
        return;
    }
    let mut examiner = Examiner { session, position, version: device.opencl_version() };
    let mut probe = Probe::default();
    if let Err(fault) = examiner.ask::<()>(Exercise::CreateContext) {
        probe.failure = Some(failed(fault));
    } else {
        if request.kernel != Kernel::Skip && device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) != Some(false) {
            probe = examiner.probe(request.kernel);
        }
        device.image_formats = wants_images.then(|| examiner.image_formats());
        let _ = examiner.ask::<()>(Exercise::Release);
    }
    device.probe = Some(probe);
}

struct Examiner<'s, 'a> {
    session: &'s mut Session<'a>,
    position: Position,
    version: Option<Version>,
}

impl Examiner<'_, '_> {
    fn ask<T: DeserializeOwned>(&mut self, exercise: Exercise) -> Result<T, Fault> {
        self.session.ask(Task::Exercise(self.position, exercise))
    }

    fn has(&self, major: u16, minor: u16) -> bool {
        self.version.is_none_or(|version| version >= Version::new(major, minor, 0))
    }

    fn image_formats(&mut self) -> ImageFormats {
        use cl3::memory::{CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};
        let all = IMAGE_TYPE.0.iter().flat_map(|image_type| {
            IMAGE_ACCESS.0.iter().map(|access| ImageQuery { image_type: image_type.value as u32, access: access.value })
        });
        let applies = |query: &ImageQuery| {
            (self.has(1, 2) || matches!(query.image_type, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE3D))
                && (self.has(2, 0) || query.access != CL_MEM_KERNEL_READ_AND_WRITE)
        };
        let queries: Vec<_> = all.filter(applies).collect();
        let tasks: Vec<_> =
            queries.iter().map(|&query| Task::Exercise(self.position, Exercise::ImageFormats(query))).collect();
        let answers = self.session.ask_all(&tasks).into_iter().map(|answer| answer.map_err(|fault| fault.failure));
        ImageFormats::from_answers(queries.into_iter().zip(answers))
    }

    fn probe(&mut self, kernel: Kernel) -> Probe {
        let mut probe = Probe::default();
        if let Err(fault) = self.ask::<()>(Exercise::Build) {
            // The program, and so its log, died with the worker.
            if !fault.failure.is_fatal() {
                let log = self.ask::<String>(Exercise::BuildLog).unwrap_or_default();
                probe.build_log = Some(printed::capped(log.trim())).filter(|log| !log.is_empty());
            }
            return Probe { failure: Some(failed(fault)), ..probe };
        }
        if self.has(1, 1) {
            match self.ask(Exercise::WorkGroupMultiple) {
                Ok(multiple) => probe.work_group_multiple = Some(multiple),
                Err(fault) => probe.failure = Some(failed(fault)),
            }
        }
        if kernel == Kernel::Run {
            let outcome = self.ask::<Vec<u32>>(Exercise::Run).map_err(failed).and_then(|output| verify(&output));
            probe.verified = outcome.is_ok();
            probe.failure = outcome.err().or(probe.failure);
            probe.binary_format = self.ask(Exercise::BinaryFormat).unwrap_or_default();
        }
        probe
    }
}

fn verify(output: &[u32]) -> Result<(), ProbeFailure> {
    let mut pairs = output.iter().zip(expected_output()).enumerate();
    let Some((item, (actual, expected))) = pairs.find(|(_, (actual, expected))| *actual != expected) else {
        return Ok(());
    };
    let error = Failure::BadReply(format!("work-item {item} gave {actual}, expected {expected}"));
    Err(ProbeFailure { step: ProbeStep::CheckResult, error, ..ProbeFailure::default() })
}

fn failed(Fault { function, failure }: Fault) -> ProbeFailure {
    let step = match function {
        Function::clCreateProgramWithSource => ProbeStep::CreateProgram,
        Function::clBuildProgram => ProbeStep::Build,
        Function::clCreateKernel => ProbeStep::CreateKernel,
        Function::clGetKernelWorkGroupInfo => ProbeStep::QueryKernel,
        Function::clCreateCommandQueue => ProbeStep::CreateQueue,
        Function::clCreateBuffer => ProbeStep::CreateBuffer,
        Function::clSetKernelArg | Function::clEnqueueNDRangeKernel | Function::clFinish => ProbeStep::Run,
        Function::clEnqueueReadBuffer => ProbeStep::ReadResult,
        _ => ProbeStep::CreateContext,
    };
    ProbeFailure { step, error: failure, ..ProbeFailure::default() }
}
