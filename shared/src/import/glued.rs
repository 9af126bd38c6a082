//! Parts the lines that lost the line end between them.

use super::blocks::{is_entry, is_output};
use super::paste::{Line, has_gap};
use super::{amd, clinfo_text, messages};
use crate::clinfo::layout::PLATFORM_COUNT;

/// The length of the label that starts a text.
type LabelLength = fn(&str) -> Option<usize>;

pub fn part(line: Line) -> impl Iterator<Item = Line> {
    let text = &*line.text;
    let crash = messages::glued_crash(text).filter(|&at| is_output(text[..at].trim_start()));
    let mut starts = entry_starts(&text[..crash.unwrap_or(text.len())], line.indent());
    starts.extend(crash);
    let mut parts = if starts.is_empty() { Vec::new() } else { line.parts(&starts) };
    if let (Some(_), [.., interrupted, _]) = (crash, &mut parts[..]) {
        interrupted.open = true;
    }
    parts.into_iter().chain(starts.is_empty().then_some(line))
}

/// Where entries start, other than at the start of the line.
fn entry_starts(text: &str, indent: usize) -> Vec<usize> {
    if let Some((start, label_length)) = run_on(text) {
        return labels(text, start, label_length).map(|label| label.start).filter(|&at| at > indent).collect();
    }
    let own = &text[indent..];
    // A terminal's copy may fill a line with spaces in place of ending it, and a driver may print no line end.
    let stands_apart = |label: &std::ops::Range<usize>| {
        let after = text[label.end..].chars().take(2).collect::<String>();
        label.start > indent && text[..label.start].ends_with("  ") && has_gap(&after) && is_entry(&text[label.start..])
    };
    let gap = own.find("  ").map(|gap| own[gap..].trim_start());
    if gap.is_some_and(has_gap) && !own.contains('"') {
        let readers: [LabelLength; 2] = [clinfo_text::label_length, amd::label_length];
        let found =
            readers.map(|length| labels(text, indent, length).filter(stands_apart).map(|label| label.start).collect());
        if let Some(starts) = found.into_iter().find(|starts: &Vec<usize>| !starts.is_empty()) {
            return starts;
        }
    }
    let first_lines = [PLATFORM_COUNT.human, PLATFORM_COUNT.raw, "Platform #0:", amd::NO_PLATFORMS];
    let is_late_entry = |&at: &usize| at > indent && is_entry(&text[at..]) && !is_output(own);
    first_lines
        .iter()
        .filter_map(|start| memchr::memmem::find(text.as_bytes(), start.as_bytes()))
        .filter(is_late_entry)
        .take(1)
        .collect()
}

/// A page may show a whole report as one paragraph.
fn run_on(text: &str) -> Option<(usize, LabelLength)> {
    let start = memchr::memmem::find(text.as_bytes(), PLATFORM_COUNT.human.as_bytes())?;
    let rest = &text[start + PLATFORM_COUNT.human.len()..];
    let next = rest.trim_start_matches(':').trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    let label_length = if rest.starts_with(':') { amd::label_length } else { clinfo_text::label_length };
    label_length(next).map(|_| (start, label_length as LabelLength))
}

/// Each label that starts a word.
fn labels(text: &str, mut at: usize, label_length: LabelLength) -> impl Iterator<Item = std::ops::Range<usize>> {
    std::iter::from_fn(move || {
        loop {
            let rest = text[at..].trim_start();
            let start = text.len() - rest.len();
            let length = label_length(rest);
            at = start + length.or_else(|| rest.find(char::is_whitespace))?;
            if length.is_some() {
                return Some(start..at);
            }
        }
    })
}
