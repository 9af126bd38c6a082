//! Times the stages of a long command, and runs stages side by side.

use std::sync::Mutex;
use std::time::Instant;
use std::{panic, thread};

use anyhow::Result;

use crate::shell::say;

/// One line for each stage that has ended.
static TIMES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn timed<T>(name: &str, stage: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let result = stage();
    let seconds = start.elapsed().as_secs();
    let outcome = if result.is_ok() { "" } else { " (FAILED)" };
    let line = format!("{:3} min {:02} s  {name}{outcome}", seconds / 60, seconds % 60);
    say(line.trim_start());
    TIMES.lock().expect("no thread panics while it holds the lock").push(line);
    result
}

pub fn print_times() {
    let times = TIMES.lock().expect("no thread panics while it holds the lock");
    say(&format!("How long each stage took; some ran side by side:\n{}", times.join("\n")));
}

/// Waits for both, even when one fails.
pub fn side_by_side<T>(main: impl FnOnce() -> Result<T>, other: impl FnOnce() -> Result<()> + Send) -> Result<T> {
    thread::scope(|scope| {
        let other = scope.spawn(other);
        let result = main();
        other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        result
    })
}
