//! What a link's fragment holds: `share=PACKED`, or `url=ADDRESS` once or more, joined by `&`.

use super::{Unpacker, WorkspaceError};

/// The most that a link may unpack to.
pub(super) const MAX_UNPACKED: usize = 64 << 20;
/// The longest address that Firefox opens; Chromium's is twice that.
pub const MAX_LENGTH: usize = 1 << 20;

const SHARE: &str = "share=";
const URL: &str = "url=";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link<'a> {
    /// A packed workspace.
    Shared(&'a str),
    /// The addresses of reports, perhaps percent-encoded.
    Remote(Vec<&'a str>),
}

impl<'a> Link<'a> {
    /// Reads a whole address, or its fragment with the `#`.
    pub fn parse(address: &'a str) -> Option<Self> {
        let (_, fragment) = address.split_once('#')?;
        let shared = fragment.strip_prefix(SHARE).map(Self::Shared);
        shared.or_else(|| Some(Self::Remote(fragment.strip_prefix(URL)?.split("&url=").collect())))
    }

    pub fn fragment(&self) -> String {
        match self {
            Self::Shared(packed) => format!("#{SHARE}{packed}"),
            Self::Remote(addresses) => format!("#{URL}{}", addresses.join("&url=")),
        }
    }
}

pub fn unpack(packed: &str) -> Result<Unpacker, WorkspaceError> {
    Unpacker::new(packed, MAX_UNPACKED)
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
