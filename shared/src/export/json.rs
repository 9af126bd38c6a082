//! A comparison for programs. Its members are a promise: add to them, but change none.

use serde::Serialize;

use crate::compare::{Cell, Comparison, Content, Filter, Heading, Row, RowKind};

#[derive(Serialize)]
struct Document<'a> {
    columns: Vec<ColumnJson<'a>>,
    differences: usize,
    rows: Vec<RowJson<'a>>,
}

#[derive(Serialize)]
struct ColumnJson<'a> {
    report: &'a str,
    position: Option<String>,
    device: &'a str,
    platform: Option<&'a str>,
    count: usize,
    baseline: bool,
}

#[derive(Serialize)]
struct RowJson<'a> {
    section: &'a str,
    /// The property's or the extension's name.
    name: Option<&'a str>,
    label: String,
    differs: bool,
    cells: Vec<CellJson>,
}

#[derive(Serialize)]
struct CellJson {
    state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<serde_json::Value>,
    text: String,
    differs: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    Value,
    Failed,
    NotOffered,
    NotRecorded,
    Varies,
}

pub fn json(comparison: &Comparison, filter: &Filter) -> String {
    let rows = comparison
        .shown(filter)
        .into_iter()
        .flat_map(|(section, rows)| rows.into_iter().map(move |each| row(section, each)));
    crate::json::pretty(&Document {
        columns: comparison.headings.iter().map(column).collect(),
        differences: comparison.differences(),
        rows: rows.collect(),
    })
}

fn column(heading: &Heading) -> ColumnJson<'_> {
    ColumnJson {
        report: &heading.title,
        position: heading.position.map(|position| position.to_string()),
        device: &heading.device,
        platform: heading.platform.as_deref(),
        count: heading.count,
        baseline: heading.is_baseline,
    }
}

fn row<'a>(section: &'a str, row: &'a Row) -> RowJson<'a> {
    let name = match row.kind {
        RowKind::Property(key) => Some(key.name),
        RowKind::Extension => Some(row.label.as_str()),
        RowKind::Derived | RowKind::Other => None,
    };
    let cells = row.cells.iter().map(|each| cell(row.kind, each)).collect();
    RowJson { section, name, label: row.full_label(), differs: row.differs, cells }
}

fn cell(kind: RowKind, cell: &Cell) -> CellJson {
    let (state, value) = match (&cell.content, kind, &cell.value) {
        (_, RowKind::Property(key), Some(value)) => (State::Value, Some(value.to_json(key.ty))),
        (Content::Text(text), ..) => (State::Value, Some(text.as_str().into())),
        (Content::List(items), ..) => (State::Value, Some(items.iter().map(|item| item.text.as_str()).collect())),
        (Content::Present(_), ..) => (State::Value, Some(true.into())),
        (Content::Absent, ..) => (State::Value, Some(false.into())),
        (Content::Failed(_), ..) => (State::Failed, None),
        (Content::NotOffered, ..) => (State::NotOffered, None),
        (Content::NotRecorded, ..) => (State::NotRecorded, None),
        (Content::Varies, ..) => (State::Varies, None),
    };
    CellJson { state, value, text: cell.content.text(), differs: cell.differs }
}
