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
        if current_action(number).is_some_and(|action| action.get(HANDLER_IN_ACTION) == Some(&SIG_DFL)) {
            // SAFETY: the library is linked so that it is never unloaded.
            unsafe { signal(number, note_and_end as *const () as usize) };
        }
    }
}

fn current_action(number: c_int) -> Option<Action> {
    let mut action: Action = [0; _];
    // SAFETY: it only fills in `action`.
    let status = unsafe { sigaction(number, std::ptr::null(), &mut action) };
    (status == 0).then_some(action)
}

/// LLVM's handler replaces the layer's, and returns. `abort` then ends the process without calling any other.
pub fn catch_abort_above_driver() {
    let Some(action) = current_action(SIGABRT) else { return };
    if !is_of_driver(&action) {
        return;
    }
    let is_first = ABORT_ACTION_OF_DRIVER.set(action).is_ok();
    if is_first {
        // SAFETY: the library is linked so that it is never unloaded.
        unsafe { signal(SIGABRT, note_and_pass_on as *const () as usize) };
    }
}

fn is_of_driver(action: &Action) -> bool {
    let Some(&handler) = action.get(HANDLER_IN_ACTION) else { return false };
    let Some(library) = system::library_holding(std::ptr::without_provenance(handler)) else { return false };
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    ["libLLVM", "libpocl"].iter().any(|start| name.starts_with(start))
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
