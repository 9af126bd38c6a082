//! Rules that say what is wrong with a machine. Each is a pure function of a report.
//!
//! `case` works out what the report shows, `rules` judge it, and `advice` words their fixes.
//! `verdict` sums a report up.

mod advice;
mod case;
mod causes;
mod diagnosis;
mod finding;
mod groups;
mod harm;
mod mesa;
mod process;
mod releases;
mod rule;
mod rules;
mod selectors;
pub mod slow;
mod text;
pub mod verdict;
pub mod watched;
mod wording;

pub use finding::{Finding, Severity};
pub use process::PROCESS_RULES;
pub use rule::{CheckId, Rule};
pub use rules::incidents::CRASHED as DRIVER_CRASHED;
pub use rules::posts::{INCOMPLETE as REPORT_INCOMPLETE, UNEXPLAINED as UNEXPLAINED_COMPLAINT};
pub use rules::{PROGRAM_RULES, RULES};
pub use text::{brief, text, text_of_several, verdict_text};

use crate::report::{Report, SourceFormat};
use advice::requests::after_own_fix;
use case::Case;
use diagnosis::Diagnosis;

/// What is wrong, the gravest first. Among equals a watched program's come first: they are why it was watched.
pub fn findings(report: &Report) -> Vec<Finding> {
    // It shows no machine, and only running it can judge its launches.
    if report.source.format == SourceFormat::Capture {
        return Vec::new();
    }
    let case = Case::new(report);
    let mut findings = apply(PROGRAM_RULES, &case).into_findings();
    let of_program = findings.len();
    findings.extend(apply(PROCESS_RULES, &case).into_findings());
    findings.extend(apply(RULES, &case).into_findings());
    // In a post, a fault of the machine is the likelier cause of the program's errors.
    if case.quoted.is_some() {
        findings.rotate_left(of_program);
    }
    findings.sort_by_key(|finding| finding.severity);
    if let Some(step) = after_own_fix(&case)
        && let Some(answer) = findings.iter_mut().find(|finding| answers_post(finding))
    {
        answer.fix = step;
    }
    findings
}

fn answers_post(finding: &Finding) -> bool {
    finding.severity == Severity::Error || [UNEXPLAINED_COMPLAINT, REPORT_INCOMPLETE].contains(&finding.id)
}

/// The checks that found something. The tests show with it that each has a case.
pub fn fired_checks(report: &Report) -> Vec<CheckId> {
    let case = Case::new(report);
    [PROGRAM_RULES, PROCESS_RULES, RULES].into_iter().flat_map(|rules| apply(rules, &case).fired).collect()
}

fn apply(rules: &[Rule], case: &Case) -> Diagnosis {
    let mut diagnosis = Diagnosis::default();
    for rule in rules {
        for (id, check) in rule.check_ids().zip(rule.checks) {
            diagnosis.start_check(id, check.dependencies);
            (check.run)(case, &mut diagnosis);
        }
    }
    diagnosis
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

/// In the order in which they run.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    PROGRAM_RULES.iter().chain(PROCESS_RULES).chain(RULES)
}

pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    rules().map(|rule| rule.id)
}
