//! What is wrong with a report.

use shared::diagnose::{Finding, Severity};
use yew::prelude::*;

use super::controls::{all, clipped, disclosure, paragraph, prose, span};

/// The evidence, which unfolds to the fix.
pub fn finding(finding: &Finding, is_open: bool) -> Html {
    let class = match finding.severity {
        Severity::Error => "finding error",
        Severity::Warning => "finding warning",
        Severity::Note => "finding note",
    };
    let summary = all(vec![
        badge(finding.severity, finding.severity.word()),
        html! { <span>{ prose(&finding.evidence) }</span> },
    ]);
    disclosure(class, is_open, summary, all(vec![paragraph("fix", &finding.fix), span("rule", finding.id)]))
}

pub fn badge(severity: Severity, label: &str) -> Html {
    let class = match severity {
        Severity::Error => "badge error",
        Severity::Warning => "badge warning",
        Severity::Note => "badge note",
    };
    span(class, label)
}

/// Such as "2 errors", for the gravest kind that there is.
pub fn tally(findings: &[Finding]) -> Html {
    let Some(gravest) = findings.first().map(|finding| finding.severity) else { return Html::default() };
    let count = findings.iter().filter(|finding| finding.severity == gravest).count();
    badge(gravest, &shared::display::counted(count, gravest.word()))
}

/// The tally, over the id of the first finding.
pub fn gravest(findings: &[Finding]) -> Html {
    all(vec![tally(findings), findings.iter().take(1).map(|first| clipped("qualifier", first.id)).collect()])
}
