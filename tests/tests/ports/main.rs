//! The builds for Windows and Arm, under Wine and QEMU. `cargo xtask ports` makes them.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod arm;
mod file_commands;
mod windows;
mod wine;

use std::path::{Path, PathBuf};

use clreport_tests::assert_fits_schema;
use shared::report::{Device, Report};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// A file that was built for this target.
fn built(target: &str, name: &str) -> PathBuf {
    let path = Path::new(SCRATCH).with_file_name(target).join("debug").join(name);
    assert!(path.exists(), "{} is missing; run `cargo xtask ports`", path.display());
    path
}

#[track_caller]
fn read_dump(dump: &str) -> Report {
    assert_fits_schema(dump);
    serde_json::from_str(dump).unwrap()
}

#[track_caller]
fn only_device(report: &Report) -> &Device {
    let [only] = report.devices().collect::<Vec<_>>()[..] else { panic!("not one device: {report:#?}") };
    only.device
}
