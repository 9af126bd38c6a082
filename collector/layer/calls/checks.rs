//! Reads the status of launches by itself. A driver may accept one, fail it, and still report success for each wait.
//!
//! An event costs time, so launches that follow one another very closely have none. The verdict counts those as not
//! examined.

use std::sync::atomic::Ordering::Relaxed;

use super::{events, progress};
use crate::cl::Handle;
use crate::functions::driver;
use crate::objects::{self, Kernel};
use crate::session;

/// These are read however closely they follow: such a failure mostly comes from compiling, and many programs
/// make no more.
const FIRST_LAUNCHES: u64 = 32;
/// A program that never waits would otherwise have the layer hold ever more events.
const MOST_HELD: usize = 1024;

/// A launch whose event the layer holds a reference to.
pub struct Check {
    pub queue: Handle,
    /// Among its queue's launches.
    pub number: u64,
    pub event: Handle,
    /// The program has that event too.
    pub is_shared: bool,
}

/// For the kernel's next launch, which comes at that time.
pub fn is_wanted(kernel: &Kernel, time: u64, held: &[Check]) -> bool {
    let reads_all = session::settings().is_some_and(|settings| settings.sync || settings.pose.is_some());
    (reads_all || kernel.launches < FIRST_LAUNCHES || time > kernel.last_launch_time) && held.len() < MOST_HELD
}

pub unsafe fn hold(check: Check) {
    if check.is_shared && driver::clRetainEvent(check.event).is_err() {
        return;
    }
    objects::lock().checks.push(check);
}

/// Call it after a wait. Asking about a launch that has not finished could make the driver flush its queue.
pub unsafe fn settle_finished() {
    let mut guard = objects::lock();
    if guard.checks.is_empty() {
        return;
    }
    let objects = &mut *guard;
    let has_finished =
        |check: &mut Check| objects.progress.get(&check.queue).is_some_and(|queue| queue.has_finished(check.number));
    let finished: Vec<_> = objects.checks.extract_if(.., has_finished).collect();
    drop(guard);
    if let Some(journal) = session::journal() {
        journal.queues.checked_launches.fetch_add(finished.len() as u64, Relaxed);
    }
    for check in finished {
        if let Some(status) = events::failed_status(check.event) {
            let launch = progress::of_queue(check.queue, |progress| progress.launch(check.number)).flatten();
            events::record_failure(check.event, status, launch);
        }
        release(&check);
    }
}

pub unsafe fn abandon(is_needless: impl Fn(&Check) -> bool) {
    let abandoned: Vec<_> = objects::lock().checks.extract_if(.., |check| is_needless(check)).collect();
    for check in abandoned {
        release(&check);
    }
}

unsafe fn release(check: &Check) {
    let _ = if check.is_shared { driver::clReleaseEvent(check.event) } else { events::release(check.event) };
}
