//! The OpenCL functions that the worker calls: through cl3 and the loader, or straight into one driver.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::mem;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{cl_image_desc, cl_image_format};
use shared::catalogue::ErrorCode;
use shared::report::{Call, Failure};

use crate::collect::worker::channel::{announce, last_announced};

/// As in OpenCL's C headers, each kind of handle points to a type of its own, so that two cannot be confused.
macro_rules! handles {
    ($($handle:ident => $object:ident,)*) => {
        $(
            #[repr(C)]
            pub struct $object([u8; 0]);
            pub type $handle = *mut $object;
        )*
    };
}

handles! {
    PlatformHandle => PlatformObject,
    DeviceHandle => DeviceObject,
    ContextHandle => ContextObject,
    QueueHandle => QueueObject,
    MemoryHandle => MemoryObject,
    ProgramHandle => ProgramObject,
    KernelHandle => KernelObject,
    EventHandle => EventObject,
    SamplerHandle => SamplerObject,
}

/// `clIcdGetFunctionAddressForPlatformKHR`.
pub type Resolver = unsafe extern "system" fn(PlatformHandle, *const c_char) -> *const c_void;
type ContextCallback = Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;
type BuildCallback = Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>;

/// Fills the first slot of a dispatch table under `cl_khr_icd` 2.0, whose functions must be asked for by name.
const ICD2_TAG: usize = if size_of::<usize>() == 8 { 0x4F50_454E_434C_3331_u64 as usize } else { 0x434C_3331 };

#[derive(Clone, Copy)]
pub enum Api {
    Loader(&'static cl3::OpenCl),
    /// No variable hides the other drivers from every loader, so a driver that is tried alone gets no loader.
    Direct {
        platform: PlatformHandle,
        resolver: Option<Resolver>,
    },
}

/// Finds a driver's function as a loader does. `offset` is its place in the dispatch table, in bytes.
///
/// # Safety
/// `platform` is a driver's platform, and the driver's version of OpenCL has the function.
unsafe fn look_up(
    platform: PlatformHandle,
    resolver: Option<Resolver>,
    offset: usize,
    name: &CStr,
) -> Option<*const c_void> {
    // SAFETY: every driver's object starts with a pointer to its dispatch table.
    let address = unsafe {
        let table = *platform.cast::<*const *const c_void>();
        if (*table).addr() == ICD2_TAG { resolver?(platform, name.as_ptr()) } else { *table.byte_add(offset) }
    };
    (!address.is_null()).then_some(address)
}

/// Declares each function as a method of [`Api`]. Its name is also one of [`Call`]'s, and a slot of the dispatch table.
macro_rules! functions {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $returned:ty;)*) => {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Api {
            $(
                /// # Safety
                /// The arguments are as the OpenCL specification requires, and the driver's version has the function.
                pub unsafe fn $name(self, $($argument: $ty),*) -> Result<$returned, Failure> {
                    type Signature = unsafe extern "system" fn($($ty),*) -> $returned;
                    const NAME: &[u8] = concat!(stringify!($name), "\0").as_bytes();
                    announce(Call::$name);
                    let returned = match self {
                        Self::Loader(loader) => loader.$name($($argument as _),*).map(|returned| returned as _),
                        // SAFETY: the name ends in its only NUL, and that slot holds a function of this signature.
                        Self::Direct { platform, resolver } => unsafe {
                            let name = CStr::from_bytes_with_nul_unchecked(NAME);
                            look_up(platform, resolver, mem::offset_of!(cl_icd_dispatch, $name), name)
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
    clGetPlatformIDs(room: u32, platforms: *mut PlatformHandle, count: *mut u32) -> i32;
    clGetPlatformInfo(platform: PlatformHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetDeviceIDs(platform: PlatformHandle, kind: u64, room: u32, devices: *mut DeviceHandle, count: *mut u32) -> i32;
    clGetDeviceInfo(device: DeviceHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;

    clCreateContext(
        properties: *const isize, count: u32, devices: *const DeviceHandle, callback: ContextCallback,
        data: *mut c_void, status: *mut i32
    ) -> ContextHandle;
    clCreateContextFromType(
        properties: *const isize, kind: u64, callback: ContextCallback, data: *mut c_void, status: *mut i32
    ) -> ContextHandle;
    clGetContextInfo(context: ContextHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetSupportedImageFormats(
        context: ContextHandle, access: u64, image_type: u32, room: u32, formats: *mut [u32; 2], count: *mut u32
    ) -> i32;
    clReleaseContext(context: ContextHandle) -> i32;

    clCreateBuffer(
        context: ContextHandle, flags: u64, size: usize, contents: *mut c_void, status: *mut i32
    ) -> MemoryHandle;
    clCreateSubBuffer(buffer: MemoryHandle, flags: u64, kind: u32, region: *const c_void, status: *mut i32) -> MemoryHandle;
    clCreateImage(
        context: ContextHandle, flags: u64, format: *const cl_image_format, description: *const cl_image_desc,
        pixels: *mut c_void, status: *mut i32
    ) -> MemoryHandle;
    clReleaseMemObject(memory: MemoryHandle) -> i32;
    clCreateSampler(context: ContextHandle, normalised: u32, edges: u32, filter: u32, status: *mut i32) -> SamplerHandle;
    clReleaseSampler(sampler: SamplerHandle) -> i32;
    clSVMAlloc(context: ContextHandle, flags: u64, size: usize, alignment: u32) -> *mut c_void;
    clSVMFree(context: ContextHandle, address: *mut c_void) -> ();

    clCreateProgramWithSource(
        context: ContextHandle, count: u32, sources: *const *const c_char, lengths: *const usize, status: *mut i32
    ) -> ProgramHandle;
    clBuildProgram(
        program: ProgramHandle, count: u32, devices: *const DeviceHandle, options: *const c_char,
        callback: BuildCallback, data: *mut c_void
    ) -> i32;
    clCreateProgramWithIL(context: ContextHandle, module: *const c_void, size: usize, status: *mut i32) -> ProgramHandle;
    clCompileProgram(
        program: ProgramHandle, count: u32, devices: *const DeviceHandle, options: *const c_char, header_count: u32,
        headers: *const ProgramHandle, header_names: *const *const c_char, callback: BuildCallback, data: *mut c_void
    ) -> i32;
    clLinkProgram(
        context: ContextHandle, count: u32, devices: *const DeviceHandle, options: *const c_char, part_count: u32,
        parts: *const ProgramHandle, callback: BuildCallback, data: *mut c_void, status: *mut i32
    ) -> ProgramHandle;
    clGetProgramInfo(program: ProgramHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetProgramBuildInfo(
        program: ProgramHandle, device: DeviceHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize
    ) -> i32;
    clSetProgramSpecializationConstant(program: ProgramHandle, id: u32, size: usize, value: *const c_void) -> i32;
    clReleaseProgram(program: ProgramHandle) -> i32;

    clCreateKernel(program: ProgramHandle, name: *const c_char, status: *mut i32) -> KernelHandle;
    clCreateKernelsInProgram(program: ProgramHandle, room: u32, kernels: *mut KernelHandle, count: *mut u32) -> i32;
    clGetKernelInfo(kernel: KernelHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clSetKernelArg(kernel: KernelHandle, index: u32, size: usize, value: *const c_void) -> i32;
    clSetKernelArgSVMPointer(kernel: KernelHandle, index: u32, address: *const c_void) -> i32;
    clSetKernelExecInfo(kernel: KernelHandle, id: u32, size: usize, value: *const c_void) -> i32;
    clGetKernelArgInfo(
        kernel: KernelHandle, index: u32, id: u32, room: usize, value: *mut c_void, size: *mut usize
    ) -> i32;
    clGetKernelWorkGroupInfo(
        kernel: KernelHandle, device: DeviceHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize
    ) -> i32;
    clReleaseKernel(kernel: KernelHandle) -> i32;

    clCreateCommandQueue(context: ContextHandle, device: DeviceHandle, properties: u64, status: *mut i32) -> QueueHandle;
    clEnqueueNDRangeKernel(
        queue: QueueHandle, kernel: KernelHandle, dimensions: u32, offset: *const usize, global: *const usize,
        local: *const usize, waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueReadBuffer(
        queue: QueueHandle, buffer: MemoryHandle, blocking: u32, offset: usize, size: usize, into: *mut c_void,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueWriteBuffer(
        queue: QueueHandle, buffer: MemoryHandle, blocking: u32, offset: usize, size: usize, from: *const c_void,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueCopyBuffer(
        queue: QueueHandle, from: MemoryHandle, to: MemoryHandle, from_offset: usize, to_offset: usize, size: usize,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueFillBuffer(
        queue: QueueHandle, buffer: MemoryHandle, pattern: *const c_void, pattern_size: usize, offset: usize,
        size: usize, waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueMapBuffer(
        queue: QueueHandle, buffer: MemoryHandle, blocking: u32, flags: u64, offset: usize, size: usize,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle, status: *mut i32
    ) -> *mut c_void;
    clEnqueueUnmapMemObject(
        queue: QueueHandle, memory: MemoryHandle, mapping: *mut c_void,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueReadImage(
        queue: QueueHandle, image: MemoryHandle, blocking: u32, origin: *const usize, region: *const usize,
        row_pitch: usize, slice_pitch: usize, into: *mut c_void,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueSVMMemcpy(
        queue: QueueHandle, blocking: u32, to: *mut c_void, from: *const c_void, size: usize,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueSVMMap(
        queue: QueueHandle, blocking: u32, flags: u64, address: *mut c_void, size: usize,
        waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clEnqueueSVMUnmap(
        queue: QueueHandle, address: *mut c_void, waits: u32, wait_list: *const EventHandle, event: *mut EventHandle
    ) -> i32;
    clFinish(queue: QueueHandle) -> i32;
    clReleaseCommandQueue(queue: QueueHandle) -> i32;

    clWaitForEvents(count: u32, events: *const EventHandle) -> i32;
    clGetEventProfilingInfo(event: EventHandle, id: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clReleaseEvent(event: EventHandle) -> i32;
}

/// Turns a function's status into a result.
pub fn check(status: Result<i32, Failure>) -> Result<(), Failure> {
    match status? {
        0 => Ok(()),
        code => Err(Failure::Error(ErrorCode(code))),
    }
}

/// Calls a function that returns an object and writes its status through a pointer.
pub fn create<T>(call: impl FnOnce(*mut i32) -> Result<*mut T, Failure>) -> Result<*mut T, Failure> {
    let mut status = 0;
    let object = call(&raw mut status)?;
    check(Ok(status))?;
    if object.is_null() { Err(Failure::BadReply("no object and no error".into())) } else { Ok(object) }
}

/// Calls a function that releases an object. Objects are also dropped while a task fails, so the call that failed is
/// announced again afterwards.
pub fn release(call: impl FnOnce() -> Result<i32, Failure>) {
    let earlier = last_announced();
    if let Ok(status @ ..0) = call() {
        RELEASE_ERROR.set(Some(ErrorCode(status)));
    }
    announce(earlier);
}

thread_local! {
    /// `drop` cannot return it.
    static RELEASE_ERROR: Cell<Option<ErrorCode>> = const { Cell::new(None) };
}

/// Drops objects, and gives the error that a driver had for any of them.
pub fn release_all<T>(objects: T) -> Result<(), Failure> {
    RELEASE_ERROR.set(None);
    drop(objects);
    RELEASE_ERROR.take().map_or(Ok(()), |code| Err(Failure::Error(code)))
}
