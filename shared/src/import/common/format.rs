//! What a format tells the stages about itself. They know nothing else of it.

use super::error::ImportError;
use super::fact::Fact;
use super::json::{Piece, Surroundings};
use super::line::PastedLine;
use crate::catalogue::Key;
use crate::report::{Report, SourceFormat};

/// One program's way of printing a report.
pub struct Format {
    pub name: SourceFormat,
    /// Texts that start some of its lines. Whatever stands before them on several lines is a log's prefix.
    pub anchors: &'static [&'static str],
    /// The flags of a property that the program never prints, as a mask.
    pub hidden_bits: &'static [(Key, u64)],
    pub reader: Reader,
}

pub enum Reader {
    Labelled(LabelledReader),
    Log(LogReader),
    Json(JsonReader),
}

/// For a program that prints as clinfo does: a label and a value on each line, first for every platform and then for
/// every device. The reader says what one line means, and `assemble` works out where that belongs.
///
/// Each `&str` is a line without its indentation.
pub struct LabelledReader {
    /// How the first line of a report may start.
    pub first_lines: &'static [&'static str],
    /// Whether a line is an entry: one that starts with a label.
    pub recognises: fn(&str) -> bool,
    /// The length of the label that starts a text, if the format's lines can be told apart when they run together.
    pub label_length: Option<LabelLength>,
    /// Whether an entry has free text after only one space, as a sentence that starts with a label has.
    pub is_unaligned_text: fn(&str) -> bool,
    pub is_row: IsRow,
    /// What an entry says, given the lines after it. `None` if its value is not understood.
    pub read: for<'a> fn(&'a PastedLine, &'a [PastedLine]) -> Option<Vec<Fact<'a>>>,
    pub layout: Layout,
}

pub type LabelLength = fn(&str) -> Option<usize>;

/// Whether a line is a further row of the entry, in a format whose values may take several.
pub type IsRow = fn(entry: &str, line: &PastedLine) -> bool;

/// How a format of labelled lines arranges a report.
pub struct Layout {
    /// The property that starts the description of a platform.
    pub first_of_platform: Key,
    /// The property that starts a device.
    pub first_of_device: Key,
    pub labels_end_with_colon: bool,
    /// It holds only names, so nothing shows where it should start or end.
    pub lists_only_names: bool,
    /// It ends with calls made without a platform, which name platforms and devices again.
    pub has_null_platform_section: bool,
    /// Whether enough was read to rule out a quotation, or another program with similar labels.
    pub is_report: fn(&Tally) -> bool,
}

/// What was read of something that may be a report.
pub struct Tally<'a> {
    /// It has the line that counts the platforms, or that says why they cannot be counted.
    pub has_first_line: bool,
    /// That line says that there are none.
    pub has_no_platforms: bool,
    /// The different properties, in the order in which they came.
    pub keys: &'a [Key],
    /// Its lines had a `Fact::Tag`.
    pub is_tagged: bool,
    /// A list of devices stands under a platform's name.
    pub names_a_platform: bool,
}

/// For any other text, such as an application's log. The reader gets a whole block and builds the report itself.
///
/// Each `&str` is a line without its indentation.
pub struct LogReader {
    /// Whether a line is the one that starts a run of the program. Each such line starts a new block.
    pub starts_report: fn(&str) -> bool,
    /// Whether a line is one that only this program prints.
    pub recognises: fn(&str) -> bool,
    /// `None` if the lines turn out to hold no report. The caller sets `source.format`.
    pub read: fn(&[PastedLine]) -> Option<Report>,
}

/// For a JSON document.
pub struct JsonReader {
    /// Its first tokens. They must not occur within a document, so that they part even documents that are cut off.
    pub opening: &'static [&'static str],
    /// The outcome of each document in the piece. Empty if the piece is in another format.
    pub read: fn(Piece, &Surroundings) -> Vec<Result<Report, ImportError>>,
}

impl Format {
    /// Whether a line is the first of a report. JSON, whose start may take two lines, has `JsonReader::opening`.
    pub fn starts_report(&self, text: &str) -> bool {
        match &self.reader {
            Reader::Labelled(reader) => {
                reader.first_lines.iter().any(|start| text.starts_with(start)) && (reader.recognises)(text)
            }
            Reader::Log(reader) => (reader.starts_report)(text),
            Reader::Json(_) => false,
        }
    }

    /// Whether a line is one of this format's. No single line shows which format a JSON document has.
    pub fn recognises(&self, text: &str) -> bool {
        match &self.reader {
            Reader::Labelled(reader) => (reader.recognises)(text),
            Reader::Log(reader) => (reader.recognises)(text),
            Reader::Json(_) => false,
        }
    }
}
