//! Rules that say what is wrong with a machine. Each is a pure function of a report.

mod case;
mod install;
mod rules;
mod text;
mod verdict;
mod wording;

use serde::Serialize;
pub use text::{brief, summary, text};

use crate::report::Report;

/// In `evidence` and `fix`, names and commands stand between backticks, which are always paired.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub id: &'static str,
    pub severity: Severity,
    pub evidence: String,
    pub fix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// What is wrong, the gravest first.
pub fn findings(report: &Report) -> Vec<Finding> {
    let case = case::Case::new(report);
    let mut verdict = verdict::Verdict::default();
    for (id, check) in rules::RULES {
        verdict.begin(id);
        check(&case, &mut verdict);
    }
    verdict.into_findings()
}

/// The id of every rule.
pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    rules::RULES.iter().map(|rule| rule.0)
}
