//! The gzip wrapping around Deflate data. flate2's own reader brings 16 KB of checksum tables into the page.

use crc::{CRC_32_ISO_HDLC, Crc};

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// The checksum of both gzip and zip.
pub fn checksum(content: &[u8]) -> u32 {
    CRC.checksum(content)
}

/// What follows a member's header.
pub fn after_header(member: &[u8]) -> Option<&[u8]> {
    let (&[0x1F, 0x8B, 8, flags, ..], mut rest) = member.split_first_chunk::<10>()? else { return None };
    let [has_checksum, has_extra, has_name, has_comment] = [1, 2, 3, 4].map(|bit| flags >> bit & 1 == 1);
    if has_extra {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for _ in 0..u8::from(has_name) + u8::from(has_comment) {
        rest = &rest[rest.iter().position(|&byte| byte == 0)? + 1..];
    }
    rest.get(if has_checksum { 2 } else { 0 }..)
}

/// What follows a member's trailer, if that vouches for this content.
pub fn after_trailer<'a>(trailer: &'a [u8], content: &[u8]) -> Option<&'a [u8]> {
    trailer.strip_prefix(&checksum(content).to_le_bytes())?.strip_prefix(&(content.len() as u32).to_le_bytes())
}
