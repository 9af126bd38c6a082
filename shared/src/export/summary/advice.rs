//! The start of a reply: the cause, and one next step.

use itertools::Itertools;

use super::Summary;
use crate::diagnose::{DRIVER_CRASHED, Finding, PROGRAM_RULES, Severity, UNEXPLAINED_COMPLAINT};
use crate::display::printable;
use crate::export::markdown_text::{escape, prose};
use crate::report::secrets::{withhold, without_identifiers};
use crate::report::{SourceFormat, Subject};

const ONLY_LISTED: &str = "Thanks for the output. It shows that an OpenCL driver is installed and lists a device, and holds no error that clreport knows.";

impl Summary<'_> {
    pub(super) fn has_problem(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity != Severity::Note)
    }

    pub(super) fn has_open_complaint(&self) -> bool {
        self.findings.iter().any(|finding| finding.id == UNEXPLAINED_COMPLAINT)
    }

    /// The findings that a reply leads with, and the notes that have no bearing on what its reader should do.
    pub(super) fn leading_and_other_findings(&self) -> (&[Finding], &[Finding]) {
        let problems = self.findings.partition_point(|finding| finding.severity != Severity::Note);
        let shows_crash = self.findings[..problems].iter().any(|finding| finding.id == DRIVER_CRASHED);
        if !shows_crash && let Some(at) = self.findings.iter().position(|finding| finding.id == UNEXPLAINED_COMPLAINT) {
            // A warning that explains nothing is no answer to the complaint.
            return (&self.findings[at..=at], &self.findings[..at]);
        }
        if self.report.source.format == SourceFormat::Messages && problems > 0 {
            // A program's own errors follow from a fault of the machine, or from its first error.
            let is_of_machine = |finding: &&Finding| PROGRAM_RULES.iter().all(|rule| rule.id != finding.id);
            return self.findings.split_at(1 + self.findings[1..problems].iter().take_while(is_of_machine).count());
        }
        let lists_gpu = self.report.devices().any(|at| at.device.is_gpu() != Some(false));
        if problems > 0 || self.is_dump() || lists_gpu {
            return self.findings.split_at(problems);
        }
        if self.report.source.format == SourceFormat::Messages {
            return self.findings.split_at(self.findings.len().min(1));
        }
        // Somebody who pastes a report without a GPU misses one, and the last note is the one on that.
        let (others, last) = self.findings.split_at(self.findings.len().saturating_sub(1));
        (last, others)
    }

    /// Blocks of Markdown.
    pub(super) fn cause_and_next_step(&self) -> Vec<String> {
        let (leading, _) = self.leading_and_other_findings();
        if leading.is_empty() {
            let verdict = self.verdict();
            let step = verdict.next_step().map(|step| format!("**Next step:** {}\n", prose(step.words())));
            let answer = if self.is_dump() || self.devices.shown.is_empty() {
                let failures = verdict.lines().into_iter().filter(|line| line.state.is_failure());
                let causes = failures.map(|line| format!("{}.", escape(&line.to_string())));
                [prose(&verdict.answer())].into_iter().chain(causes).join(" ")
            } else if self.report.source.incomplete {
                format!("{ONLY_LISTED} It may not be the whole list.")
            } else {
                ONLY_LISTED.into()
            };
            return [answer + "\n"].into_iter().chain(step).collect();
        }
        let mut blocks = Vec::new();
        for alike in leading.chunk_by(share_their_advice) {
            let (before, label) = if blocks.is_empty() { ("", "**Next step:**") } else { ("**Also:** ", ">") };
            blocks.push(format!("{before}{}{label} {}\n", evidence(alike), prose(&alike[0].fix)));
            blocks.extend(alike[0].reproducer.as_deref().map(reproducer));
        }
        blocks
    }
}

fn share_their_advice(one: &Finding, other: &Finding) -> bool {
    one.id == other.id && one.fix == other.fix && one.reproducer == other.reproducer
}

/// A paragraph for each. The id is for scripts and searches, so readers do not see it.
fn evidence(findings: &[Finding]) -> String {
    let paragraph = |finding: &Finding| {
        let words = finding.opening.as_ref().unwrap_or(&finding.evidence);
        format!("{} <!-- {} -->\n\n", prose(&without_secrets(words)), finding.id)
    };
    findings.iter().map(paragraph).collect()
}

/// A post's author may delete a secret or a name, but not a reply that quotes it. A value ends with its code span.
fn without_secrets(text: &str) -> String {
    text.split('`').map(|part| without_identifiers(&withhold(part))).join("`")
}

pub(super) fn folded_notes(notes: &[Finding]) -> Option<String> {
    let item = |note: &Finding| {
        format!("- {} **Fix:** {} <!-- {} -->\n", prose(&without_secrets(&note.evidence)), prose(&note.fix), note.id)
    };
    (!notes.is_empty()).then(|| folded("Notes", &String::from_iter(notes.iter().map(item))))
}

/// As an indented block, which no line of the source can end.
fn reproducer(source: &str) -> String {
    folded("Reproducer", &String::from_iter(source.lines().map(|line| format!("    {}\n", printable(line)))))
}

pub(super) fn folded(title: &str, content: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{content}\n</details>\n")
}
