//! A command queue.

use std::ptr::{null, null_mut};

use shared::report::Failure;

use super::api::{Api, EventHandle, QueueHandle, check, create, release};
use super::buffers::PADDING;
use super::{Context, Device, Event, Kernel, Memory};

pub struct Queue {
    pub(super) api: Api,
    pub(super) handle: QueueHandle,
}

impl Queue {
    pub fn new(context: &Context, device: Device, properties: u64) -> Result<Self, Failure> {
        let api = context.api;
        // SAFETY: both handles are alive.
        let handle =
            create(|status| unsafe { api.clCreateCommandQueue(context.handle, device.handle, properties, status) })?;
        Ok(Self { api, handle })
    }

    /// Without a local size, the driver chooses one.
    ///
    /// # Safety
    /// The kernel's arguments are alive, and with these sizes it stays within them: on a CPU it shares this
    /// process's memory.
    pub unsafe fn launch(&self, kernel: &Kernel, global: &[usize], local: Option<&[usize]>) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        unsafe { self.enqueue(kernel, None, global, local, null_mut()) }
    }

    /// The same, with global ids that start at `offset`, and an event that tells how the launch went.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_with_event(
        &self,
        kernel: &Kernel,
        offset: Option<&[usize]>,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Result<Event, Failure> {
        let mut handle = null_mut();
        // SAFETY: the caller's promise, and there is room for the event.
        unsafe { self.enqueue(kernel, offset, global, local, &raw mut handle) }?;
        Ok(Event { api: self.api, handle })
    }

    /// # Safety
    /// As for [`launch`](Self::launch), and `event` is null or can be written.
    unsafe fn enqueue(
        &self,
        kernel: &Kernel,
        offset: Option<&[usize]>,
        global: &[usize],
        local: Option<&[usize]>,
        event: *mut EventHandle,
    ) -> Result<(), Failure> {
        assert!([offset, local].into_iter().flatten().all(|sizes| sizes.len() == global.len()));
        let dimensions = global.len() as u32;
        let offset = offset.map_or(null(), <[usize]>::as_ptr);
        let local = local.map_or(null(), <[usize]>::as_ptr);
        // SAFETY: the arrays have that many dimensions, and the other pointers are optional.
        check(unsafe {
            self.api.clEnqueueNDRangeKernel(
                self.handle,
                kernel.handle,
                dimensions,
                offset,
                global.as_ptr(),
                local,
                0,
                null(),
                event,
            )
        })
    }

    pub fn finish(&self) -> Result<(), Failure> {
        // SAFETY: the handle is alive.
        check(unsafe { self.api.clFinish(self.handle) })
    }

    /// The first `size` bytes of a buffer.
    pub fn read(&self, buffer: &Memory, size: usize) -> Result<Vec<u8>, Failure> {
        let mut bytes = vec![0_u8; size + PADDING];
        self.read_into(buffer, &mut bytes[..size])?;
        bytes.truncate(size);
        Ok(bytes)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        release(|| unsafe { self.api.clReleaseCommandQueue(self.handle) });
    }
}
