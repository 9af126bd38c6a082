//! Kernels: their limits, and which of their arguments are set.

use std::ffi::c_char;
use std::sync::Arc;

use super::{ask, builds, capture};
use crate::cl::{self, Handle, Opaque};
use crate::failure::{Failed, Outcome};
use crate::functions::driver;
use crate::objects::{self, Argument, Kernel, KernelIdentity};
use crate::protocol::events::{self, Attempt, Details, Event, EventId, KernelLimits};
use crate::protocol::journal::{Section, id_of};
use crate::protocol::settings::PosedKernel;
use crate::{limits, session};

/// Beyond what any device's size of parameters allows.
const MAX_ARGUMENTS: u32 = 8192;

pub unsafe fn create(program: Handle, name: *const c_char) -> Outcome<Handle> {
    let created = driver::clCreateKernel(program, name);
    let name = String::from_utf8_lossy(cl::string(name)).into_owned();
    match created {
        Ok(kernel) => {
            remember(kernel, name, program);
            Ok(kernel)
        }
        Err(failed) => Err(failed.with(Details { kernel: Some(name), ..Details::default() })),
    }
}

pub unsafe fn create_all(program: Handle, room: u32, kernels: *mut Handle, count: *mut u32) -> Outcome<()> {
    let mut created = 0;
    // The count is needed even when the program does not want it.
    let count = if count.is_null() && !kernels.is_null() { &raw mut created } else { count };
    driver::clCreateKernelsInProgram(program, room, kernels, count)?;
    for &kernel in cl::items(kernels, count.as_ref().map_or(0, |&count| count.min(room)) as usize) {
        remember(kernel, ask::text(ask::kernel(kernel, cl::KERNEL_FUNCTION_NAME)).unwrap_or_default(), program);
    }
    Ok(())
}

unsafe fn remember(kernel: Handle, name: String, program: Handle) {
    builds::record_if_finished(program);
    let (options, builds) = match objects::lock().programs.get(program) {
        Some(state) => (state.options.clone(), state.builds.clone()),
        None => Default::default(),
    };
    let posed = session::pose().and_then(|pose| limits::launch::find_kernel(&pose.launches, &name, &options));
    let mut event = None;
    for (device, build) in builds {
        event = Some(record(kernel, &name, posed, device, build));
    }
    let event = event.unwrap_or_else(|| record_name(&name));
    let wanted = capture::arguments::wanted(&name, program);
    let identity = Arc::new(KernelIdentity { launch: Attempt::Launch(name.clone()), name, event, posed });
    let arguments = if session::pose().is_some() { qualified_arguments(kernel) } else { Vec::new() };
    objects::lock().kernels.add(kernel, Kernel { identity, arguments, wanted, launches: 0, last_launch_time: 0 });
}

unsafe fn record(kernel: Handle, name: &str, posed: Option<&PosedKernel>, device: Handle, build: EventId) -> EventId {
    let event = id_of((build, name));
    session::record(Section::Builds, event, || {
        let mut limits = ask::kernel_limits(kernel, device);
        if let Some(pose) = session::pose() {
            limits = limits::launch::posed_kernel(&pose.launches, posed, limits);
        }
        Event::Kernel(events::Kernel { build, name: name.into(), limits })
    });
    event
}

/// For a kernel whose build is not known, so that it can still be named as the last one launched.
fn record_name(name: &str) -> EventId {
    let event = id_of(name);
    session::record(Section::Builds, event, || {
        Event::Kernel(events::Kernel { name: name.into(), ..Default::default() })
    });
    event
}

pub unsafe fn argument_count(kernel: Handle) -> u32 {
    ask::value(ask::kernel(kernel, cl::KERNEL_NUM_ARGS)).unwrap_or(0).min(MAX_ARGUMENTS)
}

/// All of a new kernel's arguments, with those that are `constant` marked.
unsafe fn qualified_arguments(kernel: Handle) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for index in 0..argument_count(kernel) {
        let qualifier = ask::value(ask::argument(kernel, index, cl::KERNEL_ARG_ADDRESS_QUALIFIER));
        arguments
            .push(Argument { is_constant: qualifier == Some(cl::KERNEL_ARG_ADDRESS_CONSTANT), ..Argument::default() });
    }
    arguments
}

pub unsafe fn unset_arguments(kernel: Handle, state: &Kernel) -> Vec<u64> {
    let is_set = |index: u32| state.arguments.get(index as usize).is_some_and(|argument| argument.is_set);
    (0..argument_count(kernel)).filter(|&index| !is_set(index)).map(u64::from).collect()
}

/// Its limits with its arguments as they are now. Mesa 22's rusticl leaves those out of the local memory.
pub unsafe fn limits_at_launch(kernel: Handle, state: &Kernel, device: Handle) -> KernelLimits {
    let limits = ask::kernel_limits(kernel, device);
    let of_arguments = state.arguments.iter().map(|argument| argument.local_bytes).fold(0, u64::saturating_add);
    let whole = |stated: u64| if stated < of_arguments { stated.saturating_add(of_arguments) } else { stated };
    KernelLimits { local_memory: limits.local_memory.map(whole), ..limits }
}

pub unsafe fn copy(kernel: Handle) -> Outcome<Handle> {
    let copy = driver::clCloneKernel(kernel)?;
    let mut objects = objects::lock();
    if let Some(state) = objects.kernels.get(kernel).cloned() {
        objects.kernels.add(copy, state);
    }
    Ok(copy)
}

pub unsafe fn set_argument(kernel: Handle, index: u32, size: usize, value: Opaque) -> Outcome<()> {
    driver::clSetKernelArg(kernel, index, size, value).map_err(about_argument(kernel, index, Some(size as u64)))?;
    let is_handle = size == size_of::<Handle>() && !value.is_null();
    let buffer = if is_handle { value.cast::<Handle>().read_unaligned() } else { Handle::NULL };
    // With a handle's size, no value may also mean no buffer.
    let is_local = value.is_null() && size != size_of::<Handle>();
    note_set(kernel, index, buffer, if is_local { size as u64 } else { 0 });
    capture::arguments::note(kernel, index, size, value);
    Ok(())
}

pub unsafe fn set_shared_argument(kernel: Handle, index: u32, value: Opaque) -> Outcome<()> {
    driver::clSetKernelArgSVMPointer(kernel, index, value).map_err(about_argument(kernel, index, None))?;
    note_set(kernel, index, Handle::NULL, 0);
    capture::arguments::note_address(kernel, index, value);
    Ok(())
}

fn note_set(kernel: Handle, index: u32, buffer: Handle, local_bytes: u64) {
    let objects = &mut *objects::lock();
    let Some(state) = objects.kernels.get_mut(kernel) else { return };
    if index < MAX_ARGUMENTS && state.arguments.len() <= index as usize {
        state.arguments.resize((index as usize).saturating_add(1), Argument::default());
    }
    let Some(argument) = state.arguments.get_mut(index as usize) else { return };
    argument.is_set = true;
    argument.local_bytes = local_bytes;
    if argument.is_constant {
        argument.constant_bytes = objects.memory.get(buffer).map_or(0, |memory| memory.size);
    }
}

fn about_argument(kernel: Handle, index: u32, size: Option<u64>) -> impl FnOnce(Failed) -> Failed {
    move |failed| {
        let name = objects::lock().kernels.get(kernel).map(|state| state.identity.name.clone());
        failed.with(Details { kernel: name, index: Some(index.into()), size, ..Details::default() })
    }
}

pub unsafe fn retain(kernel: Handle) -> Outcome<()> {
    driver::clRetainKernel(kernel)?;
    objects::lock().kernels.retain(kernel);
    Ok(())
}

pub unsafe fn release(kernel: Handle) -> Outcome<()> {
    objects::lock().kernels.release(kernel);
    driver::clReleaseKernel(kernel)
}
