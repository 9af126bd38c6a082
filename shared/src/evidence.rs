//! A report's host, loader and drivers, put into words for showing and comparing.

use crate::report::Report;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub label: &'static str,
    /// `None` when the source did not record it; empty when there is nothing to list.
    pub lines: Option<Vec<String>>,
}

/// The same labels in the same order, for every report.
pub fn facts(_report: &Report) -> Vec<Fact> {
    Vec::new()
}
