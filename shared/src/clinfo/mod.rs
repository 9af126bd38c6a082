//! Prints a report as the `clinfo` program would.
//!
//! [`layout`] says what the lines are, `rows` picks those of one platform or device, `wording` writes their
//! values, and `text` and `json` put the document together.

pub(crate) mod ending;
mod errors;
mod json;
pub mod layout;
mod loader;
mod null_platform;
mod options;
mod owner;
mod remarks;
mod rows;
mod selection;
mod text;
mod wording;

pub use options::{Form, Options, Unoffered};
pub use remarks::{listing_failure, remarks};

use crate::report::Report;

/// The release of clinfo whose flags and lines these are.
pub const CLINFO_VERSION: &str = "3.0.25.02.14";

/// What the report does not record is left out.
pub fn print(report: &Report, options: &Options) -> String {
    match options.form {
        Form::Human | Form::Raw => text::document(report, options),
        Form::Json => json::document(report, options),
    }
}
