//! Writes to the terminal and to files.

mod files;

use std::io::{self, Write};
use std::path::Path;

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use shared::display::printable;

pub use files::{check_is_no_input, check_writable, is_standard_output, write_bytes, write_file, write_new_file};

/// Prints text without colours to standard output.
pub fn print(text: &str) -> Result<()> {
    write_and_flush(io::stdout().lock(), text.as_bytes())
}

/// Prints to standard output, dropping colours where they are not wanted.
pub fn print_styled(text: &str) -> Result<()> {
    write_and_flush(anstream::stdout().lock(), text.as_bytes())
}

fn write_and_flush(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a remark to standard error. It may carry colours.
pub fn remark(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn complain(error: &anyhow::Error) {
    let red = AnsiColor::Red.on_default().bold();
    remark(&format!("{red}error:{red:#} {}", printable(&format!("{error:#}"))));
}

/// A path for a command that is suggested to the user. `FILE` stands for one that a shell would take apart.
pub fn as_argument(path: &Path) -> &str {
    let is_plain = |c: char| c.is_alphanumeric() || "._-+:".contains(c) || std::path::is_separator(c);
    path.to_str().filter(|text| text.strip_prefix("~/").unwrap_or(text).chars().all(is_plain)).unwrap_or("FILE")
}

/// The terminal's width in columns, when standard output is one or `COLUMNS` is set.
pub fn width() -> Option<usize> {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into()))
}
