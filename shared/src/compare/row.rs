//! The rows and cells of a finished comparison.

use std::rc::Rc;

use crate::catalogue::{DocLink, Key, extension_docs};
use crate::compare::search::SearchText;
use crate::display::Readable;
use crate::report::substitutes::Substitute;
use crate::report::{Failure, Measure, Value, Version};

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    pub label: String,
    /// Narrows the label, as `2D, 3D: read` does for a channel order.
    pub qualifier: Option<String>,
    /// One for each heading. Equal cells are shared.
    pub cells: Vec<Rc<Cell>>,
    pub differs: bool,
    pub(super) is_blank: bool,
    pub(super) search_text: Rc<SearchText>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// The key gives the specification's name, an explanation and what provides it.
    Property(Key),
    /// An extension or an OpenCL C feature, named by the label.
    Extension,
    /// Named by the label. A cell's value is the outcome.
    SelfTest,
    Speed(Measure),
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
    /// A speed, in its measure's unit.
    pub figure: Option<f64>,
    /// The value as the driver gave it, where `content` rounds or renames it.
    pub exact: Option<String>,
    /// What the device has in place of an extension or a feature that it does not list. It is never compared.
    pub substitute: Option<Substitute>,
    /// It differs from the baseline's cell or, where that says nothing, from any other that does.
    pub differs: bool,
    /// It differs, but only `exact` shows how: rounding has made it or its ratio read like the baseline's.
    pub reads_like_baseline: bool,
    /// Its ratio to the baseline, such as `×1.77`. Only on cells that differ.
    pub ratio: Option<String>,
    /// Its share of the row's largest number, in percent. Only in rows of speeds, and of quantities that differ.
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
            RowKind::SelfTest | RowKind::Speed(_) | RowKind::Derived | RowKind::Other => None,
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

    /// The name that programs know it by: a property's, an extension's, a self-test's or a speed's.
    pub fn name(&self) -> Option<&str> {
        match self.kind {
            RowKind::Property(key) => Some(key.name),
            RowKind::Extension | RowKind::SelfTest => Some(&self.label),
            RowKind::Speed(measure) => Some(measure.name()),
            RowKind::Derived | RowKind::Other => None,
        }
    }

    /// No device has it, or no report says.
    pub fn is_blank(&self) -> bool {
        self.is_blank
    }
}

impl Cell {
    /// The content's text, with the substitute.
    pub fn words(&self) -> String {
        match self.substitute {
            Some(substitute) => format!("{}, but {substitute}", self.content.text()),
            None => self.content.text(),
        }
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
        Self {
            content,
            value: None,
            figure: None,
            exact: None,
            substitute: None,
            differs: false,
            reads_like_baseline: false,
            ratio: None,
            bar: None,
        }
    }
}
