//! A comparison for a spreadsheet, with exact numbers.

use crate::compare::{Cell, Comparison, Filter, Row, RowKind};
use crate::display::printable;
use crate::report::Value;

pub fn csv(comparison: &Comparison, filter: &Filter) -> String {
    let mut out = String::new();
    let mut write = |fields: &[&str], cells: Vec<String>| {
        let fields = fields.iter().copied().chain(cells.iter().map(String::as_str));
        out += &(fields.map(|field| quoted(inert(field))).collect::<Vec<_>>().join(",") + "\n");
    };
    let labels = comparison.headings.iter().map(|heading| heading.label()).collect();
    write(&["section", "name", "label", "unit", "differs"], labels);
    for (section, rows) in comparison.shown(filter) {
        for row in rows {
            let (name, unit) = match row.kind {
                RowKind::Property(key) => (key.name, if key.is_quantity() { key.unit.symbol() } else { "" }),
                RowKind::Extension => (row.label.as_str(), ""),
                RowKind::Derived | RowKind::Other => ("", ""),
            };
            let differs = if row.differs { "yes" } else { "no" };
            write(
                &[section, name, &row.full_label(), unit, differs],
                row.cells.iter().map(|cell| exact(row, cell)).collect(),
            );
        }
    }
    out
}

/// An inert field holds no line end.
fn quoted(field: String) -> String {
    if field.contains([',', '"']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}

fn exact(row: &Row, cell: &Cell) -> String {
    match (row.kind, &cell.value, &cell.exact) {
        (RowKind::Property(key), Some(Value::Number(number)), _) if key.is_quantity() => number.to_string(),
        (RowKind::Property(key), Some(Value::Numbers(_)), Some(exact)) if key.ty.names().is_none() => exact.clone(),
        _ => cell.content.text(),
    }
}

/// An apostrophe stops a spreadsheet from running a field as a formula. Some split fields at
/// semicolons too, so each part between them is guarded.
fn inert(field: &str) -> String {
    let guard = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.into(),
    };
    printable(field).split(';').map(guard).collect::<Vec<_>>().join(";")
}
