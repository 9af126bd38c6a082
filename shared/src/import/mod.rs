//! Reads reports in every supported format, detected by content.

use crate::report::Report;

/// The largest file that is read.
pub const MAX_BYTES: usize = 64 << 20;

/// Says the cause and the next step; the caller puts the file's name in front.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("not a readable dump ({0}); run `clreport` to make a new one")]
    Damaged(#[from] serde_json::Error),
}

/// Every report in a text: at least one.
pub fn read(text: &str) -> Result<Vec<Report>, ImportError> {
    Ok(vec![serde_json::from_str(text)?])
}
