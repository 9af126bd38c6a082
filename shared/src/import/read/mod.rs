//! Stage 3: finds the format of a block, and runs that format's reader on it.

mod found;
mod json;
mod survived;

pub use found::Found;

use super::assemble::{self, Assembled};
use super::clean::{padding, unwrap};
use super::common::error::ImportError;
use super::common::format::{LabelledReader, LogReader, Reader};
use super::common::json::holds_member;
use super::common::line::{PastedLine, is_aligned};
use super::formats;
use super::split::Block;
use crate::report::SourceFormat;

pub fn block(block: Block, found: &mut Found) -> Result<(), ImportError> {
    if let Some(prompt) = &block.prompt {
        found.post.take_clues(prompt);
    }
    let (Some(first), Some(last)) = (block.lines.first(), block.lines.last()) else { return Ok(()) };
    if block.starts_post {
        found.start_post(first);
    }
    found.start_block(first.number..=last.number, last.is_quoted);

    let mut holds_document = false;
    // A block may hold JSON beside another format's lines.
    if block.lines.iter().any(|line| holds_member(&line.text)) {
        let before = found.count();
        json::read(&unwrap::json(&block.lines), block.is_prompted(), found)?;
        holds_document = found.count() > before;
    }
    let Some(format) = formats::detect(&block.lines) else { return without_format(&block, holds_document, found) };
    match &format.reader {
        Reader::Labelled(reader) => labelled(block, &format.name, reader, found),
        Reader::Log(reader) => log(&block, &format.name, reader, found),
        Reader::Json(_) => Ok(()),
    }
}

/// Prose, JSON, another program's output, or that of a clinfo which stopped at once.
fn without_format(block: &Block, holds_document: bool, found: &mut Found) -> Result<(), ImportError> {
    // Compilers, linkers and people start lines with a quotation too.
    let is_json = |text: &str| text.starts_with('{') || (text.starts_with('"') && text.contains("\":"));
    for line in block.lines.iter().filter(|line| !is_json(line.trimmed())) {
        if holds_document {
            // A wrapped document has lines that start anywhere.
            found.post.take_known_message(line);
        } else {
            found.post.take_line(line);
        }
    }
    match assemble::failed_start(&block.lines, block.is_prompted()) {
        Some(report) => found.add(report),
        None => Ok(()),
    }
}

fn labelled(block: Block, name: &SourceFormat, reader: &LabelledReader, found: &mut Found) -> Result<(), ImportError> {
    let prompted = block.is_prompted();
    let mut lines = block.lines;
    mark_entries(&mut lines, reader);
    padding::remove(&mut lines);
    let lines = unwrap::entries(lines, reader.is_row);
    let mut has_report = false;
    for assembled in assemble::reports(&lines, name, reader, prompted)? {
        match assembled {
            Assembled::Report(report) => {
                has_report = true;
                found.add(report)?;
            }
            Assembled::Scrap(report) => found.add_scrap(report)?,
        }
    }
    // A report holds its entries as values. Without one, an entry with an error is a message like any other.
    for line in lines.iter().filter(|line| !has_report || !line.is_entry) {
        found.post.take_line(line);
    }
    Ok(())
}

fn mark_entries(lines: &mut [PastedLine], reader: &LabelledReader) {
    for line in lines.iter_mut() {
        line.is_entry = (reader.recognises)(line.trimmed());
    }
    // Where values stand in a column, a line that merely starts with a label is somebody's sentence.
    if is_aligned(lines) {
        for line in lines.iter_mut().filter(|line| line.is_entry) {
            line.is_entry = !(reader.is_unaligned_text)(line.trimmed());
        }
    }
}

fn log(block: &Block, name: &SourceFormat, reader: &LogReader, found: &mut Found) -> Result<(), ImportError> {
    let is_own = |line: &PastedLine| (reader.recognises)(line.trimmed());
    let first_own = block.lines.iter().position(is_own).unwrap_or(0);
    let last_own = block.lines.iter().rposition(is_own).unwrap_or(0);
    for (index, line) in block.lines.iter().enumerate() {
        if is_own(line) {
            found.post.take_known_message(line);
        } else if (first_own..last_own).contains(&index) {
            // What the log says of the machine is in its report.
            found.post.take_errors(line);
        } else {
            found.post.take_line(line);
        }
    }
    let Some(mut report) = (reader.read)(&block.lines) else { return Ok(()) };
    report.source.format = name.clone();
    let is_scrap = block.lines.iter().filter(|line| is_own(line)).count() == 1 && report.source.incomplete;
    if is_scrap { found.add_scrap(report) } else { found.add(report) }
}
