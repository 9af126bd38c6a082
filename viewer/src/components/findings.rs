//! What is wrong with a report.

use shared::diagnose::{Finding, Severity};
use shared::display::counted;
use yew::prelude::*;

use super::controls::{clipped, paragraph, prose, span};

/// The evidence, which unfolds to the fix.
pub fn finding(finding: &Finding, is_open: bool) -> Html {
    let class = match finding.severity {
        Severity::Error => "finding error",
        Severity::Warning => "finding warning",
        Severity::Note => "finding note",
    };
    html! {
        <details {class} open={is_open}>
            <summary>{ badge(finding.severity, finding.severity.word()) }<span>{ prose(&finding.evidence) }</span></summary>
            { paragraph("fix", &finding.fix) }
            if let Some(source) = &finding.reproducer {
                <pre class="reproducer">{ source.clone() }</pre>
            }
            { span("rule", finding.id) }
        </details>
    }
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
    badge(gravest, &counted(count, gravest.word()))
}

/// The tally, over the id of the first finding.
pub fn gravest(findings: &[Finding]) -> Html {
    html! { <>{ tally(findings) }{ findings.first().map(|first| clipped("qualifier", first.id)) }</> }
}
