//! Stage 2: divides a paste into blocks, each the output of one run of one program.
//!
//! A block ends at a prompt, at the edge of a code block, and where the next report starts.

mod glued;

use std::iter::Peekable;

use super::common::line::PastedLine;
use super::common::{messages, shell};
use super::formats;

#[derive(Default)]
pub struct Block<'a> {
    pub lines: Vec<PastedLine<'a>>,
    /// It follows a command that ran clinfo.
    pub prompted: bool,
}

pub fn blocks(lines: Vec<PastedLine>) -> impl Iterator<Item = Block> {
    Blocks { lines: lines.into_iter().flat_map(glued::separate).peekable(), upcoming: Block::default() }
}

struct Blocks<'a, Lines: Iterator> {
    lines: Peekable<Lines>,
    /// The start of the next block, which was seen while finding the end of the last.
    upcoming: Block<'a>,
}

impl<'a, Lines: Iterator<Item = PastedLine<'a>>> Iterator for Blocks<'a, Lines> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        if self.lines.peek().is_none() && self.upcoming.lines.is_empty() {
            return None;
        }
        let mut block = std::mem::take(&mut self.upcoming);
        let mut holds_report = block.lines.iter().any(|line| formats::is_report_line(line.trimmed()));
        while let Some(line) = self.lines.next() {
            let text = line.trimmed();
            let runs_clinfo = shell::runs_clinfo(text);
            if runs_clinfo || shell::runs_command(text) {
                self.upcoming.prompted = runs_clinfo;
                break;
            }
            if line.after_fence && !block.lines.is_empty() {
                self.upcoming.lines.push(line);
                break;
            }
            let next_text = self.lines.peek().map_or("", PastedLine::trimmed);
            if holds_report && formats::starts_report(text, next_text) {
                self.upcoming.lines = take_last_messages(&mut block.lines);
                self.upcoming.lines.push(line);
                break;
            }
            holds_report = holds_report || formats::is_report_line(text);
            block.lines.push(line);
        }
        Some(block)
    }
}

/// Takes the messages at the end of a block, which drivers printed as the next report began.
fn take_last_messages<'a>(lines: &mut Vec<PastedLine<'a>>) -> Vec<PastedLine<'a>> {
    let count = lines.iter().rev().take_while(|line| is_driver_message(line.trimmed())).count();
    lines.split_off(lines.len() - count)
}

fn is_driver_message(text: &str) -> bool {
    messages::is_message(text) && !formats::is_report_line(text) && shell::ending(text).is_none()
}
