//! What a link's fragment holds: `share=PACKED`, or `url=ADDRESS` once or more, joined by `&`.

use percent_encoding::percent_decode_str;

use super::pack::is_base64_digit;
use super::{Unpacker, WorkspaceError};

/// The most that a link may unpack to.
pub(super) const MAX_UNPACKED: usize = 64 << 20;
/// The longest address that Firefox opens; Chromium's is twice that.
pub const MAX_LENGTH: usize = 1 << 20;

const SHARE: &str = "#share=";
const FIRST_URL: &str = "#url=";
const NEXT_URL: &str = "&url=";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// A packed workspace, perhaps with the letters of the words that followed it.
    Shared(String),
    /// The addresses of reports.
    Remote(Vec<String>),
}

impl Link {
    /// Finds a link in an address or in a message, where punctuation may follow it and mail may have wrapped it.
    pub fn find(text: &str) -> Option<Self> {
        let text = join_wrapped_lines(text);
        if let Some((_, rest)) = text.split_once(SHARE) {
            // An address bar turns the line breaks and quotation marks of a mail into escapes.
            let rest = percent_decode_str(rest).decode_utf8_lossy();
            let is_filler = |c: &char| c.is_whitespace() || matches!(c, '>' | '=');
            let packed = rest.chars().filter(|c| !is_filler(c)).take_while(|&c| is_base64_digit(c));
            return Some(Self::Shared(packed.collect()));
        }
        let (_, rest) = text.split_once(FIRST_URL)?;
        let fragment = without_final_punctuation(rest.split_whitespace().next()?);
        Some(Self::Remote(fragment.split(NEXT_URL).map(decode_address).collect()))
    }

    pub fn fragment(&self) -> String {
        match self {
            Self::Shared(packed) => format!("{SHARE}{packed}"),
            Self::Remote(addresses) => format!("{FIRST_URL}{}", addresses.join(NEXT_URL)),
        }
    }
}

pub fn unpack(packed: &str) -> Result<Unpacker, WorkspaceError> {
    Unpacker::new(packed, MAX_UNPACKED)
}

/// A line continues the one above when it is a single word, or ends a link that was opened with `<`.
fn join_wrapped_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.lines() {
        let line = line.trim_start_matches(['>', ' ', '\t']).trim_end();
        let first_word = line.split_whitespace().next().unwrap_or_default();
        let continues = !line.is_empty() && (first_word == line || first_word.contains('>'));
        if !continues {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

/// An address less the full stop or the bracket of the sentence around it.
pub fn without_final_punctuation(text: &str) -> &str {
    // A closing bracket belongs to an address that also holds the opening one.
    let mut unopened = text.matches([')', ']']).count().saturating_sub(text.matches(['(', '[']).count());
    let mut address = text;
    loop {
        address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '>', '"', '\'', '`', '”', '’']);
        match address.strip_suffix([')', ']']) {
            Some(shorter) if unopened > 0 => address = shorter,
            _ => return address,
        }
        unopened -= 1;
    }
}

/// An address that was written out plainly keeps its own escapes.
fn decode_address(address: &str) -> String {
    if address.contains("://") { address.into() } else { percent_decode_str(address).decode_utf8_lossy().into() }
}

/// The address of the bare file behind a page of GitHub's, which itself refuses other origins.
pub fn raw_address(address: &str) -> String {
    let bare = address.split(['?', '#']).next().unwrap_or(address);
    let parts: Vec<_> = bare.trim_end_matches('/').split('/').collect();
    match parts[..] {
        ["https:", "", "github.com", owner, repository, "blob" | "raw", ref path @ ..] => {
            format!("https://raw.githubusercontent.com/{owner}/{repository}/{}", path.join("/"))
        }
        ["https:", "", "gist.github.com", owner, gist] => {
            format!("https://gist.githubusercontent.com/{owner}/{gist}/raw")
        }
        ["https:", "", "gist.github.com", ref path @ ..] if path.get(2) == Some(&"raw") => {
            format!("https://gist.githubusercontent.com/{}", path.join("/"))
        }
        _ => address.into(),
    }
}
