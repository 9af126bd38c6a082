//! A kernel of a program that has been built.

use std::ffi::CStr;

use shared::report::Failure;

use super::api::{Api, KernelHandle, MemoryHandle, check, create, release};
use super::{Device, Memory, Program, buffers};

pub struct Kernel {
    pub(super) api: Api,
    pub(super) handle: KernelHandle,
}

impl Kernel {
    pub fn new(program: &Program, name: &CStr) -> Result<Self, Failure> {
        let api = program.api;
        // SAFETY: it passes a C string.
        let handle = create(|status| unsafe { api.clCreateKernel(program.handle, name.as_ptr(), status) })?;
        Ok(Self { api, handle })
    }

    /// A property that is one `size_t`.
    pub fn work_group_size_info(&self, device: Device, id: u32) -> Result<usize, Failure> {
        // SAFETY: `fetch_size` passes a buffer with that much room.
        buffers::fetch_size(&|room, value, size| unsafe {
            self.api.clGetKernelWorkGroupInfo(self.handle, device.handle, id, room, value, size)
        })
    }

    pub fn set_memory(&self, index: u32, memory: &Memory) -> Result<(), Failure> {
        let value = (&raw const memory.handle).cast();
        // SAFETY: the value points to one handle.
        check(unsafe { self.api.clSetKernelArg(self.handle, index, size_of::<MemoryHandle>(), value) })
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        release(|| unsafe { self.api.clReleaseKernel(self.handle) });
    }
}
