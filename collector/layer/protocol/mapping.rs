//! Maps a file into memory that all processes share.

use std::ffi::c_void;
use std::fs::File;
use std::io;

/// The mapping lasts as long as the process, and needs the file no longer.
#[cfg(unix)]
pub fn map_shared(file: &File, length: usize) -> io::Result<*mut c_void> {
    use std::ffi::{c_int, c_long};
    use std::os::fd::AsRawFd;

    const READ_AND_WRITE: c_int = 3;
    const SHARED: c_int = 1;
    unsafe extern "C" {
        fn mmap(at: *mut c_void, length: usize, access: c_int, flags: c_int, file: c_int, from: c_long) -> *mut c_void;
    }

    // SAFETY: the system chooses the address, so no memory in use is replaced.
    let address = unsafe { mmap(std::ptr::null_mut(), length, READ_AND_WRITE, SHARED, file.as_raw_fd(), 0) };
    if address as isize == -1 { Err(io::Error::last_os_error()) } else { Ok(address) }
}

#[cfg(windows)]
pub fn map_shared(file: &File, length: usize) -> io::Result<*mut c_void> {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
    use std::ptr::null;

    const PAGE_READWRITE: u32 = 4;
    const FILE_MAP_WRITE: u32 = 2;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn CreateFileMappingW(
            file: RawHandle,
            security: *const c_void,
            access: u32,
            size_high: u32,
            size_low: u32,
            name: *const u16,
        ) -> RawHandle;
        fn MapViewOfFile(mapping: RawHandle, access: u32, from_high: u32, from_low: u32, length: usize) -> *mut c_void;
    }

    // SAFETY: the file is open, and a view outlives its mapping's handle.
    unsafe {
        let mapping = CreateFileMappingW(file.as_raw_handle(), null(), PAGE_READWRITE, 0, 0, null());
        if mapping.is_null() {
            return Err(io::Error::last_os_error());
        }
        let mapping = OwnedHandle::from_raw_handle(mapping);
        let address = MapViewOfFile(mapping.as_raw_handle(), FILE_MAP_WRITE, 0, 0, length);
        if address.is_null() { Err(io::Error::last_os_error()) } else { Ok(address) }
    }
}
