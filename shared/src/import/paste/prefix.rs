//! Removes what a log puts before every line, such as a time, a host or a line number.
//!
//! No list of log formats would be complete, so the prefix is learnt from a line whose real start is known.

use super::Line;

/// Text that starts a line of some format.
const ANCHORS: [&str; 11] = [
    "Number of platforms",
    "Platform Name",
    "Device Name",
    "Device Extensions",
    "Max compute units",
    "Platform #",
    "#PLATFORMS",
    "#DEVICES",
    "\"format\"",
    "\"platforms\"",
    "\"device\"",
];

/// Whether any line had a prefix.
pub fn strip(lines: &mut [Line]) -> bool {
    let mut pattern = String::new();
    let mut first_unstripped = 0;
    for at in 0..lines.len() {
        if length(&pattern, &lines[at].text).is_none() {
            let Some(learnt) = learn(lines, at) else { continue };
            pattern = learnt;
            lines[first_unstripped..at].iter_mut().rev().all(|earlier| remove(&pattern, earlier));
        }
        remove(&pattern, &mut lines[at]);
        first_unstripped = at + 1;
    }
    !pattern.is_empty()
}

/// What precedes an anchor, if a neighbouring line starts the same way.
fn learn(lines: &[Line], at: usize) -> Option<String> {
    let head = lines[at].head().trim_start();
    let mut starts = memchr::memchr3_iter(b' ', b'\t', b':', head.as_bytes()).map(|space| space + 1);
    let before = &head[..starts.find(|&start| starts_with_anchor(&head[start..]))?];
    // A raw line's `[NV/*]` and a document's brace belong to the report.
    let before = before.find("/*]").and_then(|tag| before[..tag].rfind('[')).map_or(before, |tag| &before[..tag]);
    let pattern = before.trim_end_matches([' ', '\t', '{']);
    let mut neighbours = [at + 1, at.wrapping_sub(1)].into_iter().filter_map(|index| lines.get(index));
    (!pattern.contains('"') && neighbours.any(|line| length(pattern, &line.text).is_some())).then(|| pattern.into())
}

fn starts_with_anchor(text: &str) -> bool {
    text.starts_with(['N', 'P', 'D', 'M', '#', '"']) && ANCHORS.iter().any(|anchor| text.starts_with(anchor))
}

fn remove(pattern: &str, line: &mut Line) -> bool {
    let Some(length) = length(pattern, &line.text) else { return false };
    let separator = usize::from(line.text[length..].starts_with([' ', '\t']));
    line.narrow(length + separator, line.text.len());
    true
}

/// How much of a text matches a pattern in which any number stands for any other, and spaces are optional.
fn length(pattern: &str, text: &str) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut pattern, mut rest) = (Some(pattern).filter(|pattern| !pattern.is_empty())?, text);
    while let Some(expected) = pattern.chars().next() {
        rest = rest.trim_start();
        (pattern, rest) = if is_digit(expected) {
            (pattern.trim_start_matches(is_digit), rest.strip_prefix(is_digit)?.trim_start_matches(is_digit))
        } else {
            (&pattern[expected.len_utf8()..], rest.strip_prefix(expected)?)
        };
        pattern = pattern.trim_start();
    }
    Some(text.len() - rest.len())
}
