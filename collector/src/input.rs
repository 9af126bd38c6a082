//! Reads the files that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shared::import::{self, MAX_BYTES};
use shared::report::Report;

/// Every report in a file, or in standard input for `-`.
pub fn reports(path: &Path) -> Result<Vec<Report>> {
    let bytes = read(path)?;
    import::read(&decode(&bytes)).with_context(|| name(path))
}

/// A byte-order mark chooses UTF-16; anything else is UTF-8.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut take = |source: &mut dyn Read| source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    let outcome =
        if is_stdin(path) { take(&mut io::stdin()) } else { File::open(path).and_then(|mut file| take(&mut file)) };
    outcome.map_err(|cause| anyhow::anyhow!("{}: cannot be read: {cause}; check the path", name(path)))?;
    ensure!(bytes.len() <= MAX_BYTES, "{}: larger than {} MiB; cut it down to the report", name(path), MAX_BYTES >> 20);
    Ok(bytes)
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
