//! The words that the exporters for people share.

use super::Options;
use crate::compare::{Cell, Comparison, Content, Filter, Heading, Item, Layout, Row, RowKind, with_count};
use crate::display::{and_more, counted, text_bar};

/// A longer list in a row that differs shows only the items that do.
const SHORT_LIST_BYTES: usize = 60;

/// A cell's text, with what it takes to see how it differs.
pub(super) fn cell_text(row: &Row, cell: &Cell, options: &Options) -> String {
    let mut text = cell.words();
    if let Content::List(items) = &cell.content
        && row.differs
        && text.len() > SHORT_LIST_BYTES
    {
        text = differing_items(items);
    }
    if let (RowKind::Speed(_), Some(percent)) = (row.kind, cell.bar) {
        return format!("{} {text}", text_bar(percent));
    }
    let exact = if options.exact_values || cell.reads_like_baseline { cell.exact.as_ref() } else { None };
    let ratio = if exact.is_some() && cell.reads_like_baseline { None } else { cell.ratio.as_ref() };
    match (exact, ratio) {
        (Some(exact), Some(ratio)) => format!("{text} ({exact}, {ratio})"),
        (Some(detail), None) | (None, Some(detail)) => format!("{text} ({detail})"),
        (None, None) => text,
    }
}

fn differing_items(items: &[Item]) -> String {
    let own: Vec<_> = items.iter().filter(|item| item.differs).map(|item| item.text.as_str()).collect();
    match items.len() - own.len() {
        0 => own.join(", "),
        common if own.is_empty() => format!("the {common} in common"),
        common => format!("{}, and {common} in common", own.join(", ")),
    }
}

/// Such as `Tahiti (bug.txt 0:1)`, or `Tahiti ×8 (node1 and 3 more)` for a group of machines.
pub(super) fn column_label(layout: &Layout, heading: &Heading) -> String {
    match layout.groups[heading.group].files.len() - 1 {
        0 => heading.label(),
        others => format!("{} ({} {})", with_count(&heading.device, heading.count), heading.title, and_more(others)),
    }
}

/// A sentence or two on what the table holds.
pub(super) fn headline(comparison: &Comparison, filter: &Filter) -> String {
    let rows = comparison.rows().filter(|row| !row.is_blank()).count();
    let is_one_device = matches!(&comparison.layout.headings[..], [only] if only.count == 1);
    let mut state = match comparison.differences() {
        _ if is_one_device => format!("One device, {}.", counted(rows, "row")),
        0 => without_differences(comparison, rows),
        1 => format!("1 of {rows} rows differs."),
        differences => format!("{differences} of {rows} rows differ."),
    };
    let has_speeds = comparison.rows().any(|row| matches!(row.kind, RowKind::Speed(_)));
    if has_speeds && filter.differences_only && comparison.layout.headings.len() > 1 {
        state += " Speeds never count as a difference, and are shown with all rows.";
    }
    let search = filter.search.trim();
    if search.is_empty() {
        return state;
    }
    let count = |filter: &Filter| comparison.shown(filter).iter().map(|(_, rows)| rows.len()).sum::<usize>();
    let showing = format!("{state} Showing those that match the search “{search}”.");
    match count(&Filter { differences_only: false, search: search.into() }) - count(filter) {
        0 => showing,
        hidden => format!("{showing} It also matches {} with no difference.", counted(hidden, "hidden row")),
    }
}

/// A row that only one of several reports records has not been compared.
fn without_differences(comparison: &Comparison, rows: usize) -> String {
    let recorded = |row: &Row| row.cells.iter().filter(|cell| cell.content != Content::NotRecorded).count();
    let is_one_sided = |row: &&Row| !row.is_blank() && row.cells.len() > 1 && recorded(row) == 1;
    let one_sided = comparison.rows().filter(is_one_sided).count();
    let compared = format!("No differences in {}.", counted(rows - one_sided, "row"));
    match one_sided {
        0 => compared,
        _ => format!("{compared} Not compared, as only one report has them: {}.", counted(one_sided, "row")),
    }
}

/// The indices of the headings that are worth showing with these rows. Where only differences are wanted, a device
/// that equals its counterparts is left out with them.
pub(super) fn headings_to_show(layout: &Layout, rows: &[&Row], filter: &Filter) -> Vec<usize> {
    let all = 0..layout.headings.len();
    let mut has_differing_peer = vec![false; layout.headings.len()];
    for row in rows {
        for (cell, heading) in row.cells.iter().zip(&layout.headings) {
            has_differing_peer[heading.against] |= cell.differs;
        }
    }
    if !filter.differences_only || !has_differing_peer.contains(&true) {
        return all.collect();
    }
    all.filter(|&index| has_differing_peer[layout.headings[index].against]).collect()
}

/// The rows of all the sections that are shown.
pub(super) fn all_rows<'a>(sections: &[(&str, Vec<&'a Row>)]) -> Vec<&'a Row> {
    sections.iter().flat_map(|(_, rows)| rows).copied().collect()
}
