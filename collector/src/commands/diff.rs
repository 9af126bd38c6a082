//! `clreport diff`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use shared::compare::{self, Column, Comparison, Counterpart, Filter, Layout};
use shared::display::{first_few, printable};
use shared::export;
use shared::report::{DeviceRef, Source};

use super::Answer;
use crate::dump::with_short_home;
use crate::input::{self, Named};
use crate::output;

/// For text that goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 120;
/// The most devices or files that a message lists.
const MAX_EXAMPLES: usize = 10;

/// Compare the devices in reports
///
/// Each device is held against its counterpart in the first report: the same device if there is one,
/// or else one of its kind. Exits with 1 when they differ, or when a file in a folder gave no report.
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
    /// Group identical machines, and compare the other groups with the largest
    #[arg(long)]
    fold: bool,
    /// Hold the second device, in each other report, against the baseline's first; each is written as for --device
    #[arg(long, value_name = "DEVICE=DEVICE", value_parser = two_devices)]
    pair: Vec<(String, String)>,
    /// Pair no devices: hold every one against the baseline's main device
    #[arg(long, conflicts_with = "pair")]
    no_pair: bool,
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
    let (mut reports, mut skipped) = (Vec::new(), Vec::new());
    for path in &args.files {
        let found = input::read_all(&[path])?;
        reports.extend(compare::sort_by_date(found.reports, |named| &named.report));
        skipped.extend(found.skipped.into_iter().map(|file| file.name));
    }
    input::shorten_names(&mut reports);
    let arrangement = compare::Options { fold: args.fold, side_by_side: args.no_pair, ..Default::default() };
    let mut columns = baseline_first(&chosen_columns(&reports, &args.device)?, arrangement);
    for (in_baseline, in_others) in &args.pair {
        pair(&mut columns, in_baseline, in_others)?;
    }
    let comparison = Comparison::arranged(&columns, arrangement);
    let filter = Filter { differences_only: !args.all, search: args.search.unwrap_or_default() };
    let options = export::Options { filter, exact_values: false };
    match args.format {
        Format::Text => {
            output::print_styled(&export::text(&comparison, &options, output::width().unwrap_or(DEFAULT_WIDTH)))
        }
        Format::Markdown => output::print(&export::markdown(&comparison, &options)),
        Format::Csv => output::print(&export::csv(&comparison, &options)),
        Format::Json => output::print(&export::json(&comparison, &options)),
        Format::Html => output::print(&export::html(&comparison, &options)),
    }?;
    remark_on_gaps(&reports);
    // A node that gave no report is not like the rest.
    if !skipped.is_empty() {
        let names = first_few(skipped.iter().cloned(), MAX_EXAMPLES).join(", ");
        output::remark(&printable(&with_short_home(&format!("Not compared, for lack of a report: {names}"))));
    }
    Ok((comparison.differences() == 0 && skipped.is_empty()).into())
}

/// What a report lacks shows as not recorded, though a difference may lie in it.
fn remark_on_gaps(reports: &[Named]) {
    let names = |has_gap: fn(&Source) -> bool| {
        let with_gap = reports.iter().filter(|named| has_gap(&named.report.source));
        Some(first_few(with_gap.map(|named| named.name.clone()), MAX_EXAMPLES).join(", ")).filter(|it| !it.is_empty())
    };
    if let Some(names) = names(|source| !source.unread.is_empty()) {
        output::remark(&printable(&format!("Some lines were not read in {names}. `clreport convert` lists them.")));
    }
    if let Some(names) = names(Source::is_cut_off) {
        output::remark(&printable(&format!("Compared only up to an early end: {names}")));
    }
}

fn two_devices(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((first, second)) if !first.is_empty() && !second.is_empty() => Ok((first.into(), second.into())),
        _ => Err("name the baseline's device and then the other's, as in 0:1=1:0 or uhd=radeon"),
    }
}

/// The first column is one of the baseline's.
fn pair(columns: &mut [Column], in_baseline: &str, in_others: &str) -> Result<()> {
    let baseline = columns[0].machine_id();
    for of_machine in columns.chunk_by(|one, other| one.machine_id() == other.machine_id()) {
        check_unambiguous(of_machine, if of_machine[0].machine_id() == baseline { in_baseline } else { in_others })?;
    }
    let is_named = |column: &Column, choice| column.device().is_some_and(|device| device.is_meant_by(choice));
    let Some(anchor) = columns.iter().position(|each| each.machine_id() == baseline && is_named(each, in_baseline))
    else {
        bail!("no device of the baseline, {}, matches `{in_baseline}`; name that one first", columns[0].file);
    };
    let mut is_found = false;
    for column in columns.iter_mut().filter(|each| each.machine_id() != baseline && is_named(each, in_others)) {
        column.counterpart = Some(Counterpart::Column(anchor));
        is_found = true;
    }
    ensure!(is_found, "no device of the other reports matches `{in_others}`; `clreport show` lists them");
    Ok(())
}

/// Several cards of one model under one driver count as one.
fn check_unambiguous(of_machine: &[Column], choice: &str) -> Result<()> {
    let named = of_machine.iter().filter_map(Column::device).filter(|&device| device.is_meant_by(choice));
    let models = named.unique_by(|device| (device.name(), device.position.platform));
    let models: Vec<_> = models.map(|device| format!("{} {}", device.position, device.name())).collect();
    if models.len() > 1 {
        let listed = first_few(models, MAX_EXAMPLES).join(", ");
        bail!("`{choice}` matches several devices of {}; choose by position among: {listed}", of_machine[0].file);
    }
    Ok(())
}

/// A column for each device that one of the choices matches or, without choices, for every device.
fn chosen_columns<'a>(reports: &'a [Named], choices: &[String]) -> Result<Vec<Column<'a>>> {
    let devices = || reports.iter().flat_map(|named| named.report.devices());
    if let Some(choice) = choices.iter().find(|choice| !devices().any(|device| device.is_meant_by(choice))) {
        let examples: Vec<_> =
            devices().take(MAX_EXAMPLES).map(|device| format!("{} {}", device.position, device.name())).collect();
        bail!("no device matches `{choice}`; choose by position or name among: {}", examples.join(", "));
    }
    let is_chosen = |device: DeviceRef| choices.is_empty() || choices.iter().any(|choice| device.is_meant_by(choice));
    let mut chosen = Vec::new();
    for Named { name, report } in reports {
        let mut columns = Column::all_of(name, report);
        columns.retain(|column| column.device().is_none_or(is_chosen));
        // A device that has gone from a report is a difference.
        if columns.is_empty() {
            columns.push(Column::new(name, report, None));
        }
        chosen.extend(columns);
    }
    Ok(chosen)
}

/// In the order of their machines' groups, and each machine's main device first.
fn baseline_first<'a>(columns: &[Column<'a>], arrangement: compare::Options) -> Vec<Column<'a>> {
    let groups = Layout::new(columns, arrangement).groups;
    groups.iter().flat_map(|group| &group.columns).flatten().map(|&index| columns[index].clone()).collect()
}
