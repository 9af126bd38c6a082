//! Workspaces in the browser's storage.
//!
//! A person's own lies on one shelf. Each visit to a link or a saved page gets another, numbered by
//! the time of the visit, so that changes to it survive a reload and never touch their own.

use std::cell::RefCell;

use shared::workspace::{Entry, Header, ReportId, WorkspaceError};

use super::work::Work;
use crate::browser::database::{Database, SLOTS, Transaction};
use crate::browser::slices::Slices;
use crate::browser::{self, Outcome};
use crate::state::Dispatch;
use crate::store::{Cause, HeaderWrite, Ids, Shelf};

pub const OWN_SHELF: u64 = 0;
/// Reports lie in the slots of their ids.
const HEADER_SLOT: u64 = SLOTS - 1;
const VISITS_KEPT_MILLISECONDS: u64 = 7 * 24 * 3_600_000;
const RECORDS_PER_READ: usize = 200;

pub struct BrowserShelf {
    number: u64,
    dispatch: Dispatch,
    /// Opened when it is first needed, and again after a failure.
    database: RefCell<Option<Database>>,
}

impl BrowserShelf {
    pub fn new(number: u64, dispatch: &Dispatch) -> Self {
        Self { number, dispatch: dispatch.clone(), database: RefCell::new(None) }
    }

    async fn with_database<T>(&self, task: impl AsyncFnOnce(&Database) -> Outcome<T>) -> Result<T, Cause> {
        let database = match self.database.take() {
            Some(database) => database,
            None => Database::open().await.map_err(|error| browser::describe(&error))?,
        };
        let answer = task(&database).await.map_err(|error| browser::describe(&error))?;
        self.database.replace(Some(database));
        Ok(answer)
    }
}

impl Shelf for BrowserShelf {
    async fn delete(&self, reports: &Ids) -> Result<(), Cause> {
        self.with_database(async |database| {
            let transaction = database.write()?;
            for id in reports {
                transaction.delete(self.number, id.0)?;
            }
            transaction.committed().await
        })
        .await
    }

    async fn put_some(&self, entries: &[Entry]) -> Result<usize, Cause> {
        self.with_database(async |database| {
            let (transaction, slice) = (database.write()?, Slices::new());
            let mut written = 0;
            for entry in entries {
                transaction.put(self.number, entry.id.0, &entry.to_record())?;
                written += 1;
                if slice.is_spent() {
                    break;
                }
            }
            transaction.committed().await?;
            Ok(written)
        })
        .await
    }

    async fn read(&self, reports: &Ids) -> Result<Vec<(ReportId, Result<Entry, WorkspaceError>)>, Cause> {
        let slots: Vec<u64> = reports.iter().map(|id| id.0).collect();
        self.with_database(async |database| {
            let mut work = Work::new(&self.dispatch, "Restoring", slots.len());
            let mut entries = Vec::new();
            for slots in slots.chunks(RECORDS_PER_READ) {
                for (slot, record) in database.read()?.texts(self.number, slots).await? {
                    entries.push((ReportId(slot), Entry::from_record(ReportId(slot), &record)));
                    work.step().await;
                }
            }
            Ok(entries)
        })
        .await
    }

    async fn update_header<T>(&self, update: impl FnOnce(Option<String>, Ids) -> (HeaderWrite, T)) -> Result<T, Cause> {
        self.with_database(async |database| {
            let transaction = database.write()?;
            let keys = transaction.keys(self.number..self.number + 1).await?;
            let reports = keys.iter().filter(|key| key.slot != HEADER_SLOT).map(|key| ReportId(key.slot)).collect();
            let (write, answer) = update(header_record(&transaction, self.number).await?, reports);
            match write {
                HeaderWrite::Keep => {}
                HeaderWrite::Put(record) => transaction.put(self.number, HEADER_SLOT, &record)?,
                HeaderWrite::Delete => transaction.delete(self.number, HEADER_SLOT)?,
            }
            transaction.committed().await?;
            Ok(answer)
        })
        .await
    }
}

async fn header_record(transaction: &Transaction, shelf: u64) -> Outcome<Option<String>> {
    Ok(transaction.texts(shelf, &[HEADER_SLOT]).await?.pop().map(|(_, record)| record))
}

/// Deletes the visits that nobody has changed for a week, except the one that this tab shows.
pub async fn delete_old_visits(shown: u64) -> Outcome<()> {
    let limit = browser::now().saturating_sub(VISITS_KEPT_MILLISECONDS);
    let database = Database::open().await?;
    let transaction = database.write()?;
    let mut shelves: Vec<u64> = transaction.keys(OWN_SHELF + 1..limit).await?.iter().map(|key| key.shelf).collect();
    shelves.dedup();
    for shelf in shelves {
        let header = header_record(&transaction, shelf).await?.and_then(|record| Header::from_record(&record).ok());
        let last_written = header.and_then(|header| header.written).unwrap_or(shelf);
        if shelf != shown && last_written < limit {
            transaction.delete_shelf(shelf)?;
        }
    }
    transaction.committed().await
}
