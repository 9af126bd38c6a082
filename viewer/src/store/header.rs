//! Merges a tab's changes to the view into the stored header.

use shared::workspace::{Header, View, WorkspaceError};

use super::{Agreed, Ids, Shelf, Store, restricted};

pub enum HeaderWrite {
    Keep,
    Put(String),
    Delete,
}

/// What the shelf holds once the header is written.
pub(super) struct Contents {
    /// With those of the source that have not been removed.
    pub reports: Ids,
    pub view: View,
    pub is_empty: bool,
    pub unreadable_header: Option<WorkspaceError>,
}

impl<S: Shelf> Store<S> {
    pub(super) fn merge_header(
        &self,
        record: Option<String>,
        stored: Ids,
        agreed: &Agreed,
        sent: &View,
        now: u64,
    ) -> (HeaderWrite, Contents) {
        let is_empty = record.is_none() && stored.is_empty();
        let (old, error) = match record.as_deref().map(Header::from_record).transpose() {
            Ok(header) => (header, None),
            Err(error) => (None, Some(error)),
        };
        let removed_before = self.removed_according_to(old.as_ref(), &stored);
        let removed = &removed_before | &self.removed_from_source.borrow();
        let nothing = Agreed::default();
        let source = self.source.as_ref().unwrap_or(&nothing);
        let reports = &stored | &(&source.reports - &removed);
        // A later release may have written it, and it must then not be replaced.
        if error.is_some() && !self.discards_unreadable.get() {
            return (HeaderWrite::Keep, Contents { reports, view: sent.clone(), is_empty, unreadable_header: error });
        }

        let old = old.unwrap_or_else(|| Header::new(source.view.clone(), source.reports.len()));
        let view = restricted(&merge_view(&agreed.view, sent, &old.view, reports.is_empty()), &reports);
        let is_unchanged = view == old.view && reports.len() == old.reports && removed == removed_before;
        let write = if self.source.is_none() && reports.is_empty() && view == View::default() {
            if record.is_some() { HeaderWrite::Delete } else { HeaderWrite::Keep }
        } else if is_unchanged && error.is_none() {
            HeaderWrite::Keep
        } else {
            let mut header = Header::new(view.clone(), reports.len());
            if self.source.is_some() {
                header.removed = Some(removed);
                header.written = Some(now);
            }
            HeaderWrite::Put(header.to_record())
        };
        (write, Contents { reports, view, is_empty, unreadable_header: None })
    }

    /// The source's reports that this header says were removed.
    fn removed_according_to(&self, header: Option<&Header>, stored: &Ids) -> Ids {
        let (Some(source), Some(header)) = (&self.source, header) else { return Ids::new() };
        match &header.removed {
            Some(removed) => removed.clone(),
            // Release 0.1.0 stored all of a visit's reports as soon as one was added or removed.
            None if !stored.is_empty() || header.reports == 0 => source.reports.clone(),
            None => Ids::new(),
        }
    }
}

/// The work of both, at the place of the tab that moved last. A new tab opens there.
fn merge_view(agreed: &View, sent: &View, stored: &View, has_no_reports: bool) -> View {
    let merged = sent.merged(agreed, stored);
    if has_no_reports {
        View::default().with_work_of(&merged)
    } else if sent.place() == agreed.place() {
        stored.with_work_of(&merged)
    } else {
        merged
    }
}
