//! Masks a dump of this machine, writes it, and words what the user reads last.

mod closing;
mod mask;

use std::path::{Path, PathBuf};

use anyhow::Result;
use shared::diagnose;
use shared::report::Report;

pub use mask::{for_terminal, mask, with_short_home};

use crate::output;

pub struct Written {
    /// The devices, the findings, and what to do next. They carry colours.
    pub closing_words: String,
    /// The dump went to standard output, so those words must not.
    pub took_standard_output: bool,
}

/// Without a path, the dump gets a new file in this directory.
pub fn write(unmasked: Report, path: Option<&Path>, keep_identifiers: bool) -> Result<Written> {
    let shown = for_terminal(&unmasked)?;
    let findings = diagnose::findings(&shown);
    let mut closing_words = closing::devices_and_findings(&shown, &findings);

    let report = if keep_identifiers { mask::without_secrets(&unmasked)? } else { mask(unmasked)? };
    let path = match path {
        Some(path) => output::write_file(path, &report.to_json()).map(|()| path.into())?,
        None => output::write_new_file(&default_stem(&report), "json", &report.to_json())?,
    };

    let took_standard_output = output::is_standard_output(&path);
    let shown_path = PathBuf::from(with_short_home(&path.to_string_lossy()));
    let file = (!took_standard_output).then_some(shown_path.as_path());
    closing_words += &closing::pointer_to_doctor(&findings, file);
    let listed = if keep_identifiers { &shown } else { &report };
    closing_words += &closing::remaining_paths(&mask::remaining_paths(listed));
    closing_words += &closing::remaining_options(mask::remaining_options(listed));
    closing_words += &closing::remaining_logs(listed);
    if let Some(file) = file {
        closing_words += &closing::next_step(file, &report);
    }
    Ok(Written { closing_words, took_standard_output })
}

fn default_stem(report: &Report) -> String {
    let date = report.source.time.as_deref().and_then(|time| time.split('T').next());
    format!("clreport-{}", date.unwrap_or("dump"))
}
