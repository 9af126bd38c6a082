//! Fetches a property of a platform or a device as programs do.

use std::ptr::null_mut;

use shared::catalogue::Type;
use shared::report::Failure;

use super::buffers::{self, Info};

/// For a reply whose size is not asked first.
const AMPLE_ROOM: usize = 64 << 10;

pub fn fetch(ty: Type, info: &impl Info) -> Result<Vec<u8>, Failure> {
    if ty.is_one_number() { fetch_number(ty, info) } else { buffers::fetch(info) }
}

/// Makes one call, with a buffer.
pub fn fetch_at_once(ty: Type, info: &impl Info) -> Result<Vec<u8>, Failure> {
    if ty.is_one_number() {
        return buffers::fetch_sized(ty.element_size(), &|room, value, _| info(room, value, null_mut()));
    }
    let reply = buffers::fetch_sized(AMPLE_ROOM, info)?;
    if reply.len() == AMPLE_ROOM { Err(Failure::BadReply("no size".into())) } else { Ok(reply) }
}

/// Programs fetch a number without asking for its size, so drivers that work can get that question wrong.
fn fetch_number(ty: Type, info: &impl Info) -> Result<Vec<u8>, Failure> {
    let width = ty.element_size();
    match buffers::size(info) {
        // PoCL 3 gives a bitfield in 32 bits, which a program reads into its zeroed 64. A `cl_ulong` could have
        // lost its upper half that way.
        Ok(4) if matches!(ty, Type::Flags(_) | Type::Size) && cfg!(target_endian = "little") => {
            buffers::fetch_sized(width, &|room, value, _| info(room, value, null_mut()))
        }
        announced => buffers::fetch_sized(announced.unwrap_or(width), info),
    }
}
