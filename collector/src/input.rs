//! Reads the files, folders and archives that a command is given.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use glob::MatchOptions;
use itertools::Itertools;
use shared::display::printable;
use shared::import::{self, archive};
use shared::report::Report;

use crate::output;

/// A report, with what to call it.
pub struct Named {
    pub name: String,
    pub report: Report,
}

/// A file inside a folder or an archive that gave no report.
pub struct Skipped {
    pub name: String,
    pub cause: String,
}

/// What was found under the paths that a command was given.
#[derive(Default)]
pub struct Inputs {
    pub reports: Vec<Named>,
    /// The file that holds each of those reports.
    pub files: Vec<String>,
    pub skipped: Vec<Skipped>,
}

/// Every report in a file, folder or archive, or in standard input for `-`.
pub fn reports(path: &Path) -> Result<Vec<Report>> {
    Ok(named_reports(&[path])?.into_iter().map(|named| named.report).collect())
}

/// The reports of [`read_all`].
pub fn named_reports(paths: &[impl AsRef<Path>]) -> Result<Vec<Named>> {
    Ok(read_all(paths)?.reports)
}

/// A path that yields no report is an error. A file inside a folder or an archive that yields none is skipped, with
/// a remark on standard error.
pub fn read_all(paths: &[impl AsRef<Path>]) -> Result<Inputs> {
    read_paths(paths, false)
}

/// The same, but a file that is named by itself may be a post about OpenCL that holds only words.
pub fn read_posts(paths: &[impl AsRef<Path>]) -> Result<Inputs> {
    read_paths(paths, true)
}

fn read_paths(paths: &[impl AsRef<Path>], takes_questions: bool) -> Result<Inputs> {
    let mut all = Inputs::default();
    for path in paths.iter().map(AsRef::as_ref) {
        let mut found = Inputs::default();
        for file in files(path)? {
            found.add_file(&file, takes_questions && file == path);
        }
        if let ([], [only]) = (&found.reports[..], &found.skipped[..]) {
            bail!("{}: {}", only.name, only.cause);
        }
        for Skipped { name, cause } in &found.skipped {
            output::remark(&printable(&format!("skipped {}: {cause}", from_home(name))));
        }
        if found.reports.is_empty() {
            bail!("{}: holds no report; name a dump or a clinfo paste", name(path));
        }
        all.reports.extend(found.reports);
        all.files.extend(found.files);
        all.skipped.extend(found.skipped);
    }
    Ok(all)
}

impl Inputs {
    fn add_file(&mut self, file: &Path, may_be_question: bool) {
        let bytes = match read_within_limit(file) {
            Ok(bytes) => bytes,
            Err(error) => return self.skipped.push(Skipped { name: name(file), cause: unreadable(&error) }),
        };
        let own_name = name(file);
        for (name, content) in archive::members(&own_name, bytes) {
            match import_member(content, may_be_question && name == own_name) {
                Ok(reports) => self.add_reports(&name, reports),
                Err(error) => self.skipped.push(Skipped { name, cause: format!("{error:#}") }),
            }
        }
    }

    /// Several reports of one file are numbered.
    fn add_reports(&mut self, file: &str, reports: Vec<Report>) {
        let is_alone = reports.len() == 1;
        for (number, report) in (1..).zip(reports) {
            let name = if is_alone { file.to_owned() } else { format!("{file} #{number}") };
            self.reports.push(Named { name, report });
            self.files.push(file.into());
        }
    }
}

fn import_member(content: Result<Vec<u8>, archive::ArchiveError>, may_be_question: bool) -> Result<Vec<Report>> {
    let bytes = content?;
    let text = archive::decode(&bytes);
    Ok(if may_be_question { import::read_post(&text)? } else { import::read(&text)? })
}

/// Drops the folders that tell no report from another: they take room, and may hold a user's name.
pub fn shorten_names(reports: &mut [Named]) {
    for named in reports.iter_mut() {
        named.name = from_home(&named.name);
    }
    let distinct_endings = |parts: usize| {
        let endings: HashSet<_> = reports.iter().map(|named| last_parts(&named.name, parts)).collect();
        endings.len()
    };
    let distinct_names = distinct_endings(usize::MAX);
    let mut parts = 1;
    while distinct_endings(parts) < distinct_names {
        parts += 1;
    }
    for named in reports {
        named.name = last_parts(&named.name, parts);
    }
}

/// With `~` for the home folder, whose name is mostly the user's.
fn from_home(name: &str) -> String {
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    let inside = home.and_then(|home| Path::new(name).strip_prefix(home).ok());
    inside.map_or(name.into(), |inside| Path::new("~").join(inside).display().to_string())
}

fn last_parts(path: &str, count: usize) -> String {
    let parts: Vec<_> = Path::new(path).iter().collect();
    let ending: PathBuf = parts[parts.len().saturating_sub(count)..].iter().collect();
    ending.display().to_string()
}

/// A folder's files in order of name, at any depth; those that a pattern matches; any other path itself.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let matches = if path.exists() { Vec::new() } else { wildcard_matches(path) };
    if !matches.is_empty() {
        return matches.iter().map(|matched| files(matched)).flatten_ok().collect();
    }
    if is_stdin(path) || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut entries = folder_entries(path).map_err(|error| anyhow!("{}: {}", name(path), unreadable(&error)))?;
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

/// Windows' shells leave `*` and `?` to the program.
fn wildcard_matches(pattern: &Path) -> Vec<PathBuf> {
    // There, a bracket is an ordinary character.
    let pattern = pattern.to_string_lossy().replace('[', "[[]");
    let options = MatchOptions { case_sensitive: !cfg!(windows), ..MatchOptions::new() };
    let matches = glob::glob_with(&pattern, options).into_iter().flatten().flatten();
    matches.filter(|path| path.exists()).collect()
}

fn folder_entries(folder: &Path) -> io::Result<Vec<fs::DirEntry>> {
    fs::read_dir(folder)?.collect()
}

/// The bytes of one file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_within_limit(path).map_err(|error| anyhow!("{}: {}", name(path), unreadable(&error)))
}

/// Stops one byte past the size limit, so that an endless file is refused at once.
fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let mut source: Box<dyn Read> = if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    // The first bytes say whether it is a zip archive, which may be larger.
    source.by_ref().take(4).read_to_end(&mut bytes)?;
    let left = archive::size_limit(&bytes) + 1 - bytes.len();
    source.take(left as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(error: &io::Error) -> String {
    format!("cannot be read: {error}; check the path and its permissions")
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// Whether an argument that could be a mistyped word is rather a file: it exists, or is written like one.
pub fn is_meant_as_file(argument: &Path) -> bool {
    is_stdin(argument) || argument.exists() || argument.to_string_lossy().contains(['.', '/', '\\', '*'])
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
