//! An OpenCL layer that breaks a real driver on purpose, to show that the self-tests can fail.
//!
//! Name its library in `OPENCL_LAYERS`, and put a list of [`Sabotage`], as JSON, in [`VARIABLE`].

#![cfg(target_os = "linux")]

mod calls;

use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, mem, ptr};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_INVALID_VALUE, CL_SUCCESS};
use serde::{Deserialize, Serialize};

pub const VARIABLE: &str = "SABOTAGE";

/// A string is the name of a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sabotage {
    /// Every launch, copy and fill reports success, and does nothing.
    SkipAllWork,
    /// Only this kernel's first launch does nothing.
    SkipOnce(String),
    Crash(String),
    /// The first launch of this kernel in any process crashes. The file records that it has.
    CrashOnce(String, PathBuf),
    /// Only this kernel's first launch in any process gives an error.
    FailOnce(String, PathBuf),
    /// The first source that holds this kernel crashes the compiler.
    CrashCompilerOnce(String, PathBuf),
    /// The first source that holds this kernel gives an error.
    FailCompilerOnce(String, PathBuf),
    /// What kernels print does not reach the program's output.
    PrintElsewhere,
    Hang(String),
    /// Releasing a program with this kernel crashes.
    CrashInRelease(String),
    /// No write into a buffer does anything.
    SkipWrites,
    /// No launch of this kernel does anything.
    Skip(String),
    /// No source that holds this kernel compiles.
    RejectSource(String),
}

struct Layer {
    driver: cl_icd_dispatch,
    sabotaged: cl_icd_dispatch,
    sabotage: Vec<Sabotage>,
}

// SAFETY: the tables hold only the addresses of functions.
unsafe impl Send for Layer {}
// SAFETY: nothing changes them after they are made.
unsafe impl Sync for Layer {}

static LAYER: OnceLock<Layer> = OnceLock::new();

/// # Safety
/// The loader passes room for the value and its size, or null.
#[unsafe(no_mangle)]
unsafe extern "C" fn clGetLayerInfo(id: u32, _room: usize, value: *mut c_void, size: *mut usize) -> i32 {
    const CL_LAYER_API_VERSION: u32 = 0x4240;
    if id != CL_LAYER_API_VERSION {
        return CL_INVALID_VALUE;
    }
    // SAFETY: the caller's promise.
    unsafe {
        if let Some(value) = value.cast::<u32>().as_mut() {
            *value = 100;
        }
        if let Some(size) = size.as_mut() {
            *size = size_of::<u32>();
        }
    }
    CL_SUCCESS
}

/// # Safety
/// `driver` has that many entries, and the other two pointers can be written.
#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(
    entries: u32,
    driver: *const cl_icd_dispatch,
    own_entries: *mut u32,
    own_table: *mut *const cl_icd_dispatch,
) -> i32 {
    let entries = (entries as usize).min(size_of::<cl_icd_dispatch>() / size_of::<usize>());
    // SAFETY: a table of zeros has no functions, and both tables have that many entries.
    let copy_of_table = || unsafe {
        let mut table: cl_icd_dispatch = mem::zeroed();
        ptr::copy_nonoverlapping(driver.cast::<usize>(), (&raw mut table).cast(), entries);
        table
    };
    let layer = LAYER.get_or_init(|| Layer {
        driver: copy_of_table(),
        sabotaged: calls::replace_in(copy_of_table()),
        sabotage: serde_json::from_str(&env::var(VARIABLE).unwrap()).unwrap(),
    });
    // SAFETY: the caller's promise.
    unsafe {
        *own_entries = entries as u32;
        *own_table = &raw const layer.sabotaged;
    }
    CL_SUCCESS
}
