//! The journal and the settings of this run, which are opened once in each process.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::protocol::codec::Message;
use crate::protocol::events::{Event, EventId, Started};
use crate::protocol::journal::{Journal, Recorded, Section, id_of};
use crate::protocol::settings::{Pose, Settings};
use crate::protocol::{JOURNAL_FILE, SETTINGS_FILE};
use crate::{functions, objects, system};

struct Session {
    journal: &'static Journal,
    settings: Settings,
    loader: String,
}

static SESSION: OnceLock<Option<Session>> = OnceLock::new();

/// Whether the layer can serve this loader. It cannot once `clreport` has ended, or when it serves another.
pub fn start(loader: Option<PathBuf>) -> bool {
    let loader = loader.unwrap_or_default().to_string_lossy().into_owned();
    let Some(session) = SESSION.get_or_init(|| open(&loader)) else { return false };
    if session.loader != loader {
        note(Event::LoaderIgnored(loader));
        return false;
    }
    // A program may unload its loader and load it again, and then none of its objects is left.
    *objects::lock() = objects::Objects::default();
    note(Event::Started(Started { loader, functions: functions::NAMES.iter().map(|&name| name.into()).collect() }));
    true
}

fn open(loader: &str) -> Option<Session> {
    let own_file = system::library_holding((&raw const SESSION).cast())?;
    let settings = Settings::from_bytes(&fs::read(own_file.with_file_name(SETTINGS_FILE)).ok()?)?;
    let journal = Journal::open(&own_file.with_file_name(JOURNAL_FILE)).ok()?;
    objects::prepare_for_forks();
    Some(Session { journal, settings, loader: loader.into() })
}

pub fn journal() -> Option<&'static Journal> {
    Some(SESSION.get()?.as_ref()?.journal)
}

pub fn settings() -> Option<&'static Settings> {
    Some(&SESSION.get()?.as_ref()?.settings)
}

/// `None` under `watch`.
pub fn pose() -> Option<&'static Pose> {
    settings()?.pose.as_ref()
}

pub fn record(section: Section, id: EventId, describe: impl FnOnce() -> Event) -> Recorded {
    journal().map_or(Recorded::NoRoom, |journal| journal.record(section, id, describe))
}

/// Records a fact that all of its content makes distinct.
pub fn note(event: Event) -> EventId {
    let id = id_of(&event);
    record(Section::Facts, id, || event);
    id
}

/// The only way in which the layer prints. One write, so that threads do not mix their lines.
pub fn say(line: &str) {
    let _ = io::stderr().write_all(format!("clreport replay: {line}\n").as_bytes());
}
