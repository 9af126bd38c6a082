//! `clreport diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shared::compare::{self, Column, Comparison, Filter};
use shared::export;
use shared::report::{DeviceRef, Subject};

use super::Answer;
use crate::input::{self, Named};
use crate::output;

/// For text that goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 120;

/// Compare the devices in reports
///
/// Exits with 1 when they differ. Reports that list the same several devices, such as one machine
/// before and after an upgrade, are compared device by device.
#[derive(clap::Args)]
pub struct Args {
    /// Dumps, clinfo pastes, folders or archives; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Compare only these devices: P:D (platform and device, from 0), or part of a device's or platform's name
    #[arg(short, long, value_name = "DEVICE")]
    device: Vec<String>,
    /// Show all rows, not only those that differ
    #[arg(short, long)]
    all: bool,
    /// Show only the rows that hold these words
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
    /// Fold identical devices into one column
    #[arg(long)]
    fold: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Csv,
    Json,
    Html,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut reports = input::named_reports(&args.files)?;
    input::shorten_names(&mut reports);
    let comparison = compare(pick(&reports, &args.device)?, args.fold);
    let filter = Filter { differences_only: !args.all, search: args.search.unwrap_or_default() };
    match args.format {
        Format::Text => {
            output::print_styled(&export::text(&comparison, &filter, output::width().unwrap_or(DEFAULT_WIDTH)))
        }
        Format::Markdown => output::print(&export::markdown(&comparison, &filter)),
        Format::Csv => output::print(&export::csv(&comparison, &filter)),
        Format::Json => output::print(&export::json(&comparison, &filter)),
        Format::Html => output::print(&export::html(&comparison, &filter, None)),
    }?;
    Ok((comparison.differences() == 0).into())
}

/// The chosen columns of each report.
fn pick<'a>(reports: &'a [Named], choices: &[String]) -> Result<Vec<Vec<Column<'a>>>> {
    let mut picked: Vec<_> = reports.iter().map(|named| Column::all_of(&named.name, &named.report)).collect();
    let is_chosen = |column: &Column, choice: &str| column.device().is_some_and(|device| matches(device, choice));
    for choice in choices {
        let devices = || picked.iter().flatten().filter_map(Column::device).take(10);
        let listed =
            || devices().map(|device| format!("{} {}", device.position, device.name())).collect::<Vec<_>>().join(", ");
        let is_known = picked.iter().flatten().any(|column| is_chosen(column, choice));
        ensure!(is_known, "no device matches `{choice}`; choose by position or name among: {}", listed());
    }
    for (columns, named) in picked.iter_mut().zip(reports).filter(|_| !choices.is_empty()) {
        columns.retain(|column| choices.iter().any(|choice| is_chosen(column, choice)));
        // A device that has gone from a report is a difference.
        if columns.is_empty() {
            columns.push(Column::new(&named.name, &named.report, None));
        }
    }
    Ok(picked)
}

fn matches(device: DeviceRef, choice: &str) -> bool {
    let holds = |name: &str| name.to_lowercase().contains(&choice.to_lowercase());
    match choice.split_once(':').map(|(platform, index)| (platform.parse(), index.parse())) {
        Some((Ok(platform), Ok(index))) => (device.position.platform, device.position.device) == (platform, index),
        _ => holds(device.name()) || device.platform.name().is_some_and(holds),
    }
}

fn compare(mut by_report: Vec<Vec<Column>>, fold: bool) -> Comparison {
    if fold {
        return Comparison::new(&compare::fold(by_report.concat()), 0);
    }
    if !line_up(&mut by_report) {
        return Comparison::new(&by_report.concat(), 0);
    }
    let devices = 0..by_report[0].len();
    let columns: Vec<_> =
        devices.flat_map(|index| by_report.iter().map(move |columns| columns[index].clone())).collect();
    Comparison::in_runs(&columns, by_report.len())
}

/// If several reports list devices of the same names, puts them in one order: loaders differ in theirs.
fn line_up(by_report: &mut Vec<Vec<Column>>) -> bool {
    let name = |column: &Column| column.device().map(|device| device.name().split_whitespace().collect::<String>());
    let mut sorted = by_report.clone();
    sorted.iter_mut().for_each(|columns| columns.sort_by_cached_key(name));
    let are_alike =
        sorted.len() > 1 && sorted.windows(2).all(|pair| pair[0].iter().map(name).eq(pair[1].iter().map(name)));
    if are_alike {
        *by_report = sorted;
    }
    are_alike
}
