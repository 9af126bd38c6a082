//! `clreport check`.

mod results;
mod text;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;

use super::Answer;
use crate::collect::{self, DriverArgs, Request};
use crate::input::{self, Inputs, Named};
use crate::profiles::ProfileArgs;
use crate::{dump, output};
use results::{Goal, Results};

/// Say which devices meet a program's requirements, and why the others do not
///
/// A device must work, and meet all that are given. Exits with 1 when no device is known to or, with --every, when
/// any report has too few.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("needs").args(["app", "require", "requirements"]).required(true).multiple(true)))]
pub struct Args {
    /// Dumps, clinfo pastes, folders or archives; - is standard input [default: this machine]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    profiles: ProfileArgs,
    /// Succeed only when each report has a suitable device, and no file was skipped
    #[arg(long)]
    every: bool,
    /// How many suitable devices each report needs; implies --every [default: 1]
    #[arg(long, value_name = "N")]
    min_devices: Option<NonZeroUsize>,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    drivers: DriverArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> Result<Answer> {
    let profiles = args.profiles.read()?;
    let inputs = if args.files.is_empty() { this_machine(&args.drivers)? } else { input::read_all(&args.files)? };
    let goal = match args.min_devices {
        Some(count) => Goal::EveryReport { devices: count.get() },
        None if args.every => Goal::EveryReport { devices: 1 },
        None => Goal::AnyDevice,
    };
    let results = Results::new(&inputs, &profiles, goal);
    match args.format {
        Format::Text => output::print_styled(&dump::with_short_home(&text::text(&results, &profiles)))?,
        Format::Json => output::print(&shared::report::json::pretty(&results))?,
    }
    Ok(results.reach_goal().into())
}

fn this_machine(drivers: &DriverArgs) -> Result<Inputs> {
    // No dump is written, and a requirement may name a UUID.
    let report = dump::for_terminal(&collect::collect(drivers, &Request::everything())?)?;
    Ok(Inputs { reports: vec![Named { name: "this machine".into(), report }], ..Inputs::default() })
}
