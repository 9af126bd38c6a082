//! A saved page: the viewer's one file, with a packed workspace in an element of its own.

use super::{Unpacker, WorkspaceError};

/// The most that a page may unpack to.
pub(super) const MAX_UNPACKED: usize = 1 << 30;

const OPENING: &str = r#"<script id="workspace" type="text/plain">"#;

/// The page with this packed workspace in place of any that it holds.
pub fn embed(page: &str, packed: &str) -> Option<String> {
    let (before, _, after) = split(page)?;
    Some([before, OPENING, packed, after].concat())
}

/// The packed workspace in a page, if it is a saved one.
pub fn embedded(page: &str) -> Option<&str> {
    // A dump is spared the search, and may quote a page without becoming one.
    if !page.trim_start().starts_with("<!") {
        return None;
    }
    let (_, packed, _) = split(page)?;
    if packed.is_empty() { None } else { Some(packed) }
}

pub fn unpack(packed: &str) -> Result<Unpacker, WorkspaceError> {
    Unpacker::new(packed, MAX_UNPACKED)
}

/// The text before the element, in it, and after it.
fn split(page: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = page.split_once(OPENING)?;
    let (packed, after) = rest.split_at(rest.find('<')?);
    Some((before, packed, after))
}
