//! The words that the exporters for people share.

use std::collections::HashSet;

use crate::compare::{Cell, Comparison, Content, Contrast, Filter, Row};
use crate::diagnose::Finding;
use crate::display::counted;

/// A longer list in a row that differs shows only the items that do.
const SHORT_LIST_BYTES: usize = 60;
/// The most names that one line of a summary spells out.
const NAMES_IN_SUMMARY: usize = 8;

/// A cell's text, with what it takes to see how it differs.
pub(super) fn cell_text(row: &Row, cell: &Cell) -> String {
    let text = match &cell.content {
        Content::List(items) if row.differs && cell.content.text().len() > SHORT_LIST_BYTES => {
            let own: Vec<_> = items.iter().filter(|item| item.differs).map(|item| item.text.as_str()).collect();
            match items.len() - own.len() {
                0 => own.join(", "),
                common if own.is_empty() => format!("the {common} in common"),
                common => format!("{}, and {common} in common", own.join(", ")),
            }
        }
        content => content.text(),
    };
    // Rounding can make different numbers look the same.
    let is_look_alike = || row.cells.iter().any(|other| !other.differs && other.content == cell.content);
    match (&cell.exact, &cell.ratio) {
        (Some(exact), _) if cell.differs && is_look_alike() => format!("{text} ({exact})"),
        (_, Some(ratio)) => format!("{text} ({ratio})"),
        _ => text,
    }
}

/// One sentence on what the table below it holds.
pub(super) fn headline(comparison: &Comparison, filter: &Filter) -> String {
    let rows = comparison.rows().filter(|row| !row.is_blank()).count();
    let state = match comparison.differences() {
        _ if comparison.headings.len() < 2 => format!("One device, {}.", counted(rows, "row")),
        0 => format!("No differences in {}.", counted(rows, "row")),
        1 => format!("1 of {rows} rows differs."),
        differences => format!("{differences} of {rows} rows differ."),
    };
    match filter.search.trim() {
        "" => state,
        search => format!("{state} Showing those that match “{search}”."),
    }
}

/// For each column that differs from its baseline: a title, and labelled lines.
pub(super) fn summaries(comparison: &Comparison) -> impl Iterator<Item = (String, Vec<(&'static str, String)>)> {
    let mut told = HashSet::new();
    let summary = move |contrast: &Contrast| {
        let [column, baseline] = [contrast.column, contrast.baseline].map(|index| comparison.headings[index].label());
        (format!("{column} against {baseline}"), summary_lines(contrast, &mut told))
    };
    comparison
        .summary
        .iter()
        .filter(|contrast| contrast.differences > 0)
        .map(summary)
        .filter(|(_, lines)| !lines.is_empty())
}

/// A finding's evidence is given once, though it holds for each device of its machine.
fn summary_lines(contrast: &Contrast, told: &mut HashSet<String>) -> Vec<(&'static str, String)> {
    let mut describe = |finding: &Finding| match told.insert(finding.evidence.clone()) {
        true => format!("{} ({})", finding.evidence.replace('`', ""), finding.id),
        false => finding.id.into(),
    };
    let mut lines: Vec<_> = contrast.new_findings.iter().map(|finding| ("Finding", describe(finding))).collect();
    lines.extend(contrast.baseline_findings.iter().map(|finding| ("Only the baseline", describe(finding))));
    lines.extend(contrast.changes.iter().map(|change| {
        let ratio = change.ratio.as_ref().map(|ratio| format!(" ({ratio})")).unwrap_or_default();
        (change.label, format!("{} → {}{ratio}", change.from, change.to))
    }));
    for (label, names) in [("Gains", &contrast.gained), ("Lacks", &contrast.lost)] {
        match names.len() {
            0 => {}
            1..=NAMES_IN_SUMMARY => lines.push((label, names.join(", "))),
            all => lines
                .push((label, format!("{} and {} more", names[..NAMES_IN_SUMMARY].join(", "), all - NAMES_IN_SUMMARY))),
        }
    }
    lines
}
