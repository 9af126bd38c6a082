//! What the viewer saves: reports and a view of them, in a link, in a page or in the browser's storage.
//!
//! All three hold the same records: a header with the [`View`], and one [`Entry`] for each report.
//! They must open in every later release: a new member is optional, and none changes its meaning.

pub mod link;
mod pack;
pub mod page;
mod view;

use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;

pub use crate::compare::Mark;
pub use pack::{Packer, Unpacker};
pub use view::{DeviceId, Note, ReportId, Sort, SortBy, Subset, SubsetRule, Tab, View};

use crate::import::{self, ImportError};
use crate::json;
use crate::report::Report;

/// The newest version that this release reads, and the one that it writes.
const VERSION: u32 = 1;

/// Says the cause; the caller names the link or the page, and the next step.
#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error("it is damaged or was cut off")]
    Damaged,
    #[error("it was saved in version {0} of the format, and this viewer reads up to version {VERSION}")]
    TooNew(u32),
    #[error("it unpacks to more than {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("one of its reports cannot be read: {0}")]
    Report(#[from] ImportError),
}

/// A report under the name that it was opened by.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: ReportId,
    pub name: Rc<str>,
    pub report: Rc<Report>,
}

/// The report stays text here, so that the one reader of dumps reads it.
#[derive(Deserialize)]
struct EntryRecord<'a> {
    name: String,
    #[serde(borrow)]
    report: &'a RawValue,
}

impl Entry {
    /// The reports of one file. Several are told apart by a number after the name.
    pub fn of_file(name: &str, reports: Vec<Report>, mut next_id: impl FnMut() -> ReportId) -> Vec<Self> {
        let several = reports.len() > 1;
        let entry = |(number, report)| {
            let name = if several { format!("{name} #{number}").into() } else { name.into() };
            Self { id: next_id(), name, report: Rc::new(report) }
        };
        (1..).zip(reports).map(entry).collect()
    }

    /// What it offers to compare: its devices or, when it has none, the report itself.
    pub fn columns(&self) -> Vec<DeviceId> {
        let id = |position| DeviceId { report: self.id, position };
        let devices: Vec<_> = self.report.devices().map(|device| id(Some(device.position))).collect();
        if devices.is_empty() { vec![id(None)] } else { devices }
    }

    /// One line of JSON. The id is left to whatever holds the record.
    pub fn to_record(&self) -> String {
        format!(r#"{{"name":{},"report":{}}}"#, json::compact(&&*self.name), json::compact(&*self.report))
    }

    pub fn from_record(id: ReportId, record: &str) -> Result<Self, WorkspaceError> {
        let EntryRecord { name, report } = serde_json::from_str(record).map_err(|_| WorkspaceError::Damaged)?;
        let report = import::read(report.get())?.pop().ok_or(WorkspaceError::Damaged)?;
        Ok(Self { id, name: name.into(), report: Rc::new(report) })
    }
}

#[derive(Deserialize)]
struct Header<'a> {
    version: u32,
    /// How many entries go with it.
    reports: usize,
    #[serde(borrow)]
    view: &'a RawValue,
}

/// One line of JSON.
pub fn header(view: &View, reports: usize) -> String {
    format!(r#"{{"version":{VERSION},"reports":{reports},"view":{}}}"#, json::compact(view))
}

/// The view, and how many entries go with it.
pub fn read_header(record: &str) -> Result<(View, usize), WorkspaceError> {
    let header: Header = serde_json::from_str(record).map_err(|_| WorkspaceError::Damaged)?;
    if header.version > VERSION {
        return Err(WorkspaceError::TooNew(header.version));
    }
    Ok((serde_json::from_str(header.view.get()).map_err(|_| WorkspaceError::Damaged)?, header.reports))
}
