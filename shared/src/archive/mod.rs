//! Unpacks `.zip` and `.gz` files, within limits that a stranger's archive cannot get around.

mod gzip;

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::import::MAX_BYTES;
use gzip::is_gzip;

/// The largest archive that is opened. Each file inside it is held to [`MAX_BYTES`].
pub const MAX_ARCHIVE_BYTES: usize = 256 << 20;
pub const MAX_UNPACKED_BYTES: usize = 1 << 30;
pub const MAX_MEMBERS: usize = 50_000;

/// Says the cause and the next step; the caller puts the file's name in front.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArchiveError {
    #[error("larger than {} MiB; cut it down to the report", MAX_BYTES >> 20)]
    FileTooLarge,
    #[error(
        "past an archive's limits ({} MiB, {} GiB unpacked, {MAX_MEMBERS} files); split it",
        MAX_ARCHIVE_BYTES >> 20,
        MAX_UNPACKED_BYTES >> 30
    )]
    ArchiveTooLarge,
    #[error("the archive is damaged or cut short; download or pack it again")]
    Damaged,
    #[error("the archive is empty; add the reports to it")]
    Empty,
    #[error("{0} cannot be opened; unpack it and open its files")]
    Unsupported(&'static str),
}

/// A file's name, and its content or why that cannot be had.
pub type Member = (String, Result<Vec<u8>, ArchiveError>);

/// The files inside an archive, unpacked one at a time. Any other file is its own only member.
pub struct Members {
    zip: Option<Zip>,
    single: Option<Member>,
}

struct Zip {
    name: String,
    archive: ZipSliceArchive<Vec<u8>>,
    entries: std::vec::IntoIter<Entry>,
    /// Counts what was really unpacked, as the stated sizes may be false.
    allowance: usize,
}

struct Entry {
    path: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
    checksum: u32,
}

pub fn members(name: &str, bytes: Vec<u8>) -> Members {
    if !is_zip(&bytes) {
        return Members { zip: None, single: Some((name.into(), plain_or_gzip(bytes, &mut { MAX_UNPACKED_BYTES }))) };
    }
    match Zip::open(name, bytes) {
        Ok(zip) => Members { zip: Some(zip), single: None },
        Err(error) => Members { zip: None, single: Some((name.into(), Err(error))) },
    }
}

/// The most that is worth reading of a file that starts with these bytes.
pub fn size_limit(start: &[u8]) -> usize {
    if is_zip(start) { MAX_ARCHIVE_BYTES } else { MAX_BYTES }
}

/// Whether a path inside a folder or an archive is the system's own clutter, such as `.DS_Store`.
pub fn is_clutter(path: &str) -> bool {
    let is_hidden = |part: &str| part.starts_with('.') && !matches!(part, "." | "..");
    path.split(['/', '\\']).any(|part| is_hidden(part) || matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini"))
}

impl Iterator for Members {
    type Item = Member;

    fn next(&mut self) -> Option<Member> {
        let Some(zip) = &mut self.zip else { return self.single.take() };
        let entry = zip.entries.next()?;
        if zip.allowance == 0 {
            return self.zip.take().map(|zip| (zip.name, Err(ArchiveError::ArchiveTooLarge)));
        }
        Some((format!("{}/{}", zip.name, entry.path), zip.unpack(&entry)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.zip.as_ref().map_or(usize::from(self.single.is_some()), |zip| zip.entries.len());
        (left.min(1), Some(left))
    }
}

impl Zip {
    fn open(name: &str, bytes: Vec<u8>) -> Result<Self, ArchiveError> {
        if bytes.len() > MAX_ARCHIVE_BYTES {
            return Err(ArchiveError::ArchiveTooLarge);
        }
        let archive = ZipArchive::from_slice(bytes).map_err(|_| ArchiveError::Damaged)?;
        let (mut entries, mut stated_size) = (Vec::new(), 0u64);
        for record in archive.entries() {
            let record = record.map_err(|_| ArchiveError::Damaged)?;
            let path = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
            if record.is_dir() || is_clutter(&path) {
                continue;
            }
            stated_size = stated_size.saturating_add(record.uncompressed_size_hint());
            if entries.len() == MAX_MEMBERS || stated_size > MAX_UNPACKED_BYTES as u64 {
                return Err(ArchiveError::ArchiveTooLarge);
            }
            let (place, method, checksum) = (record.wayfinder(), record.compression_method(), record.crc32());
            entries.push(Entry { path, place, method, checksum, is_encrypted: record.flags().is_encrypted() });
        }
        if entries.is_empty() {
            return Err(ArchiveError::Empty);
        }
        Ok(Self { name: name.into(), archive, entries: entries.into_iter(), allowance: MAX_UNPACKED_BYTES })
    }

    fn unpack(&mut self, entry: &Entry) -> Result<Vec<u8>, ArchiveError> {
        let packed = self.archive.get_entry(entry.place).map_err(|_| ArchiveError::Damaged)?;
        let content: &mut dyn Read = match entry.method {
            _ if entry.is_encrypted => return Err(ArchiveError::Unsupported("an encrypted archive")),
            CompressionMethod::STORE => &mut packed.data(),
            CompressionMethod::DEFLATE => &mut DeflateDecoder::new(packed.data()),
            _ => return Err(ArchiveError::Unsupported("a zip that is not compressed with Deflate")),
        };
        let mut bytes = Vec::new();
        append_within_limits(content, &mut bytes, &mut self.allowance)?;
        if gzip::checksum(&bytes) != entry.checksum {
            return Err(ArchiveError::Damaged);
        }
        plain_or_gzip(bytes, &mut self.allowance)
    }
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

fn plain_or_gzip(bytes: Vec<u8>, allowance: &mut usize) -> Result<Vec<u8>, ArchiveError> {
    if bytes.len() > MAX_BYTES {
        return Err(ArchiveError::FileTooLarge);
    }
    let bytes = if is_gzip(&bytes) { gunzip(&bytes, allowance)? } else { bytes };
    if is_zip(&bytes) || is_gzip(&bytes) {
        return Err(ArchiveError::Unsupported("an archive inside an archive"));
    }
    if bytes.get(257..262) == Some(b"ustar") {
        return Err(ArchiveError::Unsupported("a tar archive"));
    }
    Ok(bytes)
}

/// `cat a.gz b.gz` makes a file of several members.
fn gunzip(mut rest: &[u8], allowance: &mut usize) -> Result<Vec<u8>, ArchiveError> {
    let mut bytes = Vec::new();
    while is_gzip(rest) {
        let mut member = DeflateDecoder::new(gzip::after_header(rest).ok_or(ArchiveError::Damaged)?);
        let start = bytes.len();
        append_within_limits(&mut member, &mut bytes, allowance)?;
        rest = gzip::after_trailer(member.into_inner(), &bytes[start..]).ok_or(ArchiveError::Damaged)?;
    }
    if rest.iter().all(|&byte| byte == 0) { Ok(bytes) } else { Err(ArchiveError::Damaged) }
}

fn append_within_limits(source: &mut dyn Read, bytes: &mut Vec<u8>, allowance: &mut usize) -> Result<(), ArchiveError> {
    let before = bytes.len();
    let outcome = source.take((MAX_BYTES + 1 - before) as u64).read_to_end(bytes);
    *allowance = allowance.saturating_sub(bytes.len() - before);
    outcome.map_err(|_| ArchiveError::Damaged)?;
    if bytes.len() > MAX_BYTES { Err(ArchiveError::FileTooLarge) } else { Ok(()) }
}
