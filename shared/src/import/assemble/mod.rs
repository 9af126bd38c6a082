//! Stage 4: builds reports from the facts that a format's reader found in its lines.

mod assembler;
mod builder;
mod completeness;
mod cuts;
mod filtered;
mod joining;
mod placing;
mod surroundings;

pub use assembler::Assembled;
pub use builder::{CUT_OFF, ReportBuilder, forget_leftover_luid};
pub use surroundings::{failed_start, keep_leading};

use super::common::error::ImportError;
use super::common::format::LabelledReader;
use super::common::limits::REPORTS;
use super::common::line::PastedLine;
use crate::report::SourceFormat;
use assembler::Assembler;

/// The reports in one block. There are several when later ones lack their first line.
pub fn reports(
    lines: &[PastedLine],
    name: &SourceFormat,
    reader: &LabelledReader,
    prompted: bool,
) -> Result<Vec<Assembled>, ImportError> {
    let mut reports = Vec::new();
    let mut current: Option<Assembler> = None;
    // Where the lines begin that no report has taken.
    let mut first_untaken = 0;
    for (index, line) in lines.iter().enumerate() {
        if !line.is_entry {
            continue;
        }
        let Some(facts) = (reader.read)(line, &lines[index + 1..]) else { continue };
        if current.as_ref().is_some_and(|assembler| assembler.is_repeated_name(line, &facts)) {
            first_untaken = index + 1;
            continue;
        }
        let between = &lines[first_untaken..index];
        let mut assembler = match current.take() {
            Some(ended) if ended.is_ended_by(&facts) => {
                reports.extend(ended.finish(between, prompted));
                REPORTS.check(reports.len())?;
                Assembler::new(name, &reader.layout)
            }
            Some(mut assembler) => {
                assembler.take_other_lines(between);
                assembler
            }
            None if facts.is_empty() || cuts::may_lack_its_start(line, &facts) => continue,
            None => {
                let mut assembler = Assembler::new(name, &reader.layout);
                keep_leading(assembler.report(), between, prompted);
                assembler
            }
        };
        assembler.take_entry(line, facts);
        current = Some(assembler);
        first_untaken = index + 1;
    }
    if let Some(last) = current {
        reports.extend(last.finish(&lines[first_untaken..], prompted));
    }
    Ok(reports)
}
