//! The findings that stand above the table.

use shared::diagnose::Severity;
use yew::prelude::*;

use super::Page;
use crate::components::controls::{all, button, disclosure, group, span};
use crate::components::findings::{finding, tally};
use crate::components::reports::flaws;
use crate::library::Opened;
use crate::scene::Scene;
use crate::state::Edit;

/// The report's own page has the rest.
const MAX_FINDINGS: usize = 20;
/// With more reports than this to speak of, each starts folded so that the table stays in sight.
const MAX_UNFOLDED: usize = 2;

pub fn findings(page: &Page, scene: &Scene) -> Html {
    let mut reports: Vec<&Opened> = Vec::new();
    for report in page.groups.iter().filter_map(|devices| scene.library.report(devices[0].report)) {
        let source = &report.entry.report.source;
        let has_news = !report.findings().is_empty() || source.incomplete || !source.warnings.is_empty();
        if has_news && !reports.iter().any(|known| known.entry.id == report.entry.id) {
            reports.push(report);
        }
    }
    let grave = reports.iter().filter(|report| is_grave(report)).count();
    let cards = reports.iter().map(|report| card(report, is_grave(report) && grave <= MAX_UNFOLDED, scene));
    group("findings", cards.collect())
}

fn is_grave(report: &Opened) -> bool {
    report.findings().first().is_some_and(|gravest| gravest.severity != Severity::Note)
}

fn card(report: &Opened, is_open: bool, scene: &Scene) -> Html {
    let (entry, findings) = (&report.entry, report.findings());
    let source = &entry.report.source;
    let gist = findings.first().map(|gravest| &gravest.evidence).or(source.warnings.first());
    let summary = vec![
        span("name", &entry.name),
        tally(findings),
        flaws(source),
        span("gist", &gist.map(|gist| gist.replace('`', "")).unwrap_or_default()),
    ];
    let mut content: Vec<_> =
        findings.iter().take(MAX_FINDINGS).map(|each| finding(each, each.severity == Severity::Error)).collect();
    content.extend(source.warnings.iter().take(MAX_FINDINGS).map(|warning| span("quiet", warning)));
    content.push(button("plain", "Open this report", scene.dispatch.edit(Edit::OpenReport(Some(entry.id)))));
    disclosure("card", is_open, all(summary), group("content", content))
}
