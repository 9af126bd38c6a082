//! The calls that the layer changes. Each is unsafe in the same way as the OpenCL function that it stands for.

use std::ffi::{CStr, CString, c_char, c_void};
use std::fs::File;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{process, thread};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{
    CL_KERNEL_FUNCTION_NAME, CL_OUT_OF_RESOURCES, CL_PROGRAM_KERNEL_NAMES, CL_SUCCESS, cl_command_queue, cl_context,
    cl_event, cl_kernel, cl_mem, cl_program,
};

use crate::{LAYER, Layer, Sabotage};

pub fn replace_in(table: cl_icd_dispatch) -> cl_icd_dispatch {
    cl_icd_dispatch {
        clCreateProgramWithSource: Some(create_program),
        clEnqueueNDRangeKernel: Some(launch),
        clEnqueueCopyBuffer: Some(copy),
        clEnqueueFillBuffer: Some(fill),
        clEnqueueWriteBuffer: Some(write),
        clReleaseProgram: Some(release_program),
        ..table
    }
}

fn layer() -> &'static Layer {
    LAYER.get().unwrap()
}

fn is_asked_for(sabotage: Sabotage) -> bool {
    layer().sabotage.contains(&sabotage)
}

fn is_first_time(mark: &Path) -> bool {
    File::create_new(mark).is_ok()
}

unsafe extern "C" fn create_program(
    context: cl_context,
    count: u32,
    sources: *mut *const c_char,
    lengths: *const usize,
    status: *mut i32,
) -> cl_program {
    let create = layer().driver.clCreateProgramWithSource.unwrap();
    // SAFETY: clreport passes one C string.
    let source = unsafe { CStr::from_ptr(*sources) }.to_string_lossy();
    for sabotage in &layer().sabotage {
        if let Sabotage::CrashCompilerOnce(kernel, mark) = sabotage
            && source.contains(kernel)
            && is_first_time(mark)
        {
            process::abort();
        }
        if let Sabotage::FailCompilerOnce(kernel, mark) = sabotage
            && source.contains(kernel)
            && is_first_time(mark)
        {
            // SAFETY: clreport passes a place for the status.
            unsafe { *status = CL_OUT_OF_RESOURCES };
            return null_mut();
        }
        if *sabotage == Sabotage::PrintElsewhere {
            let silent = CString::new(format!("#define printf(...) 0\n{source}")).unwrap();
            // SAFETY: it passes one C string.
            return unsafe { create(context, 1, [silent.as_ptr()].as_mut_ptr(), null(), status) };
        }
        if let Sabotage::RejectSource(kernel) = sabotage
            && source.contains(kernel)
        {
            // SAFETY: it passes one C string.
            return unsafe { create(context, 1, [c"#error sabotaged\n".as_ptr()].as_mut_ptr(), null(), status) };
        }
    }
    // SAFETY: the caller's own arguments.
    unsafe { create(context, count, sources, lengths, status) }
}

unsafe extern "C" fn launch(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    waits: u32,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    static HAS_SKIPPED: AtomicBool = AtomicBool::new(false);
    let driver = &layer().driver;
    let mut name = [0_u8; 256];
    // SAFETY: it passes the room that the array has.
    unsafe {
        driver.clGetKernelInfo.unwrap()(kernel, CL_KERNEL_FUNCTION_NAME, 255, name.as_mut_ptr().cast(), null_mut())
    };
    let name = CStr::from_bytes_until_nul(&name).unwrap().to_string_lossy().into_owned();

    if is_asked_for(Sabotage::Crash(name.clone())) {
        process::abort();
    }
    for sabotage in &layer().sabotage {
        match sabotage {
            Sabotage::CrashOnce(kernel, mark) if *kernel == name && is_first_time(mark) => process::abort(),
            Sabotage::FailOnce(kernel, mark) if *kernel == name && is_first_time(mark) => return CL_OUT_OF_RESOURCES,
            _ => {}
        }
    }
    while is_asked_for(Sabotage::Hang(name.clone())) {
        thread::park();
    }
    let skips_now = is_asked_for(Sabotage::SkipOnce(name.clone())) && !HAS_SKIPPED.swap(true, Ordering::Relaxed);
    if skips_now || is_asked_for(Sabotage::Skip(name)) || is_asked_for(Sabotage::SkipAllWork) {
        // SAFETY: the caller's own arguments. A marker does nothing, but gives the event that the caller may want.
        return unsafe { driver.clEnqueueMarkerWithWaitList.unwrap()(queue, waits, wait_list, event) };
    }
    // SAFETY: the caller's own arguments.
    unsafe {
        driver.clEnqueueNDRangeKernel.unwrap()(
            queue, kernel, dimensions, offset, global, local, waits, wait_list, event,
        )
    }
}

unsafe extern "C" fn copy(
    queue: cl_command_queue,
    from: cl_mem,
    to: cl_mem,
    from_offset: usize,
    to_offset: usize,
    size: usize,
    waits: u32,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    if is_asked_for(Sabotage::SkipAllWork) {
        return CL_SUCCESS;
    }
    let copy = layer().driver.clEnqueueCopyBuffer.unwrap();
    // SAFETY: the caller's own arguments.
    unsafe { copy(queue, from, to, from_offset, to_offset, size, waits, wait_list, event) }
}

unsafe extern "C" fn fill(
    queue: cl_command_queue,
    buffer: cl_mem,
    pattern: *const c_void,
    pattern_size: usize,
    offset: usize,
    size: usize,
    waits: u32,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    if is_asked_for(Sabotage::SkipAllWork) {
        return CL_SUCCESS;
    }
    let fill = layer().driver.clEnqueueFillBuffer.unwrap();
    // SAFETY: the caller's own arguments.
    unsafe { fill(queue, buffer, pattern, pattern_size, offset, size, waits, wait_list, event) }
}

unsafe extern "C" fn write(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocks: u32,
    offset: usize,
    size: usize,
    bytes: *const c_void,
    waits: u32,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    if is_asked_for(Sabotage::SkipWrites) {
        return CL_SUCCESS;
    }
    let write = layer().driver.clEnqueueWriteBuffer.unwrap();
    // SAFETY: the caller's own arguments.
    unsafe { write(queue, buffer, blocks, offset, size, bytes, waits, wait_list, event) }
}

unsafe extern "C" fn release_program(program: cl_program) -> i32 {
    let driver = &layer().driver;
    let mut names = [0_u8; 256];
    // SAFETY: it passes the room that the array has.
    unsafe {
        driver.clGetProgramInfo.unwrap()(program, CL_PROGRAM_KERNEL_NAMES, 255, names.as_mut_ptr().cast(), null_mut())
    };
    let names = CStr::from_bytes_until_nul(&names).unwrap().to_string_lossy();
    if names.split(';').any(|name| is_asked_for(Sabotage::CrashInRelease(name.into()))) {
        process::abort();
    }
    // SAFETY: the caller's own argument.
    unsafe { driver.clReleaseProgram.unwrap()(program) }
}
