//! Removes the spaces that some terminals put where they wrapped a line.
//!
//! When the window is narrower than the terminal's buffer, each row is copied at the buffer's width: a value stops at
//! the window's edge, and goes on after a run of spaces.

use std::ops::Range;

use crate::import::common::line::PastedLine;

/// A shorter run of spaces may be part of a name, as in processors' names.
const SHORTEST_RUN: usize = 16;

/// No window is narrower, and every format's values start before this column.
const NARROWEST_WINDOW: usize = 72;

pub fn remove(lines: &mut [PastedLine]) {
    let runs: Vec<Range<usize>> = lines.iter().filter(|line| line.is_entry).filter_map(first_run).collect();
    // A space of the value's own may lie on either side of the padding, so the padding is what all runs share.
    let Some(window) = runs.iter().map(|run| run.start).max() else { return };
    let Some(buffer) = runs.iter().map(|run| run.end).min() else { return };
    let runs_agree = runs.iter().all(|run| run.start + 1 >= window && run.end <= buffer + 1);
    if !runs_agree {
        return;
    }
    for line in lines.iter_mut().filter(|line| line.is_entry && first_run(line).is_some()) {
        line.text = without_padding(&line.text, window, buffer).into();
        // It was joined by the terminal, so its length says nothing about other wrapping.
        line.width = window;
    }
}

/// The columns of a long run of spaces inside a value.
fn first_run(line: &PastedLine) -> Option<Range<usize>> {
    let text = &line.text;
    if text.len() < NARROWEST_WINDOW + SHORTEST_RUN || !text.is_ascii() {
        return None;
    }
    let start = NARROWEST_WINDOW + text[NARROWEST_WINDOW..].find(&" ".repeat(SHORTEST_RUN))?;
    let rest = text[start..].trim_start();
    // clinfo itself puts versions, counts and remarks in a column of their own.
    let is_own_column = rest.starts_with("0x") || rest.starts_with('(');
    let follows_text = !text[..start].ends_with(' ');
    (follows_text && !is_own_column).then_some(start..text.len() - rest.len())
}

/// `text` is ASCII, so its bytes are its columns.
fn without_padding(text: &str, window: usize, buffer: usize) -> String {
    let mut joined = String::new();
    let mut rest = text;
    while rest.len() > buffer && rest[window..buffer].trim().is_empty() {
        joined.push_str(&rest[..window]);
        rest = &rest[buffer..];
    }
    joined + rest
}
