//! What clinfo prints after the devices: calls made without a platform, and notes on the loader.

use crate::clinfo::layout::{SUCCESS, words::NULL_PLATFORM_ERRORS};
use crate::import::lines::Fact;
use crate::import::machine::LoaderField;
use crate::import::paste::Line;
use crate::import::values;
use crate::report::{Failure, NullAttempt};

const CALLS: [&str; 4] =
    ["clGetPlatformInfo(NULL", "clGetDeviceIDs(NULL", "clCreateContext(NULL", "clCreateContextFromType(NULL"];

/// The lines of the notes. Those that are marked end with the version that the loader really supports.
const NOTES: [(&str, bool); 6] = [
    ("your OpenCL library only supports OpenCL ", true),
    ("but it seems to support up to OpenCL ", true),
    ("your OpenCL library declares to support", false),
    ("but some installed platforms support", false),
    ("Programs using ", false),
    ("or behave unex", false),
];

pub fn recognises(text: &str) -> bool {
    call_length(text).is_some() || note(text).is_some()
}

pub fn read<'a>(line: &'a Line) -> Option<Vec<Fact<'a>>> {
    let text = line.trimmed();
    let fact = match note(text) {
        Some((rest, true)) => Some(Fact::Loader(LoaderField::SupportedOpencl, rest.split([',', ' ']).next()?)),
        Some(_) => None,
        None => Some(Fact::Null(attempt(text)?)),
    };
    Some([Fact::PastDevices].into_iter().chain(fact).collect())
}

/// The length of the start by which a call is known.
pub fn call_length(text: &str) -> Option<usize> {
    CALLS.iter().find(|call| text.starts_with(**call)).map(|call| call.len())
}

fn note(text: &str) -> Option<(&str, bool)> {
    let text = text.strip_prefix("NOTE:").map_or(text, str::trim_start);
    NOTES.iter().find_map(|&(start, has_version)| Some((text.strip_prefix(start)?, has_version)))
}

fn attempt(text: &str) -> Option<NullAttempt> {
    let mut end = text.find(')')? + 1;
    end += ["[default]", "[other]"].iter().find_map(|which| Some(text[end..].find(which)? + which.len())).unwrap_or(0);
    let call = text[..end].split_whitespace().collect::<Vec<_>>().join(" ").replace('…', "...");
    let mut attempt = NullAttempt { call: call.into(), ..NullAttempt::default() };
    let answer = text[end..].trim_start();
    let in_brackets = |text: &str| Some(text.trim_start().strip_prefix('[')?.strip_suffix(']')?.to_owned());
    let older = [(-1, "No devices in platform")];
    let mut errors = NULL_PLATFORM_ERRORS.iter().chain(&older);
    if let Some((code, rest)) = errors.find_map(|&(code, words)| Some((code, answer.strip_prefix(words)?))) {
        attempt.error = Some(Failure::Error(code));
        attempt.platform = in_brackets(rest).map(|guess| guess.trim_end_matches('?').into());
    } else if let Some((_, failure)) = values::failure(answer) {
        attempt.error = Some(failure);
    } else if let Some(rest) = answer.strip_prefix(SUCCESS) {
        attempt.suffix = rest.ends_with([']', ')']).then(|| in_brackets(rest))?;
    } else {
        attempt.platform = Some(answer.into());
    }
    Some(attempt)
}
