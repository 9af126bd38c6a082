//! A row of a comparison, and how its cells get their marks.

use std::collections::HashMap;

use super::Column;
use super::basis::Basis;
use crate::catalogue::{DocLink, Key, extension_docs};
use crate::display::Readable;
use crate::order;
use crate::report::{Failure, Value, Version};

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    pub label: String,
    /// Narrows the label, as `2D, 3D: read` does for a channel order.
    pub qualifier: Option<String>,
    /// One for each column.
    pub cells: Vec<Cell>,
    pub differs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// The key gives the specification's name, an explanation and what provides it.
    Property(Key),
    /// An extension or an OpenCL C feature, named by the label.
    Extension,
    /// Worked out by clreport, not reported by the driver.
    Derived,
    /// Findings, image formats, the kernel test, and evidence about the machine.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub content: Content,
    /// A property's value, for outputs that programs read.
    pub value: Option<Value>,
    /// The value as the driver gave it, where `content` rounds or renames it.
    pub exact: Option<String>,
    /// It differs from the baseline's cell or, where that says nothing, from the first that does.
    pub differs: bool,
    /// Its ratio to the baseline, such as `×1.77`. Only on cells that differ.
    pub ratio: Option<String>,
    /// Its share of the row's largest number, in percent. Only in rows of quantities that differ.
    pub bar: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(String),
    List(Vec<Item>),
    /// An extension or a feature that is there, with its version if the source has it.
    Present(Option<Version>),
    Absent,
    Failed(Failure),
    NotOffered,
    NotRecorded,
    /// The devices that are folded into the column disagree.
    Varies,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub text: String,
    /// Some other column's list lacks it.
    pub differs: bool,
}

impl Row {
    /// `None` for a property or an extension means that no document is known.
    pub fn docs(&self) -> Option<DocLink> {
        match self.kind {
            RowKind::Property(key) => key.docs(),
            RowKind::Extension => extension_docs(&self.label),
            RowKind::Derived | RowKind::Other => None,
        }
    }

    /// The label with its qualifier.
    pub fn full_label(&self) -> String {
        match (&self.qualifier, self.kind) {
            (Some(qualifier), _) => format!("{} ({qualifier})", self.label),
            (None, RowKind::Derived) => format!("{} (derived)", self.label),
            (None, _) => self.label.clone(),
        }
    }

    /// No column has anything to say in it.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| matches!(cell.content, Content::NotOffered | Content::NotRecorded))
    }
}

impl Content {
    pub(super) fn list(items: impl IntoIterator<Item = String>) -> Self {
        let items: Vec<_> = items.into_iter().map(|text| Item { text, differs: false }).collect();
        if items.is_empty() { Self::Text("none".into()) } else { Self::List(items) }
    }

    /// All of it as one text.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::List(items) => items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join(", "),
            Self::Present(Some(version)) => format!("yes ({})", version.short()),
            Self::Present(None) => "yes".into(),
            Self::Absent => "no".into(),
            Self::Failed(failure) => format!("failed: {failure}"),
            Self::NotOffered => "not offered".into(),
            Self::NotRecorded => "not recorded".into(),
            Self::Varies => "varies".into(),
        }
    }
}

impl From<Readable> for Content {
    fn from(readable: Readable) -> Self {
        match readable {
            Readable::Text(text) => Self::Text(text),
            Readable::List(items) => Self::list(items),
        }
    }
}

impl From<Content> for Cell {
    fn from(content: Content) -> Self {
        Self { content, value: None, exact: None, differs: false, ratio: None, bar: None }
    }
}

/// A cell before it is held against the others.
pub(super) struct Draft<'a> {
    pub cell: Cell,
    pub basis: Basis<'a>,
}

impl<'a> Draft<'a> {
    pub fn new(content: Content, basis: Basis<'a>) -> Self {
        Self { cell: content.into(), basis }
    }

    /// Shown, but never a difference.
    pub fn uncompared(content: Content) -> Self {
        Self::new(content, Basis::Unknown)
    }

    /// Compared as it is shown. `None` was not recorded.
    pub fn text(text: Option<String>) -> Self {
        match text {
            Some(text) => Self::new(Content::Text(text.clone()), Basis::owned(Value::Text(text))),
            None => Self::uncompared(Content::NotRecorded),
        }
    }

    /// Compared as a set. `None` was not recorded.
    pub fn list(items: Option<Vec<String>>) -> Self {
        let Some(items) = items else { return Self::uncompared(Content::NotRecorded) };
        Self::new(Content::list(items.clone()), Basis::owned(Value::Names(order::set(items))))
    }
}

pub(super) struct Table<'t, 'a> {
    pub columns: &'t [Column<'a>],
    /// Sets of columns that are compared with each other, each with its baseline first.
    pub peers: Vec<Vec<usize>>,
}

impl Table<'_, '_> {
    pub fn row(&self, kind: RowKind, label: &str, drafts: Vec<Draft>) -> Row {
        let (mut cells, bases): (Vec<_>, Vec<_>) = drafts.into_iter().map(|draft| (draft.cell, draft.basis)).unzip();
        let mut differs = false;
        for peers in &self.peers {
            let known: Vec<_> = peers.iter().copied().filter(|&index| bases[index] != Basis::Unknown).collect();
            if any_differ(known.iter().map(|&index| &bases[index])) {
                differs = true;
                known.iter().for_each(|&index| cells[index].differs = bases[index].differs_from(&bases[known[0]]));
                mark_items(&mut cells, &known);
            }
        }
        Row { kind, label: label.into(), qualifier: None, cells, differs }
    }
}

/// Agreement is not transitive (a cell may lack a version), so each is held against every kind seen.
fn any_differ<'b, 'a: 'b>(bases: impl Iterator<Item = &'b Basis<'a>>) -> bool {
    let mut seen: Vec<&Basis> = Vec::new();
    for basis in bases {
        if seen.iter().any(|earlier| earlier.differs_from(basis)) {
            return true;
        }
        if !seen.contains(&basis) {
            seen.push(basis);
        }
    }
    false
}

fn mark_items(cells: &mut [Cell], known: &[usize]) {
    let mut holders = HashMap::<String, usize>::new();
    for &index in known {
        if let Content::List(items) = &cells[index].content {
            items.iter().for_each(|item| *holders.entry(item.text.clone()).or_default() += 1);
        }
    }
    for &index in known {
        if let Content::List(items) = &mut cells[index].content {
            items.iter_mut().for_each(|item| item.differs = holders[&item.text] < known.len());
        }
    }
}
