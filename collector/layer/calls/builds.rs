//! Building and compiling, and the outcome on each device.

use std::ffi::{CString, c_char};
use std::time::Instant;

use super::{ask, capture, constants, includes, listing, queries};
use crate::cl::{self, Handle, Info, Opaque};
use crate::failure::{Failed, Outcome};
use crate::functions::driver;
use crate::objects::{self, ProgramState};
use crate::protocol::events::{Attempt, Build, Details, Event, Origin, Query};
use crate::protocol::journal::{Section, id_of};
use crate::protocol::settings::LARGE_CONSTANT;
use crate::{limits, quotes, recovery, session};

/// How much of a log is kept, in bytes. The first errors are the ones that matter.
const MAX_LOG: usize = 16 << 10;
const ROOM_FOR_ERRORS: usize = 4 << 10;

pub unsafe fn build(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Opaque,
    data: Opaque,
) -> Outcome<()> {
    capture::recipes::note_build(program, options, &[], std::ptr::null());
    let is_too_large = constants::are_too_large(program, options, &[], std::ptr::null());
    run_compiler(program, options, includes::source_of(program).as_deref(), is_too_large, |options| {
        driver::clBuildProgram(program, count, devices, options, notify, data)
    })
}

pub unsafe fn compile(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    header_count: u32,
    headers: *const Handle,
    header_names: Opaque,
    notify: Opaque,
    data: Opaque,
) -> Outcome<()> {
    let embedded = cl::items(headers, header_count as usize);
    capture::recipes::note_build(program, options, embedded, header_names);
    let is_too_large = constants::are_too_large(program, options, embedded, header_names);
    run_compiler(program, options, None, is_too_large, |options| {
        driver::clCompileProgram(program, count, devices, options, header_count, headers, header_names, notify, data)
    })
}

unsafe fn run_compiler(
    program: Handle,
    options: *const c_char,
    whole_source: Option<&[u8]>,
    has_too_large_constant: bool,
    call: impl FnOnce(*const c_char) -> Outcome<()>,
) -> Outcome<()> {
    let Some(origin) = begin(program, options) else { return call(options) };
    let posed = if matches!(origin, Origin::Source(_)) { session::pose() } else { None };
    let posed = posed.map(|pose| limits::compiler::options(&pose.compiler, cl::string(options), whole_source));
    let refusal = if has_too_large_constant { format!(" -D{LARGE_CONSTANT}") } else { String::new() };
    let posed = posed.and_then(|options| CString::new([&options, refusal.as_bytes()].concat()).ok());
    let start = Instant::now();
    let outcome = call(posed.as_ref().map_or(options, |posed| posed.as_ptr()));
    conclude(program, origin, start, outcome)
}

pub unsafe fn info(
    program: Handle,
    device: Handle,
    query: u32,
    room: usize,
    value: *mut u8,
    size: *mut usize,
) -> Outcome<()> {
    // Under `replay` the driver was given more options than these.
    if query == cl::PROGRAM_BUILD_OPTIONS && session::pose().is_some() {
        let given = objects::lock().programs.get(program).map(|state| format!("{}\0", state.options));
        if let Some(given) = given {
            return Info { room, value, size }.give(given.as_bytes());
        }
    }
    driver::clGetProgramBuildInfo(program, device, query, room, value, size)
        .map_err(queries::about(Query::Other(query)))?;
    record_if_finished(program);
    Ok(())
}

/// `None` for a program that the layer does not know.
pub unsafe fn begin(program: Handle, options: *const c_char) -> Option<Origin> {
    // A bad pointer must not crash the program while the lock is held: its crash handler may fork.
    let options = String::from_utf8_lossy(cl::string(options)).into_owned();
    let mut objects = objects::lock();
    let state = objects.programs.get_mut(program)?;
    state.options = options;
    state.is_building = true;
    Some(state.origin)
}

pub unsafe fn conclude<T>(program: Handle, origin: Origin, start: Instant, outcome: Outcome<T>) -> Outcome<T> {
    #[cfg(unix)]
    crate::crashes::catch_abort_above_driver();
    let builds = record(program, Some(start.elapsed().as_millis() as u64));
    let attempt = Attempt::Build(origin);
    let failed_build = builds.iter().find(|build| !build.built);
    match outcome {
        Ok(result) => Ok(result),
        Err(failed) => {
            let posed = session::pose().zip(failed_build);
            let refusal =
                posed.and_then(|(pose, build)| limits::compiler::refusal(&pose.compiler, &build.options, &build.log));
            let device = failed_build.map(|build| build.device);
            Err(Failed { refusal, ..failed }.with(Details { device, attempt: Some(attempt), ..Details::default() }))
        }
    }
}

/// A build with a callback may go on after its call. The layer adds no callback, and looks again at the next use.
pub unsafe fn record_if_finished(program: Handle) {
    if objects::lock().programs.get(program).is_some_and(|state| state.is_building) {
        record(program, None);
    }
}

/// Records the outcome on each device that has one, and returns those.
unsafe fn record(program: Handle, milliseconds: Option<u64>) -> Vec<Build> {
    let Some(mut state) = objects::lock().programs.get(program).cloned() else { return Vec::new() };
    state.is_building = false;
    state.builds.clear();
    let mut builds = Vec::new();
    for device in ask::handles(ask::program(program, cl::PROGRAM_DEVICES)) {
        let status = ask::value(ask::build(program, device, cl::PROGRAM_BUILD_STATUS));
        state.is_building |= status == Some(cl::BUILD_IN_PROGRESS);
        let Some(status @ (cl::BUILD_SUCCESS | cl::BUILD_ERROR)) = status else { continue };
        let Some(mut build) = describe(program, &state, device) else { continue };
        build.built = status == cl::BUILD_SUCCESS;
        build.milliseconds = milliseconds;

        let event = id_of((build.device, build.origin, &build.options, build.built));
        let section = if build.built { Section::Builds } else { Section::FailedBuildsAndLaunches };
        session::record(section, event, || Event::Build(build.clone()));
        if build.built {
            state.builds.push((device, event));
            recovery::succeeded(&Attempt::Build(state.origin), Some(build.device));
        }
        builds.push(build);
    }
    if let Some(known) = objects::lock().programs.get_mut(program) {
        *known = state;
    }
    builds
}

unsafe fn describe(program: Handle, state: &ProgramState, device: Handle) -> Option<Build> {
    let mut log = ask::text(ask::build(program, device, cl::PROGRAM_BUILD_LOG)).unwrap_or_default();
    if !log.trim().is_empty() {
        let source = ask::text(ask::program(program, cl::PROGRAM_SOURCE)).unwrap_or_default();
        log = shortened(&quotes::without_quotes(&log, [source.as_str()]));
    }
    let device = listing::device_event(device)?;
    Some(Build { device, origin: Some(state.origin), options: state.options.clone(), log, ..Build::default() })
}

/// Only whole lines are kept, so that masking never meets half a name. Errors have room of their own, since they
/// can come after any number of warnings.
pub fn shortened(log: &str) -> String {
    let mut kept = String::new();
    let mut is_cut = false;
    for line in log.lines() {
        let is_error = line.to_ascii_lowercase().contains("error");
        let room = if is_error { MAX_LOG } else { MAX_LOG - ROOM_FOR_ERRORS };
        if kept.len().saturating_add(line.len()) < room && (is_error || !is_cut) {
            kept.push_str(line);
            kept.push('\n');
        } else {
            is_cut = true;
        }
    }
    if is_cut {
        kept.push_str("[other lines are left out]");
    }
    kept
}
