//! `clreport check`.

mod results;
mod text;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ArgGroup;
use shared::archive;
use shared::display::printable;
use shared::requirements::{Profile, Requirement};

use super::Answer;
use crate::collect::{self, DriverArgs, Request};
use crate::input::{self, Inputs, Named};
use crate::output;
use results::{Goal, Results};

/// Say which devices meet a program's requirements, and why the others do not
///
/// A device must work, and meet all that are given. Exits with 1 when no device is known to or, with --every, when
/// any report has too few.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("needs").required(true).multiple(true)))]
pub struct Args {
    /// Dumps, clinfo pastes, folders or archives; - is standard input [default: this machine]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[arg(long, value_name = "NAME", group = "needs", help = app_help())]
    app: Vec<String>,
    /// A requirement, such as cl_khr_fp64 or "CL_DEVICE_GLOBAL_MEM_SIZE >= 4GiB"
    #[arg(long, value_name = "EXPR", group = "needs")]
    require: Vec<String>,
    /// A file of requirements, one on each line
    #[arg(long, value_name = "FILE", group = "needs")]
    requirements: Vec<PathBuf>,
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

fn app_help() -> String {
    format!("A program's requirements: {}", Profile::shipped_names().join(", "))
}

pub fn run(args: Args) -> Result<Answer> {
    let profiles = profiles(&args)?;
    for hint in profiles.iter().flat_map(Profile::spelling_hints) {
        output::remark(&printable(&format!("warning: {hint}")));
    }
    let inputs = if args.files.is_empty() { this_machine(&args.drivers)? } else { input::read_all(&args.files)? };
    let goal = match args.min_devices {
        Some(count) => Goal::EveryReport { devices: count.get() },
        None if args.every => Goal::EveryReport { devices: 1 },
        None => Goal::AnyDevice,
    };
    let results = Results::new(&inputs, &profiles, goal);
    match args.format {
        Format::Text => output::print_styled(&text::text(&results, &profiles))?,
        Format::Json => output::print(&shared::json::pretty(&results))?,
    }
    Ok(results.reach_goal().into())
}

fn this_machine(drivers: &DriverArgs) -> Result<Inputs> {
    // No dump is written, and a requirement may name a UUID.
    let report = collect::collect(drivers, &Request { keep_identifiers: true, ..Request::everything() })?;
    Ok(Inputs { reports: vec![Named { name: "this machine".into(), report }], ..Inputs::default() })
}

fn profiles(args: &Args) -> Result<Vec<Profile>> {
    let mut profiles = Vec::new();
    for name in &args.app {
        profiles.push(Profile::shipped(name)?);
    }
    for path in &args.requirements {
        let bytes = input::read(path)?;
        profiles.push(Profile::parse(&archive::decode(&bytes)).with_context(|| input::name(path))?);
    }
    for text in &args.require {
        let requirement = Requirement::parse(text).context("--require")?;
        profiles.push(Profile { requirements: vec![requirement], ..Profile::default() });
    }
    Ok(profiles)
}
