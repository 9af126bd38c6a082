//! A small module that unpacks the viewer's, which LZMA makes a fifth smaller than a browser's gzip can.
//!
//! `start.js` calls it once and then drops it, so nothing here is freed.

#![cfg_attr(target_arch = "wasm32", no_std, no_main)]

#[cfg(not(target_arch = "wasm32"))]
fn main() {}

#[cfg(target_arch = "wasm32")]
mod exports {
    extern crate alloc;

    use alloc::vec;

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
        let packed = unsafe { core::slice::from_raw_parts(packed, packed_length) };
        let unpacked = vec![0; length].leak();
        let outcome =
            LzmaReader::new_mem_limit(packed, u32::MAX, None).and_then(|mut stream| stream.read_exact(unpacked));
        outcome.map_or(core::ptr::null(), |()| unpacked.as_ptr())
    }
}

/// The standard library's allocator and panic messages would triple the module's size.
#[cfg(target_arch = "wasm32")]
mod runtime {
    use core::alloc::{GlobalAlloc, Layout};
    use core::arch::wasm32;

    const PAGE_BYTES: usize = 1 << 16;

    #[global_allocator]
    static ALLOCATOR: FreshPages = FreshPages;

    struct FreshPages;

    // SAFETY: each allocation gets new pages of its own, which are aligned for any type.
    unsafe impl GlobalAlloc for FreshPages {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let first_page = wasm32::memory_grow(0, layout.size().div_ceil(PAGE_BYTES));
            first_page.checked_mul(PAGE_BYTES).unwrap_or(0) as *mut u8
        }

        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        wasm32::unreachable()
    }
}
