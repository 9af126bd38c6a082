//! A small module that unpacks the viewer's, which LZMA makes a fifth smaller than a browser's gzip can.
//!
//! `start.js` calls it once and then drops it, so nothing here is freed.

use lzma_rust2::{LzmaReader, Read};

/// Where the caller may put this many bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// Where the unpacked bytes lie, or null if the stream is damaged.
///
/// # Safety
/// `packed` must come from `reserve(packed_length)`.
#[unsafe(no_mangle)]
unsafe extern "C" fn unpack(packed: *const u8, packed_length: usize, length: usize) -> *const u8 {
    // SAFETY: the caller's promise.
    let packed = unsafe { std::slice::from_raw_parts(packed, packed_length) };
    let unpacked = vec![0; length].leak();
    let outcome = LzmaReader::new_mem_limit(packed, u32::MAX, None).and_then(|mut stream| stream.read_exact(unpacked));
    outcome.map_or(std::ptr::null(), |()| unpacked.as_ptr())
}

fn main() {}
