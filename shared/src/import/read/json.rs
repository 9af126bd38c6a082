//! Finds the JSON documents in a block, and hands each to the reader of its format.

use super::found::Found;
use crate::import::common::error::ImportError;
use crate::import::common::json::{LineStart, Piece, Surroundings, after_tokens, holds_member};
use crate::import::common::line::PastedLine;
use crate::import::formats;

pub fn read(lines: &[PastedLine], prompted: bool, found: &mut Found) -> Result<(), ImportError> {
    let first = lines.iter().position(|line| holds_member(&line.text) || line.text.ends_with('{')).unwrap_or(0);
    let end = lines.iter().rposition(|line| line.text.contains(['"', '{', '}'])).map_or(lines.len(), |last| last + 1);
    let (text, line_starts) = join(&lines[first..]);

    // The first piece is whatever precedes the first opening: nothing, a banner, or a document without its start.
    let mut piece_ends = openings(&text);
    piece_ends.push(text.len());
    let mut start = 0;
    for (index, &piece_end) in piece_ends.iter().enumerate() {
        let mut surroundings = Surroundings::default();
        if index <= 1 {
            surroundings.before = &lines[..first];
            surroundings.prompted = prompted;
            surroundings.banner = &text[..start];
        }
        if index + 1 == piece_ends.len() {
            surroundings.after = &lines[end..];
        }
        read_piece(Piece { text: &text[start..piece_end], start, lines: &line_starts }, &surroundings, found)?;
        start = piece_end;
    }
    Ok(())
}

fn join(lines: &[PastedLine]) -> (String, Vec<LineStart>) {
    let mut text = String::new();
    let mut starts = Vec::new();
    for line in lines {
        starts.push(LineStart { offset: text.len(), number: line.number });
        text.push_str(line.trimmed());
        if !line.may_be_cut {
            text.push('\n');
        }
    }
    (text, starts)
}

/// Where a document of some format starts.
fn openings(text: &str) -> Vec<usize> {
    let is_opening = |rest: &str| formats::json_readers().any(|reader| after_tokens(rest, reader.opening).is_some());
    memchr::memchr_iter(b'{', text.as_bytes()).filter(|&brace| is_opening(&text[brace..])).collect()
}

fn read_piece(piece: Piece, surroundings: &Surroundings, found: &mut Found) -> Result<(), ImportError> {
    for reader in formats::json_readers() {
        let outcomes = (reader.read)(piece, surroundings);
        if outcomes.is_empty() {
            continue;
        }
        for outcome in outcomes {
            match outcome {
                Ok(report) => found.add(report)?,
                Err(error) => found.skip(error)?,
            }
        }
        break;
    }
    Ok(())
}
