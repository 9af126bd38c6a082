//! Divides a paste into blocks, each the output of one program, and finds the format of each.

use super::lines::{self, Dialect};
use super::paste::{self, Line, unwrap};
use super::{Found, ImportError, amd, clinfo_list, clinfo_raw, clinfo_text, documents, glued, messages};

static DIALECTS: [&Dialect; 4] = [&clinfo_text::DIALECT, &amd::DIALECT, &clinfo_raw::DIALECT, &clinfo_list::DIALECT];

#[derive(Default)]
pub struct Block<'a> {
    lines: Vec<Line<'a>>,
    /// It follows a command that ran clinfo.
    prompted: bool,
}

pub fn split(lines: Vec<Line>) -> impl Iterator<Item = Block> {
    let mut lines = lines.into_iter().flat_map(glued::part).peekable();
    let mut next = Block::default();
    std::iter::from_fn(move || {
        if lines.peek().is_none() && next.lines.is_empty() {
            return None;
        }
        let mut block = std::mem::take(&mut next);
        let mut holds_output = block.lines.iter().any(|line| is_output(line.trimmed()));
        while let Some(line) = lines.next() {
            let runs_clinfo = messages::runs_clinfo(line.trimmed());
            if runs_clinfo || messages::runs_command(line.trimmed()) {
                next.prompted = runs_clinfo;
                break;
            }
            if line.after_fence && !block.lines.is_empty() {
                next.lines.push(line);
                break;
            }
            if holds_output && opens_report(&line, lines.peek()) {
                next.lines = block.take_preamble();
                next.lines.push(line);
                break;
            }
            holds_output = holds_output || is_output(line.trimmed());
            block.lines.push(line);
        }
        Some(block)
    })
}

impl<'a> Block<'a> {
    pub fn read(mut self, found: &mut Found) -> Result<(), ImportError> {
        let dialect = self.dialect();
        if self.lines.iter().any(|line| documents::holds_member(&line.text)) {
            let lines = if dialect.is_none() { std::mem::take(&mut self.lines) } else { self.lines.clone() };
            documents::read(&unwrap::json(lines), self.prompted, found)?;
        }
        let Some(dialect) = dialect else {
            let stillborn = self.prompted.then(|| messages::failed_start(&self.lines)).flatten();
            return stillborn.map_or(Ok(()), |report| found.add(report));
        };
        self.lines.iter_mut().for_each(|line| line.is_entry = (dialect.recognises)(line.trimmed()));
        self.dismiss_prose(dialect);
        lines::read(&unwrap::entries(self.lines, dialect.is_row), dialect, self.prompted, found)
    }

    /// The format whose first line it holds, or else the one that knows most of its lines.
    fn dialect(&self) -> Option<&'static Dialect> {
        let texts = || self.lines.iter().map(Line::trimmed);
        texts().find_map(opened_dialect).or_else(|| {
            let votes = DIALECTS.map(|dialect| (texts().filter(|text| (dialect.recognises)(text)).count(), dialect));
            votes.into_iter().rev().filter(|vote| vote.0 > 0).max_by_key(|vote| vote.0).map(|vote| vote.1)
        })
    }

    /// Where values stand in a column, a line that merely starts with a label is somebody's sentence.
    fn dismiss_prose(&mut self, dialect: &Dialect) {
        if paste::is_aligned(&self.lines) {
            for line in self.lines.iter_mut().filter(|line| line.is_entry) {
                line.is_entry = !(dialect.is_unaligned_text)(line.trimmed());
            }
        }
    }

    /// Takes the messages that drivers printed just before the next report.
    fn take_preamble(&mut self) -> Vec<Line<'a>> {
        let belongs_here =
            |text: &str| is_output(text) || !messages::is_message(text) || messages::ending(text).is_some();
        let last_own = self.lines.iter().rposition(|line| belongs_here(line.trimmed()));
        self.lines.split_off(last_own.map_or(0, |index| index + 1))
    }
}

/// Whether a line is part of a report in any format.
pub fn is_output(text: &str) -> bool {
    documents::holds_member(text) || is_entry(text)
}

pub fn is_entry(text: &str) -> bool {
    DIALECTS.iter().any(|dialect| (dialect.recognises)(text))
}

fn opened_dialect(text: &str) -> Option<&'static Dialect> {
    let opens = |dialect: &&Dialect| dialect.openers.iter().any(|start| text.starts_with(start));
    DIALECTS.into_iter().filter(opens).find(|dialect| (dialect.recognises)(text))
}

fn opens_report(line: &Line, next: Option<&Line>) -> bool {
    opened_dialect(line.trimmed()).is_some()
        || documents::opens_document(line.trimmed(), next.map_or("", Line::trimmed))
}
