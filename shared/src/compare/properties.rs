//! The rows of platform and device properties.

use super::Column;
use super::basis::Basis;
use super::row::{Cell, Content, Draft, Row, RowKind, Table};
use crate::catalogue::{Group, Key, Nature};
use crate::display;
use crate::identity::{Identity, identify};
use crate::order;
use crate::report::{Reading, Unknown, Value};

/// These are shown as matrices, with a row for each name.
const MATRICES: [Key; 5] = [
    Key::CL_DEVICE_EXTENSIONS,
    Key::CL_DEVICE_EXTENSIONS_WITH_VERSION,
    Key::CL_DEVICE_OPENCL_C_FEATURES,
    Key::CL_PLATFORM_EXTENSIONS,
    Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION,
];

pub(super) fn rows(table: &Table, group: Group) -> Vec<Row> {
    let keys = Key::ALL.iter().filter(|key| key.group == group && !MATRICES.contains(key));
    let mut rows: Vec<_> = keys.map(|&key| row(table, key)).collect();
    if group == Group::Identity {
        rows.splice(1..1, derived_rows(table));
    }
    rows
}

pub(super) fn row(table: &Table, key: Key) -> Row {
    let drafts = table.columns.iter().map(|column| draft(column, key)).collect();
    let mut row = table.row(RowKind::Property(key), key.label, drafts);
    if row.differs && key.is_quantity() && key.nature == Nature::Stable {
        table.peers.iter().for_each(|peers| add_ratios(&mut row.cells, peers));
    }
    row
}

fn draft<'a>(column: &Column<'a>, key: Key) -> Draft<'a> {
    if key == Key::CL_DEVICE_NAME && column.device().is_none() {
        return Draft::text(Some("no device".into()));
    }
    let reading = column.reading(key);
    if key.nature != Nature::Stable && column.twins.iter().any(|twin| twin.reading(key) != reading) {
        return Draft::uncompared(Content::Varies);
    }
    let cell = match reading {
        Reading::Value(value) => Cell {
            value: Some(value.clone()),
            exact: display::exact(key, value),
            ..Content::from(display::readable(key, value)).into()
        },
        Reading::Failed(failure) => Content::Failed(failure.clone()).into(),
        Reading::NotOffered => Content::NotOffered.into(),
        Reading::NotRecorded => Content::NotRecorded.into(),
    };
    let promised = column.advertises(key) == Some(true);
    Draft { cell, basis: Basis::of(key, reading, promised, column.report.source.hidden_bits(key)) }
}

fn add_ratios(cells: &mut [Cell], peers: &[usize]) {
    let number = |cell: &Cell| if let Some(Value::Number(number)) = cell.value { Some(number) } else { None };
    let baseline = number(&cells[peers[0]]);
    let largest = peers.iter().filter_map(|&index| number(&cells[index])).max().unwrap_or(0).max(1);
    for &index in peers {
        let cell = &mut cells[index];
        let Some(number) = number(cell) else { continue };
        cell.bar = Some((u128::from(number) * 100).div_ceil(largest.into()) as u8);
        cell.ratio = baseline.filter(|_| cell.differs).and_then(|baseline| display::ratio(number, baseline));
    }
}

fn derived_rows(table: &Table) -> Vec<Row> {
    let identities: Vec<_> =
        table.columns.iter().map(|column| column.device().map(identify).unwrap_or_default()).collect();
    let row = |label, part: fn(&Identity) -> &Option<String>| {
        table.row(
            RowKind::Derived,
            label,
            identities.iter().map(|identity| Draft::text(part(identity).clone())).collect(),
        )
    };
    vec![
        row("Architecture", |identity| &identity.architecture),
        row("Compiler target", |identity| &identity.target),
        row("Driver stack", |identity| &identity.stack),
    ]
}

/// Properties that a later release recorded.
pub(super) fn unknown_rows(table: &Table) -> Vec<Row> {
    fn maps<'a>(column: &Column<'a>) -> impl Iterator<Item = &'a Unknown> {
        let device = column.device().map(|device| [&device.device.properties.unknown, &device.device.errors.unknown]);
        let platform = column.platform().map(|platform| [&platform.properties.unknown, &platform.errors.unknown]);
        device.into_iter().chain(platform).flatten()
    }
    let names = order::set(table.columns.iter().flat_map(maps).flat_map(Unknown::keys).map(String::as_str));
    let row = |name: &str| {
        let draft = |column| Draft::text(maps(column).find_map(|map| map.get(name)).map(ToString::to_string));
        table.row(RowKind::Other, name, table.columns.iter().map(draft).collect())
    };
    names.into_iter().map(row).collect()
}
