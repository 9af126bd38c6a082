//! A program for one device.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use cl3::program::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_KERNEL_NAMES};
use shared::catalogue::ErrorCode;
use shared::report::{Failure, wire};

use super::api::{Api, ProgramHandle, check, create, release};
use super::buffers::{self, PADDING};
use super::{Context, Device, Kernel};

pub struct Program {
    pub(super) api: Api,
    pub(super) handle: ProgramHandle,
}

impl Program {
    pub fn from_source(context: &Context, source: &CStr) -> Result<Self, Failure> {
        let api = context.api;
        let sources = [source.as_ptr()];
        // SAFETY: it passes one C string.
        let handle = create(|status| unsafe {
            api.clCreateProgramWithSource(context.handle, 1, sources.as_ptr(), null(), status)
        })?;
        Ok(Self { api, handle })
    }

    pub fn build(&self, device: Device, options: Option<&CStr>) -> Result<(), Failure> {
        let options = options.map_or(null(), CStr::as_ptr);
        // SAFETY: it passes one device, and a C string or none.
        check(unsafe { self.api.clBuildProgram(self.handle, 1, &raw const device.handle, options, None, null_mut()) })
    }

    pub fn build_log(&self, device: Device) -> Result<String, Failure> {
        // SAFETY: `fetch` passes a buffer with that much room.
        let info = |room, value, size| unsafe {
            self.api.clGetProgramBuildInfo(self.handle, device.handle, CL_PROGRAM_BUILD_LOG, room, value, size)
        };
        Ok(wire::text(&buffers::fetch_log(&info)?))
    }

    pub fn kernel_names(&self) -> Result<Vec<String>, Failure> {
        // SAFETY: `fetch` passes a buffer with that much room.
        let info = |room, value, size| unsafe {
            self.api.clGetProgramInfo(self.handle, CL_PROGRAM_KERNEL_NAMES, room, value, size)
        };
        match buffers::fetch(&info) {
            Ok(names) => {
                Ok(wire::text(&names).split([';', ' ']).filter(|name| !name.is_empty()).map(Into::into).collect())
            }
            // Before OpenCL 1.2 there is no such list.
            Err(Failure::Error(ErrorCode::CL_INVALID_VALUE)) => {
                Kernel::all_of(self)?.iter().map(Kernel::name).collect()
            }
            Err(failure) => Err(failure),
        }
    }

    /// Fails in a context of several devices.
    pub fn binary(&self) -> Result<Vec<u8>, Failure> {
        // SAFETY: `fetch_size` passes a buffer with that much room.
        let size = buffers::fetch_size(&|room, value, size| unsafe {
            self.api.clGetProgramInfo(self.handle, CL_PROGRAM_BINARY_SIZES, room, value, size)
        })?;
        if size > crate::binary::MAX_SIZE {
            return Err(Failure::BadReply(format!("a binary of {size} bytes")));
        }
        let mut binary = vec![0_u8; size + PADDING];
        let mut into = [binary.as_mut_ptr()];
        // SAFETY: it passes one pointer, to room for the binary.
        check(unsafe {
            self.api.clGetProgramInfo(
                self.handle,
                CL_PROGRAM_BINARIES,
                size_of_val(&into),
                into.as_mut_ptr().cast(),
                null_mut(),
            )
        })?;
        binary.truncate(size);
        Ok(binary)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        release(|| unsafe { self.api.clReleaseProgram(self.handle) });
    }
}
