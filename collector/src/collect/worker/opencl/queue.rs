//! A command queue.

use std::ptr::{null, null_mut};

use cl3::types::CL_BLOCKING;
use shared::report::Failure;

use super::api::{Api, QueueHandle, check, create, release};
use super::buffers::PADDING;
use super::{Context, Device, Kernel, Memory};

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
        assert!(local.is_none_or(|local| local.len() == global.len()));
        let dimensions = global.len() as u32;
        let local = local.map_or(null(), <[usize]>::as_ptr);
        // SAFETY: both arrays have that many dimensions, and the other pointers are optional.
        check(unsafe {
            self.api.clEnqueueNDRangeKernel(
                self.handle,
                kernel.handle,
                dimensions,
                null(),
                global.as_ptr(),
                local,
                0,
                null(),
                null_mut(),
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
        let into = bytes.as_mut_ptr().cast();
        // SAFETY: there is room for `size` bytes, and the read blocks.
        check(unsafe {
            self.api.clEnqueueReadBuffer(self.handle, buffer.handle, CL_BLOCKING, 0, size, into, 0, null(), null_mut())
        })?;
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
