//! Removes what a log puts before every line, such as a time, a host or a line number.
//!
//! No list of log formats would be complete, so the prefix is learnt from a line whose real start is known.

use crate::import::common::line::PastedLine;

/// Returns whether any line had a prefix.
pub fn strip(lines: &mut [PastedLine], anchors: &[&str]) -> bool {
    let mut pattern = String::new();
    let mut first_unstripped = 0;
    for index in 0..lines.len() {
        if matched_length(&pattern, &lines[index].text).is_none() {
            let Some(learnt) = learn(lines, index, anchors) else { continue };
            pattern = learnt;
            for earlier in lines[first_unstripped..index].iter_mut().rev() {
                if !remove(&pattern, earlier) {
                    break;
                }
            }
        }
        remove(&pattern, &mut lines[index]);
        first_unstripped = index + 1;
    }
    !pattern.is_empty()
}

/// What precedes an anchor on that line, if a neighbouring line starts the same way.
fn learn(lines: &[PastedLine], index: usize, anchors: &[&str]) -> Option<String> {
    let head = lines[index].head().trim_start();
    let mut before = &head[..find_anchor(head, anchors)?];
    // A raw line's `[NV/*]` and a document's brace belong to the report.
    if let Some(tag_end) = before.find("/*]")
        && let Some(tag_start) = before[..tag_end].rfind('[')
    {
        before = &before[..tag_start];
    }
    let pattern = before.trim_end_matches([' ', '\t', '{']);
    // Mere words are the start of another program's label, as in `Device Max compute units`.
    let is_only_words = pattern.chars().all(|c| c.is_alphabetic() || c == ' ');
    if is_only_words || pattern.contains('"') {
        return None;
    }
    let neighbours = [lines.get(index + 1), lines[..index].last()];
    let is_shared = neighbours.iter().flatten().any(|line| matched_length(pattern, &line.text).is_some());
    is_shared.then(|| pattern.into())
}

/// Where the first anchor starts that follows a space or a colon.
fn find_anchor(text: &str, anchors: &[&str]) -> Option<usize> {
    for separator in memchr::memchr3_iter(b' ', b'\t', b':', text.as_bytes()) {
        let rest = &text[separator + 1..];
        if !rest.starts_with(' ') && anchors.iter().any(|anchor| rest.starts_with(anchor)) {
            return Some(separator + 1);
        }
    }
    None
}

/// Returns whether the line had the prefix.
fn remove(pattern: &str, line: &mut PastedLine) -> bool {
    let Some(mut length) = matched_length(pattern, &line.text) else { return false };
    if line.text[length..].starts_with([' ', '\t']) {
        length += 1;
    }
    line.narrow(length, line.text.len());
    true
}

/// How much of a text's start matches a pattern in which any number stands for any other, and spaces are optional.
fn matched_length(mut pattern: &str, text: &str) -> Option<usize> {
    if pattern.is_empty() {
        return None;
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest = text;
    while let Some(expected) = pattern.chars().next() {
        rest = rest.trim_start();
        if is_digit(expected) {
            rest = rest.strip_prefix(is_digit)?.trim_start_matches(is_digit);
            pattern = pattern.trim_start_matches(is_digit);
        } else {
            rest = rest.strip_prefix(expected)?;
            pattern = &pattern[expected.len_utf8()..];
        }
        pattern = pattern.trim_start();
    }
    Some(text.len() - rest.len())
}
