//! A context on one device, and the small kernel that tests it.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use cl3::context::CL_CONTEXT_PLATFORM;
use cl3::kernel::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
use cl3::memory::{CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE};
use cl3::program::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG};
use shared::catalogue::wire;
use shared::report::{Failure, ImageFormat, ImageQuery};

use super::api::{Api, Handle, check, create};
use super::buffers::{self, PADDING};

/// OpenCL C 1.0 with integers alone, so that every device with a compiler can run it.
const SOURCE: &CStr = c"__kernel void probe(__global uint *out) { uint i = get_global_id(0); out[i] = 3 * i + 1; }\n";
const ITEMS: usize = 64;
const MAX_BINARY: usize = 64 << 20;

pub fn expected_output() -> impl Iterator<Item = u32> {
    (0..ITEMS as u32).map(|index| 3 * index + 1)
}

/// Each object is made when it is first needed.
pub struct Workbench {
    api: Api,
    device: Handle,
    context: Handle,
    program: Option<Handle>,
    kernel: Option<Handle>,
    queue: Option<Handle>,
    buffer: Option<Handle>,
}

impl Workbench {
    pub fn new(api: Api, platform: Handle, device: Handle) -> Result<Self, Failure> {
        let named = [CL_CONTEXT_PLATFORM, platform as isize, 0];
        let properties = if platform.is_null() { null() } else { named.as_ptr() };
        // SAFETY: the list of properties ends in zero, and it passes one device.
        let context = create(|status| unsafe {
            api.clCreateContext(properties, 1, &raw const device, None, null_mut(), status)
        })?;
        Ok(Self { api, device, context, program: None, kernel: None, queue: None, buffer: None })
    }

    pub fn image_formats(&self, query: ImageQuery) -> Result<Vec<ImageFormat>, Failure> {
        // SAFETY: `list` passes an array with that much room.
        let formats = buffers::list([0; 2], |room, array, count| unsafe {
            self.api.clGetSupportedImageFormats(self.context, query.access, query.image_type, room, array, count)
        })?;
        Ok(formats
            .into_iter()
            .map(|[channel_order, channel_type]| ImageFormat { channel_order, channel_type })
            .collect())
    }

    fn program(&mut self) -> Result<Handle, Failure> {
        let sources = [SOURCE.as_ptr()];
        // SAFETY: it passes one C string.
        let call =
            |status| unsafe { self.api.clCreateProgramWithSource(self.context, 1, sources.as_ptr(), null(), status) };
        let program = self.program.map_or_else(|| create(call), Ok)?;
        Ok(*self.program.insert(program))
    }

    pub fn kernel(&mut self) -> Result<Handle, Failure> {
        if let Some(kernel) = self.kernel {
            return Ok(kernel);
        }
        let program = self.program()?;
        // SAFETY: it passes one device.
        check(unsafe { self.api.clBuildProgram(program, 1, &raw const self.device, null(), None, null_mut()) })?;
        // SAFETY: it passes a C string.
        let kernel = create(|status| unsafe { self.api.clCreateKernel(program, c"probe".as_ptr(), status) })?;
        Ok(*self.kernel.insert(kernel))
    }

    pub fn build_log(&mut self) -> Result<String, Failure> {
        let program = self.program()?;
        // SAFETY: `fetch` passes a buffer with that much room.
        let info = |room, value, size| unsafe {
            self.api.clGetProgramBuildInfo(program, self.device, CL_PROGRAM_BUILD_LOG, room, value, size)
        };
        Ok(wire::text(&buffers::fetch(&info)?))
    }

    pub fn work_group_multiple(&mut self) -> Result<usize, Failure> {
        let (kernel, id) = (self.kernel()?, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
        // SAFETY: `fetch_sized` passes a buffer with that much room.
        let info = |room, value, size| unsafe {
            self.api.clGetKernelWorkGroupInfo(kernel, self.device, id, room, value, size)
        };
        one_size(&buffers::fetch_sized(size_of::<usize>(), &info)?)
    }

    pub fn run(&mut self) -> Result<Vec<u32>, Failure> {
        let (api, kernel, items) = (self.api, self.kernel()?, ITEMS);
        // Zeros go in first, so that an earlier run's result cannot pass for this one's.
        let mut values = vec![0_u32; ITEMS + PADDING];
        let (size, host) = (ITEMS * size_of::<u32>(), values.as_mut_ptr().cast());
        // SAFETY: `host` has room for `size` bytes, the read blocks, and the other pointers are optional or point
        // to one value.
        unsafe {
            let queue = create(|status| api.clCreateCommandQueue(self.context, self.device, 0, status))?;
            self.queue = Some(queue);
            let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
            let buffer = create(|status| api.clCreateBuffer(self.context, flags, size, host, status))?;
            self.buffer = Some(buffer);
            check(api.clSetKernelArg(kernel, 0, size_of::<Handle>(), (&raw const buffer).cast()))?;
            check(api.clEnqueueNDRangeKernel(
                queue,
                kernel,
                1,
                null(),
                &raw const items,
                null(),
                0,
                null(),
                null_mut(),
            ))?;
            check(api.clFinish(queue))?;
            check(api.clEnqueueReadBuffer(queue, buffer, 1, 0, size, host, 0, null(), null_mut()))?;
        }
        values.truncate(ITEMS);
        Ok(values)
    }

    pub fn binary(&mut self) -> Result<Vec<u8>, Failure> {
        self.kernel()?;
        let (api, program) = (self.api, self.program()?);
        // SAFETY: `fetch_sized` passes a buffer with that much room.
        let sizes =
            |room, value, size| unsafe { api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, room, value, size) };
        let size = one_size(&buffers::fetch_sized(size_of::<usize>(), &sizes)?)?;
        if size > MAX_BINARY {
            return Err(Failure::BadReply(format!("a binary of {size} bytes")));
        }
        let mut binary = vec![0_u8; size + PADDING];
        let mut into = [binary.as_mut_ptr()];
        // SAFETY: the program has one device, and its binary has room.
        check(unsafe {
            api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, size_of_val(&into), into.as_mut_ptr().cast(), null_mut())
        })?;
        binary.truncate(size);
        Ok(binary)
    }

    pub fn release(self) {
        type Release = unsafe fn(Api, Handle) -> Result<i32, Failure>;
        let objects: [(Option<Handle>, Release); 5] = [
            (self.buffer, Api::clReleaseMemObject),
            (self.queue, Api::clReleaseCommandQueue),
            (self.kernel, Api::clReleaseKernel),
            (self.program, Api::clReleaseProgram),
            (Some(self.context), Api::clReleaseContext),
        ];
        for (object, release) in objects {
            // SAFETY: each object is released once, by the function for its kind.
            let _ = object.map(|object| unsafe { release(self.api, object) });
        }
    }
}

fn one_size(reply: &[u8]) -> Result<usize, Failure> {
    let misfit = || Failure::BadReply(format!("{} bytes, expected {}", reply.len(), size_of::<usize>()));
    buffers::words(reply).next().ok_or_else(misfit)
}
