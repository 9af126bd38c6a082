//! `clreport view`.

use std::env;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use shared::compare::Column;
use shared::compare::sort_by_date;
use shared::workspace::{DeviceId, Entry, Packer, ReportId, View, page};

use super::Answer;
use crate::collect::{self, DriverArgs, Request};
use crate::input::{self, Named};
use crate::{dump, output};

/// Open reports, or this machine, in the viewer
///
/// The page is one file that works offline; its path is printed. Nothing is uploaded.
#[derive(clap::Args)]
pub struct Args {
    /// Dumps, clinfo pastes, folders or archives; - is standard input [default: this machine]
    #[arg(value_name = "FILE", conflicts_with = "DriverArgs")]
    files: Vec<PathBuf>,
    /// Write the page here, or to standard output for -, and open nothing
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    drivers: DriverArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    output::check_is_no_input(args.output.as_deref(), &args.files)?;
    let viewer = viewer()?;
    let mut reports = if args.files.is_empty() {
        let report = dump::mask(collect::collect(&args.drivers, &Request::everything())?)?;
        vec![Named { name: "This machine".into(), report }]
    } else {
        let mut reports = Vec::new();
        for path in &args.files {
            reports.extend(sort_by_date(input::read_posts(&[path])?.reports, |named| &named.report));
        }
        reports
    };
    input::shorten_names(&mut reports);
    let page = page_with(&viewer, reports)?;
    match args.output {
        Some(path) => output::write_file(&path, &page)?,
        None => show(&page)?,
    }
    Ok(Answer::Yes)
}

#[cfg(carries_viewer)]
fn viewer() -> Result<String> {
    let gzipped: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/viewer.html.gz"));
    Ok(std::io::read_to_string(flate2::bufread::GzDecoder::new(gzipped))?)
}

/// In a developer's build; `build.rs` says why.
#[cfg(not(carries_viewer))]
fn viewer() -> Result<String> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/viewer.html");
    let advice = "run `cargo xtask page --quick`, or build with `--release`";
    std::fs::read_to_string(path)
        .with_context(|| format!("an unoptimised build reads the viewer from {path}; {advice}"))
}

fn page_with(viewer: &str, reports: Vec<Named>) -> Result<String> {
    let mut entries = Vec::new();
    for (id, Named { name, report }) in (0..).zip(reports) {
        entries.push(Entry { id: ReportId(id), name: name.into(), report: Rc::new(report) });
    }
    let mut view = View::default();
    view.show_new_reports(&entries);
    if view.compares_two_reports() {
        let column = |id: &DeviceId| Column::new("", &entries[id.report.0 as usize].report, id.position);
        let columns: Vec<Column> = view.columns.iter().map(column).collect();
        view.bring_main_devices_into_sight(&columns);
    }
    let mut packer = Packer::new(&entries, &view);
    while packer.advance() {
        anyhow::ensure!(packer.fits_a_page(), "these reports are too large for one page; view fewer at a time");
    }
    page::embed(viewer, &packer.finish()).context("the viewer in this build is damaged; install clreport again")
}

/// The file outlives this process, since the browser reads it later, and again on each reload.
fn show(page: &str) -> Result<()> {
    let advice = "cannot write a temporary file; choose a place for the page with -o";
    let file = tempfile::Builder::new().prefix("clreport-").suffix(".html").tempfile().context(advice)?;
    std::fs::write(&file, page).context(advice)?;
    let (_, path) = file.keep().context(advice)?;
    output::print(&format!("{}\n", path.display()))?;
    if !has_desktop() || open::that_detached(&path).is_err() {
        output::remark("No browser could be started: open that file in one.");
    }
    Ok(())
}

/// Without one, the system's opener would start a text browser, or an editor.
fn has_desktop() -> bool {
    let signs = ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "BROWSER"];
    !cfg!(target_os = "linux") || signs.iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}
