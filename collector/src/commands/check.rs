//! `clreport check`.

use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use clap::ArgGroup;
use serde::Serialize;
use shared::display::{counted, printable};
use shared::report::Subject;
use shared::requirements::{Outcome, Profile, Requirement, Verdict, verdict};

use super::Answer;
use crate::collect::{self, DriverArgs, Request};
use crate::input::{self, Named};
use crate::output;

/// Say which devices meet a program's requirements, and why the others do not
///
/// A device must meet all that are given. Exits with 1 when no device is known to.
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

#[derive(Serialize)]
struct Results<'a> {
    devices: Vec<DeviceResult<'a>>,
}

#[derive(Serialize)]
struct DeviceResult<'a> {
    report: &'a str,
    position: String,
    device: &'a str,
    platform: Option<&'a str>,
    #[serde(flatten)]
    verdict: Verdict,
}

fn app_help() -> String {
    format!("A program's requirements: {}", Profile::shipped_names().join(", "))
}

pub fn run(args: Args) -> Result<Answer> {
    let profiles = profiles(&args)?;
    let reports = match args.files.is_empty() {
        true => vec![Named {
            name: "this machine".into(),
            report: collect::collect(&args.drivers, &Request::everything())?,
        }],
        false => input::named_reports(&args.files)?,
    };
    let requirements = || profiles.iter().flat_map(|profile| &profile.requirements);
    let devices = reports.iter().flat_map(|named| {
        named.report.devices().map(|at| DeviceResult {
            report: &named.name,
            position: at.position.to_string(),
            device: at.name(),
            platform: at.platform.name(),
            verdict: verdict(requirements(), at),
        })
    });
    let results = Results { devices: devices.collect() };
    match args.format {
        Format::Text => output::print_styled(&text(&profiles, &reports, &results)),
        Format::Json => output::print(&shared::json::pretty(&results)),
    }?;
    Ok((results.count(Outcome::Meets) > 0).into())
}

fn profiles(args: &Args) -> Result<Vec<Profile>> {
    let shipped = args.app.iter().map(|name| Ok(Profile::shipped(name)?));
    let files = (args.requirements.iter())
        .map(|path| Profile::parse(&shared::archive::decode(&input::read(path)?)).with_context(|| input::name(path)));
    let typed = args.require.iter().map(|text| {
        let requirement = Requirement::parse(text).context("--require")?;
        Ok(Profile { requirements: vec![requirement], ..Profile::default() })
    });
    shipped.chain(files).chain(typed).collect()
}

impl Results<'_> {
    fn count(&self, outcome: Outcome) -> usize {
        self.devices.iter().filter(|result| result.verdict.outcome == outcome).count()
    }
}

fn text(profiles: &[Profile], reports: &[Named], results: &Results) -> String {
    let mut out: String = results.devices.iter().map(device_text).collect();
    for named in reports.iter().filter(|named| named.report.devices().next().is_none()) {
        out += &format!("{} has no device; `clreport doctor` says why.\n", printable(&named.name));
    }
    let (meeting, unknown) = (results.count(Outcome::Meets), results.count(Outcome::Unknown));
    let verb = if meeting == 1 || results.devices.len() == 1 { "meets" } else { "meet" };
    let doubt = if unknown > 0 { format!("; for {unknown}, the report does not say") } else { String::new() };
    out += &format!("\n{meeting} of {} {verb} the requirements{doubt}.\n", counted(results.devices.len(), "device"));
    out.extend(profiles.iter().map(provenance));
    out
}

fn device_text(result: &DeviceResult) -> String {
    let colour = match result.verdict.outcome {
        Outcome::Meets => AnsiColor::Green,
        Outcome::Unknown => AnsiColor::Yellow,
        Outcome::Fails => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    let place = format!("{} ({} {})", result.device, result.report, result.position);
    let mut out = format!("{style}{:7}{style:#}  {}\n", result.verdict.outcome, printable(&place));
    for unmet in &result.verdict.unmet {
        let reason = unmet.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        let (needs, actual) = (format!("{}{reason}", unmet.requirement), &unmet.actual);
        out += &format!("         needs {}\n           but {}\n", printable(&needs), printable(actual));
    }
    out
}

fn provenance(profile: &Profile) -> String {
    let faint = Style::new().dimmed();
    let source = profile.source.as_ref().map(|source| {
        let date = profile.date.as_ref().map(|date| format!(", as of {date}")).unwrap_or_default();
        format!("{}: from {source}{date}.", profile.name.as_deref().unwrap_or("Requirements"))
    });
    profile.notes.iter().chain(&source).map(|line| format!("{faint}{}{faint:#}\n", printable(line))).collect()
}
