//! The matrices of extensions and OpenCL C features: a row for each name, with presence and version.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::properties;
use crate::catalogue::{Key, known_extensions};
use crate::compare::basis::Basis;
use crate::compare::distinct::Distinct;
use crate::compare::table::{Entry, TableRow};
use crate::compare::{Column, Content, RowKind};
use crate::report::{Reading, Subject, Value, Version};

const FEATURE_PREFIX: &str = "__opencl_c_";

/// What one device or platform lists.
enum Listing<'a> {
    Names(HashMap<&'a str, Option<Version>>),
    NotOffered,
    NotRecorded,
}

/// What a listing says about one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Presence {
    Present(Option<Version>),
    Absent,
    NotOffered,
    NotRecorded,
}

pub(super) fn device_rows(columns: &[Column]) -> Vec<TableRow> {
    // A platform's extension has its row in the platform's section; a second one that said "no" would mislead.
    let platform_lists: Distinct<_> = columns.iter().filter_map(|column| column.platform()?.extensions()).collect();
    let of_platforms: HashSet<&str> = platform_lists.values.into_iter().flat_map(Value::names).collect();
    let known = known_extensions().filter(|name| !name.starts_with(FEATURE_PREFIX) && !of_platforms.contains(name));
    matrix(columns, [Key::CL_DEVICE_EXTENSIONS, Key::CL_DEVICE_EXTENSIONS_WITH_VERSION], known.collect())
}

pub(super) fn platform_rows(columns: &[Column]) -> Vec<TableRow> {
    matrix(columns, [Key::CL_PLATFORM_EXTENSIONS, Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION], BTreeSet::new())
}

pub(super) fn feature_rows(columns: &[Column]) -> Vec<TableRow> {
    let known = known_extensions().filter(|name| name.starts_with(FEATURE_PREFIX));
    matrix(columns, [Key::CL_DEVICE_OPENCL_C_FEATURES], known.collect())
}

/// `names` get a row even if no column lists them. Such a row is blank, and only a search for it shows it.
fn matrix<'a, const N: usize>(columns: &[Column<'a>], keys: [Key; N], mut names: BTreeSet<&'a str>) -> Vec<TableRow> {
    let readings: Distinct<_> = columns.iter().map(|column| keys.map(|key| column.reading(key))).collect();
    let listings: Vec<Listing> = readings.values.iter().map(|readings| Listing::new(readings)).collect();
    for listing in &listings {
        if let Listing::Names(listed) = listing {
            names.extend(listed.keys());
        }
    }
    let mut rows = Vec::new();
    // A list's own row is only needed to show that its query failed.
    for (index, key) in keys.into_iter().enumerate() {
        if readings.values.iter().any(|readings| matches!(readings[index], Reading::Failed(_))) {
            rows.push(properties::row(columns, key));
        }
    }
    for name in names {
        let presences = listings.iter().map(|listing| listing.presence(name));
        rows.push(TableRow::new(RowKind::Extension, name, presences, Presence::entry).spread(&readings.indices));
    }
    rows
}

impl<'a> Listing<'a> {
    /// The first list among the readings says what is present; any of them may give versions.
    fn new(readings: &[Reading<'a>]) -> Self {
        let mut lists = Vec::new();
        for reading in readings {
            if let Reading::Value(list @ (Value::Names(_) | Value::NamedVersions(_))) = *reading {
                lists.push(list);
            }
        }
        let Some(first) = lists.first() else {
            return if readings[0] == Reading::NotOffered { Self::NotOffered } else { Self::NotRecorded };
        };
        let mut names: HashMap<_, _> = first.names().map(|name| (name, None)).collect();
        for list in lists {
            let Value::NamedVersions(entries) = list else { continue };
            for entry in entries {
                if let Some(version) = names.get_mut(entry.name.as_str()) {
                    *version = Some(entry.version);
                }
            }
        }
        Self::Names(names)
    }

    fn presence(&self, name: &str) -> Presence {
        match self {
            Self::Names(names) => names.get(name).map_or(Presence::Absent, |&version| Presence::Present(version)),
            Self::NotOffered => Presence::NotOffered,
            Self::NotRecorded => Presence::NotRecorded,
        }
    }
}

impl Presence {
    fn entry(self) -> Entry {
        match self {
            Self::Present(version) => Entry::new(Content::Present(version), Basis::Listed(version)),
            Self::Absent => Entry::new(Content::Absent, Basis::NotOffered),
            Self::NotOffered => Entry::new(Content::NotOffered, Basis::NotOffered),
            Self::NotRecorded => Entry::uncompared(Content::NotRecorded),
        }
    }
}
