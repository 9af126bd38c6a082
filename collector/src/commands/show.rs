//! `clreport show`.

use std::path::PathBuf;

use anyhow::Result;
use shared::export::{self, Summary};

use super::Answer;
use crate::profiles::ProfileArgs;
use crate::{input, output};

/// Sum up each report on one screen, or write a reply to post
///
/// It shows the system, the drivers, the devices and the findings and, given requirements, each device's verdict.
/// `clreport FILE` does the same. The exit status is 0 whatever the reports say.
#[derive(clap::Args)]
pub struct Args {
    /// Dumps, clinfo pastes, folders or archives; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to write the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    profiles: ProfileArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// One comment for GitHub, with every fix
    Markdown,
}

pub fn run(args: Args) -> Result<Answer> {
    let profiles = args.profiles.read()?;
    let mut reports = input::named_reports(&args.files)?;
    input::shorten_names(&mut reports);
    let summaries: Vec<_> = reports.iter().map(|named| Summary::new(&named.name, &named.report, &profiles)).collect();
    match args.format {
        Format::Text => output::print_styled(&export::summaries_as_text(&summaries, output::width()))?,
        Format::Markdown => output::print(&export::summaries_as_markdown(&summaries))?,
    }
    Ok(Answer::Yes)
}
