//! What the viewer saves: reports and a view of them, in a link, in a page or in the browser's storage.
//!
//! All three hold the same records: a [`Header`] with the [`View`], and one [`Entry`] for each report.
//! They must open in every later release: a new member is optional, and none changes its meaning.

mod entry;
mod header;
pub mod link;
mod merge;
mod pack;
pub mod page;
mod view;

pub use crate::compare::Mark;
pub use entry::{Entry, dump_file_name};
pub use header::Header;
pub use pack::{Packer, Unpacker};
pub use view::{DeviceId, Note, ReportId, Sort, SortBy, Subset, SubsetRule, Tab, View};

use crate::import::ImportError;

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
