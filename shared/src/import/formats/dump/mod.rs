//! clreport's own dumps.

mod repair;

use crate::import::common::error::ImportError;
use crate::import::common::format::{Format, JsonReader, Reader};
use crate::import::common::json::{Piece, after_tokens, find_tokens};
use crate::report::{FORMAT_VERSION, Report, SourceFormat};

pub static FORMAT: Format = Format {
    name: SourceFormat::Clreport,
    anchors: &["\"format\""],
    hidden_bits: &[],
    reader: Reader::Json(JsonReader {
        opening: &["{", "\"format\"", ":", "\"clreport\"", ",", "\"version\""],
        read: |piece, _| piece.read_each(recognises, read),
    }),
};

const WHAT: &str = "dump";

/// The dumps in a text that holds nothing else. This is the usual case, and it goes straight to serde.
pub fn read_clean(text: &str) -> Option<Vec<Report>> {
    if !text.trim_start().starts_with('{') || !text.contains("\"clreport\"") {
        return None;
    }
    let mut reports = Vec::new();
    for report in serde_json::Deserializer::from_str(text).into_iter::<Report>() {
        let report = report.ok()?;
        if !(1..=FORMAT_VERSION).contains(&report.version.0) {
            return None;
        }
        reports.push(report);
    }
    Some(reports)
}

/// Also a part of one.
fn recognises(text: &str) -> bool {
    find_tokens(text, &["\"format\"", ":", "\"clreport\""]).is_some()
        || find_tokens(text, &["\"properties\"", ":", "{", "\"CL_"]).is_some()
}

/// The dump that starts the piece, and its length.
fn read(piece: Piece) -> Result<(Report, usize), ImportError> {
    let mut outcome = piece.parse::<Report>(WHAT);
    if let Err(ImportError::CutOff { line, .. }) = outcome
        && let Some(report) = read_start(piece, line)
    {
        outcome = Ok((report, piece.text.len()));
    }
    let version = match &outcome {
        Ok((report, _)) => Some(u64::from(report.version.0)),
        // A later version may differ in any way, so its number counts even when the rest makes no sense.
        Err(_) => stated_version(piece.text),
    };
    match version {
        Some(version) if version > FORMAT_VERSION.into() => Err(ImportError::TooNew(version)),
        Some(0) => Err(piece.damaged(WHAT, 0, "there is no format version 0")),
        _ => outcome,
    }
}

/// As much of a dump as stands before the line at which it is cut off. `None` if that says nothing of the machine.
fn read_start(piece: Piece, line: usize) -> Option<Report> {
    let mut report: Report = serde_json::from_str(&repair::close(piece.valid_start())?).ok()?;
    if report.host.is_none() && report.loader.is_none() && report.platforms.is_empty() {
        return None;
    }
    report.source.incomplete = true;
    report.source.warnings.push(format!(
        "The dump is cut off at line {line}, so platforms, devices, properties and crashes may be missing; ask for the \
         whole file as an attachment."
    ));
    Some(report)
}

/// The dump's other members of this name hold strings.
fn stated_version(text: &str) -> Option<u64> {
    for (start, name) in text.match_indices("\"version\"") {
        let Some(value) = after_tokens(&text[start..], &[name, ":"]) else { continue };
        if let Some((digits, _)) = value.trim_start().split_once(|c: char| !c.is_ascii_digit())
            && let Ok(version) = digits.parse()
        {
            return Some(version);
        }
    }
    None
}
