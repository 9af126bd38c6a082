//! The reports' findings, as cards above the table.

use std::collections::{HashMap, HashSet};

use shared::diagnose::Severity;
use shared::display::{and_more, counted, grouped};
use yew::prelude::*;

use crate::components::controls::{button, file_link, span};
use crate::components::findings::{finding, tally};
use crate::components::reports::flaws;
use crate::library::Opened;
use crate::scene::Scene;
use crate::state::Edit;

/// The report's own page has the rest.
const MAX_FINDINGS: usize = 20;
/// More cards than this are folded into one.
const MAX_SEPARATE: usize = 2;
/// The most cards, and the most names on a card, that are drawn. The list of reports has them all.
const MAX_LISTED: usize = 50;

fn with_others(first: &str, count: usize) -> String {
    if count == 1 { first.into() } else { format!("{first} {}", and_more(count - 1)) }
}

pub fn findings(scene: &Scene) -> Html {
    let alike = reports_by_findings(scene);
    let is_one_report = scene.view.columns.iter().all(|device| device.report == scene.view.columns[0].report);
    let cards = alike.iter().take(MAX_LISTED).map(|reports| {
        // Where there is nothing to compare, what is wrong is the answer.
        let has_no_device = reports[0].entry.report.devices().next().is_none();
        let is_open = (is_one_report || has_no_device) && reports.len() == 1 && is_grave(reports[0]);
        card(reports, is_open, scene)
    });
    if alike.len() <= MAX_SEPARATE {
        return cards.collect();
    }
    let report_count = alike.iter().map(Vec::len).sum();
    html! {
        <details class="card">
            <summary>
                { span("name", &format!("{} with findings", counted(report_count, "report"))) }
                { report_tallies(&alike) }
            </summary>
            <div class="cards">
                { for cards }
                if alike.len() > MAX_LISTED {
                    { button("plain", "List all reports", scene.dispatch.edit(Edit::OpenReport(None))) }
                }
            </div>
        </details>
    }
}

/// The compared reports that have something to say, grouped by the rules that fired. The gravest come first.
fn reports_by_findings(scene: &Scene) -> Vec<Vec<&Opened>> {
    let mut seen = HashSet::new();
    let mut group_by_key = HashMap::new();
    let mut groups: Vec<Vec<&Opened>> = Vec::new();
    for device in &scene.view.columns {
        let Some(report) = scene.library.report(device.report) else { continue };
        let source = &report.entry.report.source;
        let has_news = !report.findings().is_empty() || source.incomplete || !source.warnings.is_empty();
        let is_new = seen.insert(device.report);
        if !has_news || !is_new {
            continue;
        }
        let rules: Vec<_> = report.findings().iter().map(|finding| (finding.id, finding.severity)).collect();
        let group = *group_by_key.entry((rules, source.incomplete, &source.warnings)).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(report);
    }
    groups.sort_by_key(|reports| gravest(reports[0]));
    groups
}

fn gravest(report: &Opened) -> Severity {
    report.findings().first().map_or(Severity::Note, |finding| finding.severity)
}

fn is_grave(report: &Opened) -> bool {
    gravest(report) != Severity::Note
}

fn report_tallies(alike: &[Vec<&Opened>]) -> Html {
    let mut badges = Vec::new();
    for (severity, class) in [(Severity::Error, "badge error"), (Severity::Warning, "badge warning")] {
        let count = alike.iter().flatten().filter(|report| gravest(report) == severity).count();
        if count > 0 {
            badges.push(span(class, &format!("{} with {}s", grouped(count as u64), severity.word())));
        }
    }
    badges.into_iter().collect()
}

/// Shows the findings of the first report, and names the others.
fn card(reports: &[&Opened], is_open: bool, scene: &Scene) -> Html {
    let entry = &reports[0].entry;
    let findings = reports[0].findings();
    let source = &entry.report.source;
    let warnings = source.warnings.iter().filter(|&warning| findings.iter().all(|each| each.evidence != *warning));
    let name = scene.library.short_name(&entry.name);
    html! {
        <details class={classes!("card", is_open.then_some("starts-open"))} open={is_open}>
            <summary>
                { span("name", &with_others(name, reports.len())) }
                { tally(findings) }
                { flaws(source) }
                { gist(reports, name).map(|gist| span("gist", &gist)) }
            </summary>
            <div class="content">
                { for findings.iter().take(MAX_FINDINGS).map(|each| finding(each, each.severity == Severity::Error)) }
                { for warnings.take(MAX_FINDINGS).map(|warning| span("quiet", warning)) }
                if reports.len() == 1 {
                    { button("plain", "Open this report", scene.dispatch.edit(Edit::OpenReport(Some(entry.id)))) }
                } else {
                    { report_links(reports, scene) }
                }
            </div>
        </details>
    }
}

/// The first report's gravest evidence, with its name unless the others have the same.
fn gist(reports: &[&Opened], first_name: &str) -> Option<String> {
    let evidence = |report: &Opened| report.findings().first().map(|gravest| gravest.evidence.replace('`', ""));
    let Some(first) = evidence(reports[0]) else {
        return reports[0].entry.report.source.warnings.first().map(|warning| warning.replace('`', ""));
    };
    let is_shared = reports.iter().all(|report| evidence(report).as_ref() == Some(&first));
    Some(if is_shared { first } else { format!("In {first_name}: {first}") })
}

fn report_links(reports: &[&Opened], scene: &Scene) -> Html {
    let is_word_for_word = reports.iter().all(|report| report.findings() == reports[0].findings());
    let caption =
        if is_word_for_word { "The same in:" } else { "The details are the first report's. The same rules fire in:" };
    let link = |report: &&Opened| file_link(report.entry.id, scene);
    html! {
        <div class="members">
            { span("quiet", caption) }
            { for reports.iter().take(MAX_LISTED).map(link) }
            if reports.len() > MAX_LISTED { { span("quiet", &and_more(reports.len() - MAX_LISTED)) } }
        </div>
    }
}
