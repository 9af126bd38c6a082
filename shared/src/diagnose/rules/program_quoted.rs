//! The calls and builds that failed in a program whose own messages a post quotes.
//!
//! They have the causes that a watched program's have. But a message leaves out most of a call, so only the first
//! failure is described, and where its cause does not show, the finding asks for the program to be watched.

use crate::catalogue::ErrorCode;
use crate::catalogue::known_messages::Meaning;
use crate::diagnose::Severity::Error;
use crate::diagnose::advice::obstacles::{ON_CLOVER, Obstacle, runs_on_clover, try_another_driver};
use crate::diagnose::advice::posts::without_platform;
use crate::diagnose::advice::requests::{
    Request, look_for_device, name_the_compiler, or_else, record_the_build, record_the_failure,
};
use crate::diagnose::case::Case;
use crate::diagnose::causes::{self, ENABLE_DOUBLES, NEEDS_DOUBLES, codes, remarks};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::watched::Standing;
use crate::diagnose::wording::{code, compiler_error, quoting, without_time};
use crate::report::{Build, Call, CallKind, Device, FailedCall, Remark, Subject};

/// A longer line is mostly paths and the program's own advice, and its reader has just posted it.
const LONGEST_QUOTATION: usize = 140;

const SOURCE_HAS_TO_CHANGE: &str = "That place in the source has to be made to suit this compiler.";

pub fn build_fails(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(run) = &case.quoted else { return };
    let Some(failed) = run.builds.first() else { return };
    // The driver's compiler is broken, whatever the source.
    if case.has_message_of_broken_compiler() {
        return;
    }
    if case.post_says(Remark::InOwnBuild)
        && let Some(line) = failed.build.first_error()
    {
        let evidence = format!("The compiler that the build runs on the kernels stops with {}.", compiler_error(line));
        diagnosis.report(Error, evidence, "Please tell us its version, and the build command.".into());
        return;
    }
    let place = match failed.device.name() {
        Some(name) => format!(" on {}", code(name)),
        None if case.devices().nth(1).is_some() => " on at least one device".into(),
        None => String::new(),
    };
    let start = format!("The OpenCL kernels do not compile{place}");
    let (evidence, fix) = match explain_build(case, failed.build, failed.device) {
        Some((Some(line), meaning, fix)) => (format!("{start}: {}. {meaning}", compiler_error(line)), fix.into()),
        Some((None, meaning, fix)) => (format!("{start}. {meaning}"), fix.into()),
        None => {
            let call = run.calls.iter().find(|call| run.has_failed_build(call));
            let evidence = match (failed.build.first_error(), call) {
                (Some(line), _) => {
                    format!("{start}. The compiler stops with {}.", compiler_error(line))
                }
                (None, Some(call)) => format!("{start}: {}. That alone does not say why.", quoted(call.failed)),
                (None, None) => format!("{start}."),
            };
            // Its writer has posted the log, which is all that a recording would add.
            let names_place = failed.build.first_error().is_some_and(|line| line.contains(": error"));
            let fix = if names_place && try_another_driver(case).is_none() {
                format!("{SOURCE_HAS_TO_CHANGE} Please {}", name_the_compiler(case))
            } else {
                step(case, None, &record_the_build(case))
            };
            (with_known_driver(case, evidence), fix)
        }
    };
    diagnosis.report(Error, evidence, fix);
}

/// The line that shows the cause if there is one, the cause, and the fix.
fn explain_build<'a>(
    case: &Case,
    build: &'a Build,
    device: &Device,
) -> Option<(Option<&'a str>, String, &'static str)> {
    let first_error = build.first_error();
    if let Some(cause) = causes::assumption(build, device).or_else(|| remarks::of_failed_build(case)) {
        return Some((first_error, cause.evidence, cause.fix));
    }
    if let Some((line, cause)) = causes::of_log(build) {
        return Some((Some(line), cause.evidence, cause.fix));
    }
    (first_error.is_none() && case.post_says(Remark::AboutDoubles))
        .then(|| (None, NEEDS_DOUBLES.into(), ENABLE_DOUBLES))
}

/// Sources: cvjena/cn24#17 and jonano614/DaggerGpuMiner#20.
pub fn kernel_file_missing(case: &Case, diagnosis: &mut Diagnosis) {
    if let Some(line) = case.message(Meaning::KernelFileMissing) {
        let fix = "Start from the folder that holds the kernel files, or copy them to the path in that message.";
        let evidence = quoting("A kernel's file, which is read at run time, is not found", line);
        diagnosis.report(Error, evidence, fix.into());
    }
}

pub fn call_fails(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(run) = &case.quoted else { return };
    // Any call may fail after a build has.
    if !run.builds.is_empty() {
        return;
    }
    let Some(call) = run.calls.iter().find(|call| call.standing == Standing::Problem).or(run.calls.first()) else {
        return;
    };
    // Its writer has named the call, and the program's own line says more.
    if call.kind() == CallKind::Listing && call.failed.error.code().is_none() && case.tells_of_missing_device() {
        return;
    }
    let blank = Device::default();
    let device = call.failed.device.and_then(|position| run.program.device(position)).unwrap_or(&blank);
    let failure = what_failed(call.failed);
    if let Some(cause) = causes::of_call(call, device, &case.report.source) {
        diagnosis.report(Error, format!("{} {failure}", cause.evidence), cause.fix.into());
        return;
    }
    if call.failed.error.is(ErrorCode::CL_PLATFORM_NOT_FOUND_KHR) {
        let Obstacle { cause, step } = without_platform(case);
        diagnosis.report(Error, format!("{failure} So OpenCL finds no driver. {cause}"), step);
        return;
    }
    let reading = codes::read(case, call.failed);
    let request = if call.kind() == CallKind::Listing { look_for_device(case) } else { record_the_failure(case) };
    let evidence = format!("{failure} {}", reading.meaning);
    let evidence = if reading.first_step.is_none() { with_known_driver(case, evidence) } else { evidence };
    diagnosis.report(Error, evidence, step(case, reading.first_step, &request));
}

fn with_known_driver(case: &Case, evidence: String) -> String {
    if runs_on_clover(case) { format!("{evidence} {ON_CLOVER}") } else { evidence }
}

fn step(case: &Case, first_step: Option<&str>, request: &Request) -> String {
    match first_step.or(try_another_driver(case)) {
        Some(first_step) => or_else(first_step, request),
        None => format!("Please {request}"),
    }
}

/// The program's line if that is short, or else the error or the function.
fn quoted(failed: &FailedCall) -> String {
    let line = failed.line.as_deref().map(without_time).filter(|line| line.len() <= LONGEST_QUOTATION);
    match (line, failed.error.code()) {
        (Some(line), _) => code(line),
        (None, Some(error)) => code(&error.to_string()),
        (None, None) => code(&failed.call.to_string()),
    }
}

/// One sentence. It quotes the program's line, and names what that line does not.
fn what_failed(failed: &FailedCall) -> String {
    let call = if failed.call == Call::Unnamed { "An OpenCL call".into() } else { code(&failed.call.to_string()) };
    let name = failed.error.code().map(|error| error.to_string());
    let line = failed.line.as_deref().map(without_time).unwrap_or_default();
    let is_worth_quoting = line.contains(' ') && line.len() <= LONGEST_QUOTATION;
    match name {
        Some(name) if !is_worth_quoting => format!("{call} failed with {}.", code(&name)),
        Some(name) if !line.contains(&name) => format!("{call} failed with {} ({}).", code(&name), code(line)),
        _ if !is_worth_quoting => format!("{call} failed."),
        _ if line.contains(&failed.call.to_string()) => format!("An OpenCL call failed: {}.", code(line)),
        _ => format!("{call} failed: {}.", code(line)),
    }
}
