//! A comparison, or a report's summary, as text to take elsewhere. Exporters format; callers write.
//!
//! In every one, what a report says stays text.

mod csv;
mod html;
mod json;
mod markdown;
mod markdown_summary;
mod text;
mod wording;

pub use csv::csv;
pub use html::html;
pub use json::json;
pub use markdown::{ISSUE_LIMIT, markdown};
pub use markdown_summary::markdown_summary;
pub use text::text;
