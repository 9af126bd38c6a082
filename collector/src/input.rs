//! Reads the files, folders and archives that a command is given.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use shared::archive;
use shared::display::printable;
use shared::import;
use shared::report::Report;

use crate::output;

/// A report, with what to call it.
pub struct Named {
    pub name: String,
    pub report: Report,
}

/// Every report in a file, folder or archive, or in standard input for `-`.
pub fn reports(path: &Path) -> Result<Vec<Report>> {
    Ok(named_reports(&[path])?.into_iter().map(|named| named.report).collect())
}

/// A path that yields no report is an error. Inside a folder or an archive, a file that is none is skipped aloud.
pub fn named_reports(paths: &[impl AsRef<Path>]) -> Result<Vec<Named>> {
    let mut all = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let before = all.len();
        let mut skipped = Vec::new();
        for file in files(path)? {
            match read(&file) {
                Ok(bytes) => archive::members(&name(&file), bytes).for_each(|member| match import_member(member) {
                    Ok(reports) => all.extend(reports),
                    Err(error) => skipped.push(error),
                }),
                Err(error) => skipped.push(error),
            }
        }
        if all.len() == before && skipped.len() == 1 {
            return Err(skipped.remove(0));
        }
        skipped.iter().for_each(|error| output::remark(&format!("skipped {}", printable(&format!("{error:#}")))));
        ensure!(all.len() > before, "{}: holds no report; name a dump or a clinfo paste", name(path));
    }
    Ok(all)
}

/// Drops the folders that tell no report from another: they take room, and may hold a user's name.
pub fn shorten_names(reports: &mut [Named]) {
    let ending = |name: &str, parts: usize| {
        let all: Vec<_> = Path::new(name).iter().collect();
        PathBuf::from_iter(&all[all.len().saturating_sub(parts)..]).display().to_string()
    };
    let distinct = |parts| reports.iter().map(|named| ending(&named.name, parts)).collect::<HashSet<_>>().len();
    let wanted = distinct(usize::MAX);
    let parts = (1..).find(|&parts| distinct(parts) == wanted).unwrap_or(usize::MAX);
    reports.iter_mut().for_each(|named| named.name = ending(&named.name, parts));
}

fn import_member((name, bytes): archive::Member) -> Result<Vec<Named>> {
    let bytes = bytes.with_context(|| name.clone())?;
    let reports = import::read(&decode(&bytes)).with_context(|| name.clone())?;
    let is_alone = reports.len() == 1;
    let named =
        |(report, number)| Named { name: if is_alone { name.clone() } else { format!("{name} #{number}") }, report };
    Ok(reports.into_iter().zip(1..).map(named).collect())
}

/// A folder's files in order of name, at any depth; any other path itself.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if is_stdin(path) || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| unreadable(path, &cause))?;
    entries.retain(|entry| !archive::is_clutter(&entry.file_name().to_string_lossy()));
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries {
        // A link to a folder could lead in a circle, and a pipe could block.
        if entry.path().is_file() || entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(files(&entry.path())?);
        }
    }
    Ok(found)
}

/// A byte-order mark chooses UTF-16; anything else is UTF-8.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Stops one byte past the size limit, so that the reader refuses an endless file at once.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let take = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(4).read_to_end(&mut bytes)?;
        source.take((archive::size_limit(&bytes) + 1 - bytes.len()) as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes =
        if is_stdin(path) { take(&mut io::stdin()) } else { File::open(path).and_then(|mut file| take(&mut file)) };
    bytes.map_err(|cause| unreadable(path, &cause))
}

fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!("{}: cannot be read: {cause}; check the path and its permissions", name(path))
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
