//! Recovers the lines that a program printed from the way they were pasted.

mod markup;
mod prefix;
pub mod unwrap;
mod wrapping;

use std::borrow::Cow;

use super::{ImportError, LINES};

/// A line that is not blank, without what the paste put around it.
#[derive(Clone, Debug, Default)]
pub struct Line<'a> {
    /// Counted from 1, in the file.
    pub number: usize,
    /// With its indentation, and without trailing spaces.
    pub text: Cow<'a, str>,
    /// The columns that it took when it may have been wrapped.
    pub width: usize,
    /// Nothing shows that it ends where the program ended it.
    pub open: bool,
    /// A code block starts or ends just before it.
    pub after_fence: bool,
    /// It starts with a label of some format.
    pub is_entry: bool,
}

impl Line<'_> {
    pub fn trimmed(&self) -> &str {
        self.text.trim_start()
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.trimmed().len()
    }

    /// Enough of its start to hold any label, however long the line is.
    fn head(&self) -> &str {
        &self.text[..(0..=self.text.len().min(160)).rfind(|&end| self.text.is_char_boundary(end)).unwrap_or(0)]
    }

    fn first_word(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// At most a line's worth of it, since a joined line may be one huge word.
    fn last_word(&self) -> &str {
        let word = self.text.char_indices().rev().take(*wrapping::WIDTHS.end()).take_while(|(_, c)| !c.is_whitespace());
        &self.text[word.last().map_or(self.text.len(), |(start, _)| start)..]
    }

    /// Keeps that range of the text.
    fn narrow(&mut self, start: usize, end: usize) {
        match &mut self.text {
            Cow::Borrowed(text) => *text = &text[start..end],
            Cow::Owned(text) => {
                text.truncate(end);
                text.drain(..start);
            }
        }
    }

    /// The lines that start at its start and at each of these places.
    pub fn parts(&self, starts: &[usize]) -> Vec<Line<'static>> {
        let bounds = [&[0], starts, &[self.text.len()]].concat();
        let part = |range: &[usize]| {
            let text = self.text[range[0]..range[1]].trim_end();
            let (open, after_fence) = (self.open && range[1] == self.text.len(), self.after_fence && range[0] == 0);
            Line { text: text.to_owned().into(), width: columns(text), open, after_fence, ..*self }
        };
        bounds.windows(2).map(part).collect()
    }
}

pub fn lines(text: &str) -> Result<Vec<Line<'_>>, ImportError> {
    let mut lines = Vec::new();
    for (number, (text, ended)) in (1..).zip(physical_lines(text)) {
        if text.trim().is_empty() {
            continue;
        }
        let mut parts = markup::split_at_breaks(text).peekable();
        while let Some(part) = parts.next() {
            let open = !ended && parts.peek().is_none();
            lines.push(Line { number, text: markup::decode(part), open, ..Line::default() });
            LINES.check(lines.len())?;
        }
    }
    markup::peel(&mut lines);
    if prefix::strip(&mut lines) {
        markup::peel(&mut lines);
    }
    Ok(lines)
}

/// Each line, and whether a line end follows it.
fn physical_lines(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else {
            return (!text.is_empty()).then(|| (std::mem::take(&mut text), false));
        };
        let (line, rest) = text.split_at(end);
        let rest = rest.trim_start_matches('\r');
        text = rest.strip_prefix('\n').unwrap_or(rest);
        Some((line, true))
    })
}

fn columns(text: &str) -> usize {
    text.chars().fold(0, |column, c| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 })
}

/// Whether a text holds the blank space that divides two columns.
pub fn has_gap(text: &str) -> bool {
    text.contains('\t') || text.contains("  ")
}

/// Whether most entries still have their values in a column.
pub fn is_aligned(lines: &[Line]) -> bool {
    let entries = lines.iter().filter(|line| line.is_entry);
    entries.clone().filter(|line| has_gap(line.trimmed())).count() * 2 > entries.count()
}
