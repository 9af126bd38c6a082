//! The tasks that make a context, list its image formats, and try a small kernel in it.

use std::ffi::CStr;

use crate::binary;
use cl3::kernel::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
use serde::{Deserialize, Serialize};
use shared::report::{BinaryFormat, Failure, ImageFormat, ImageQuery};

use super::opencl::{Kernel, Memory, Program, Queue, release_all};
use super::tasks::{DeviceTask, Task};
use super::{Workbench, Worker};

/// OpenCL C 1.0 with integers alone, so that every device with a compiler can run it.
const SOURCE: &CStr = c"__kernel void probe(__global uint *out) { uint i = get_global_id(0); out[i] = 3 * i + 1; }\n";
const ITEMS: usize = 64;

pub fn expected_output() -> impl Iterator<Item = u32> {
    (0..ITEMS as u32).map(|index| 3 * index + 1)
}

/// Each is made when it is first needed. All are kept until the context goes, so that a fault in releasing them is
/// not taken for one in running the kernel.
#[derive(Default)]
pub struct ProbeObjects {
    buffer: Option<Memory>,
    queue: Option<Queue>,
    kernel: Option<Kernel>,
    program: Option<Program>,
}

impl Workbench {
    fn probe_program(&mut self) -> Result<&Program, Failure> {
        let program = match self.probe.program.take() {
            Some(program) => program,
            None => Program::from_source(&self.context, SOURCE)?,
        };
        Ok(self.probe.program.insert(program))
    }

    fn build_probe(&mut self) -> Result<(), Failure> {
        if self.probe.kernel.is_none() {
            let device = self.device;
            let program = self.probe_program()?;
            program.build(device, None)?;
            self.probe.kernel = Some(Kernel::new(program, c"probe")?);
        }
        Ok(())
    }
}

fn built(kernel: &Option<Kernel>) -> &Kernel {
    kernel.as_ref().expect("`build_probe` has made the kernel")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CreateContext;

impl DeviceTask for CreateContext {
    type Answer = ();

    fn perform(self, _: &mut Workbench) -> Result<(), Failure> {
        Ok(())
    }
}

/// Releases the current context, and all that was made in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReleaseContext {
    /// The index of its device, for an incident.
    pub device: usize,
}

impl Task for ReleaseContext {
    type Answer = ();

    fn perform(self, worker: &mut Worker) -> Result<(), Failure> {
        release_all(worker.workbench.take())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListImageFormats(pub ImageQuery);

impl DeviceTask for ListImageFormats {
    type Answer = Vec<ImageFormat>;

    fn perform(self, bench: &mut Workbench) -> Result<Self::Answer, Failure> {
        bench.context.image_formats(self.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildProbe;

impl DeviceTask for BuildProbe {
    type Answer = ();

    fn perform(self, bench: &mut Workbench) -> Result<(), Failure> {
        bench.build_probe()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadProbeLog;

impl DeviceTask for ReadProbeLog {
    type Answer = String;

    fn perform(self, bench: &mut Workbench) -> Result<String, Failure> {
        let device = bench.device;
        bench.probe_program()?.build_log(device)
    }
}

/// Gives the kernel's preferred work-group size multiple.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QueryProbe;

impl DeviceTask for QueryProbe {
    type Answer = usize;

    fn perform(self, bench: &mut Workbench) -> Result<usize, Failure> {
        bench.build_probe()?;
        built(&bench.probe.kernel).work_group_size_info(bench.device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
    }
}

/// Gives what the kernel wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunProbe;

impl DeviceTask for RunProbe {
    type Answer = Vec<u32>;

    fn perform(self, bench: &mut Workbench) -> Result<Vec<u32>, Failure> {
        bench.build_probe()?;
        let kernel = built(&bench.probe.kernel);
        let queue = bench.probe.queue.insert(Queue::new(&bench.context, bench.device, 0)?);
        // Zeros go in first, so that an earlier run's result cannot pass for this one's.
        let zeros = [0; ITEMS * size_of::<u32>()];
        let buffer = bench.probe.buffer.insert(Memory::buffer_from(&bench.context, &zeros)?);
        kernel.set_memory(0, buffer)?;
        // SAFETY: each work-item writes its own element of the buffer.
        unsafe { queue.launch(kernel, &[ITEMS], None) }?;
        queue.finish()?;
        let bytes = queue.read(buffer, zeros.len())?;
        let (words, _) = bytes.as_chunks();
        Ok(words.iter().copied().map(u32::from_ne_bytes).collect())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecogniseProbeBinary;

impl DeviceTask for RecogniseProbeBinary {
    type Answer = Option<BinaryFormat>;

    fn perform(self, bench: &mut Workbench) -> Result<Self::Answer, Failure> {
        bench.build_probe()?;
        Ok(binary::format(&bench.probe_program()?.binary()?))
    }
}
