//! The event of a command.

use std::ptr::null_mut;

use cl3::event::{CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START};
use shared::report::Failure;

use super::api::{Api, EventHandle, check, release};

pub struct Event {
    pub(super) api: Api,
    pub(super) handle: EventHandle,
}

impl Event {
    /// Unlike finishing the queue, this fails if the command did.
    pub fn wait(&self) -> Result<(), Failure> {
        // SAFETY: it passes one event.
        check(unsafe { self.api.clWaitForEvents(1, &raw const self.handle) })
    }

    /// By the device's own timer. The command must have finished, on a queue with profiling.
    pub fn nanoseconds_until_start(&self) -> Result<u64, Failure> {
        Ok(self.time(CL_PROFILING_COMMAND_START)?.saturating_sub(self.time(CL_PROFILING_COMMAND_QUEUED)?))
    }

    fn time(&self, id: u32) -> Result<u64, Failure> {
        let mut time = 0_u64;
        // SAFETY: it passes room for the one number.
        check(unsafe {
            self.api.clGetEventProfilingInfo(self.handle, id, size_of::<u64>(), (&raw mut time).cast(), null_mut())
        })?;
        Ok(time)
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        release(|| unsafe { self.api.clReleaseEvent(self.handle) });
    }
}
