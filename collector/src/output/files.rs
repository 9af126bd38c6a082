//! Writes a whole file or none of it.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Replaces the file at once, through any links. `-` is standard output, and a name that ends in `.gz` gets gzip.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    write_bytes(path, text.as_bytes())
}

/// As [`write_file`].
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard_output(path) {
        return super::write_and_flush(io::stdout().lock(), bytes);
    }
    encode(path, bytes).and_then(|bytes| replace(path, &bytes)).map_err(|cause| cannot_write(path, &cause))
}

fn encode<'a>(path: &Path, bytes: &'a [u8]) -> io::Result<Cow<'a, [u8]>> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        return Ok(bytes.into());
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?.into())
}

/// Writes `STEM.EXTENSION` in this directory, or `STEM-2.EXTENSION` and so on: never over another file.
pub fn write_new_file(stem: &str, extension: &str, text: &str) -> Result<PathBuf> {
    let mut path = PathBuf::from(format!("{stem}.{extension}"));
    let mut file = temporary_beside(&path, text.as_bytes()).map_err(|cause| cannot_write(&path, &cause))?;
    for number in 2.. {
        match file.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
            Err(failed) => return Err(cannot_write(&path, &failed.error)),
        }
        path = format!("{stem}-{number}.{extension}").into();
    }
    Ok(path)
}

/// Fails now if a file could not be written after a program has run. `None` stands for a new one in this directory.
pub fn check_writable(path: Option<&Path>) -> Result<()> {
    let path = path.unwrap_or(Path::new("clreport.json"));
    if is_standard_output(path) {
        bail!("standard output belongs to the program; give -o the name of a file");
    }
    let outcome = match fs::metadata(path) {
        // Opening a pipe would wait for its reader, and closing it would end that reader.
        Ok(existing) if !existing.is_file() && !existing.is_dir() => Ok(()),
        Ok(_) => File::options().append(true).open(path).and_then(|_| temporary_beside(path, b"")).map(drop),
        Err(_) => temporary_beside(path, b"").map(drop),
    };
    outcome.map_err(|cause| cannot_write(path, &cause))
}

/// Fails if writing there would replace a file that the command reads.
pub fn check_is_no_input(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Some((path, file)) = path.and_then(|path| Some((path, path.canonicalize().ok()?))) else { return Ok(()) };
    if file.is_file() && inputs.iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == file)) {
        bail!("{}: this command reads that file, and would replace it; give the output another name", path.display());
    }
    Ok(())
}

pub fn is_standard_output(path: &Path) -> bool {
    let names = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new);
    path == Path::new("-") || links(path).any(|step| names.contains(&step.as_path()))
}

fn cannot_write(path: &Path, cause: &io::Error) -> anyhow::Error {
    // The temporary file's name, which tempfile adds to the cause, would only confuse.
    let cause = if cause.get_ref().is_some() { cause.kind().to_string() } else { cause.to_string() };
    anyhow!("{}: cannot be written: {cause}; choose another place with -o", path.display())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opening it first refuses what a shell's `>` would: a read-only file, a directory, a loop of links.
    let permissions = match File::options().append(true).open(path) {
        Ok(mut file) if !file.metadata()?.is_file() || is_descriptor(path) => return file.write_all(bytes),
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = links(path).last().unwrap_or_else(|| path.into());
    let file = temporary_beside(&target, bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.persist(target).map_err(|failed| failed.error)?;
    Ok(())
}

/// Whether the path stands for a file that the shell has opened, which must not be swapped for another.
fn is_descriptor(path: &Path) -> bool {
    links(path).any(|step| step.starts_with("/dev/fd") || step.starts_with("/proc"))
}

/// The path, then each that its links lead to. The last need not exist.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(Some(path.into()), follow).take(MAX_LINKS)
}

/// It has the permissions of any new file, not a temporary file's private ones.
fn temporary_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().prefix(".clreport-").make_in(directory, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}
