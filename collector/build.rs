//! Tells the crate whether the built viewer lies beside it. A published package has it; a bare checkout does not.

use std::path::Path;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(viewer)");
    if Path::new("viewer.html").is_file() {
        println!("cargo::rustc-cfg=viewer");
        println!("cargo::rerun-if-changed=viewer.html");
    } else {
        // Watching a missing file would rebuild the crate every time.
        println!("cargo::rerun-if-changed=.");
    }
}
