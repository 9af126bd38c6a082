//! What a name means: an extension, a feature, a property, an error code, a finding or a shipped profile.

mod errors;
mod extensions;
mod findings;
mod look_up;

use serde::Serialize;

use crate::catalogue::Version;
use crate::display::wrap_prose;
pub(crate) use errors::error_text;
pub use look_up::{UnknownName, explain};

#[derive(Debug, PartialEq, Serialize)]
pub struct Explanation {
    pub name: String,
    pub kind: Kind,
    pub summary: String,
    /// In sentences.
    pub details: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Extension,
    Feature,
    Property,
    Error,
    Finding,
    Profile,
}

impl Explanation {
    /// For a terminal, wrapped when there is a width.
    pub fn text(&self, width: Option<usize>) -> String {
        let kind = match self.kind {
            Kind::Extension => "an extension",
            Kind::Feature => "an OpenCL C feature",
            Kind::Property => "a property",
            Kind::Error => "an error code",
            Kind::Finding => "a finding of clreport doctor",
            Kind::Profile => "a profile for clreport check --app",
        };
        let width = width.map_or(usize::MAX, |width| width.min(100).saturating_sub(2));
        let mut text = format!("{}, {kind}\n", self.name);
        for paragraph in [&self.summary].into_iter().chain(&self.details).chain(&self.url) {
            for line in wrap_prose(paragraph, width) {
                text += &format!("  {line}\n");
            }
        }
        text
    }
}

/// One row of the table of extensions and features.
struct Description {
    name: &'static str,
    /// What it lets a program do.
    purpose: &'static str,
    core_since: Option<Version>,
    obsoleted_by: Option<&'static str>,
    requires: Option<&'static str>,
    is_experimental: bool,
}

impl Description {
    const fn core(self, major: u16, minor: u16) -> Self {
        Self { core_since: Some(Version::new(major, minor, 0)), ..self }
    }

    const fn obsoleted_by(self, successor: &'static str) -> Self {
        Self { obsoleted_by: Some(successor), ..self }
    }

    const fn requires(self, requirement: &'static str) -> Self {
        Self { requires: Some(requirement), ..self }
    }

    const fn experimental(self) -> Self {
        Self { is_experimental: true, ..self }
    }
}
