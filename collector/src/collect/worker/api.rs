//! The OpenCL functions that the worker calls: through cl3 and the loader, or straight into one driver.

use std::ffi::{c_char, c_void};
use std::{fmt, mem};

use serde::{Deserialize, Serialize};
use shared::report::Failure;

use super::channel::announce;

/// Any OpenCL object.
pub type Handle = *mut c_void;
/// `clIcdGetFunctionAddressForPlatformKHR`.
pub type Resolver = unsafe extern "system" fn(Handle, *const c_char) -> *const c_void;
type ContextCallback = Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;
type BuildCallback = Option<unsafe extern "C" fn(Handle, *mut c_void)>;

/// Fills the first slot of a dispatch table under `cl_khr_icd` 2.0, whose functions must be asked for by name.
const ICD2_TAG: usize = if size_of::<usize>() == 8 { 0x4F50_454E_434C_3331_u64 as usize } else { 0x434C_3331 };

#[derive(Clone, Copy)]
pub enum Api {
    Loader(&'static cl3::OpenCl),
    /// No variable hides the other drivers from every loader, so a driver that is tried alone gets no loader.
    Direct {
        platform: Handle,
        resolver: Option<Resolver>,
    },
}

/// Finds a driver's function as a loader does. `name` ends in a NUL.
///
/// # Safety
/// `platform` is a driver's platform, and `slot` is within OpenCL 1.0's part of the dispatch table.
unsafe fn look_up(platform: Handle, resolver: Option<Resolver>, slot: usize, name: &str) -> Option<*const c_void> {
    // SAFETY: every driver's object starts with a pointer to its dispatch table.
    let address = unsafe {
        let table = *platform.cast::<*const *const c_void>();
        if (*table).addr() == ICD2_TAG { resolver?(platform, name.as_ptr().cast()) } else { *table.add(slot) }
    };
    (!address.is_null()).then_some(address)
}

/// Declares each function with its slot in the dispatch table.
macro_rules! functions {
    ($($slot:literal $name:ident($($argument:ident: $ty:ty),*) -> $returned:ty;)*) => {
        /// What a worker can be busy with.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Function {
            Load,
            Exit,
            clGetExtensionFunctionAddress,
            clGetICDLoaderInfoOCLICD,
            clIcdGetPlatformIDsKHR,
            $($name,)*
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Api {
            $(
                /// # Safety
                /// The arguments are as the OpenCL specification requires.
                pub unsafe fn $name(self, $($argument: $ty),*) -> Result<$returned, Failure> {
                    announce(Function::$name);
                    let returned = match self {
                        Self::Loader(loader) => loader.$name($($argument as _),*),
                        // SAFETY: that slot holds a function of this signature.
                        Self::Direct { platform, resolver } => unsafe {
                            type Signature = unsafe extern "system" fn($($ty),*) -> $returned;
                            look_up(platform, resolver, $slot, concat!(stringify!($name), "\0"))
                                .map(|address| mem::transmute::<*const c_void, Signature>(address)($($argument),*))
                        },
                    };
                    returned.ok_or(Failure::MissingFunction)
                }
            )*
        }
    };
}

functions! {
    0 clGetPlatformIDs(room: u32, platforms: *mut Handle, count: *mut u32) -> i32;
    1 clGetPlatformInfo(platform: Handle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    2 clGetDeviceIDs(platform: Handle, kind: u64, room: u32, devices: *mut Handle, count: *mut u32) -> i32;
    3 clGetDeviceInfo(device: Handle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    4 clCreateContext(
        properties: *const isize, count: u32, devices: *const Handle, callback: ContextCallback, data: *mut c_void,
        status: *mut i32
    ) -> Handle;
    5 clCreateContextFromType(
        properties: *const isize, kind: u64, callback: ContextCallback, data: *mut c_void, status: *mut i32
    ) -> Handle;
    7 clReleaseContext(context: Handle) -> i32;
    8 clGetContextInfo(context: Handle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    9 clCreateCommandQueue(context: Handle, device: Handle, properties: u64, status: *mut i32) -> Handle;
    11 clReleaseCommandQueue(queue: Handle) -> i32;
    14 clCreateBuffer(context: Handle, flags: u64, size: usize, contents: *mut c_void, status: *mut i32) -> Handle;
    18 clReleaseMemObject(buffer: Handle) -> i32;
    19 clGetSupportedImageFormats(
        context: Handle, access: u64, image_type: u32, room: u32, formats: *mut [u32; 2], count: *mut u32
    ) -> i32;
    26 clCreateProgramWithSource(
        context: Handle, count: u32, sources: *const *const c_char, lengths: *const usize, status: *mut i32
    ) -> Handle;
    29 clReleaseProgram(program: Handle) -> i32;
    30 clBuildProgram(
        program: Handle, count: u32, devices: *const Handle, options: *const c_char, callback: BuildCallback,
        data: *mut c_void
    ) -> i32;
    32 clGetProgramInfo(program: Handle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    33 clGetProgramBuildInfo(
        program: Handle, device: Handle, id: u32, room: usize, value: *mut c_void, size: *mut usize
    ) -> i32;
    34 clCreateKernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle;
    37 clReleaseKernel(kernel: Handle) -> i32;
    38 clSetKernelArg(kernel: Handle, index: u32, size: usize, value: *const c_void) -> i32;
    40 clGetKernelWorkGroupInfo(
        kernel: Handle, device: Handle, id: u32, room: usize, value: *mut c_void, size: *mut usize
    ) -> i32;
    47 clFinish(queue: Handle) -> i32;
    48 clEnqueueReadBuffer(
        queue: Handle, buffer: Handle, blocking: u32, offset: usize, size: usize, into: *mut c_void, waits: u32,
        wait_list: *const Handle, event: *mut Handle
    ) -> i32;
    59 clEnqueueNDRangeKernel(
        queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize, global: *const usize,
        local: *const usize, waits: u32, wait_list: *const Handle, event: *mut Handle
    ) -> i32;
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Load => f.write_str("load"),
            Self::Exit => f.write_str("exit"),
            named => write!(f, "{named:?}"),
        }
    }
}

/// Turns a function's status into a result.
pub fn check(status: Result<i32, Failure>) -> Result<(), Failure> {
    match status? {
        0 => Ok(()),
        code => Err(Failure::Error(code)),
    }
}

/// Calls a function that returns an object and writes its status through a pointer.
pub fn create(call: impl FnOnce(*mut i32) -> Result<Handle, Failure>) -> Result<Handle, Failure> {
    let mut status = 0;
    let object = call(&raw mut status)?;
    check(Ok(status))?;
    if object.is_null() { Err(Failure::BadReply("no object and no error".into())) } else { Ok(object) }
}
