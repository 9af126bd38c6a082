//! Each of the viewer's flows, in a real browser.

#![cfg(target_os = "linux")]

mod access;
mod command;
mod comparing;
mod fleet;
mod keeping;
mod opening;
mod place;
mod safety;
mod sharing;
mod tabs;
mod undoing;

use clreport_browser_tests::{File, gpu};
use serde_json::json;

/// The second has twice the memory, a newer driver, and fp16 in place of fp64.
fn old_and_new() -> [File; 2] {
    let changes = json!({
        "CL_DRIVER_VERSION": "2.0",
        "CL_DEVICE_GLOBAL_MEM_SIZE": 8u64 << 30,
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16", "cl_khr_icd"],
    });
    [gpu("Old", json!({})), gpu("New", changes)]
}

fn plain(name: &str) -> File {
    gpu(name, json!({}))
}

/// The cell of the controls under a column's name, counted from 1.
fn controls(column: usize) -> String {
    format!(".controls td:nth-of-type({column})")
}
