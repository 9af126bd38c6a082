//! Gathers the files that a source includes, and makes each `#include` name its file without a folder.
//!
//! Conditions are not worked out, so a file may be taken that the compiler skips. A line whose file is not found
//! stays as it is. No line moves.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Beyond any real program.
const MOST_HEADERS: usize = 1000;
const LARGEST_HEADER: u64 = 16 << 20;

/// The headers that are given to `clCompileProgram`, by name.
pub type Embedded = BTreeMap<String, Arc<[u8]>>;

pub struct Gathered {
    pub code: Vec<u8>,
    pub headers: Vec<Found>,
    pub options: Vec<String>,
}

pub fn gather(source: &[u8], words: Vec<String>, embedded: &Embedded) -> Gathered {
    let mut search = Search { embedded, folders: Vec::new(), macros: BTreeMap::new(), found: Vec::new() };
    let options = search.take_options(words);
    let code = search.rewrite(source, None);
    // Each header may add more to the end of the list.
    let mut headers = Vec::new();
    while let Some(Found { name, text, path }) = search.found.get(headers.len()).cloned() {
        headers.push(Found { name, text: search.rewrite(&text, path.parent()).into(), path });
    }
    Gathered { code, headers, options }
}

struct Search<'a> {
    embedded: &'a Embedded,
    folders: Vec<PathBuf>,
    /// Those that the options or the lines so far define.
    macros: BTreeMap<String, String>,
    found: Vec<Found>,
}

#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub name: String,
    pub text: Arc<[u8]>,
}

impl Search<'_> {
    /// Gives back all but `-I`. A `-D` is joined to its macro.
    fn take_options(&mut self, words: Vec<String>) -> Vec<String> {
        let mut options = Vec::new();
        let mut words = words.into_iter();
        while let Some(mut word) = words.next() {
            if word == "-I" || word == "-D" {
                word += &words.next().unwrap_or_default();
            }
            if let Some(folder) = word.strip_prefix("-I") {
                self.folders.push(folder.trim_matches('"').into());
                continue;
            }
            if let Some((name, value)) = word.strip_prefix("-D").and_then(|definition| definition.split_once('=')) {
                self.macros.insert(name.into(), value.into());
            }
            options.push(word);
        }
        // Most drivers look there too.
        self.folders.push(".".into());
        options
    }

    fn rewrite(&mut self, text: &[u8], own_folder: Option<&Path>) -> Vec<u8> {
        let mut rewritten = Vec::with_capacity(text.len());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match self.follow(&String::from_utf8_lossy(line), own_folder) {
                Some(changed) => rewritten.extend(changed.bytes()),
                None => rewritten.extend(line),
            }
        }
        rewritten
    }

    /// The line that takes the place of this one, if it includes a file that is found.
    fn follow(&mut self, line: &str, own_folder: Option<&Path>) -> Option<String> {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        if let Some(definition) = directive.strip_prefix("define") {
            let (name, value) = definition.trim().split_once(char::is_whitespace)?;
            self.macros.entry(name.into()).or_insert(value.trim().into());
            return None;
        }
        let operand = directive.strip_prefix("include")?.trim_start();
        let end = match operand.strip_prefix(['"', '<']) {
            Some(rest) => rest.find(['"', '>'])?.saturating_add(2),
            None => operand.rfind(')').map(|at| at.saturating_add(1)).or(operand.find(char::is_whitespace))?,
        };
        let (target, rest) = operand.split_at_checked(end)?;
        let name = self.find(&self.file_named_by(target), own_folder)?;
        Some(format!("#include \"{name}\"{rest}"))
    }

    /// For `"a.h"`, for a macro, and for one that makes a string, as in `STRING(FOLDER/a.h)`.
    fn file_named_by(&self, target: &str) -> String {
        let bare = |text: &str| String::from(text.trim().trim_matches(['"', '<', '>', '\\']));
        if target.starts_with(['"', '<']) {
            return bare(target);
        }
        let inside = target.trim_end_matches(')').rsplit('(').next().unwrap_or(target);
        let expanded = inside.split('/').map(|part| bare(self.macros.get(part.trim()).map_or(part, String::as_str)));
        expanded.collect::<Vec<_>>().join("/")
    }

    /// Gives the name that it has in the capture.
    fn find(&mut self, file: &str, own_folder: Option<&Path>) -> Option<String> {
        let path = if self.embedded.contains_key(file) { PathBuf::from(file) } else { self.on_disk(file, own_folder)? };
        if let Some(found) = self.found.iter().find(|found| found.path == path) {
            return Some(found.name.clone());
        }
        if self.found.len() >= MOST_HEADERS {
            return None;
        }
        let text = self.embedded.get(file).cloned().or_else(|| Some(fs::read(&path).ok()?.into()))?;
        let name = self.free_name(&path);
        self.found.push(Found { path, name: name.clone(), text });
        Some(name)
    }

    fn on_disk(&self, file: &str, own_folder: Option<&Path>) -> Option<PathBuf> {
        let folders = own_folder.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let is_header = |path: &PathBuf| fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= LARGEST_HEADER);
        folders.map(|folder| folder.join(file)).find(is_header)?.canonicalize().ok()
    }

    /// One that any system takes for a file's, and that no other header has.
    fn free_name(&self, path: &Path) -> String {
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        let mut name = own.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "_");
        while name.starts_with('.') || self.found.iter().any(|found| found.name.eq_ignore_ascii_case(&name)) {
            name = format!("{}-{name}", self.found.len());
        }
        name
    }
}

/// Options are parted at spaces outside double quotes. The quotes stay.
pub fn words(options: &[u8]) -> Vec<String> {
    let mut is_quoted = false;
    let parts = |c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    };
    String::from_utf8_lossy(options).split(parts).filter(|word| !word.is_empty()).map(Into::into).collect()
}
