//! Finds the tests' inputs.

use std::path::{Path, PathBuf};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A path under `tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    root().join("tests/fixtures").join(path)
}

/// A path under `../shared`, the optional folder of other people's reports. Only an ignored test may call this.
pub fn reference(path: &str) -> PathBuf {
    let found = root().join("../shared").join(path);
    assert!(found.exists(), "../shared/{path} is absent");
    found
}
