//! Finds the tests' inputs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A path under `tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    root().join("tests/fixtures").join(path)
}

/// A path under `../shared`, the optional folder of other people's reports. Says so if it is absent.
pub fn reference(path: &str) -> Option<PathBuf> {
    let found = root().join("../shared").join(path);
    if !found.exists() {
        // The test runner would hide `eprintln!`.
        let test = thread::current();
        writeln!(io::stderr(), "skipping {}: ../shared/{path} is absent", test.name().unwrap_or("a test")).ok();
        return None;
    }
    Some(found)
}
