//! Moving bytes into, out of and between buffers. A driver refuses a range that lies outside its buffer.

use std::ptr::{null, null_mut};
use std::slice;

use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE};
use cl3::types::CL_BLOCKING;
use shared::report::Failure;

use super::api::{check, create};
use super::{Memory, Queue};

impl Queue {
    pub fn write(&self, buffer: &Memory, bytes: &[u8]) -> Result<(), Failure> {
        let (size, from) = (bytes.len(), bytes.as_ptr().cast());
        // SAFETY: the write blocks, so the bytes outlive it.
        check(unsafe {
            self.api.clEnqueueWriteBuffer(self.handle, buffer.handle, CL_BLOCKING, 0, size, from, 0, null(), null_mut())
        })
    }

    pub fn read_into(&self, buffer: &Memory, bytes: &mut [u8]) -> Result<(), Failure> {
        let (size, into) = (bytes.len(), bytes.as_mut_ptr().cast());
        // SAFETY: there is room for `size` bytes, and the read blocks.
        check(unsafe {
            self.api.clEnqueueReadBuffer(self.handle, buffer.handle, CL_BLOCKING, 0, size, into, 0, null(), null_mut())
        })
    }

    pub fn copy(
        &self,
        from: &Memory,
        from_offset: usize,
        to: &Memory,
        to_offset: usize,
        size: usize,
    ) -> Result<(), Failure> {
        // SAFETY: both buffers are alive.
        check(unsafe {
            self.api.clEnqueueCopyBuffer(
                self.handle,
                from.handle,
                to.handle,
                from_offset,
                to_offset,
                size,
                0,
                null(),
                null_mut(),
            )
        })
    }

    pub fn fill(&self, buffer: &Memory, pattern: u32, offset: usize, size: usize) -> Result<(), Failure> {
        let (bytes, length) = ((&raw const pattern).cast(), size_of::<u32>());
        // SAFETY: the driver copies the pattern during the call.
        check(unsafe {
            self.api.clEnqueueFillBuffer(self.handle, buffer.handle, bytes, length, offset, size, 0, null(), null_mut())
        })
    }

    /// Maps the buffer's first `size` bytes while `use_bytes` runs.
    pub fn with_mapping<T>(
        &self,
        buffer: &Memory,
        size: usize,
        use_bytes: impl FnOnce(&mut [u8]) -> T,
    ) -> Result<T, Failure> {
        let flags = CL_MAP_READ | CL_MAP_WRITE;
        // SAFETY: the buffer is alive.
        let mapping = create(|status| unsafe {
            self.api.clEnqueueMapBuffer(
                self.handle,
                buffer.handle,
                CL_BLOCKING,
                flags,
                0,
                size,
                0,
                null(),
                null_mut(),
                status,
            )
        })?;
        // SAFETY: the mapping blocked, has `size` bytes, and lasts until the next call.
        let result = use_bytes(unsafe { slice::from_raw_parts_mut(mapping.cast(), size) });
        // SAFETY: this buffer gave that mapping.
        check(unsafe { self.api.clEnqueueUnmapMemObject(self.handle, buffer.handle, mapping, 0, null(), null_mut()) })?;
        Ok(result)
    }
}
