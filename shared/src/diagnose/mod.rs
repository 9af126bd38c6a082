//! Rules that say what is wrong with a machine. Each is a pure function of a report.

mod text;

use serde::Serialize;

use crate::report::Report;
pub use text::{summary, text};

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
pub fn findings(_report: &Report) -> Vec<Finding> {
    Vec::new()
}
