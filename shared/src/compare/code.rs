//! The code that different drivers made of one source file, and the difference between two versions of it.

use similar::{Algorithm, DiffTag};

use super::{Column, group_by};
use crate::catalogue::Key;
use crate::report::{BuildSeries, Subject};

/// Unchanged lines that are shown on each side of a change.
const CONTEXT_LINES: usize = 3;
/// A dump's code is shorter than this. It bounds the time on one that was edited.
const MAX_LINES: usize = 30_000;

/// A file of which the columns hold at least two versions of code.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeVersions {
    pub title: String,
    /// In the order of the columns. Devices with the same code share one.
    pub versions: Vec<CodeVersion>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CodeVersion {
    /// The first device that has it, with its driver and its report.
    pub origin: String,
    pub code: String,
    /// What the code lacks.
    pub note: Option<String>,
    sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiffLine {
    Same(String),
    Removed(String),
    Added(String),
    /// This many lines that are the same.
    Skipped(usize),
}

pub fn code_versions(columns: &[Column]) -> Vec<CodeVersions> {
    let mut files = Vec::new();
    for series in BuildSeries::all(columns.iter().map(Column::device)) {
        let with_code =
            columns.iter().zip(&series.builds).filter_map(|(column, &build)| Some((column, build?, build?.code()?)));
        let mut versions = Vec::new();
        for alike in group_by(with_code, |&(_, _, code)| code) {
            let (column, build, code) = alike[0];
            let note = build.binary.as_ref().and_then(|binary| binary.code_note.clone());
            versions.push(CodeVersion {
                origin: origin(column),
                code: code.into(),
                note,
                sha256: build.sha256.clone(),
            });
        }
        if versions.len() > 1 {
            files.push(CodeVersions { title: series.title, versions });
        }
    }
    files
}

/// Such as `Tahiti, driver 2.0 (bug.json)`.
fn origin(column: &Column) -> String {
    let name = column.device().map_or("", |at| at.name());
    let driver = column.device().and_then(|at| at.device.text(Key::CL_DRIVER_VERSION));
    let driver = driver.map(|version| format!(", driver {version}")).unwrap_or_default();
    format!("{name}{driver} ({})", column.label.as_ref().unwrap_or(&column.file))
}

impl CodeVersion {
    /// Whether the two were built from files with different hashes, so that the drivers may not be the cause.
    pub fn has_other_source_than(&self, other: &Self) -> bool {
        self.sha256.is_some() && other.sha256.is_some() && self.sha256 != other.sha256
    }
}

/// The changes with their context. Empty when there are none.
///
/// One new instruction renumbers all the registers after it, so their numbers can be left out of the comparison.
pub fn code_diff(from: &str, to: &str, ignore_numbering: bool) -> Vec<DiffLine> {
    let [from, to]: [Vec<&str>; 2] = [from, to].map(|code| code.lines().take(MAX_LINES).collect());
    let keys = |lines: &[&str]| -> Vec<String> {
        lines.iter().map(|&line| if ignore_numbering { without_numbering(line) } else { line.into() }).collect()
    };
    let operations = similar::capture_diff_slices(Algorithm::Myers, &keys(&from), &keys(&to));

    let mut diff = Vec::new();
    let mut shown_until = 0;
    for operation in similar::group_diff_ops(operations, CONTEXT_LINES).iter().flatten() {
        let (tag, removed, added) = operation.as_tag_tuple();
        if removed.start > shown_until && tag == DiffTag::Equal {
            diff.push(DiffLine::Skipped(removed.start - shown_until));
        }
        shown_until = shown_until.max(removed.end);
        if tag == DiffTag::Equal {
            diff.extend(to[added].iter().map(|&line| DiffLine::Same(line.into())));
        } else {
            diff.extend(from[removed].iter().map(|&line| DiffLine::Removed(line.into())));
            diff.extend(to[added].iter().map(|&line| DiffLine::Added(line.into())));
        }
    }
    if !diff.is_empty() && shown_until < from.len() {
        diff.push(DiffLine::Skipped(from.len() - shown_until));
    }
    diff
}

/// Drops the digits of PTX's `%r12` and `$L__BB0_2`, of SPIR-V's `%12`, and of AMD's `v12` and `s[4:5]`.
fn without_numbering(line: &str) -> String {
    let is_numbered = |word: &str| {
        let is_amd_register = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || c == '[');
        word.starts_with(['%', '$']) || word.strip_prefix(['v', 's', 'a']).is_some_and(is_amd_register)
    };
    let mut kept = String::new();
    for word in line.split_inclusive([' ', '\t', ',', '+', '-', '|', '@', '!', '{']) {
        let drops_digits = is_numbered(word.trim_start_matches('['));
        kept.extend(word.chars().filter(|c| !(drops_digits && c.is_ascii_digit())));
    }
    kept
}
