//! Questions about many devices at once: listing, coverage, and what the failing ones share.
//!
//! Each function takes a slice of devices and answers with indices into it.

mod attributes;
mod charts;
mod coverage;
mod fisher;
mod list;
mod triage;

pub use charts::{Bar, Chart, charts};
pub use coverage::{Coverage, Share, coverage};
pub use list::{Field, Query, SortKey};
pub use triage::{Clue, Ranking, Strength, Tally, rank};
