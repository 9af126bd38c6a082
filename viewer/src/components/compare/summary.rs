//! The differences that matter most, as the table's first section.

use shared::compare::{Contrast, MachineGroup, Row, RowKind};
use shared::diagnose::Finding;
use shared::display::grouped;
use yew::prelude::*;

use super::Sheet;
use super::cell::Folded;
use super::row::{Stage, draw, plain_row, section};
use crate::components::controls::{list, span, text};
use crate::components::findings::badge_class;
use crate::components::names::name_button;
use crate::scene::Same;

pub const TITLE: &str = "Summary";
const MAX_FINDINGS: usize = 20;
/// A longer list of names starts folded, with this many showing.
const SHORT_LIST: usize = 4;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sheet: Same<Sheet>,
}

#[component]
pub fn Summary(Props { sheet: Same(sheet) }: &Props) -> Html {
    let comparison = &sheet.comparison;
    let layout = &comparison.layout;
    let mut contrasts = vec![None; layout.headings.len()];
    for contrast in &comparison.summary {
        contrasts[contrast.column] = Some(contrast);
    }

    // Each of these rows shows when any column has something to say in it.
    let findings_row = |label, findings: fn(&MachineGroup) -> &[Finding], draw: fn(&Finding) -> Html| {
        let of_column = |column: usize| findings(&layout.groups[layout.headings[column].group]);
        let is_shown = layout.groups.iter().any(|group| !findings(group).is_empty());
        is_shown.then(|| {
            plain_row(sheet, "", label, |column| of_column(column).iter().take(MAX_FINDINGS).map(draw).collect())
        })
    };
    let names_row = |label, names: fn(&Contrast) -> &[String], class, sign| {
        let of_column = |column: usize| contrasts[column].map(names).unwrap_or_default();
        let is_shown = comparison.summary.iter().any(|contrast| !names(contrast).is_empty());
        is_shown.then(|| plain_row(sheet, "", label, |column| counted_names(class, sign, of_column(column))))
    };
    let differences = |column: usize| match contrasts[column] {
        Some(contrast) => text(&grouped(contrast.differences as u64)),
        None => Html::default(),
    };
    let rows = html! {
        <>
            { findings_row("New findings", |group| &group.new_findings, |finding| name_button(badge_class(finding.severity), finding.id, finding.id)) }
            { findings_row("Findings gone", |group| &group.baseline_findings, |finding| name_button("badge gone", finding.id, finding.id)) }
            { for comparison.rows().filter(|row| is_headline(row, &comparison.summary)).map(|row| draw(row, sheet)) }
            { names_row("Extensions gained", |contrast| &contrast.gained, "gained", '+') }
            { names_row("Extensions lost", |contrast| &contrast.lost, "lost", '−') }
            { plain_row(sheet, "", "Rows that differ", differences) }
        </>
    };
    section(sheet, TITLE, Stage::Done, rows)
}

fn is_headline(row: &Row, contrasts: &[Contrast]) -> bool {
    let mut changes = contrasts.iter().flat_map(|contrast| &contrast.changes);
    row.differs && matches!(row.kind, RowKind::Property(_)) && changes.any(|change| change.label == row.label)
}

fn counted_names(class: &'static str, sign: char, names: &[String]) -> Html {
    if names.is_empty() {
        return Html::default();
    }
    let count = grouped(names.len() as u64);
    let items = |names: &[String]| list("symbol names", names.iter().map(|name| name_button("", name, name)).collect());
    html! {
        <>
            { span(class, &format!("{sign}{count}")) }
            if names.len() <= SHORT_LIST {
                { items(names) }
            } else {
                <Folded preview={items(&names[..SHORT_LIST - 1])} whole={items(names)} more={format!("all {count}")} />
            }
        </>
    }
}
