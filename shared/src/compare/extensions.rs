//! The matrices of extensions and OpenCL C features: a row for each name, with presence and version.

use std::collections::HashMap;

use super::basis::Basis;
use super::row::{Content, Draft, Row, RowKind, Table};
use super::{Column, properties};
use crate::catalogue::Key;
use crate::order;
use crate::report::{Reading, Value, Version};

type Listing<'a> = HashMap<&'a str, Option<Version>>;

pub(super) fn device_rows(table: &Table) -> Vec<Row> {
    matrix(table, &[Key::CL_DEVICE_EXTENSIONS, Key::CL_DEVICE_EXTENSIONS_WITH_VERSION])
}

pub(super) fn platform_rows(table: &Table) -> Vec<Row> {
    matrix(table, &[Key::CL_PLATFORM_EXTENSIONS, Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION])
}

pub(super) fn feature_rows(table: &Table) -> Vec<Row> {
    matrix(table, &[Key::CL_DEVICE_OPENCL_C_FEATURES])
}

/// The first of `keys` that a column has says what is present; any of them may give versions.
fn matrix(table: &Table, keys: &[Key]) -> Vec<Row> {
    let listings: Vec<_> = table.columns.iter().map(|column| listing(column, keys)).collect();
    let names = order::set(listings.iter().flatten().flat_map(HashMap::keys).copied());
    let name_row = |name| {
        let draft = |(column, listing): (&Column, &Option<Listing>)| match listing.as_ref().map(|names| names.get(name))
        {
            Some(Some(&version)) => Draft::new(Content::Present(version), Basis::Listed(version)),
            Some(None) => Draft::new(Content::Absent, Basis::NotOffered),
            None if column.reading(keys[0]) == Reading::NotOffered => {
                Draft::new(Content::NotOffered, Basis::NotOffered)
            }
            None => Draft::uncompared(Content::NotRecorded),
        };
        table.row(RowKind::Extension, name, table.columns.iter().zip(&listings).map(draft).collect())
    };
    // A list's own row is only needed to show that its query failed.
    let failed = |&&key: &&Key| table.columns.iter().any(|column| matches!(column.reading(key), Reading::Failed(_)));
    let failures = keys.iter().filter(failed).map(|&key| properties::row(table, key));
    failures.chain(names.into_iter().map(name_row)).collect()
}

fn listing<'a>(column: &Column<'a>, keys: &[Key]) -> Option<Listing<'a>> {
    let lists = keys.iter().filter_map(|&key| match column.reading(key) {
        Reading::Value(list @ (Value::Names(_) | Value::NamedVersions(_))) => Some(list),
        _ => None,
    });
    let mut listing: Listing = lists.clone().next()?.names().map(|name| (name, None)).collect();
    for list in lists {
        let Value::NamedVersions(entries) = list else { continue };
        for entry in entries {
            listing.entry(&entry.name).and_modify(|version| *version = Some(entry.version));
        }
    }
    Some(listing)
}
