//! Launches of kernels. Under `watch`, one that succeeds costs one look into the table of kernels.

use std::ptr::null;
use std::sync::atomic::Ordering::Relaxed;

use super::{kernels, listing};
use crate::cl::{self, Handle, Opaque};
use crate::failure::{self, Outcome};
use crate::functions::driver;
use crate::limits::launch::{self, Launch};
use crate::protocol::events::{Attempt, Details};
use crate::protocol::settings::Pose;
use crate::{objects, session};

pub unsafe fn range(
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<()> {
    // With any other number the driver refuses the call, and the arrays may be shorter.
    let length = if (1..=3).contains(&dimensions) { dimensions as usize } else { 0 };
    run(queue, kernel, cl::items(global, length), cl::items(local, length), |chosen| {
        let local = if local.is_null() { chosen } else { local };
        driver::clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event)
    })
}

pub unsafe fn task(queue: Handle, kernel: Handle, waits: u32, wait_list: Opaque, event: Opaque) -> Outcome<()> {
    run(queue, kernel, &[1], &[1], |_| driver::clEnqueueTask(queue, kernel, waits, wait_list, event))
}

/// `enqueue` is given a local size for a launch that has none, or null to leave the choice to the driver.
unsafe fn run(
    queue: Handle,
    kernel: Handle,
    global: &[usize],
    local: &[usize],
    enqueue: impl FnOnce(*const usize) -> Outcome<()>,
) -> Outcome<()> {
    let retry = note_launch(kernel);
    let outcome = match session::pose() {
        None => enqueue(null()),
        Some(pose) => within_limits(pose, kernel, global, local)
            .and_then(|chosen| enqueue(if chosen.is_empty() { null() } else { chosen.as_ptr() })),
    };
    if let (Ok(()), Some(attempt)) = (&outcome, &retry) {
        failure::succeeded(attempt);
    }
    outcome.map_err(|failed| {
        let details = describe(queue, kernel, global, local, failed.code);
        failed.with(details)
    })
}

/// Returns the attempt if a launch of this kernel has failed before.
fn note_launch(kernel: Handle) -> Option<Attempt> {
    let objects = objects::lock();
    let identity = &objects.kernels.get(kernel)?.identity;
    session::journal()?.last_kernel.store(identity.event, Relaxed);
    objects.failed_attempts.contains(&identity.launch).then(|| identity.launch.clone())
}

/// Returns the local size that the posed device would choose, or none.
unsafe fn within_limits(pose: &Pose, kernel: Handle, global: &[usize], local: &[usize]) -> Outcome<Vec<usize>> {
    let Some(state) = objects::lock().kernels.get(kernel).cloned() else { return Ok(Vec::new()) };
    let (_, device) = listing::posing(pose)?;
    let constant = state.arguments.iter().filter(|argument| argument.is_constant);
    let launch = Launch {
        kernel: &state.identity.name,
        posed: state.identity.posed,
        local_limits: kernels::limits_at_launch(kernel, &state, device),
        constant_buffers: constant.map(|argument| argument.constant_bytes).collect(),
        global: widened(global),
        local: widened(local),
    };
    launch.check(&pose.launches)?;
    Ok(launch.chosen_local_size(&pose.launches).into_iter().map(|size| size as usize).collect())
}

unsafe fn describe(queue: Handle, kernel: Handle, global: &[usize], local: &[usize], code: i32) -> Details {
    let mut details = Details { global_size: widened(global), local_size: widened(local), ..Details::default() };
    let Some(state) = objects::lock().kernels.get(kernel).cloned() else { return details };
    details.kernel = Some(state.identity.name.clone());
    details.attempt = Some(state.identity.launch.clone());
    if code == cl::INVALID_KERNEL_ARGS {
        details.unset_arguments = kernels::unset_arguments(kernel, &state);
    }
    let Some(queue) = objects::lock().queues.get(queue).copied() else { return details };
    let limits = kernels::limits_at_launch(kernel, &state, queue.device);
    details.kernel_limits = Some(match session::pose() {
        Some(pose) => launch::posed_kernel(&pose.launches, state.identity.posed, limits),
        None => limits,
    });
    details
}

fn widened(sizes: &[usize]) -> Vec<u64> {
    sizes.iter().map(|&size| size as u64).collect()
}
