//! Fetches a property of a platform or a device as programs do.

use std::ptr::null_mut;

use shared::catalogue::Type;
use shared::report::Failure;

use super::buffers::{self, Info};

pub fn fetch(ty: Type, info: &impl Info) -> Result<Vec<u8>, Failure> {
    use Type::*;
    match ty {
        Bool | Uint | Int | Ulong | Size | Version | Flags(_) | Enum(_) | Handle => fetch_number(ty, info),
        _ => buffers::fetch(info),
    }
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
