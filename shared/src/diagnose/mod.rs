//! Rules that say what is wrong with a machine. Each is a pure function of a report.
//!
//! `case` works out what the report shows, `rules` judge it, and `advice` words their fixes.

mod advice;
mod case;
mod diagnosis;
mod finding;
mod groups;
mod mesa;
mod rules;
mod text;
mod wording;

pub use finding::{Finding, Severity};
pub use text::{brief, summary, text, text_of_several};

use crate::report::Report;
use case::Case;
use diagnosis::Diagnosis;
use rules::RULES;

/// What is wrong, the gravest first.
pub fn findings(report: &Report) -> Vec<Finding> {
    let case = Case::new(report);
    let mut diagnosis = Diagnosis::default();
    for rule in RULES {
        diagnosis.start_rule(rule.id, rule.dependencies);
        (rule.check)(&case, &mut diagnosis);
    }
    diagnosis.into_findings()
}

/// The findings of each report, with each device's speed held against its like in all of them.
pub fn findings_in_fleet(reports: &[&Report]) -> Vec<Vec<Finding>> {
    let mut all = Vec::new();
    for (report, slow) in reports.iter().zip(rules::speed::slow_in_fleet(reports)) {
        let mut own = findings(report);
        own.retain(|finding| finding.id != rules::speed::ID);
        own.extend(slow);
        all.push(own);
    }
    all
}

/// Every finding's id once, in the order of the rules.
pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    RULES.chunk_by(|one, next| one.id == next.id).map(|same_id| same_id[0].id)
}
