//! A program's source with the files that it includes.

use std::ffi::c_char;
use std::sync::Arc;

use crate::cl::{self, Handle, Opaque};
use crate::headers::{Embedded, Gathered, gather, words};
use crate::objects;
use crate::protocol::capture::{Header, Unit};

/// What a call is about to compile. `None` unless the layer has the program's source.
pub unsafe fn of_build(program: Handle, options: *const c_char, headers: &[Handle], names: Opaque) -> Option<Unit> {
    let source = source_of(program)?;
    let names = cl::items(names.cast::<*const c_char>(), headers.len());
    let named = headers.iter().zip(names).filter_map(|(&header, &name)| {
        Some((String::from_utf8_lossy(cl::string(name)).into_owned(), source_of(header)?))
    });
    let Gathered { code, headers, options } = gather(&source, words(cl::string(options)), &Embedded::from_iter(named));
    let headers = headers.into_iter().map(|found| Header { name: found.name, text: found.text.to_vec() }).collect();
    Some(Unit { code, headers, options, ..Unit::default() })
}

pub fn source_of(program: Handle) -> Option<Arc<[u8]>> {
    objects::lock().programs.get(program)?.given_source.clone()
}
