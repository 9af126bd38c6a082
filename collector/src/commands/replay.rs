//! `clreport replay`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use shared::diagnose::watched::Overview;
use shared::display::printable;
use shared::report::{DeviceRef, OpenEnd, Report, Subject};

use super::Answer;
use crate::collect::{self, Request, TimeoutArgs};
use crate::watch::pose::{self, Disguise};
use crate::{input, output, watch};

/// The status with which `timeout` and `env` say that they failed, and not their program.
const NOT_REPLAYED: i32 = 125;

/// Run a program on a local driver that poses as a device from a dump or a paste
///
/// Kernels really run. Queries give the report's answers, and calls beyond its limits fail, each with a line that
/// says why. This reproduces a device's limits, not its driver's bugs or its speed.
/// The exit status is the program's, 128 plus the signal after a crash, or 2 when it cannot be started. It is 125 when
/// the limits did not reach all of the program, and 1 when OpenCL failed and the program still exited with 0.
#[derive(clap::Args)]
pub struct Args {
    /// A dump or a paste
    report: PathBuf,
    /// The report's device, as P:D or a part of its name [default: the one a watched program chose, else the first GPU]
    #[arg(short, long)]
    device: Option<String>,
    /// The local device that poses, in the same way [default: PoCL's, if there is one]
    #[arg(long, value_name = "DEVICE")]
    on: Option<String>,
    /// Keep the local vendor, for programs that emit a vendor's own code
    #[arg(long)]
    limits_only: bool,
    /// Let PoCL optimise kernels with barriers too, which is faster and sometimes gives wrong results
    #[arg(long)]
    optimise: bool,
    /// Also watch the program, and write the dump there
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    timeout: TimeoutArgs,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Answer> {
    watch::check_system()?;
    output::check_is_no_input(args.output.as_deref(), std::slice::from_ref(&args.report))?;
    output::check_is_no_input(args.output.as_deref(), &args.command)?;
    let drivers = args.timeout.drivers();
    let mut reports = input::reports(&args.report)?;
    close_open_ends(&mut reports);
    let posed = pose::posed_device(&reports, args.device.as_deref());
    let posed = posed.with_context(|| args.report.display().to_string())?;
    let request = if args.output.is_some() {
        output::check_writable(args.output.as_deref())?;
        Request::everything()
    } else {
        Request { image_formats: true, ..Request::default() }
    };
    let mut machine = collect::collect(&drivers, &request)?;
    if machine.devices().next().is_none() && !request.evidence {
        // It shows why.
        machine = collect::collect(&drivers, &Request::everything())?;
    }
    let local = pose::local_device(&machine, args.on.as_deref(), posed)?;

    let disguise = if args.limits_only { Disguise::LimitsOnly } else { Disguise::Whole };
    let has_others = reports.iter().flat_map(|report| report.devices()).count() > 1 && args.device.is_none();
    announce(posed, local, disguise, has_others);
    let options =
        watch::Options { pose: Some(pose::pose(posed, local, disguise, args.optimise)), ..Default::default() };
    let mut run = watch::run(&args.command, options, &drivers)?;
    let caveats = pose::caveats(&run.program);
    for line in pose::remarks(&run.program).iter().chain(&caveats) {
        say(line);
    }
    let status = if !caveats.is_empty() {
        NOT_REPLAYED
    } else if run.exit_status == 0
        && let Some(failure) = hidden_failure(&run)
    {
        let hint = if args.output.is_none() { " With -o, clreport says more." } else { "" };
        say(&format!("The program exited with 0, though {failure}.{hint}"));
        1
    } else {
        run.exit_status
    };

    if let Some(path) = &args.output {
        run.program.replayed = Some(posed.name().into());
        super::watch::summarise(&run);
        super::watch::save(machine, run, Some(path), false);
    }
    Ok(Answer::Status(status))
}

fn hidden_failure(run: &watch::Run) -> Option<String> {
    let overview = Overview::of(&run.program);
    if let Some(failure) = overview.first_failure() {
        Some(format!("OpenCL failed in it ({failure})"))
    } else if overview.crash_signal().is_some() {
        Some("a child process crashed".into())
    } else if overview.found_no_device() || (run.program.chosen.is_empty() && run.has_profile()) {
        Some("it went on without the device".into())
    } else {
        None
    }
}

/// A posed device has what its report lists, and nothing more.
fn close_open_ends(reports: &mut [Report]) {
    let platforms = reports.iter_mut().flat_map(|report| &mut report.platforms);
    for device in platforms.flat_map(|platform| &mut platform.devices) {
        if device.open_end == Some(OpenEnd::Extensions) {
            say("The paste ends in a list of extensions, without a line break. The real device may have more.");
        }
        device.open_end = None;
    }
}

fn announce(posed: DeviceRef, local: DeviceRef, disguise: Disguise, has_others: bool) {
    let verb = if disguise == Disguise::Whole { "poses as" } else { "takes the limits of" };
    let driver = local.platform.name().unwrap_or_default();
    let hint = if has_others { " The report has other devices, which -d chooses." } else { "" };
    say(&format!("{} ({driver}) {verb} {} ({}).{hint}", local.name(), posed.name(), posed.position));
    for shortfall in pose::shortfalls(posed, local) {
        say(&shortfall);
    }
    if let Some(line) = posed.report.program.as_ref().and_then(pose::out_of_reach) {
        say(&line);
    }
}

/// Marked as the layer's lines are, so that nobody takes it for the program's.
fn say(line: &str) {
    output::remark(&format!("clreport replay: {}", printable(line)));
}
