//! `clreport watch`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, anyhow, ensure};
use shared::diagnose;
use shared::report::{Report, Source};

use super::{Answer, watch_capture};
use crate::collect::{self, DriverArgs, ExtraArgs, Request, TimeoutArgs};
use crate::system::signals;
use crate::watch::capture::{CaptureArgs, Captured};
use crate::watch::{Options, Run};
use crate::{dump, output, watch};

/// Between looks at whether the user has interrupted the collection.
const PAUSE: Duration = Duration::from_millis(10);

/// Run a program, then write a dump that also holds what it met: its loader, devices, builds and failed calls
///
/// The program keeps its own input, output and signals. The dump has none of its arguments, buffers or source.
/// The exit status is the program's, 128 plus the signal after a crash, or 2 when it cannot be started.
#[derive(clap::Args)]
pub struct Args {
    /// Where to write the dump; NAME.gz is compressed [default: a new file in this directory]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave user and host names, home paths, UUIDs and LUIDs in the dump
    #[arg(long)]
    keep_identifiers: bool,
    /// Wait for each launch, so that a crash or hang names its kernel; this slows the program
    #[arg(long)]
    sync: bool,
    #[command(flatten)]
    capture: CaptureArgs,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Answer> {
    watch::check_system()?;
    let drivers = args.timeout.drivers();
    let path = args.output.as_deref();
    output::check_writable(path)?;
    let capture_path = args.capture.file.as_deref();
    for written in [path, capture_path] {
        output::check_is_no_input(written, &args.command)?;
    }
    if capture_path.is_some() {
        ensure!(
            capture_path != path,
            "the capture is a file apart from the dump; give --capture and -o different names"
        );
        output::check_writable(capture_path)?;
    }
    let capture = capture_path.map(|_| args.capture.clone());
    let run = watch::run(&args.command, Options { sync: args.sync, capture, pose: None }, &drivers)?;
    summarise(&run);
    // It is written before the collection, which the user may end.
    let capture_words = run.captured.as_ref().and_then(|captured| save_capture(captured, &args.capture));
    if run.program.interrupted {
        output::remark("Examining the drivers, for the dump. Ctrl-C skips that.\n");
    }

    // The status is the program's, whatever becomes of the dump.
    let mut status = run.exit_status;
    let machine = match collect_machine(drivers, Request { extras: args.extras, ..Request::everything() }) {
        Collection::Done(machine) => *machine,
        Collection::Failed(error) => {
            output::complain(&error);
            unexamined_machine()
        }
        Collection::Interrupted(signal) => {
            status = signals::status_after(signal);
            unexamined_machine()
        }
    };
    save(machine, run, path, args.keep_identifiers);
    if let Some(words) = capture_words {
        output::remark(&words);
    }
    Ok(Answer::Status(status))
}

/// Standard output is the program's, so all is said on standard error.
pub fn summarise(run: &Run) {
    output::remark(&format!("\n{}", dump::with_short_home(&diagnose::watched::summary(&run.program))));
}

enum Collection {
    Done(Box<Report>),
    Failed(anyhow::Error),
    /// By this signal. The workers end with clreport.
    Interrupted(i32),
}

fn collect_machine(drivers: DriverArgs, request: Request) -> Collection {
    let collecting = match thread::Builder::new().spawn(move || collect::collect(&drivers, &request)) {
        Ok(collecting) => collecting,
        Err(error) => return Collection::Failed(error.into()),
    };
    while !collecting.is_finished() {
        if let Some(signal) = signals::take_interruption() {
            return Collection::Interrupted(signal);
        }
        thread::sleep(PAUSE);
    }
    match collecting.join() {
        Ok(Ok(machine)) => Collection::Done(Box::new(machine)),
        Ok(Err(error)) => Collection::Failed(error),
        Err(_) => Collection::Failed(anyhow!("the drivers could not be examined")),
    }
}

fn unexamined_machine() -> Report {
    let warnings = vec!["The machine was not examined. Only the watched program is recorded.".into()];
    Report { source: Source { incomplete: true, warnings, ..collect::source() }, ..Report::default() }
}

/// A run may not be repeatable, so a file that cannot go where it should goes to the first of these that takes it.
fn spare_files(extension: &str) -> impl Iterator<Item = PathBuf> {
    let name = format!("clreport-{}.{extension}", std::process::id());
    let folders = [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())].into_iter().flatten();
    folders.map(move |folder| folder.join(&name)).filter(|file| !file.exists())
}

/// Gives the words that say what is in it.
fn save_capture(captured: &Captured, args: &CaptureArgs) -> Option<String> {
    for path in args.file.clone().into_iter().chain(spare_files("zip")) {
        match output::write_bytes(&path, &captured.zip) {
            Ok(()) => return Some(watch_capture::closing_words(captured, &path, args.kernel.as_ref())),
            Err(error) => output::complain(&error),
        }
    }
    None
}

pub fn save(mut machine: Report, run: Run, path: Option<&Path>, keep_identifiers: bool) {
    watch::add_to(&mut machine, run);
    for path in [path.map(PathBuf::from)].into_iter().chain(spare_files("json").map(Some)) {
        match dump::write(machine.clone(), path.as_deref(), keep_identifiers) {
            Ok(written) => return output::remark(written.closing_words.trim_end()),
            Err(error) => output::complain(&error),
        }
    }
    if let Ok(shown) = dump::for_terminal(&machine) {
        output::remark(&diagnose::brief(&diagnose::findings(&shown), output::width()));
    }
}
