//! Separates the lines that lost the line end between them.

use std::ops::Range;

use crate::import::common::endings;
use crate::import::common::format::LabelLength;
use crate::import::common::line::{PastedLine, has_gap};
use crate::import::formats;

/// The lines that this one holds, which is nearly always just itself.
pub fn separate(line: PastedLine) -> Vec<PastedLine> {
    let text = &*line.text;
    let crash = endings::glued_crash(text).filter(|&start| formats::is_report_line(text[..start].trim_start()));
    let end = crash.unwrap_or(text.len());
    let later_starts = entry_starts(&text[..end], line.indent());
    if later_starts.is_empty() && crash.is_none() {
        return vec![line];
    }

    let mut parts = Vec::new();
    let mut start = 0;
    for next_start in later_starts {
        parts.push(line.part(start, next_start));
        start = next_start;
    }
    let mut last_entry = line.part(start, end);
    last_entry.may_be_cut |= crash.is_some();
    parts.push(last_entry);
    if crash.is_some() {
        parts.push(line.part(end, text.len()));
    }
    parts
}

/// Where entries start, other than at the start of the line.
fn entry_starts(text: &str, indent: usize) -> Vec<usize> {
    if let Some(starts) = in_paragraph(text, indent) {
        return starts;
    }
    if let Some(starts) = after_spaces(text, indent) {
        return starts;
    }
    Vec::from_iter(first_line_after_prose(text, indent))
}

/// A page may show a whole report as one paragraph: its first line, a number, and at once another label.
fn in_paragraph(text: &str, indent: usize) -> Option<Vec<usize>> {
    for reader in formats::labelled_readers() {
        let Some(label_length) = reader.label_length else { continue };
        for first_line in reader.first_lines {
            let Some(start) = find(text, first_line) else { continue };
            let count_onwards = text[start + first_line.len()..].trim_start();
            let after_count = count_onwards.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
            if label_length(after_count).is_some() {
                let starts = labels(text, start, label_length).into_iter().map(|label| label.start);
                return Some(starts.filter(|&start| start > indent).collect());
            }
        }
    }
    None
}

/// A terminal's copy may fill a line with spaces in place of ending it, and a driver may print no line end.
fn after_spaces(text: &str, indent: usize) -> Option<Vec<usize>> {
    let (_, after_first_gap) = text[indent..].split_once("  ")?;
    if !has_gap(after_first_gap.trim_start()) || text.contains('"') {
        return None;
    }
    for label_length in formats::labelled_readers().filter_map(|reader| reader.label_length) {
        let mut starts = Vec::new();
        for label in labels(text, indent, label_length) {
            if label.start > indent && stands_between_gaps(text, &label) && formats::is_entry(&text[label.start..]) {
                starts.push(label.start);
            }
        }
        if !starts.is_empty() {
            return Some(starts);
        }
    }
    None
}

fn stands_between_gaps(text: &str, label: &Range<usize>) -> bool {
    let two_after: String = text[label.end..].chars().take(2).collect();
    // A heading has no value after it.
    text[..label.start].ends_with("  ") && (has_gap(&two_after) || two_after.is_empty())
}

/// As in `It says: Number of platforms 0`.
fn first_line_after_prose(text: &str, indent: usize) -> Option<usize> {
    for first_line in formats::labelled_readers().flat_map(|reader| reader.first_lines) {
        if let Some(start) = find(text, first_line)
            && start > indent
            && formats::is_entry(&text[start..])
            && !formats::is_report_line(&text[indent..])
        {
            return Some(start);
        }
    }
    None
}

/// Each label that starts a word, from that offset on.
fn labels(text: &str, from: usize, label_length: LabelLength) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut rest = text[from..].trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let length = match label_length(rest) {
            Some(length) => {
                found.push(start..start + length);
                length
            }
            None => rest.find(char::is_whitespace).unwrap_or(rest.len()),
        };
        rest = rest[length..].trim_start();
    }
    found
}

/// `str::find`, but quick to set up, since this runs several times on every line.
fn find(text: &str, part: &str) -> Option<usize> {
    memchr::memmem::find(text.as_bytes(), part.as_bytes())
}
