//! Turns files, folders, archives and pasted text into reports.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Date;
use shared::archive::{self, ArchiveError, MAX_ARCHIVE_BYTES};
use shared::display::NaturalKey;
use shared::import;
use shared::requirements::ProfileError;
use shared::workspace::link::Link;
use shared::workspace::{Entry, ReportId, Unpacker, View, WorkspaceError, page};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::work::Work;
use super::{history, remote};
use crate::browser::describe;
use crate::browser::files::{self, Named, Offered};
use crate::state::{Action, Dispatch, Edit, Problem};

/// Small files are read this much at a time.
const BATCH_BYTES: f64 = (512 << 10) as f64;
const MAX_REQUIREMENTS_BYTES: f64 = (1 << 20) as f64;

pub fn open(dispatch: &Dispatch, offered: Vec<Offered>) {
    let mut loader = Loader {
        work: Work::new(dispatch, "Opening", 0),
        dispatch: dispatch.clone(),
        entries: Vec::new(),
        problems: Vec::new(),
    };
    spawn_local(async move {
        loader.work.show();
        let files = loader.gather(offered).await;
        loader.read_files(&files).await;
        loader.dispatch.send(Action::Fail(loader.problems));
        loader.dispatch.send(Action::Add(loader.entries));
    });
}

/// Opens a share link, the addresses of reports, or the reports in a text.
pub fn paste(dispatch: &Dispatch, text: &str) {
    let words: Vec<_> = text.split_whitespace().take(remote::MAX_ADDRESSES + 1).collect();
    if let [word] = words[..]
        && let Some(link) = Link::parse(word)
    {
        history::follow(&link.fragment());
    } else if words.iter().all(|word| word.starts_with("https://") || word.starts_with("http://")) {
        remote::propose(dispatch, &words);
    } else {
        // A selection seldom includes its last line's end, without which that line would count as cut off.
        open(dispatch, vec![Offered::bytes("Pasted text", format!("{text}\n").as_bytes())]);
    }
}

/// Puts a file of requirements into the editor, which shows any error in it.
pub fn requirements(dispatch: &Dispatch, mut picked: Vec<Offered>) {
    let Some(Offered::File(file)) = picked.pop() else { return };
    if file.content.size() > MAX_REQUIREMENTS_BYTES {
        return dispatch.fail(&file.name, ProfileError::TooLarge.to_string());
    }
    let dispatch = dispatch.clone();
    spawn_local(async move {
        match files::read(std::slice::from_ref(&file)).await.map(files::decode) {
            Ok(text) => dispatch.send(Edit::Require(text).into()),
            Err(error) => dispatch.fail(&file.name, unreadable(&error)),
        }
    });
}

fn unreadable(error: &JsValue) -> String {
    format!("cannot be read ({}); choose it again", describe(error))
}

/// The first of a run of ids. Ids follow the clock, so that two tabs never store reports under the same one.
pub fn fresh_ids(count: usize) -> u64 {
    thread_local!(static NEXT: Cell<u64> = const { Cell::new(0) });
    let first = NEXT.get().max(Date::now() as u64 * 1000);
    NEXT.set(first + count as u64);
    first
}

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

/// The same workspace under ids that no other report has.
pub fn renumber(entries: &mut [Entry], view: &View) -> View {
    let first = fresh_ids(entries.len());
    let place = |id| entries.binary_search_by_key(&id, |entry| entry.id).ok();
    let view = view.mapped(&|id| Some(ReportId(first + place(id)? as u64)));
    (first..).zip(entries).for_each(|(id, entry)| entry.id = ReportId(id));
    view
}

struct Loader {
    dispatch: Dispatch,
    work: Work,
    entries: Vec<Entry>,
    problems: Vec<Rc<Problem>>,
}

impl Loader {
    /// Every file that is small enough to read.
    async fn gather(&mut self, mut waiting: Vec<Offered>) -> Vec<Named> {
        let mut files = Vec::new();
        waiting.reverse();
        while let Some(offered) = waiting.pop() {
            match offered {
                Offered::File(file) if file.name.contains('/') && archive::is_clutter(&file.name) => {}
                Offered::File(file) if file.content.size() <= MAX_ARCHIVE_BYTES as f64 => files.push(file),
                Offered::File(file) if file.name.ends_with(".zip") => {
                    self.fail(&file.name, ArchiveError::ArchiveTooLarge.to_string())
                }
                Offered::File(file) => self.fail(&file.name, ArchiveError::FileTooLarge.to_string()),
                Offered::Folder(folder) if archive::is_clutter(&folder.path) => {}
                Offered::Folder(folder) => match folder.list().await {
                    Ok(children) if children.is_empty() => self.fail(&folder.path, "this folder is empty".into()),
                    Ok(children) => waiting.extend(children.into_iter().rev()),
                    Err(error) => {
                        self.fail(&folder.path, format!("cannot be listed ({}); try “Open a folder”", describe(&error)))
                    }
                },
            }
        }
        self.work.progress.total = files.len();
        // A folder's files come in no order; those that were picked one by one keep theirs.
        let (mut of_folders, picked): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.name.contains('/'));
        of_folders.sort_by_cached_key(|file| NaturalKey::new(&file.name));
        [of_folders, picked].concat()
    }

    /// The browser reads each batch while the one before it is parsed.
    async fn read_files(&mut self, files: &[Named]) {
        let mut reads = batches(files).map(|batch| (batch, files::read(batch)));
        let mut ahead = reads.next();
        while let Some((batch, reading)) = ahead {
            ahead = reads.next();
            match reading.await {
                Ok(bytes) => self.take_batch(batch, &bytes).await,
                Err(_) => self.read_singly(batch).await,
            }
        }
    }

    async fn take_batch(&mut self, batch: &[Named], mut bytes: &[u8]) {
        for file in batch {
            let content = bytes.split_off(..file.content.size() as usize).unwrap_or_default();
            self.take_file(&file.name, content).await;
        }
    }

    /// Finds out which file of a batch cannot be read.
    async fn read_singly(&mut self, batch: &[Named]) {
        for file in batch {
            match files::read(std::slice::from_ref(file)).await {
                Ok(bytes) => self.take_file(&file.name, &bytes).await,
                Err(error) => self.fail(&file.name, unreadable(&error)),
            }
        }
    }

    async fn take_file(&mut self, name: &str, bytes: &[u8]) {
        let members = archive::members(name, bytes.to_vec());
        self.work.progress.total += members.size_hint().1.unwrap_or(0).saturating_sub(1);
        for (name, content) in members {
            let name = name.strip_suffix(".gz").unwrap_or(&name);
            match content.map(files::decode) {
                Ok(text) => self.take_text(name, &text).await,
                Err(error) => self.fail(name, error.to_string()),
            }
            self.work.step().await;
        }
    }

    async fn take_text(&mut self, name: &str, text: &str) {
        if let Some(packed) = page::embedded(text) {
            match unpack(&self.dispatch, page::unpack(packed)).await {
                Ok((mut entries, view)) => {
                    let view = renumber(&mut entries, &view);
                    self.dispatch.send(Action::Merge(entries, Rc::new(view)));
                }
                Err(error) => self.fail(name, format!("{error}; try opening this page by itself")),
            }
            return;
        }
        match import::read(text) {
            Ok(reports) => self.entries.extend(Entry::of_file(name, reports, || ReportId(fresh_ids(1)))),
            Err(error) => self.fail(name, error.to_string()),
        }
    }

    fn fail(&mut self, name: &str, message: String) {
        self.problems.push(Rc::new(Problem { subject: name.into(), message }));
    }
}

fn batches(mut files: &[Named]) -> impl Iterator<Item = &[Named]> {
    std::iter::from_fn(move || {
        let mut bytes = 0.0;
        let filled = files.iter().position(|file| {
            bytes += file.content.size();
            bytes >= BATCH_BYTES
        });
        files.split_off(..filled.map_or(files.len(), |last| last + 1)).filter(|batch| !batch.is_empty())
    })
}
