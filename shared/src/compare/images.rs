//! The rows of image formats: for each channel order, the channel types that go with it.

use std::collections::HashMap;

use super::Column;
use super::basis::Basis;
use super::row::{Content, Draft, Row, RowKind, Table};
use crate::catalogue::names::{CHANNEL_ORDER, IMAGE_ACCESS, IMAGE_TYPE};
use crate::catalogue::{Key, Name};
use crate::order;
use crate::report::{Failure, ImageQuery, Subject};

/// Five times as many as OpenCL defines. A dump stores products, so a small file can claim millions.
const MAX_FORMATS: usize = 4096;

type Usage = (&'static Name, &'static Name);

/// One device's answer for one image type and access mode.
enum Answer<'a> {
    Formats(HashMap<&'a str, Vec<&'a str>>),
    Failed(&'a Failure),
    NoImages,
    NotRecorded,
}

/// That answer, for one channel order.
#[derive(PartialEq)]
enum Types<'a> {
    Some(&'a [&'a str]),
    Failed(&'a Failure),
    NoImages,
    NotRecorded,
}

pub(super) fn rows(table: &Table) -> Vec<Row> {
    let usages = IMAGE_TYPE.0.iter().flat_map(|ty| IMAGE_ACCESS.0.iter().map(move |access| (ty, access)));
    let answers: Vec<(Usage, Vec<Answer>)> =
        usages.map(|usage| (usage, table.columns.iter().map(|column| answer(column, usage)).collect())).collect();
    let mut orders = Vec::new();
    for answer in answers.iter().flat_map(|(_, answers)| answers) {
        if let Answer::Formats(formats) = answer {
            orders.extend(formats.keys().map(|&order| (CHANNEL_ORDER.parse(order).unwrap_or(u64::MAX), order)));
        }
    }
    // With no format anywhere, one row still shows the failures.
    let orders = if orders.is_empty() {
        vec!["Formats"]
    } else {
        order::set(orders).into_iter().map(|(_, name)| name).collect()
    };
    orders.into_iter().flat_map(|order| order_rows(table, order, &answers)).collect()
}

/// One row for each set of usages on which every column gives the same answer.
fn order_rows(table: &Table, order: &str, answers: &[(Usage, Vec<Answer>)]) -> Vec<Row> {
    let mut alike: Vec<(Vec<Types>, Vec<Usage>)> = Vec::new();
    for (usage, answers) in answers {
        let cells: Vec<_> = answers.iter().map(|answer| answer.types(order)).collect();
        match alike.iter_mut().find(|(known, _)| *known == cells) {
            Some((_, usages)) => usages.push(*usage),
            None => alike.push((cells, vec![*usage])),
        }
    }
    alike.retain(|(cells, _)| cells.iter().any(|cell| matches!(cell, Types::Some([_, ..]) | Types::Failed(_))));
    let row = |(cells, usages): (Vec<Types>, Vec<Usage>)| Row {
        qualifier: Some(describe(&usages)),
        ..table.row(RowKind::Other, short(order), cells.iter().map(Types::draft).collect())
    };
    alike.into_iter().map(row).collect()
}

fn answer<'a>(column: &Column<'a>, (ty, access): Usage) -> Answer<'a> {
    let Some(device) = column.device().map(|device| device.device) else { return Answer::NotRecorded };
    if device.boolean(Key::CL_DEVICE_IMAGE_SUPPORT) == Some(false) {
        return Answer::NoImages;
    }
    let query = ImageQuery { image_type: ty.value as u32, access: access.value };
    let Some(support) = device.image_formats.as_ref().and_then(|formats| formats.answer(query)) else {
        return Answer::NotRecorded;
    };
    if let Some(failure) = &support.error {
        return Answer::Failed(failure);
    }
    let mut formats = HashMap::<_, Vec<_>>::new();
    for (order, ty) in support.pairs().take(MAX_FORMATS) {
        formats.entry(order.as_str()).or_default().push(short(ty.as_str()));
    }
    Answer::Formats(formats)
}

impl Answer<'_> {
    fn types(&self, order: &str) -> Types<'_> {
        match self {
            Self::Formats(formats) => Types::Some(formats.get(order).map_or(&[], Vec::as_slice)),
            Self::Failed(failure) => Types::Failed(failure),
            Self::NoImages => Types::NoImages,
            Self::NotRecorded => Types::NotRecorded,
        }
    }
}

impl Types<'_> {
    fn draft(&self) -> Draft<'_> {
        match *self {
            Self::Some([]) => Draft::new(Content::Absent, Basis::NotOffered),
            Self::Some(types) => Draft::list(Some(types.iter().map(|&ty| ty.into()).collect())),
            Self::Failed(failure) => {
                Draft::new(Content::Failed(failure.clone()), Basis::Failed { failure, promised: true })
            }
            Self::NoImages => Draft::new(Content::NotOffered, Basis::NotOffered),
            Self::NotRecorded => Draft::uncompared(Content::NotRecorded),
        }
    }
}

fn short(symbol: &str) -> &str {
    symbol.strip_prefix("CL_").unwrap_or(symbol)
}

/// Such as `2D, 3D: read, write; 1D buffer: any access`.
fn describe(usages: &[Usage]) -> String {
    let mut types_by_access: Vec<(Vec<&str>, Vec<&str>)> = Vec::new();
    for run in usages.chunk_by(|a, b| a.0 == b.0) {
        let access: Vec<_> = run.iter().map(|usage| usage.1.label).collect();
        match types_by_access.iter_mut().find(|(known, _)| *known == access) {
            Some((_, types)) => types.push(run[0].0.label),
            None => types_by_access.push((access, vec![run[0].0.label])),
        }
    }
    let phrase = |(access, types): (Vec<&str>, Vec<&str>)| {
        let types = if types.len() == IMAGE_TYPE.0.len() { "all images".into() } else { types.join(", ") };
        let access = if access.len() == IMAGE_ACCESS.0.len() { "any access".into() } else { access.join(", ") };
        format!("{types}: {access}")
    };
    types_by_access.into_iter().map(phrase).collect::<Vec<_>>().join("; ")
}
