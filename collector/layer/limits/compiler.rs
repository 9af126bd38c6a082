//! Makes the local compiler lack what the posed one lacks. Drivers reject the options that would do it.

use super::constants;
use crate::protocol::settings::{Compiler, Lack};

pub fn source(compiler: &Compiler, original: &[u8]) -> Vec<u8> {
    let mut posed = compiler.prefix.clone().into_bytes();
    // A byte-order mark is allowed only at the very start.
    let original = original.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(original);
    for line in original.split_inclusive(|&byte| byte == b'\n') {
        match str::from_utf8(line) {
            Ok(text) if text.contains("pragma") && text.contains("EXTENSION") => {
                posed.extend(pragma(compiler, text).bytes())
            }
            _ => posed.extend(line),
        }
    }
    posed
}

/// No macro reaches the name in `#pragma OPENCL EXTENSION NAME : enable`.
fn pragma(compiler: &Compiler, line: &str) -> String {
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    match words.find_map(|word| compiler.lacks.iter().find(|lack| lack.name == word)) {
        Some(lack) => line.replacen(&lack.name, &lack.marker, 1),
        None => line.into(),
    }
}

/// `whole_source` is `None` when other code may be linked to it.
pub fn options(compiler: &Compiler, original: &[u8], whole_source: Option<&[u8]>) -> Vec<u8> {
    let is_ignored = |option: &[u8]| compiler.ignored_options.iter().any(|start| option.starts_with(start.as_bytes()));
    let options = original.split_inclusive(u8::is_ascii_whitespace);
    let mut posed: Vec<u8> = options.filter(|option| !is_ignored(option)).flatten().copied().collect();
    if !String::from_utf8_lossy(original).contains("-cl-std=") {
        posed.extend(format!(" {}", compiler.default_standard).bytes());
    }
    posed.extend(format!(" {}", compiler.extra_options).bytes());
    if may_have_barrier(original) || whole_source.is_none_or(may_have_barrier) {
        posed.extend(format!(" {}", compiler.barrier_options).bytes());
    }
    posed
}

/// The functions of groups wait as barriers do, and an included file may hold anything.
fn may_have_barrier(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    ["barrier", "work_group_", "sub_group_", "wait_group_", "include"].iter().any(|word| text.contains(word))
}

/// Why a build with this log failed, if the pose is why. A warning about a pragma is no cause.
pub fn refusal(compiler: &Compiler, options: &str, log: &str) -> Option<String> {
    let in_options = compiler.lacks.iter().find(|lack| options.split_whitespace().any(|option| option == lack.name));
    let shows = |line: &str, lack: &Lack| lack.signs.iter().chain([&lack.marker]).any(|sign| line.contains(sign));
    let mut errors = log.lines().filter(|line| line.contains("error"));
    if let Some(limit) = compiler.largest_constant
        && constants::shows_excess(log)
    {
        return Some(format!(
            "the source defines a constant array of more than the {limit} bytes that the device allows"
        ));
    }
    let in_log = errors.find_map(|line| compiler.lacks.iter().find(|lack| shows(line, lack)));
    Some(format!("the build asks for {}, which the device lacks", in_options.or(in_log)?.name))
}
