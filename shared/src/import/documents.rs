//! Finds the JSON documents in a block, and hands each to the reader of its format.

use serde::de::DeserializeOwned;

use super::paste::Line;
use super::{Found, ImportError, caps_viewer, clinfo_json, dump, messages};
use crate::report::Report;

/// How each format starts. None of these occurs within a document, so they part even documents that are cut off.
const OPENINGS: [&[&str]; 3] = [
    &["{", "\"format\"", ":", "\"clreport\"", ",", "\"version\""],
    &["{", "\"platforms\"", ":", "["],
    &["{", "\"device\"", ":", "{", "\"extensions\""],
];

/// Whether a line holds the name of a member, as JSON writes it.
pub fn holds_member(text: &str) -> bool {
    let is_member = |colon: usize| text[..colon].trim_end().ends_with('"');
    memchr::memchr_iter(b':', text.as_bytes()).any(is_member)
}

/// Whether a document seems to start on the first of these two lines.
pub fn opens_document(line: &str, next: &str) -> bool {
    let Some(brace) = line.find('{') else { return false };
    let rest = line[brace + 1..].trim_start();
    let first_member = if rest.is_empty() { next } else { rest };
    // In an indented document, an inner object starts after its name.
    !line[..brace].contains('"') && OPENINGS.iter().any(|opening| first_member.starts_with(opening[1]))
}

/// Part of a block's text, which knows its lines.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    start: usize,
    /// Where each line starts in the block's text, and its number in the file.
    lines: &'a [(usize, usize)],
}

impl Piece<'_> {
    pub fn line_at(&self, offset: usize) -> usize {
        let after = self.lines.partition_point(|line| line.0 <= self.start + offset);
        self.lines[after.saturating_sub(1)].1
    }

    /// The valid JSON that starts the piece, and its length.
    pub fn parse<T: DeserializeOwned>(&self, what: &'static str) -> Result<(T, usize), ImportError> {
        let mut values = serde_json::Deserializer::from_str(self.text).into_iter();
        let error = match values.next() {
            Some(Ok(value)) => return Ok((value, values.byte_offset())),
            Some(Err(error)) => error,
            None => return Err(ImportError::Unrecognised),
        };
        let offset = self.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum::<usize>();
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        // What follows a cut may be anything but more of the document.
        let rest = self.text.get(offset + error.column().saturating_sub(1)..).unwrap_or_default();
        if cause.starts_with("recursion limit") {
            Err(ImportError::TooDeep)
        } else if error.is_eof() || error.is_syntax() && !rest.contains(['}', '"']) {
            Err(ImportError::CutOff {
                what,
                line: self.line_at(offset.saturating_sub(usize::from(error.column() == 0))),
            })
        } else {
            Err(self.damaged(what, offset, cause))
        }
    }

    pub fn damaged(&self, what: &'static str, offset: usize, cause: &str) -> ImportError {
        ImportError::Damaged { what, line: self.line_at(offset), cause: cause.chars().take(200).collect() }
    }

    fn from(self, offset: usize) -> Self {
        Self { text: &self.text[offset..], start: self.start + offset, ..self }
    }
}

pub fn read(lines: &[Line], prompted: bool, found: &mut Found) -> Result<(), ImportError> {
    let is_json = |line: &Line| line.text.contains(['"', '{', '}']);
    let first = lines.iter().position(|line| holds_member(&line.text) || line.text.ends_with('{')).unwrap_or(0);
    let end = lines.iter().rposition(is_json).map_or(lines.len(), |last| last + 1);
    let (mut text, mut starts) = (String::new(), Vec::new());
    for line in &lines[first..] {
        starts.push((text.len(), line.number));
        text.extend([line.trimmed(), if line.open { "" } else { "\n" }]);
    }
    let is_opening = |&at: &usize| OPENINGS.iter().any(|opening| after_tokens(&text[at..], opening).is_some());
    let openings: Vec<usize> = memchr::memchr_iter(b'{', text.as_bytes()).filter(is_opening).collect();
    let mut start = 0;
    for (index, &stop) in openings.iter().chain([&text.len()]).enumerate() {
        let piece = Piece { text: &text[start..stop], start, lines: &starts };
        if dump::recognises(piece.text) {
            read_each(piece, dump::recognises, dump::read, found)?;
        } else if caps_viewer::recognises(piece.text) {
            read_each(piece, caps_viewer::recognises, caps_viewer::read, found)?;
        } else if let Some(machine) = clinfo_json::read(piece) {
            let mut report = machine.finish(if index == openings.len() { &lines[end..] } else { &[] });
            if index <= 1 {
                let banner = Line { text: text[..start].into(), ..Line::default() };
                messages::keep_leading(&mut report, &[banner], false);
                messages::keep_leading(&mut report, &lines[..first], prompted);
            }
            found.add(report)?;
        }
        start = stop;
    }
    Ok(())
}

/// A piece holds several documents when a tool has sorted their members.
fn read_each(
    mut piece: Piece,
    recognises: fn(&str) -> bool,
    read: fn(Piece) -> Result<(Report, usize), ImportError>,
    found: &mut Found,
) -> Result<(), ImportError> {
    while recognises(piece.text) {
        piece = piece.from(find_tokens(piece.text, &["{", "\""]).unwrap_or(0));
        match read(piece) {
            Ok((report, length)) => (found.add(report)?, piece = piece.from(length)),
            Err(error) => return found.skip(error),
        };
    }
    Ok(())
}

/// The text after these tokens, if it starts with them. Any space may come between.
pub fn after_tokens<'a>(text: &'a str, tokens: &[&str]) -> Option<&'a str> {
    tokens.iter().try_fold(text, |rest, token| rest.trim_start().strip_prefix(token))
}

pub fn find_tokens(text: &str, tokens: &[&str]) -> Option<usize> {
    memchr::memmem::find_iter(text.as_bytes(), tokens[0]).find(|&at| after_tokens(&text[at..], tokens).is_some())
}
