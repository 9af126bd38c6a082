//! `clreport collect`.

use std::fmt::Write;
use std::path::PathBuf;

use anstyle::Style;
use anyhow::Result;
use shared::catalogue::Key;
use shared::diagnose;
use shared::display::printable;
use shared::measured::{SpeedBar, speed_bars, test_tally, text_bar};
use shared::report::{Device, DeviceRef, Platform, Report, Subject};

use super::Answer;
use crate::collect::{self, DriverArgs, ExtraArgs, KernelArgs, RemainingPaths, Request};
use crate::output;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Write a dump of this machine's OpenCL set-up, to attach to a bug report (the default command)
///
/// It works whatever the drivers do, and exits with status 0 whenever it wrote a dump.
#[derive(clap::Args)]
pub struct Args {
    /// Where to write the dump, or - for standard output [default: a new file in this directory]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also try the properties that a device does not advertise
    #[arg(long)]
    all: bool,
    /// Create no context: skip the image formats and the test kernel
    #[arg(long, conflicts_with_all = ["ExtraArgs", "KernelArgs"])]
    quick: bool,
    /// Leave user and host names, home paths, UUIDs and LUIDs in the dump
    #[arg(long)]
    keep_identifiers: bool,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    kernels: KernelArgs,
    #[command(flatten)]
    drivers: DriverArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let usual = if args.quick { Request::quick() } else { Request::everything() };
    let request = Request {
        unadvertised: args.all,
        extras: args.extras,
        sources: args.kernels.read()?,
        keep_identifiers: args.keep_identifiers,
        ..usual
    };
    // The advice on the terminal needs the real paths, so the dump is masked apart.
    let unmasked = collect::collect(&args.drivers, &Request { keep_identifiers: true, ..request })?;
    let summary = summary(&unmasked);
    let report = if args.keep_identifiers { unmasked } else { collect::mask(unmasked)? };
    let path = match args.output {
        Some(path) => output::write_file(&path, &report.to_json()).map(|()| path)?,
        None => output::write_new_file(&default_stem(&report), "json", &report.to_json())?,
    };
    let paths = path_lines(&collect::remaining_paths(&report));
    if output::is_standard_output(&path) {
        output::remark(format!("{summary}{paths}").trim_end());
    } else {
        let caution = if args.keep_identifiers { "identifiers are kept" } else { "names and identifiers are masked" };
        let name = printable(&path.to_string_lossy()).into_owned();
        output::print_styled(&format!("{summary}{paths}Wrote {BOLD}{name}{BOLD:#} ({caution}).\n"))?;
    }
    Ok(Answer::Yes)
}

fn path_lines(paths: &RemainingPaths) -> String {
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

fn default_stem(report: &Report) -> String {
    let date = report.source.time.as_deref().and_then(|time| time.split('T').next());
    format!("clreport-{}", date.unwrap_or("dump"))
}

fn summary(report: &Report) -> String {
    let mut text: String = report.platforms.iter().enumerate().map(|(index, it)| platform_lines(index, it)).collect();
    for (at, bars) in report.devices().zip(speed_bars(report)) {
        text += &measured_lines(at, &bars);
    }
    if !text.is_empty() {
        text.push('\n');
    }
    let findings = diagnose::findings(report);
    format!("{text}{}{}\n", diagnose::brief(&findings, output::width()), diagnose::summary(report, &findings))
}

fn platform_lines(index: usize, platform: &Platform) -> String {
    let mut lines = format!("{BOLD}{}{BOLD:#}\n", printable(platform.name().unwrap_or("Unnamed platform")));
    for (number, device) in platform.devices.iter().enumerate() {
        let name = printable(device.name().unwrap_or("Unnamed device"));
        let _ = writeln!(lines, "  {index}:{number}  {name}  {DIM}{}{DIM:#}", printable(&details(device)));
    }
    if platform.devices.is_empty() {
        let _ = writeln!(lines, "  {DIM}no devices{DIM:#}");
    }
    lines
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

fn details(device: &Device) -> String {
    let version = device.opencl_version().map(|version| format!("OpenCL {}", version.short()));
    let driver = device.text(Key::CL_DRIVER_VERSION).map(|version| format!("driver {version}"));
    version.into_iter().chain(driver).collect::<Vec<_>>().join(", ")
}
