//! `--kernel`: builds somebody's own source files on a device, and runs nothing.

#[expect(dead_code, reason = "only the layer needs the rewritten source")]
#[path = "../../../layer/headers.rs"]
mod headers;
mod includes;
#[path = "../../../layer/quotes.rs"]
mod quotes;
mod source;

use crate::binary;
use shared::catalogue::known_messages::meaning_of;
use shared::report::{Binary, Build, Call, Device, Position, ProbeStep};

use super::session::{Fault, Session};
use super::worker::builds::{BuildSource, DescribeKernels, ReadBinary, ReleaseProgram};
use super::worker::probe::ReleaseContext;
use super::{Request, printed};

pub use includes::Invocation;
pub use source::{KernelArgs, SourceFile, sha256};

/// How much of each binary's code a dump keeps, in bytes.
const MAX_CODE: usize = 256 << 10;

pub fn build_all(session: &mut Session, request: &Request, position: Position, device: &mut Device) {
    if request.sources.is_empty() {
        return;
    }
    let no_context = device.probe.as_ref().and_then(|probe| probe.failure.as_ref());
    let no_context = no_context.filter(|failure| failure.step == ProbeStep::CreateContext);
    for file in &request.sources {
        let mut build = Build {
            source: file.name.clone(),
            sha256: Some(file.sha256.clone()),
            included_sha256: file.included_sha256.clone(),
            options: file.options.clone(),
            ..Build::default()
        };
        let activity = format!("building {}", file.name);
        let outcome = match no_context {
            Some(failure) => Err(Fault { call: Some(Call::clCreateContext), failure: failure.error.clone() }),
            // A compiler that one file brings down is recorded with that file, and does not condemn the driver.
            None => session.on_trial(&activity, |session| build_and_release(&mut build, session, position, file)),
        };
        if let Err(fault) = outcome {
            build.failed_call = fault.call;
            build.error = Some(fault.failure);
        }
        if let Some(binary) = &mut build.binary {
            limit_code(binary, request.keep_code);
        }
        device.builds.push(build);
    }
    // A crash in it is recorded as an incident.
    let _ = session.ask(ReleaseContext { device: position.device });
}

fn build_and_release(
    build: &mut Build,
    session: &mut Session,
    position: Position,
    file: &SourceFile,
) -> Result<(), Fault> {
    match fill_in(build, session, position, file) {
        // The program is gone with the worker.
        Err(fault) if fault.failure.is_fatal() => Err(fault),
        outcome => session.ask_device(position, ReleaseProgram).and(outcome),
    }
}

/// Goes as far as the driver lets it.
fn fill_in(build: &mut Build, session: &mut Session, position: Position, file: &SourceFile) -> Result<(), Fault> {
    let task = BuildSource { text: file.text.clone(), invocation: file.invocation.clone() };
    let compiled = session.ask_device(position, task)?;
    let log = without_quotes(&compiled.log, std::slice::from_ref(file));
    build.log = printed::capped(with_file_name(&log, &file.name).trim());
    build.milliseconds = Some(compiled.milliseconds);
    if let Some(failure) = compiled.failure {
        return Err(Fault { call: Some(Call::clBuildProgram), failure });
    }
    build.built = true;

    let listed = match session.ask_device(position, DescribeKernels) {
        // The program is gone with the worker.
        Err(fault) if fault.failure.is_fatal() => return Err(fault),
        listed => listed.map(|kernels| build.kernels = kernels),
    };
    build.binary = describe(&session.ask_device(position, ReadBinary)?);
    listed
}

pub fn without_quotes(messages: &str, files: &[SourceFile]) -> String {
    quotes::without_quotes(messages, files.iter().map(|file| file.text.as_str()))
}

/// With a variable for debugging set, a driver prints the code that it makes. Only what tells of trouble stays.
pub fn without_code(printed: &str, keep_code: bool) -> Vec<String> {
    const SIGNS: [&str; 7] = ["error", "warning", "fail", "fatal", "assert", "abort", "cannot"];
    let tells_of_trouble = |line: &str| {
        let lower = line.to_ascii_lowercase();
        // A variable or a label can have such a word in its name.
        let is_code = lower.contains(" = ") || lower.trim_end().ends_with([';', '{']);
        let is_sign = |word: &str| !word.contains('_') && SIGNS.iter().any(|sign| word.starts_with(sign));
        meaning_of(line).is_some() || (!is_code && lower.split([' ', '\t', ':', '[']).any(is_sign))
    };
    let mut kept: Vec<String> =
        printed.lines().filter(|line| keep_code || tells_of_trouble(line)).map(Into::into).collect();
    if kept.len() < printed.lines().count() {
        kept.push("[other lines are left out, as they may hold code; --keep-code keeps them]".into());
    }
    kept
}

/// The log of a watched program's build, from which the layer has taken the source.
pub fn tidy_log(log: &str) -> String {
    with_file_name(log.trim_start_matches('\n').trim_end(), "<source>")
}

/// PoCL names a temporary copy of the source, whose path differs in each run and says nothing to the reader.
fn with_file_name(log: &str, name: &str) -> String {
    const IN_MACRO: &str = "<Spelling=";
    let renamed = |word: &str| match word.split_once(".cl:") {
        Some((path, place)) if path.contains("/tempfile_") => {
            let opening = if path.starts_with(IN_MACRO) { IN_MACRO } else { "" };
            format!("{opening}{name}:{place}")
        }
        _ => word.into(),
    };
    log.split_inclusive(char::is_whitespace).map(renamed).collect()
}

fn describe(bytes: &[u8]) -> Option<Binary> {
    let format = binary::format(bytes)?;
    Some(match binary::describe(bytes) {
        Ok(binary) => binary,
        Err(error) => {
            let note = match error {
                binary::Error::Damaged { cause, .. } => format!("The binary cannot be read: {cause}."),
                _ => "The code in a binary of this format is not read.".into(),
            };
            Binary { format, size: bytes.len() as u64, code_note: Some(note), ..Binary::default() }
        }
    })
}

/// The hash is of the whole code, and is there whether or not the code is.
fn limit_code(binary: &mut Binary, keep_code: bool) {
    binary.code_sha256 = binary.code.as_ref().map(|code| source::sha256(code.as_bytes()));
    if binary.code.is_some() && !keep_code {
        binary.code = None;
        binary.code_note = Some("The code is left out. `--keep-code` keeps it.".into());
    }
    if let Some(code) = &mut binary.code
        && code.len() > MAX_CODE
    {
        let all_lines = code.lines().count();
        let last_line_end = code.as_bytes()[..MAX_CODE].iter().rposition(|&byte| byte == b'\n');
        code.truncate(last_line_end.map_or(0, |at| at + 1));
        let cut = format!("Only the first {} of {all_lines} lines are kept.", code.lines().count());
        binary.code_note = Some(binary.code_note.take().map_or(cut.clone(), |note| format!("{note} {cut}")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_that_a_driver_prints_stays_only_when_it_is_asked_for() {
        let printed = "%7 = OpConstant %uint 987654321\n%error = fmul float %a, 3.5\nbr label %fail\nreturn error * 2;\nLLVM ERROR: out of registers";
        let kept = without_code(printed, false);
        assert!(kept[0] == "LLVM ERROR: out of registers" && kept[1].contains("--keep-code"), "{kept:?}");
        assert_eq!(without_code(printed, true).join("\n"), printed);
    }
}
