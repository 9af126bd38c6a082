//! What matters most about one report, for one screen or for a reply to its author.

mod advice;
mod devices;
mod machine;
mod markdown;
mod suitability;
mod text;

pub use markdown::summaries_as_markdown;
pub use text::summaries_as_text;

use std::borrow::Cow;

use crate::diagnose::verdict::Verdict;
use crate::diagnose::watched::{Ending, main_facts};
use crate::diagnose::{self, Finding, REPORT_INCOMPLETE};
use crate::display::first_few;
use crate::report::secrets::Secrets;
use crate::report::{Program, Remark, Report, SourceFormat};
use crate::requirements::Profile;
use devices::{Description, Runs};
use suitability::Suitability;

/// The most items of any one list that are spelled out.
const MOST_ITEMS: usize = 16;

/// Its text is the report's own. Each format makes it inert.
pub struct Summary<'a> {
    name: &'a str,
    report: Cow<'a, Report>,
    findings: Vec<Finding>,
    machine: Vec<Topic>,
    devices: Runs<Description>,
    /// What a watched program met. Empty without one.
    program: Vec<String>,
    /// `None` without requirements.
    suitability: Option<Suitability>,
    /// Its file shows other problems too, which a reply leaves out.
    leaves_problems_out: bool,
}

/// Such as "Drivers", with a line for each.
#[derive(PartialEq)]
struct Topic {
    label: &'static str,
    lines: Vec<String>,
}

impl<'a> Summary<'a> {
    /// A suitable device meets all of the profiles.
    pub fn new(name: &'a str, report: &'a Report, profiles: &[Profile]) -> Self {
        let cleaned = without_secrets(report);
        let report = &*cleaned;
        Self {
            name,
            findings: diagnose::findings(report),
            machine: machine::topics_of(report),
            devices: devices::describe_all(report),
            program: report.program.iter().filter(|program| !program.quoted).flat_map(program_lines).collect(),
            suitability: (!profiles.is_empty()).then(|| Suitability::of(report, profiles)),
            leaves_problems_out: false,
            report: cleaned,
        }
    }

    /// Such as "clreport dump of 2026-12-01" or "clinfo, cut off".
    fn source(&self) -> String {
        let source = &self.report.source;
        let mut words = source.format.title().to_string();
        if let Some(date) = source.time.as_deref().and_then(|time| time.split('T').next()) {
            words += &format!(" of {date}");
        }
        if source.is_cut_off() {
            // Where the program gave up or crashed, no finding asks for the rest.
            let is_cut = self.findings.iter().any(|finding| finding.id == REPORT_INCOMPLETE);
            words += if is_cut { ", cut off" } else { ", stopped early" };
        }
        words
    }

    fn is_dump(&self) -> bool {
        self.report.source.format == SourceFormat::Clreport
    }

    /// It is a post that holds no report and no error.
    fn has_only_words(&self) -> bool {
        let Report { source, output, program, .. } = &*self.report;
        source.format == SourceFormat::Messages && output.is_empty() && program.is_none()
    }

    fn is_of_later_comment(&self) -> bool {
        self.report.source.post.as_ref().is_some_and(|post| post.remarks.contains(&Remark::InLaterComment))
    }

    fn verdict(&self) -> Verdict<'_> {
        Verdict::of(&self.report, &self.findings)
    }
}

/// The dumps of earlier releases hold theirs.
fn without_secrets(report: &Report) -> Cow<'_, Report> {
    let secrets = Secrets::of(report);
    let mut report = Cow::Borrowed(report);
    if !secrets.is_empty() {
        secrets.remove_from_report(report.to_mut());
    }
    report
}

fn program_lines(program: &Program) -> Vec<String> {
    let mut lines = vec![format!("{} {}", program.name, Ending::of(program))];
    lines.extend(main_facts(program).into_iter().map(|(label, text)| format!("{label}: {text}")));
    lines
}

/// Without the topics that have nothing to say.
fn topics(all: impl IntoIterator<Item = (&'static str, Vec<String>)>) -> Vec<Topic> {
    let filled = all.into_iter().filter(|(_, lines)| !lines.is_empty());
    filled.map(|(label, lines)| Topic { label, lines: first_few(lines, MOST_ITEMS) }).collect()
}
