//! The OpenCL layer that `clreport watch` and `clreport replay` put into other people's programs.
//!
//! It knows little: it writes raw events into a journal, and applies a flat table of answers and limits. Both are
//! files beside its own. `clreport` prepares the table and judges the events.
//!
//! Under a loader's name the same library stands in for that loader, which then needs no layers.
//!
//! It is a guest, so it never panics, keeps no file open and starts no thread.

#![cfg(any(unix, windows))]
#![cfg_attr(not(test), deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic))]
#![cfg_attr(not(test), deny(clippy::arithmetic_side_effects, clippy::print_stdout, clippy::print_stderr))]

mod calls;
mod cl;
#[cfg(unix)]
mod crashes;
mod dispatch;
mod extensions;
mod failure;
mod functions;
mod headers;
mod limits;
mod objects;
mod process;
mod protocol;
mod quotes;
mod recovery;
mod session;
#[cfg(unix)]
mod stand_in;
mod system;
#[cfg(test)]
mod tests;

use cl::{Info, Opaque};

/// The loader asks which version of the layer interface this is.
///
/// # Safety
/// The pointers are null or can be written, as in every `clGet*Info`.
#[unsafe(no_mangle)]
unsafe extern "system" fn clGetLayerInfo(query: u32, room: usize, value: *mut u8, size: *mut usize) -> i32 {
    let answer: &[u8] = match query {
        cl::LAYER_API_VERSION => &100_u32.to_ne_bytes(),
        cl::LAYER_NAME => b"clreport\0",
        _ => return cl::INVALID_VALUE,
    };
    // SAFETY: the caller's promise.
    unsafe { Info { room, value, size }.give(answer) }.map_or_else(|failed| failed.code, |()| cl::SUCCESS)
}

/// The loader hands over its table of functions, and takes ours.
///
/// # Safety
/// `target` has `count` entries, and the other two pointers can be written.
#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayer(
    count: u32,
    target: *const usize,
    own_count: *mut u32,
    own_table: *mut *const usize,
) -> i32 {
    if target.is_null() || own_count.is_null() || own_table.is_null() {
        return cl::INVALID_VALUE;
    }
    if !session::start(system::library_holding(target.cast())) {
        // The loader then carries on without this layer.
        return cl::INVALID_OPERATION;
    }
    process::describe();
    // SAFETY: the caller's promise.
    unsafe {
        let table = dispatch::connect(std::slice::from_raw_parts(target, count as usize));
        *own_count = table.len() as u32;
        *own_table = table.as_ptr();
    }
    cl::SUCCESS
}

/// Newer loaders drop a layer that lacks this form.
///
/// # Safety
/// As for [`clInitLayer`].
#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayerWithProperties(
    count: u32,
    target: *const usize,
    own_count: *mut u32,
    own_table: *mut *const usize,
    _properties: Opaque,
) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { clInitLayer(count, target, own_count, own_table) }
}
