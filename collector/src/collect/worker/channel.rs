//! The worker's line to the supervisor, which drivers can neither print into nor read from.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::Function;
use crate::collect::protocol::{Message, Task};
use crate::collect::system;

static MESSAGES: OnceLock<File> = OnceLock::new();
static CLOSES_OUTPUT: AtomicBool = AtomicBool::new(false);

/// Takes over standard input and output. From then on, standard output goes where standard error does.
pub fn open() -> io::Result<Receiver<Task>> {
    let (input, mut output) = system::take_standard_streams()?;
    // Ends any line that a preloaded library began before `main`.
    output.write_all(b"\n")?;
    MESSAGES.get_or_init(|| output);
    // SAFETY: the handler is a plain function. It is the first in, so it runs after the drivers' own.
    unsafe { libc::atexit(after_drivers_exit) };

    let (sender, tasks) = mpsc::channel();
    // Its own thread, so that it sees the supervisor die even while a driver has the main thread stuck.
    thread::Builder::new().spawn(move || {
        for line in BufReader::new(input).lines().map_while(Result::ok) {
            for task in serde_json::from_str::<Vec<Task>>(&line).into_iter().flatten() {
                let _ = sender.send(task);
            }
        }
        system::end_worker()
    })?;
    Ok(tasks)
}

pub fn send(message: &Message) {
    let line = shared::json::compact(message) + "\n";
    if MESSAGES.get().is_none_or(|mut output| output.write_all(line.as_bytes()).is_err()) {
        system::end_worker();
    }
}

/// Says which function is about to be called, unless it was also the last one.
pub fn announce(function: Function) {
    static LAST: Mutex<Option<Function>> = Mutex::new(None);
    if LAST.lock().is_ok_and(|mut last| last.replace(function) != Some(function)) {
        send(&Message::Calling(function));
    }
}

pub fn close_output_at_exit() {
    CLOSES_OUTPUT.store(true, Ordering::Relaxed);
}

extern "C" fn after_drivers_exit() {
    if CLOSES_OUTPUT.load(Ordering::Relaxed) {
        // SAFETY: the process is ending, and a later write to them merely fails.
        unsafe { [libc::close(1), libc::close(2)] };
    }
}
