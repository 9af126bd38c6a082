//! The findings so far, and what they account for, so that one cause gives one finding.

use super::{Finding, Severity};
use crate::identity::Family;
use crate::order::sorted_by;

/// More of one kind would tell nothing new.
const MOST_PER_RULE: usize = 16;

#[derive(Default)]
pub struct Verdict {
    findings: Vec<Finding>,
    rule: &'static str,
    /// Where the running rule's findings start.
    start: usize,
    explained: Vec<Family>,
    everything_explained: bool,
}

impl Verdict {
    pub fn begin(&mut self, rule: &'static str) {
        (self.rule, self.start) = (rule, self.findings.len());
    }

    pub fn report(&mut self, severity: Severity, evidence: String, fix: String) -> &mut Self {
        let finding = Finding { id: self.rule, severity, evidence, fix };
        let earlier = &self.findings[self.start..];
        if earlier.len() < MOST_PER_RULE && !earlier.contains(&finding) {
            self.findings.push(finding);
        }
        self
    }

    /// The last finding is why that driver offers no working device.
    pub fn explains(&mut self, family: Option<Family>) -> &mut Self {
        self.explained.extend(family.filter(|family| !self.explained.contains(family)));
        self
    }

    /// The last finding is why any device is missing.
    pub fn explains_everything(&mut self) {
        self.everything_explained = true;
    }

    pub fn is_explained(&self, family: Option<Family>) -> bool {
        self.everything_explained || family.is_some_and(|family| self.explained.contains(&family))
    }

    pub fn has(&self, id: &str) -> bool {
        self.findings.iter().any(|finding| finding.id == id)
    }

    pub fn has_error(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    pub fn into_findings(self) -> Vec<Finding> {
        sorted_by(self.findings, |a, b| a.severity.cmp(&b.severity))
    }
}
