//! Notes which thread crashed, which nothing outside the process can tell.
//!
//! Only a signal that would end the process anyway is handled, and it still does.

use std::ffi::c_int;
use std::sync::OnceLock;

use crate::protocol::activity::Crash;
use crate::{process, session, system};

const SIGILL: c_int = 4;
const SIGABRT: c_int = 6;
const SIGBUS: c_int = if cfg!(target_vendor = "apple") { 10 } else { 7 };
const SIGFPE: c_int = 8;
const SIGSEGV: c_int = 11;
const SIG_DFL: usize = 0;

/// Room for any system's `struct sigaction`.
type Action = [usize; 64];
/// 64-bit Android puts the flags first.
const HANDLER_IN_ACTION: usize = if cfg!(all(target_os = "android", target_pointer_width = "64")) { 1 } else { 0 };

unsafe extern "C" {
    fn sigaction(signal: c_int, new: *const Action, old: *mut Action) -> c_int;
    fn signal(signal: c_int, handler: usize) -> usize;
    fn raise(signal: c_int) -> c_int;
}

static ABORT_ACTION_OF_DRIVER: OnceLock<Action> = OnceLock::new();

pub fn catch() {
    for number in [SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV] {
        let mut old: Action = [0; _];
        // SAFETY: the first call only fills in `old`. The library is linked so that it is never unloaded.
        unsafe {
            let is_known = sigaction(number, std::ptr::null(), &mut old) == 0;
            if is_known && old.get(HANDLER_IN_ACTION) == Some(&SIG_DFL) {
                signal(number, note_and_end as *const () as usize);
            }
        }
    }
}

/// LLVM puts its handlers over the layer's, and leaves it to a fault to happen again. `abort` does not call a second one.
pub fn catch_abort_above_driver() {
    let mut action: Action = [0; _];
    // SAFETY: it only fills in `action`.
    let is_known = unsafe { sigaction(SIGABRT, std::ptr::null(), &mut action) } == 0;
    let handler = action.get(HANDLER_IN_ACTION).filter(|_| is_known);
    let library = handler.and_then(|&handler| system::library_holding(std::ptr::without_provenance(handler)));
    let name = library.as_ref().and_then(|library| library.file_name()).unwrap_or_default().to_string_lossy();
    if ["libLLVM", "libpocl"].iter().any(|start| name.starts_with(start)) && ABORT_ACTION_OF_DRIVER.set(action).is_ok()
    {
        // SAFETY: the library is linked so that it is never unloaded.
        unsafe { signal(SIGABRT, note_and_pass_on as *const () as usize) };
    }
}

fn note(number: c_int) {
    if let Some(journal) = session::journal() {
        journal.activity.note_crash(Crash { owner: process::this_thread(), signal: number });
    }
}

extern "C" fn note_and_pass_on(number: c_int) {
    note(number);
    if let Some(action) = ABORT_ACTION_OF_DRIVER.get() {
        // SAFETY: both are safe in a handler, and the action is the one that was set before.
        unsafe {
            sigaction(number, action, std::ptr::null_mut());
            raise(number);
        }
    }
}

extern "C" fn note_and_end(number: c_int) {
    note(number);
    // SAFETY: both are safe in a handler. The signal is blocked until this returns, so a core file shows its place.
    unsafe {
        signal(number, SIG_DFL);
        raise(number);
    }
}
