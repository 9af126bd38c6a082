//! clreport's own dumps.

use super::ImportError;
use super::documents::{Piece, after_tokens, find_tokens};
use crate::report::{FORMAT_VERSION, Report};

const WHAT: &str = "dump";

/// The dumps in a text that holds nothing else. This is the usual case, and it goes straight to serde.
pub fn read_clean(text: &str) -> Option<Vec<Report>> {
    let first = text.trim_start().strip_prefix('{')?;
    memchr::memmem::find(first.as_bytes(), b"\"clreport\"")?;
    let reports = serde_json::Deserializer::from_str(text).into_iter::<Report>();
    reports.map(|report| report.ok().filter(|report| (1..=FORMAT_VERSION).contains(&report.version.0))).collect()
}

/// Also a part of one.
pub fn recognises(text: &str) -> bool {
    find_tokens(text, &["\"format\"", ":", "\"clreport\""]).is_some()
        || find_tokens(text, &["\"properties\"", ":", "{", "\"CL_"]).is_some()
}

/// The dump that starts the piece, and its length.
pub fn read(piece: Piece) -> Result<(Report, usize), ImportError> {
    let outcome = piece.parse::<Report>(WHAT);
    // A later version may differ in any way, so its number counts even when the rest makes no sense.
    let version =
        outcome.as_ref().map_or_else(|_| stated_version(piece.text), |(report, _)| Some(report.version.0.into()));
    match version {
        Some(version) if version > FORMAT_VERSION.into() => Err(ImportError::TooNew(version)),
        Some(0) => Err(piece.damaged(WHAT, 0, "there is no format version 0")),
        _ => outcome,
    }
}

/// The dump's other members of this name hold strings.
fn stated_version(text: &str) -> Option<u64> {
    text.match_indices("\"version\"").find_map(|(at, name)| {
        let value = after_tokens(&text[at..], &[name, ":"])?.trim_start();
        value[..value.find(|c: char| !c.is_ascii_digit())?].parse().ok()
    })
}
