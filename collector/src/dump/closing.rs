//! What is said after a dump is written, to somebody who may never have heard of OpenCL.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use anstyle::Style;
use shared::catalogue::Key;
use shared::diagnose::verdict::Verdict;
use shared::diagnose::{self, Finding, Severity};
use shared::display::{SpeedBar, printable, speed_bars, test_tally, text_bar};
use shared::report::{Device, DeviceRef, Platform, Report, Subject};

use super::mask::RemainingPaths;
use crate::output::{self, as_argument};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub fn devices_and_findings(report: &Report, findings: &[Finding]) -> String {
    let verdict = Verdict::of(report, findings);
    let mut text = platforms(report, verdict.state().is_failure());
    for (at, bars) in report.devices().zip(speed_bars(report)) {
        text += &measured_lines(at, &bars);
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text += &diagnose::brief(findings, output::width());
    text + &diagnose::verdict_text(&verdict, output::width())
}

fn platforms(report: &Report, has_problem: bool) -> String {
    let mut text = String::new();
    let mut unused = Vec::new();
    for (index, platform) in report.platforms.iter().enumerate() {
        if report.is_unused(platform) {
            unused.push(platform_name(platform));
        } else {
            text += &platform_lines(index, platform);
        }
    }
    if !unused.is_empty() {
        // A problem may be that one of them should be in use.
        let comfort = if has_problem { "" } else { ", which is normal" };
        text += &format!("{DIM}Installed but not in use{comfort}: {}{DIM:#}\n", unused.join(", "));
    }
    text
}

fn platform_name(platform: &Platform) -> String {
    printable(platform.name().unwrap_or("Unnamed platform")).into()
}

fn platform_lines(index: usize, platform: &Platform) -> String {
    let mut lines = format!("{BOLD}{}{BOLD:#}\n", platform_name(platform));
    for (number, device) in platform.devices.iter().enumerate() {
        let name = printable(device.name().unwrap_or("Unnamed device"));
        let _ = writeln!(lines, "  {index}:{number}  {name}  {DIM}{}{DIM:#}", printable(&details(device)));
    }
    if platform.devices.is_empty() {
        let _ = writeln!(lines, "  {DIM}no devices{DIM:#}");
    }
    lines
}

fn details(device: &Device) -> String {
    let version = device.opencl_version().map(|version| format!("OpenCL {}", version.short()));
    let driver = device.text(Key::CL_DRIVER_VERSION).map(|version| format!("driver {version}"));
    version.into_iter().chain(driver).collect::<Vec<_>>().join(", ")
}

/// What `--deep` and `--speed` found on one device. Empty without them.
fn measured_lines(at: DeviceRef, bars: &[SpeedBar]) -> String {
    let line = |label: &str, value: &str| format!("  {label:26}{}\n", printable(value));
    let mut lines = test_tally(at.device).map(|tally| line("Self-tests", &tally)).unwrap_or_default();
    for bar in bars {
        let drawn = bar.percent.map(text_bar).unwrap_or_default();
        lines += &line(bar.measure.label(), &format!("{drawn:11}{}", bar.text));
    }
    if lines.is_empty() { lines } else { format!("\n{BOLD}{}  {}{BOLD:#}\n{lines}", at.position, printable(at.name())) }
}

/// Notes are shown without their advice. Empty when there is none.
pub fn pointer_to_doctor(findings: &[Finding], file: Option<&Path>) -> String {
    if findings.iter().all(|finding| finding.severity != Severity::Note) {
        return String::new();
    }
    let argument = file.map(|file| format!(" {}", as_argument(file))).unwrap_or_default();
    format!("{DIM}To read more, run `clreport doctor{argument}`.{DIM:#}\n")
}

pub fn remaining_paths(paths: &RemainingPaths) -> String {
    let folders = Vec::from_iter(paths.system_folders.iter().copied()).join(", ");
    let mut lines = String::new();
    if !paths.chosen.is_empty() {
        lines += "The dump holds these paths. Check them before you post it:\n";
        for path in &paths.chosen {
            lines += &format!("  {}\n", printable(path));
        }
    }
    if !folders.is_empty() {
        let which = if paths.chosen.is_empty() { "The only paths in the dump" } else { "Its other paths" };
        lines += &format!("{DIM}{which} are under {folders}.{DIM:#}\n");
    }
    lines
}

/// All of them, since a secret may have any name.
pub fn remaining_options(options: BTreeSet<String>) -> String {
    if options.is_empty() {
        return String::new();
    }
    let mut lines = String::from("The dump holds these build options. Check them before you post it:\n");
    // A program's builds mostly repeat each other's options, so each word is shown once.
    let mut shown = BTreeSet::new();
    for text in &options {
        let new: Vec<_> = text.split_whitespace().filter(|word| !shown.contains(word)).collect();
        if !new.is_empty() {
            lines += &format!("  {}\n", printable(&new.join(" ")));
        }
        shown.extend(new);
    }
    lines
}

/// They name parts of somebody's source, and quote an `#error` whole.
pub fn remaining_logs(report: &Report) -> String {
    let of_program = report.program.iter().flat_map(|program| program.devices().map(|(_, device)| device));
    let mut builds = report.devices().map(|at| at.device).chain(of_program).flat_map(|device| &device.builds);
    if builds.all(|build| build.log.is_empty()) {
        return String::new();
    }
    "The dump holds the compiler's messages about the source, under `log`. Check them before you post it.\n".into()
}

pub fn next_step(file: &Path, report: &Report) -> String {
    let name = printable(&file.to_string_lossy()).into_owned();
    let masking = if report.source.masked { "names and identifiers are masked" } else { "identifiers are kept" };
    let has_code = report.devices().flat_map(|at| &at.device.builds).any(|build| build.code().is_some());
    let caution = if has_code { format!("{masking}; your compiled code is in it") } else { masking.into() };
    format!("\nWrote {BOLD}{name}{BOLD:#} ({caution}). {BOLD}Attach this file to your bug report.{BOLD:#}\n")
}
