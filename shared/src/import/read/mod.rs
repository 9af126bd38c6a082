//! Stage 3: finds the format of a block, and runs that format's reader on it.

mod found;
mod json;

pub use found::Found;

use super::clean::unwrap;
use super::common::error::ImportError;
use super::common::format::{LabelledReader, LogReader, Reader};
use super::common::json::holds_member;
use super::common::line::{PastedLine, is_aligned};
use super::split::Block;
use super::{assemble, formats};
use crate::report::SourceFormat;

pub fn block(block: Block, found: &mut Found) -> Result<(), ImportError> {
    // A block may hold JSON beside another format's lines.
    if block.lines.iter().any(|line| holds_member(&line.text)) {
        json::read(&unwrap::json(&block.lines), block.prompted, found)?;
    }
    let Some(format) = formats::detect(&block.lines) else {
        if block.prompted
            && let Some(report) = assemble::failed_start(&block.lines)
        {
            found.add(report)?;
        }
        return Ok(());
    };
    match &format.reader {
        Reader::Labelled(reader) => labelled(block, &format.name, reader, found),
        Reader::Log(reader) => log(&block, &format.name, reader, found),
        Reader::Json(_) => Ok(()),
    }
}

fn labelled(block: Block, name: &SourceFormat, reader: &LabelledReader, found: &mut Found) -> Result<(), ImportError> {
    let mut lines = block.lines;
    mark_entries(&mut lines, reader);
    let lines = unwrap::entries(lines, reader.is_row);
    for report in assemble::reports(&lines, name, reader, block.prompted)? {
        found.add(report)?;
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
    let Some(mut report) = (reader.read)(&block.lines) else { return Ok(()) };
    report.source.format = name.clone();
    found.add(report)
}
