//! Rules that say what is wrong with a machine. Each is a pure function of a report.
//!
//! `case` works out what the report shows, `rules` judge it, and `advice` words their fixes.

mod advice;
mod case;
mod causes;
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
use rules::{PROGRAM_RULES, RULES, Rule};

/// What is wrong, the gravest first. Among equals a watched program's come first: they are why it was watched.
pub fn findings(report: &Report) -> Vec<Finding> {
    let case = Case::new(report);
    let mut findings = apply(PROGRAM_RULES, &case);
    findings.extend(apply(RULES, &case));
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn apply(rules: &[Rule], case: &Case) -> Vec<Finding> {
    let mut diagnosis = Diagnosis::default();
    for rule in rules {
        diagnosis.start_rule(rule.id, rule.dependencies);
        (rule.check)(case, &mut diagnosis);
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
    let groups = [PROGRAM_RULES, RULES].map(|rules| rules.chunk_by(|one, next| one.id == next.id));
    groups.into_iter().flatten().map(|same_id| same_id[0].id)
}
