//! Turns a row of the table into a row of the comparison: folds its cells, and marks those that differ.

use std::collections::HashMap;
use std::rc::Rc;

use super::basis::Basis;
use super::distinct::Distinct;
use super::noise::NOISY;
use super::sections::speed_cells;
use super::table::{TableCell, TableRow};
use super::{Cell, Content, Heading, Layout, Row, RowKind};
use crate::catalogue::Nature;
use crate::display;
use crate::report::Value;

/// Whether two cells count as different.
type Differ = fn(&Basis, &Basis) -> bool;

pub(super) fn mark(row: &TableRow, layout: &Layout, peer_sets: &[Vec<usize>]) -> Row {
    let headings = &layout.headings;
    let ignores_noise = layout.is_folded && matches!(row.kind, RowKind::Property(key) if NOISY.contains(&key));
    let differ: Differ =
        if ignores_noise { |one, other| one.differs_from(other) && !one.is_near(other) } else { Basis::differs_from };
    let (cells, differs) = match (row.kind, &row.entries[..]) {
        (RowKind::Speed(measure), _) => (speed_cells(measure, row, headings), false),
        (_, [only]) => (vec![only.cell.clone(); headings.len()], false),
        _ => marked_cells(row, headings, peer_sets, differ),
    };
    let has_nothing =
        |entry: &TableCell| matches!(entry.cell.content, Content::NotOffered | Content::NotRecorded | Content::Absent);
    Row {
        kind: row.kind,
        label: row.label.clone(),
        qualifier: row.qualifier.clone(),
        cells,
        differs,
        is_blank: row.entries.iter().all(has_nothing),
        search_text: row.search_text.clone(),
    }
}

/// A cell for each heading, and whether the row differs.
fn marked_cells(
    row: &TableRow,
    headings: &[Heading],
    peer_sets: &[Vec<usize>],
    differ: Differ,
) -> (Vec<Rc<Cell>>, bool) {
    let varies = TableCell::uncompared(Content::Varies);
    let entry = |index: Option<usize>| index.map_or(&varies, |index| &row.entries[index]);
    let entry_of_heading: Vec<_> = headings.iter().map(|heading| common_entry(row, &heading.members, differ)).collect();
    let mut cells: Vec<_> = entry_of_heading.iter().map(|&index| entry(index).cell.clone()).collect();
    let mut differs = false;
    for peers in peer_sets.iter().filter(|peers| peers.len() > 1) {
        let distinct: Distinct<_> = peers.iter().map(|&heading| entry_of_heading[heading]).collect();
        let entries: Vec<&TableCell> = distinct.values.iter().map(|&index| entry(index)).collect();
        if let Some(marked) = mark_differences(row.kind, &entries, differ) {
            differs = true;
            for (&heading, &index) in peers.iter().zip(&distinct.indices) {
                cells[heading] = marked[index].clone();
            }
        }
    }
    (cells, differs)
}

/// The index of the entry that stands for these folded columns. `None` if they disagree.
fn common_entry(row: &TableRow, members: &[usize], differ: Differ) -> Option<usize> {
    let first = row.entry_of_column[members[0]];
    let agrees = |other: usize| {
        let (first_basis, other_basis) = (&row.entries[first].basis, &row.entries[other].basis);
        let are_known = *first_basis != Basis::Unknown && *other_basis != Basis::Unknown;
        other == first || (are_known && !differ(first_basis, other_basis))
    };
    members[1..].iter().all(|&member| agrees(row.entry_of_column[member])).then_some(first)
}

/// Takes the distinct entries of columns that are compared with each other, the baseline's first.
/// Returns their cells with marks, or `None` if they all agree.
fn mark_differences(kind: RowKind, entries: &[&TableCell], differ: Differ) -> Option<Vec<Rc<Cell>>> {
    let known: Vec<&TableCell> = entries.iter().copied().filter(|entry| entry.basis != Basis::Unknown).collect();
    if !any_differ(&known, differ) {
        return None;
    }
    // Where the baseline has no value, no other column has a better claim, so each is held against all.
    let references = if entries[0].basis == Basis::Unknown { &known[..] } else { &entries[..1] };
    let holders = count_holders(&known);
    let mut cells = Vec::new();
    for entry in entries {
        let mut cell = Cell::clone(&entry.cell);
        if entry.basis != Basis::Unknown {
            let unlike = references.iter().find(|reference| differ(&entry.basis, &reference.basis));
            cell.differs = unlike.is_some();
            cell.reads_like_baseline = unlike.is_some_and(|reference| cell.content == reference.cell.content);
            if let Content::List(items) = &mut cell.content {
                for item in items {
                    item.differs = holders[item.text.as_str()] < known.len();
                }
            }
        }
        cells.push(cell);
    }
    if matches!(kind, RowKind::Property(key) if key.is_quantity() && key.nature == Nature::Stable) {
        add_ratios(&mut cells);
    }
    Some(cells.into_iter().map(Rc::new).collect())
}

/// Agreement is not transitive (a cell may lack a version), so each is held against every other basis seen.
fn any_differ(entries: &[&TableCell], differ: Differ) -> bool {
    let mut seen: Vec<&Basis> = Vec::new();
    for TableCell { basis, .. } in entries {
        if seen.iter().any(|earlier| differ(earlier, basis)) {
            return true;
        }
        if !seen.contains(&basis) {
            seen.push(basis);
        }
    }
    false
}

/// How many of the entries list each item.
fn count_holders<'a>(entries: &[&'a TableCell]) -> HashMap<&'a str, usize> {
    let mut holders = HashMap::new();
    for entry in entries {
        let Content::List(items) = &entry.cell.content else { continue };
        for item in items {
            *holders.entry(item.text.as_str()).or_default() += 1;
        }
    }
    holders
}

/// The baseline's cell is the first.
fn add_ratios(cells: &mut [Cell]) {
    let number = |cell: &Cell| match cell.value {
        Some(Value::Number(number)) => Some(number),
        _ => None,
    };
    let baseline = number(&cells[0]);
    let largest = cells.iter().filter_map(number).max().unwrap_or(0).max(1);
    for cell in cells {
        let Some(number) = number(cell) else { continue };
        cell.bar = Some((u128::from(number) * 100).div_ceil(largest.into()) as u8);
        if cell.differs {
            cell.ratio = baseline.and_then(|baseline| display::ratio(number, baseline));
            // Within half a percent, the ratio rounds to 1.
            cell.reads_like_baseline |= baseline.is_some_and(|baseline| number.abs_diff(baseline) <= baseline / 200);
        }
    }
}
