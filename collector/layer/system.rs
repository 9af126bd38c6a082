//! What the layer needs from the operating system beyond Rust's standard library.

use std::ffi::c_void;
use std::path::PathBuf;

/// The file of the loaded library that holds this address.
#[cfg(unix)]
pub fn library_holding(address: *const c_void) -> Option<PathBuf> {
    use std::ffi::{OsStr, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;

    #[repr(C)]
    struct Found {
        file: *const c_char,
        others: [usize; 3],
    }
    unsafe extern "C" {
        fn dladdr(address: *const c_void, found: *mut Found) -> c_int;
    }

    let mut found = Found { file: std::ptr::null(), others: [0; 3] };
    // SAFETY: it takes any address, and gives a C string or leaves the null pointer.
    let file = unsafe {
        dladdr(address, &mut found);
        crate::cl::string(found.file)
    };
    (!file.is_empty()).then(|| OsStr::from_bytes(file).into())
}

#[cfg(windows)]
pub fn library_holding(address: *const c_void) -> Option<PathBuf> {
    use std::ffi::OsString;
    use std::os::windows::ffi::OsStringExt;

    const FROM_ADDRESS_WITHOUT_REFERENCE: u32 = 4 | 2;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, room: u32) -> u32;
    }

    let mut module = std::ptr::null_mut();
    let mut name = vec![0; 32_768];
    // SAFETY: it takes any address, and the name has that much room.
    let length = unsafe {
        if GetModuleHandleExW(FROM_ADDRESS_WITHOUT_REFERENCE, address, &mut module) == 0 {
            return None;
        }
        GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32)
    };
    Some(OsString::from_wide(name.get(..length as usize)?).into())
}

/// Has `before` called before each `fork`, and `after` in both processes after it.
#[cfg(unix)]
pub fn around_fork(before: extern "C" fn(), after: extern "C" fn()) {
    unsafe extern "C" {
        fn pthread_atfork(before: extern "C" fn(), in_parent: extern "C" fn(), in_child: extern "C" fn()) -> i32;
    }
    // SAFETY: the library is linked so that it is never unloaded.
    unsafe { pthread_atfork(before, after, after) };
}

#[cfg(windows)]
pub fn around_fork(_before: extern "C" fn(), _after: extern "C" fn()) {}
