//! `clreport convert`.

use std::path::PathBuf;

use shared::display::printable;
use shared::report::Source;

use super::Answer;
use crate::{input, output};

/// Unread lines beyond these are only counted; the dump lists them all.
const SHOWN_LINES: usize = 5;

/// Print any supported report as a dump: one JSON document for each report in the file
///
/// Reads clreport's dumps, the output of clinfo (text, --raw, --json or --list) and of AMD's clinfo, and
/// OpenCLCapsViewer's JSON, also inside an issue thread, a log or a web page. Warnings go to standard error.
#[derive(clap::Args)]
pub struct Args {
    /// The file to read, or - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    for input::Named { name, report } in input::named_reports(&[args.file])? {
        output::print(&report.to_json())?;
        remarks(&report.source).for_each(|remark| output::remark(&printable(&format!("{name}: {remark}"))));
    }
    Ok(Answer::Yes)
}

fn remarks(source: &Source) -> impl Iterator<Item = String> {
    let unread = source.unread.iter().take(SHOWN_LINES).map(|unread| {
        let start: String = unread.text.split_whitespace().take(12).collect::<Vec<_>>().join(" ");
        format!("line {} was not read: {}", unread.line, start.chars().take(100).collect::<String>())
    });
    let more = source.unread.len().checked_sub(SHOWN_LINES).filter(|&more| more > 0);
    let more = more.map(|more| format!("{more} more lines were not read; see `source.unread` in the dump"));
    source.warnings.iter().cloned().chain(unread).chain(more)
}
