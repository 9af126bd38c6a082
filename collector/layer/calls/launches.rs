//! Launches of kernels. Under `watch`, one that closely follows another and succeeds allocates nothing and asks the
//! driver nothing.

use std::ptr::null;
use std::sync::atomic::Ordering::Relaxed;

use super::capture::arguments::is_wanted;
use super::capture::launch::{self as capture, Events};
use super::checks::{self, Check};
use super::{kernels, listing, progress, sync};
use crate::cl::{self, Handle, Opaque};
use crate::failure::Outcome;
use crate::functions::{Function, driver};
use crate::limits::launch::{self, Launch};
use crate::objects::Kernel;
use crate::protocol::events::Details;
use crate::protocol::queues;
use crate::protocol::settings::Pose;
use crate::{objects, recovery, session};

/// A launch as the program asks for it.
struct Request {
    /// `clEnqueueNDRangeKernel` or `clEnqueueTask`.
    function: Function,
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    /// Null if the choice is the driver's.
    local: *const usize,
    events: Events,
}

impl Request {
    /// One of its three arrays. Empty for null.
    unsafe fn sides(&self, first: *const usize) -> &[usize] {
        // With any other number the driver refuses the call, and the arrays may be shorter.
        let length = if (1..=3).contains(&self.dimensions) { self.dimensions as usize } else { 0 };
        cl::items(first, length)
    }

    fn wants_event(&self) -> bool {
        !self.events.event.is_null()
    }
}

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
    let (function, events) = (Function::clEnqueueNDRangeKernel, Events { waits, wait_list, event });
    run(&Request { function, queue, kernel, dimensions, offset, global, local, events })
}

pub unsafe fn task(queue: Handle, kernel: Handle, waits: u32, wait_list: Opaque, event: Opaque) -> Outcome<()> {
    let (function, events) = (Function::clEnqueueTask, Events { waits, wait_list, event });
    run(&Request { function, queue, kernel, dimensions: 1, offset: null(), global: &1, local: &1, events })
}

unsafe fn run(request: &Request) -> Outcome<()> {
    let noted = note(request);
    let mut own_event = Handle::NULL;
    let needs_own_event = !request.wants_event() && noted.is_some_and(|noted| noted.is_checked);
    let event = if needs_own_event { (&raw mut own_event).cast_const().cast() } else { request.events.event };
    let outcome = match session::pose() {
        None => enqueue(request, request.local, event),
        Some(pose) => enqueue_within_limits(pose, request, event),
    };
    match (&outcome, noted) {
        (Ok(()), Some(noted)) => accepted(request, noted, event.cast::<Handle>().as_ref().copied()),
        (Err(_), Some(noted)) => _ = progress::of_queue(request.queue, |progress| progress.remove(noted.number)),
        (_, None) => {}
    }
    outcome.map_err(|failed| {
        let details = describe(request, failed.code);
        failed.with(details)
    })
}

/// `local` and `event` take the place of the request's own.
unsafe fn enqueue(request: &Request, local: *const usize, event: Opaque) -> Outcome<()> {
    let events = Events { event, ..request.events };
    if is_wanted(request.kernel) { enqueue_and_save(request, local, events) } else { send(request, local, events) }
}

#[cold]
unsafe fn enqueue_and_save(request: &Request, local: *const usize, events: Events) -> Outcome<()> {
    let [offset, global, given] = [request.offset, request.global, request.local].map(|first| request.sides(first));
    let call = capture::Call { queue: request.queue, kernel: request.kernel, offset, global, local: given, events };
    capture::around(call, |events| send(request, local, events))
}

unsafe fn send(request: &Request, local: *const usize, Events { waits, wait_list, event }: Events) -> Outcome<()> {
    let &Request { queue, kernel, dimensions, offset, global, .. } = request;
    match request.function {
        Function::clEnqueueTask => driver::clEnqueueTask(queue, kernel, waits, wait_list, event),
        _ => driver::clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event),
    }
}

#[derive(Clone, Copy)]
struct Noted {
    /// Among its queue's launches.
    number: u64,
    /// Something has failed before.
    may_be_retry: bool,
    /// The layer is to read its status.
    is_checked: bool,
}

/// Lists it as unfinished. `None` for a kernel or a queue that the layer does not know.
unsafe fn note(request: &Request) -> Option<Noted> {
    // A bad pointer must not crash the program while the lock is held.
    let padded = |first| [0, 1, 2].map(|side| request.sides(first).get(side).map_or(0, |&size| size as u64));
    let (global_size, local_size, time) = (padded(request.global), padded(request.local), queues::now());

    let objects = &mut *objects::lock();
    let state = objects.kernels.get_mut(request.kernel)?;
    let is_checked = checks::is_wanted(state, time, &objects.checks);
    state.launches = state.launches.saturating_add(1);
    state.last_launch_time = time;
    let kernel = state.identity.event;
    session::journal()?.last_kernel.store(kernel, Relaxed);
    let launch = queues::Launch { kernel, global_size, local_size, local_arguments: local_arguments(state), time };
    let number = objects.progress.get_mut(&request.queue)?.add(&launch);
    Some(Noted { number, may_be_retry: !objects.failed_attempts.is_empty(), is_checked })
}

fn local_arguments(kernel: &Kernel) -> [(u32, u32); queues::LOCAL_ARGUMENTS] {
    let mut listed = [(0, 0); _];
    let local = (0..u32::MAX).zip(&kernel.arguments).filter(|(_, argument)| argument.local_bytes > 0);
    for (place, (index, argument)) in listed.iter_mut().zip(local) {
        *place = (index, argument.local_bytes.try_into().unwrap_or(u32::MAX));
    }
    listed
}

unsafe fn accepted(request: &Request, Noted { number, may_be_retry, is_checked }: Noted, event: Option<Handle>) {
    if let Some(event) = event {
        let is_shared = request.wants_event();
        if is_shared {
            progress::of_queue(request.queue, |progress| progress.add_event(event, number));
        }
        if is_checked && event != Handle::NULL {
            checks::hold(Check { queue: request.queue, number, event, is_shared });
        }
    }
    if may_be_retry {
        let objects = objects::lock();
        let identity = objects.kernels.get(request.kernel).map(|state| state.identity.clone());
        let device = objects.device_behind(request.queue);
        drop(objects);
        if let Some(identity) = identity {
            let [global, local] = [request.global, request.local].map(|first| widened(request.sides(first)));
            recovery::succeeded_with(&identity.launch, &recovery::Sizes { global, local }, device);
        }
    }
    if session::settings().is_some_and(|settings| settings.sync)
        && let Err(failed) = sync::wait_for_launch(request.queue, number)
    {
        // The program is not told: it will meet the error where it would have without `--sync`.
        let details = Details { after_queuing: true, attempt: None, ..describe(request, failed.code) };
        failed.with(details).record(request.function, request.queue);
    }
}

#[cold]
unsafe fn enqueue_within_limits(pose: &Pose, request: &Request, event: Opaque) -> Outcome<()> {
    let chosen = within_limits(pose, request.kernel, request.sides(request.global), request.sides(request.local))?;
    let takes_chosen = request.local.is_null() && !chosen.is_empty();
    enqueue(request, if takes_chosen { chosen.as_ptr() } else { request.local }, event)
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

#[cold]
unsafe fn describe(request: &Request, code: i32) -> Details {
    let (queue, kernel) = (request.queue, request.kernel);
    let (global, local) = (request.sides(request.global), request.sides(request.local));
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
