//! Runs a program with the layer in it, and makes the dump's `program` from what the layer saw.
//!
//! `docs/watching.md` describes what a user sees of it.

pub mod capture;
mod clashes;
mod ending;
mod failures;
mod known;
mod layer;
mod loaders;
mod oclgrind;
pub mod pose;
mod process;
#[path = "../../layer/protocol/mod.rs"]
pub mod protocol;
mod seen;
mod stand_in;
mod unrecorded;
mod unwatched;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use itertools::Itertools;
use shared::catalogue::KnownError;
use shared::report::{Failure, Program, Report, Unwatched};
use shared::rerun::OCLGRIND;

use crate::collect::DriverArgs;
use crate::system;
use capture::{CaptureArgs, Captured};
use layer::Layer;
use protocol::events::Process;
use protocol::settings::{ErrorName, Pose, Settings};
use seen::Seen;

/// Fails on a system for which there is no layer.
pub fn check_system() -> Result<()> {
    layer::library().map(|_| ())
}

#[derive(Default)]
pub struct Options {
    /// Present under `replay`.
    pub pose: Option<Pose>,
    /// Wait for each launch.
    pub sync: bool,
    pub capture: Option<CaptureArgs>,
}

pub struct Run {
    /// What clreport itself is to exit with.
    pub exit_status: i32,
    pub program: Program,
    pub captured: Option<Captured>,
    /// The process that `program` is named after.
    process: Process,
}

/// Fails only when the program cannot be started.
pub fn run(command: &[OsString], options: Options, drivers: &DriverArgs) -> Result<Run> {
    let (file, arguments) = command.split_first().context("name the program after `--`")?;
    let file = Path::new(file);
    let (synchronous, capture) = (options.sync, options.capture.clone());
    let is_on_oclgrind = options.pose.as_ref().is_some_and(|pose| pose.local_platform == OCLGRIND);
    let mut layer = Layer::unpack(settings(options), file)?;
    let oclgrind_log = if is_on_oclgrind { layer.take_oclgrind_log() } else { None };
    let ended = process::run(file, arguments, &layer)?;

    let journal = layer.journal;
    let seen = Seen::from(journal.events());
    let mut program = seen.program(journal.last_failure.load(Relaxed));
    match system::ending(ended.status) {
        Failure::Crash(signal) => program.signal = Some(signal),
        _ => program.exit_status = ended.status.code(),
    }
    program.context_messages.extend(oclgrind_log.and_then(oclgrind::Log::first_fault));
    program.interrupted = ended.interruption.is_some();
    program.synchronous = synchronous;
    program.has_other_layers = layer::are_others_named();
    program.last_kernel = seen.kernel_name(journal.last_kernel.load(Relaxed));
    program.finished_launches = journal.queues.finished_launches.load(Relaxed);
    program.unchecked_launches =
        program.finished_launches.saturating_sub(journal.queues.checked_launches.load(Relaxed));
    program.overflowed = journal.has_overflowed();

    let command_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let watched = ending::describe(&mut program, &seen, &ended);
    let unrecorded = layer.unrecorded.processes();
    let first_unrecorded =
        unrecorded.first().map(|first| Process { id: first.id, name: first.name.clone(), ..Process::default() });
    let process = watched.or(first_unrecorded).or(ended.with_loader).unwrap_or_else(|| Process {
        id: ended.id,
        variables: known::own_variables(),
        ..Process::default()
    });
    program.name = if process.name.is_empty() { command_name.clone() } else { process.name.clone() };
    program.started_by = (process.id != ended.id && process.name != command_name).then_some(command_name);
    known::add_variables(&mut program, &process);

    let mapped = process.libraries.iter().find(|library| layer.is_other_loader(library.as_ref()));
    if seen.has_started() {
        program.unwatched_processes = unrecorded.into_iter().map(|process| process.name).unique().collect();
        program.peak_allocation = Some(journal.peak_allocation.load(Relaxed));
        // Behind a layer of the system's, ours takes that layer for the loader.
        if !program.loader.iter().any(|loader| system::is_loader(loader.as_ref())) && mapped.is_some() {
            program.loader = mapped.cloned();
        }
    } else if let Some(first) = unrecorded.first() {
        program.loader = Some(first.loader.clone());
        program.unwatched = Some(Unwatched::CannotRecord);
    } else {
        let found = mapped.map(PathBuf::from).or_else(|| layer.linked_loader.clone());
        unwatched::explain(&mut program, seen.stood_in_for(), found, drivers);
    }
    let captured = capture.map(|capture| capture.pack(&layer.capture_folder(), &program.name));
    Ok(Run { exit_status: process::exit_status(ended.status), program, captured, process })
}

impl Run {
    /// Whether it is one of the programs whose needs are known, all of which can do without OpenCL.
    pub fn has_profile(&self) -> bool {
        known::profile_name(&self.process).is_some()
    }
}

fn settings(Options { pose, sync, capture }: Options) -> Settings {
    Settings {
        errors: KnownError::ALL
            .iter()
            .map(|known| ErrorName { code: known.code.0, symbol: known.name.into() })
            .collect(),
        platform_queries: seen::PLATFORM_KEYS.iter().map(|key| key.id).collect(),
        device_queries: seen::DEVICE_KEYS.iter().map(|key| key.id).collect(),
        variables: known::variable_names().map(Into::into).collect(),
        sync,
        capture: capture.as_ref().map(CaptureArgs::wishes),
        stand_ins: Vec::new(),
        pose,
    }
}

/// Puts the program into this machine's report. One file has many paths, so the system's loader is named as there.
pub fn add_to(report: &mut Report, Run { mut program, captured, process, .. }: Run) {
    let real_file = |path: &Option<String>| -> Option<PathBuf> { fs::canonicalize(path.as_ref()?).ok() };
    let system_loader = report.loader.as_ref().and_then(|loader| loader.path.clone());
    if real_file(&program.loader).is_some_and(|file| Some(file) == real_file(&system_loader)) {
        program.loader = system_loader;
    }
    if program.chosen.is_empty() && program.unwatched.is_none() && program.replayed.is_none() {
        program.profile = known::apply_profile(&process, report);
    }
    if program.loader.is_some() {
        program.driver_errors = clashes::driver_errors(report, &process);
    }
    if program.unwatched.is_some() && !program.driver_errors.is_empty() {
        // They are what its loader listed in a worker, which has no such trouble.
        program.platforms = None;
    }
    report.program = Some(program);
    report.capture = captured.map(|captured| captured.capture.summary());
}
