//! Workspaces in the browser's storage.
//!
//! A person's own lies on one shelf. Each visit to a link or a saved page gets another, numbered by
//! the time of the visit, so that it survives a reload and never touches their own.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use js_sys::Date;
use shared::workspace::{self, Entry, ReportId, View};

use super::work::Work;
use crate::browser::Outcome;
use crate::browser::database::{Database, SLOTS};
use crate::browser::slices::Slices;
use crate::state::Dispatch;

pub const OWN_SHELF: u64 = 0;
/// Reports lie in the slots of their ids.
const HEADER_SLOT: u64 = SLOTS - 1;
const VISITS_KEPT_MILLISECONDS: u64 = 7 * 24 * 3_600_000;
const RECORDS_A_READ: usize = 200;

pub struct Shelf {
    database: Database,
    number: u64,
    /// The reports that this tab knows to be there. Another tab's are left alone.
    stored: RefCell<HashSet<ReportId>>,
    /// The header is a later release's, and must not be replaced.
    foreign: Cell<bool>,
}

impl Shelf {
    pub async fn open(number: u64) -> Outcome<Self> {
        let database = Database::open().await?;
        database.change()?.delete_shelves(OWN_SHELF + 1..Date::now() as u64 - VISITS_KEPT_MILLISECONDS)?;
        Ok(Self { database, number, stored: RefCell::default(), foreign: Cell::new(false) })
    }

    /// The view, and how many reports went with it.
    pub async fn header(&self, dispatch: &Dispatch) -> Outcome<Option<(View, usize)>> {
        let record = self.database.read(self.number, &[HEADER_SLOT]).await?.pop();
        let header = record.map(|(_, record)| workspace::read_header(&record)).transpose();
        Ok(header.unwrap_or_else(|error| {
            self.foreign.set(true);
            dispatch.fail("The stored view", format!("{error}; open a newer viewer, or clear what is stored"));
            None
        }))
    }

    pub async fn entries(&self, dispatch: &Dispatch) -> Outcome<Vec<Entry>> {
        let mut slots = self.database.slots(self.number).await?;
        slots.retain(|&slot| slot != HEADER_SLOT);
        let mut work = Work::new(dispatch, "Restoring", slots.len());
        let mut entries = Vec::new();
        for slots in slots.chunks(RECORDS_A_READ) {
            for (slot, record) in self.database.read(self.number, slots).await? {
                match Entry::from_record(ReportId(slot), &record) {
                    Ok(entry) => entries.push(entry),
                    Err(error) => dispatch.fail("The stored workspace", error.to_string()),
                }
                work.step().await;
            }
        }
        self.stored.replace(entries.iter().map(|entry| entry.id).collect());
        Ok(entries)
    }

    pub async fn put_header(&self, view: &View, reports: usize) -> Outcome<()> {
        let changes = self.database.change()?;
        if self.foreign.get() {
            return Ok(());
        } else if reports == 0 && *view == View::default() {
            changes.delete(self.number, HEADER_SLOT)?;
        } else {
            changes.put(self.number, HEADER_SLOT, &workspace::header(view, reports))?;
        }
        changes.committed().await
    }

    /// Makes the shelf hold these entries, or stops early when they are no longer wanted.
    pub async fn put_entries(&self, entries: &[Entry], wanted: &dyn Fn() -> bool) -> Outcome<()> {
        let ids: HashSet<_> = entries.iter().map(|entry| entry.id).collect();
        let removals = self.database.change()?;
        self.stored
            .borrow_mut()
            .extract_if(|id| !ids.contains(id))
            .try_for_each(|id| removals.delete(self.number, id.0))?;
        removals.committed().await?;
        let mut missing = entries.iter().filter(|entry| !self.stored.borrow().contains(&entry.id)).peekable();
        while missing.peek().is_some() && wanted() {
            let (changes, slice) = (self.database.change()?, Slices::new());
            while let Some(entry) = missing.next_if(|_| !slice.is_spent()) {
                changes.put(self.number, entry.id.0, &entry.to_record())?;
                self.stored.borrow_mut().insert(entry.id);
            }
            changes.committed().await?;
        }
        Ok(())
    }

    /// Empties every shelf.
    pub async fn clear_all(&self) -> Outcome<()> {
        let changes = self.database.change()?;
        changes.delete_shelves(OWN_SHELF..SLOTS)?;
        self.stored.borrow_mut().clear();
        self.foreign.set(false);
        changes.committed().await
    }
}
