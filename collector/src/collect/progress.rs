//! One line on a terminal that says which drivers a slow run is waiting for.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use shared::display::printable;
use shared::report::Call;

/// A healthy run is over by then, and shows nothing.
const QUIET: Duration = Duration::from_secs(1);

pub struct Progress {
    /// Absent when standard error is no terminal.
    width: Option<usize>,
    started: Instant,
    line: Mutex<ProgressLine>,
}

#[derive(Default)]
struct ProgressLine {
    /// The call and the time waited, by driver.
    waits: BTreeMap<String, String>,
    shown: String,
}

impl Progress {
    pub fn new() -> Self {
        let stated = || terminal_size::terminal_size_of(io::stderr()).map_or(80, |(width, _)| width.0.into());
        let width = io::IsTerminal::is_terminal(&io::stderr()).then(stated);
        Self { width, started: Instant::now(), line: Mutex::default() }
    }

    pub fn waiting(&self, driver: &str, call: &Call, waited: Duration) {
        if self.started.elapsed() >= QUIET {
            self.update(driver, Some(format!("{call}, {} s", waited.as_secs())));
        }
    }

    pub fn done(&self, driver: &str) {
        self.update(driver, None);
    }

    fn update(&self, driver: &str, detail: Option<String>) {
        let (Some(width), Ok(mut line)) = (self.width, self.line.lock()) else { return };
        match detail {
            Some(detail) => line.waits.insert(driver.into(), detail),
            None => line.waits.remove(driver),
        };
        let waits: Vec<_> = line.waits.iter().map(|(driver, detail)| format!("{driver} ({detail})")).collect();
        let text = if waits.is_empty() { String::new() } else { format!("Waiting for {}", waits.join(", ")) };
        let text: String = printable(&text).chars().take(width.saturating_sub(1)).collect();
        if text != line.shown {
            // Spaces erase on every terminal, Windows' old console included.
            let _ = io::stderr().write_all(format!("\r{text:0$}\r", line.shown.chars().count()).as_bytes());
            line.shown = text;
        }
    }
}
