//! Reads reports in every supported format, detected by content.
//!
//! `paste` recovers the lines that a program printed, and `blocks` divides them among the programs. A format made of
//! lines turns each one into facts, from which `lines` builds reports; `documents` finds the formats made of JSON.

mod amd;
mod blocks;
mod caps_viewer;
mod clinfo_json;
mod clinfo_list;
mod clinfo_raw;
mod clinfo_text;
mod documents;
mod dump;
mod glued;
mod lines;
mod machine;
mod messages;
mod paste;
mod values;

use crate::report::{FORMAT_VERSION, Report};

/// The largest file that is read.
pub const MAX_BYTES: usize = 64 << 20;

/// How deep serde_json lets arrays and objects nest.
const MAX_DEPTH: usize = 127;

// A few bytes can stand for each of these, and each takes hundreds in memory.
const REPORTS: Limit = Limit { most: 20_000, of: "reports" };
const DEVICES: Limit = Limit { most: 100_000, of: "platforms and devices" };
const OBJECTS: Limit = Limit { most: 2_000_000, of: "JSON objects" };
const LINES: Limit = Limit { most: 3_000_000, of: "lines" };

/// Says the cause and the next step; the caller puts the file's name in front.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("it is empty; run `clreport` to make a dump")]
    Empty,
    #[error(
        "it holds no OpenCL report; use a clreport dump, the output of clinfo (text, --raw, --json or --list) or of \
         AMD's clinfo, or OpenCLCapsViewer's JSON"
    )]
    Unrecognised,
    #[error(
        "the dump has format version {0}, but this clreport reads up to version {FORMAT_VERSION}; \
         open it with a newer clreport"
    )]
    TooNew(u64),
    #[error("the {what} at line {line} is cut off; ask for the whole file as an attachment")]
    CutOff { what: &'static str, line: usize },
    #[error("the {what} is damaged at line {line} ({cause}); ask for the original file as an attachment")]
    Damaged { what: &'static str, line: usize, cause: String },
    #[error("its JSON nests deeper than {MAX_DEPTH} levels, which no report does; run `clreport` to make a new dump")]
    TooDeep,
    #[error("it is larger than {} MiB; cut it down to the report", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it holds more than {most} {of}; split it into smaller files")]
    TooMany { most: usize, of: &'static str },
}

/// Every report in a text: at least one.
pub fn read(text: &str) -> Result<Vec<Report>, ImportError> {
    if text.len() > MAX_BYTES {
        return Err(ImportError::TooLarge);
    }
    if text.len() > OBJECTS.most {
        OBJECTS.check(memchr::memchr_iter(b'{', text.as_bytes()).count())?;
    }
    let mut found = Found::default();
    match dump::read_clean(text) {
        Some(reports) => reports.into_iter().try_for_each(|report| found.add(report))?,
        None => blocks::split(paste::lines(text)?).try_for_each(|block| block.read(&mut found))?,
    }
    found.finish(if text.trim().is_empty() { ImportError::Empty } else { ImportError::Unrecognised })
}

struct Limit {
    most: usize,
    of: &'static str,
}

impl Limit {
    fn check(&self, count: usize) -> Result<(), ImportError> {
        if count > self.most { Err(ImportError::TooMany { most: self.most, of: self.of }) } else { Ok(()) }
    }
}

/// What a file has yielded so far.
#[derive(Default)]
struct Found {
    reports: Vec<Report>,
    devices: usize,
    /// Why documents could not be read. They do not keep the file's other reports from opening.
    skipped: Vec<ImportError>,
}

impl Found {
    fn add(&mut self, report: Report) -> Result<(), ImportError> {
        let sizes = report.platforms.iter().map(|platform| 1 + platform.devices.len() + platform.offline_devices.len());
        self.devices += sizes.sum::<usize>();
        self.reports.push(report);
        DEVICES.check(self.devices).and(REPORTS.check(self.reports.len()))
    }

    fn skip(&mut self, error: ImportError) -> Result<(), ImportError> {
        self.skipped.push(error);
        REPORTS.check(self.skipped.len())
    }

    fn finish(mut self, otherwise: ImportError) -> Result<Vec<Report>, ImportError> {
        let mut skipped = self.skipped.into_iter();
        let Some(first) = self.reports.first_mut() else { return Err(skipped.next().unwrap_or(otherwise)) };
        first.source.warnings.extend(skipped.map(|error| format!("Another report in the file was skipped: {error}.")));
        Ok(self.reports)
    }
}
