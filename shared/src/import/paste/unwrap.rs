//! Joins the lines that a terminal or a mail program wrapped.

use super::wrapping::{Wrapping, are_extensions, is_name, starts_extension};
use super::{Line, has_gap};
use crate::catalogue::extension_docs;
use crate::import::messages;

/// Whether a line is a further row of the entry, in a format whose values may take several.
pub type IsRow = fn(entry: &str, line: &Line) -> bool;

/// Joins each entry with its continuations. Its further rows follow it after `\n`.
pub fn entries<'a>(lines: Vec<Line<'a>>, is_row: IsRow) -> Vec<Line<'a>> {
    let wrapping = Wrapping::of(&lines, |line| line.is_entry);
    // A blank line ends an entry, unless every line has one after it.
    let step = lines.windows(2).map(|pair| pair[1].number - pair[0].number).filter(|&step| step > 0).min().unwrap_or(1);
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    let (mut last_entry, mut last_number) = (None, 0);
    for line in lines {
        let follows_at_once = line.number <= std::mem::replace(&mut last_number, line.number) + step;
        if let Some(index) = last_entry {
            let is_adjacent = index + 1 == joined.len() && follows_at_once;
            let entry = &mut joined[index];
            if let Some(glue) = glue(&wrapping, entry, &line, is_adjacent, is_row) {
                append(entry, glue, &line);
                continue;
            }
        }
        last_entry = if line.is_entry { Some(joined.len()) } else { last_entry };
        joined.push(line);
    }
    joined
}

/// Joins the lines of JSON, in which a line end matters only inside a string or a number.
pub fn json(lines: Vec<Line>) -> Vec<Line> {
    let wrapping = Wrapping::of(&lines, |line| line.text.contains('"'));
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    let mut in_string = false;
    for line in lines {
        let is_wrapped = |last: &&mut Line| wrapping.is_certain && (in_string || wrapping.breaks_between(last, &line));
        let last = joined.last_mut().filter(is_wrapped);
        let quotes = line.text.matches('"').count() - line.text.matches("\\\"").count();
        in_string = (in_string && last.is_some()) != (quotes % 2 == 1);
        match last {
            Some(last) => append(last, wrapping.glue(last, &line), &line),
            None => joined.push(line),
        }
    }
    joined
}

fn append(entry: &mut Line, glue: &str, line: &Line) {
    entry.text.to_mut().extend([glue, line.trimmed()]);
    (entry.width, entry.open) = (line.width, line.open);
}

/// What goes between an entry and a line, if the line is part of it.
fn glue(wrapping: &Wrapping, entry: &Line, next: &Line, is_adjacent: bool, is_row: IsRow) -> Option<&'static str> {
    if is_row(entry.head(), next) {
        return Some(if is_adjacent && !next.is_entry && wrapping.glue(entry, next).is_empty() { "" } else { "\n" });
    }
    if !is_adjacent {
        return None;
    }
    // The rest of `<function:line: get CL_… : error -30>` may look like an entry, and does look like a message.
    if wrapping.is_certain && awaits_bracket(entry) && !has_gap(next.trimmed()) {
        return Some(wrapping.glue(entry, next));
    }
    let text = next.trimmed();
    let is_foreign =
        || messages::is_prompt(text) || !text.starts_with('<') && text.contains(": ") && messages::is_message(text);
    if next.is_entry || is_foreign() {
        return None;
    }
    list_glue(wrapping, entry, next).or_else(|| wrapping.continues(entry, next).then(|| wrapping.glue(entry, next)))
}

fn awaits_bracket(entry: &Line) -> bool {
    let last_bracket = entry.text.bytes().rev().take(200).find(|byte| matches!(byte, b'<' | b'>'));
    last_bracket == Some(b'<')
}

/// Lists of names show where they were wrapped even when the width does not.
fn list_glue(wrapping: &Wrapping, entry: &Line, next: &Line) -> Option<&'static str> {
    let (tail, head) = (entry.last_word(), next.first_word());
    let is_alone = head == next.trimmed();
    if tail.contains(';') && is_alone && head.contains(';') && head.contains('_') {
        return Some("");
    }
    let is_in_list = starts_extension(tail) || "cl_".starts_with(tail);
    let is_at_margin = next.indent() <= wrapping.margin;
    let words = next.text.split_whitespace();
    if starts_extension(head) && are_extensions(words.clone()) {
        // `cl_pocl_…` and `…_opencl_…` hold what looks like the start of a name.
        let splits_a_name = is_at_margin && (tail.ends_with("_po") || tail.ends_with("_open"));
        let starts_list = ["Extensions", "Extensions:", "_EXTENSIONS"].iter().any(|label| tail.ends_with(label));
        return (is_in_list || starts_list).then_some(if splits_a_name { "" } else { " " });
    }
    if !is_in_list || !is_name(head) || "cl_".starts_with(head) && !is_at_margin {
        return None;
    }
    let ends_a_name = is_alone
        && head.contains('_')
        && !head.contains(|c: char| c.is_ascii_uppercase())
        && extension_docs(tail).is_none();
    let completes_a_name = "cl_".starts_with(tail) || extension_docs(&[tail, head].concat()).is_some();
    (ends_a_name || completes_a_name || are_extensions(words.skip(1))).then_some("")
}
