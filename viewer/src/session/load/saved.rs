//! Opens the workspace in a link or a saved page.

use shared::workspace::{Entry, ReportId, Unpacker, View, WorkspaceError};

use crate::browser;
use crate::session::work::Work;
use crate::state::Dispatch;

pub async fn unpack(
    dispatch: &Dispatch,
    unpacker: Result<Unpacker, WorkspaceError>,
) -> Result<(Vec<Entry>, View), WorkspaceError> {
    let mut unpacker = unpacker?;
    let mut work = Work::new(dispatch, "Opening", unpacker.reports);
    let mut entries = Vec::new();
    for entry in &mut unpacker {
        entries.push(entry?);
        work.step().await;
    }
    Ok((entries, unpacker.view))
}

/// Gives the entries ids that no other report has, and returns their view under those ids.
pub fn renumber(entries: &mut [Entry], view: &View) -> View {
    let first = browser::unique_numbers(entries.len());
    let place = |id| entries.binary_search_by_key(&id, |entry| entry.id).ok();
    let view = view.mapped(&|id| Some(ReportId(first + place(id)? as u64)));
    for (id, entry) in (first..).zip(entries) {
        entry.id = ReportId(id);
    }
    view
}
