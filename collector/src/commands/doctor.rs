//! `clreport doctor`.

use std::path::PathBuf;

use anyhow::Result;
use shared::diagnose::{self, Finding, Severity};
use shared::report::Report;

use super::Answer;
use crate::collect::{self, DriverArgs, Request};
use crate::{input, output};

/// Say what is wrong with this machine's OpenCL, or with a report, and how to fix it
///
/// It changes nothing. The exit status is 1 when there is an error among the findings.
#[derive(clap::Args)]
pub struct Args {
    /// A dump or clinfo's output, or - for standard input [default: this machine]
    #[arg(conflicts_with = "DriverArgs")]
    file: Option<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    drivers: DriverArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: Args) -> Result<Answer> {
    let reports = match &args.file {
        Some(file) => input::reports(file)?,
        None => vec![collect::collect(&args.drivers, &Request::everything())?],
    };
    let findings: Vec<_> = reports.iter().map(diagnose::findings).collect();
    match args.format {
        Format::Text => output::print_styled(&text(&reports, &findings))?,
        Format::Json => output::print(&json(&findings))?,
    }
    Ok(findings.iter().flatten().all(|finding| finding.severity != Severity::Error).into())
}

fn text(reports: &[Report], findings: &[Vec<Finding>]) -> String {
    let section = |(index, (report, findings)): (usize, (&Report, &Vec<Finding>))| {
        let count = reports.len();
        let heading = if count > 1 { format!("Report {} of {count}\n\n", index + 1) } else { String::new() };
        format!("{heading}{}{}\n", diagnose::text(findings, output::width()), diagnose::summary(report, findings))
    };
    reports.iter().zip(findings).enumerate().map(section).collect::<Vec<_>>().join("\n")
}

fn json(findings: &[Vec<Finding>]) -> String {
    #[derive(serde::Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        finding: &'a Finding,
        /// Counted from 1, in a file of several reports.
        #[serde(skip_serializing_if = "Option::is_none")]
        report: Option<usize>,
    }
    #[derive(serde::Serialize)]
    struct Document<'a> {
        findings: Vec<Entry<'a>>,
    }
    let several = findings.len() > 1;
    let entries = (1..).zip(findings).flat_map(|(number, findings)| {
        findings.iter().map(move |finding| Entry { finding, report: several.then_some(number) })
    });
    shared::json::pretty(&Document { findings: entries.collect() })
}
