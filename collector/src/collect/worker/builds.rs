//! Tasks that build somebody's own source, and ask about the program that came of it.

use std::env;
use std::time::Instant;

use cl3::kernel::{
    CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
    CL_KERNEL_PRIVATE_MEM_SIZE, CL_KERNEL_WORK_GROUP_SIZE,
};
use serde::{Deserialize, Serialize};
use shared::report::{BuiltKernel, Call, Failure};

use super::Workbench;
use super::opencl::{Device, Kernel, Program, c_string};
use super::tasks::DeviceTask;
use crate::collect::builds::Invocation;

/// Leaves the program on the workbench for the tasks below.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildSource {
    pub text: String,
    pub invocation: Invocation,
}

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub failure: Option<Failure>,
    pub log: String,
    pub milliseconds: u64,
}

impl DeviceTask for BuildSource {
    type Answer = Compiled;

    fn perform(self, bench: &mut Workbench) -> Result<Compiled, Failure> {
        let program = Program::from_source(&bench.context, &c_string(&self.text)?)?;
        let started = Instant::now();
        let Invocation { directory, options } = &self.invocation;
        let failure = within(directory.as_deref(), || program.build(bench.device, Some(&c_string(options)?)));
        let milliseconds = started.elapsed().as_millis() as u64;
        let log = program.build_log(bench.device).unwrap_or_else(|error| format!("(The log cannot be read: {error})"));
        bench.users_program = Some(program);
        Ok(Compiled { failure: failure.err(), log, milliseconds })
    }
}

fn within(directory: Option<&str>, build: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    let Some(directory) = directory else { return build() };
    let cannot_enter = |error| Failure::Other(format!("cannot change directory: {error}"));
    let before = env::current_dir().map_err(cannot_enter)?;
    env::set_current_dir(directory).map_err(cannot_enter)?;
    let outcome = build();
    env::set_current_dir(before).map_err(cannot_enter)?;
    outcome
}

fn users_program(bench: &Workbench) -> Result<&Program, Failure> {
    bench.users_program.as_ref().ok_or_else(|| Failure::Other("no program has been built".into()))
}

/// In order of name, since drivers list them in orders of their own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DescribeKernels;

impl DeviceTask for DescribeKernels {
    type Answer = Vec<BuiltKernel>;

    fn perform(self, bench: &mut Workbench) -> Result<Self::Answer, Failure> {
        let program = users_program(bench)?;
        let mut names = program.kernel_names()?;
        names.sort();
        let mut kernels = Vec::new();
        for name in names {
            let created = Kernel::new(program, &c_string(&name)?);
            let mut described = BuiltKernel { name, ..BuiltKernel::default() };
            match created {
                Ok(kernel) => query(&kernel, bench.device, &mut described),
                Err(failure) => described.errors = [(Call::clCreateKernel.to_string(), failure)].into(),
            }
            kernels.push(described);
        }
        Ok(kernels)
    }
}

fn query(kernel: &Kernel, device: Device, described: &mut BuiltKernel) {
    let BuiltKernel { properties, errors, .. } = described;
    let size = |id| kernel.work_group_size_info(device, id).map(|size| size as u64);
    let ulong = |id| kernel.work_group_ulong_info(device, id);
    let answers = [
        ("CL_KERNEL_WORK_GROUP_SIZE", size(CL_KERNEL_WORK_GROUP_SIZE), &mut properties.work_group_size),
        (
            "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
            size(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
            &mut properties.preferred_multiple,
        ),
        ("CL_KERNEL_LOCAL_MEM_SIZE", ulong(CL_KERNEL_LOCAL_MEM_SIZE), &mut properties.local_memory),
        ("CL_KERNEL_PRIVATE_MEM_SIZE", ulong(CL_KERNEL_PRIVATE_MEM_SIZE), &mut properties.private_memory),
    ];
    for (name, answer, property) in answers {
        match answer {
            Ok(value) => *property = Some(value),
            Err(failure) => errors.extend([(name.into(), failure)]),
        }
    }
    match kernel.work_group_sizes_info(device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE) {
        Ok([0, 0, 0]) => {}
        Ok(sizes) => properties.required_work_group_size = Some(sizes.map(|size| size as u64)),
        Err(failure) => errors.extend([("CL_KERNEL_COMPILE_WORK_GROUP_SIZE".into(), failure)]),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadBinary;

impl DeviceTask for ReadBinary {
    type Answer = Vec<u8>;

    fn perform(self, bench: &mut Workbench) -> Result<Vec<u8>, Failure> {
        users_program(bench)?.binary()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReleaseProgram;

impl DeviceTask for ReleaseProgram {
    type Answer = ();

    fn perform(self, bench: &mut Workbench) -> Result<(), Failure> {
        bench.users_program = None;
        Ok(())
    }
}
