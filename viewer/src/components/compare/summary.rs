//! The differences that matter most, as the table's first section.

use shared::compare::{Comparison, Contrast, Item, Row, RowKind};
use shared::diagnose::Finding;
use shared::display::grouped;
use yew::prelude::*;

use super::cell::folded;
use super::row::{draw, plain_row, section};
use crate::components::controls::{all, span, text, when};
use crate::components::findings::badge;

pub const TITLE: &str = "Summary";
const MAX_FINDINGS: usize = 20;
const SHORT_LIST: usize = 4;

pub fn summary(comparison: &Comparison, exact: bool) -> Html {
    let contrasts = &comparison.summary;
    if contrasts.is_empty() {
        return Html::default();
    }
    let is_headline = |row: &&Row| {
        let changes = contrasts.iter().flat_map(|contrast| &contrast.changes);
        matches!(row.kind, RowKind::Property(_))
            && row.differs
            && changes.into_iter().any(|change| change.label == row.label)
    };
    // A row shows when some column has something to say in it.
    let row = |label, content: &dyn Fn(&Contrast) -> Option<Html>| {
        let of_column = |column| contrasts.iter().find(|contrast| contrast.column == column).and_then(content);
        let cells: Vec<_> = (0..comparison.layout.headings.len()).map(of_column).collect();
        let is_shown = cells.iter().any(Option::is_some);
        when(is_shown, || plain_row("", label, cells.into_iter().map(Option::unwrap_or_default).collect()))
    };
    let group = |contrast: &Contrast| &comparison.layout.groups[comparison.layout.headings[contrast.column].group];
    let rows = vec![
        row("New findings", &|contrast| {
            findings(&group(contrast).new_findings, |finding| badge(finding.severity, finding.id))
        }),
        row("Findings gone", &|contrast| {
            findings(&group(contrast).baseline_findings, |finding| span("badge gone", finding.id))
        }),
        comparison.rows().filter(is_headline).map(|row| draw(row, exact)).collect(),
        row("Extensions gained", &|contrast| names("gained", '+', &contrast.gained)),
        row("Extensions lost", &|contrast| names("lost", '−', &contrast.lost)),
        row("Rows that differ", &|contrast| Some(text(&grouped(contrast.differences as u64)))),
    ];
    section(comparison, TITLE, rows)
}

fn findings(findings: &[Finding], draw: fn(&Finding) -> Html) -> Option<Html> {
    (!findings.is_empty()).then(|| findings.iter().take(MAX_FINDINGS).map(draw).collect())
}

fn names(class: &'static str, sign: char, names: &[String]) -> Option<Html> {
    let items: Vec<_> = names.iter().map(|name| Item { text: name.clone(), differs: false }).collect();
    let count = span(class, &format!("{sign}{}", grouped(names.len() as u64)));
    (!names.is_empty())
        .then(|| all(vec![count, html! { <span class="symbol names">{ folded(&items, "\n", SHORT_LIST) }</span> }]))
}
