//! A program's requirements, kept in a small file.

use super::{Outcome, Requirement, SpellingHint, SyntaxError, spelling, working};
use crate::report::DeviceRef;

const MAX_BYTES: usize = 1 << 20;

const SHIPPED: [(&str, &str); 7] = [
    ("darktable", include_str!("profiles/darktable.txt")),
    ("hashcat", include_str!("profiles/hashcat.txt")),
    ("llama.cpp", include_str!("profiles/llama.cpp.txt")),
    ("gromacs", include_str!("profiles/gromacs.txt")),
    ("chipstar", include_str!("profiles/chipstar.txt")),
    ("adaptivecpp", include_str!("profiles/adaptivecpp.txt")),
    ("opencv", include_str!("profiles/opencv.txt")),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub name: Option<String>,
    /// Where the requirements were read.
    pub source: Option<String>,
    /// When the profile was last held against that source.
    pub date: Option<String>,
    pub notes: Vec<String>,
    pub requirements: Vec<Requirement>,
}

/// Says the cause and the next step; the caller puts the file's name in front.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    #[error("line {line}: {error}")]
    Syntax { line: usize, error: SyntaxError },
    #[error(
        "line {line}: `{key}:` is no heading; use `name:`, `source:`, `date:` or `note:`, or start a comment with #"
    )]
    UnknownHeading { line: usize, key: String },
    #[error("holds no requirement; write one on each line, such as `cl_khr_fp64`")]
    Empty,
    #[error("larger than {} MiB, so not a file of requirements; check the name", MAX_BYTES >> 20)]
    TooLarge,
    #[error("no profile is called `{name}`; {advice}")]
    NotShipped { name: String, advice: String },
}

impl Profile {
    /// The names that [`Profile::shipped`] takes.
    pub fn shipped_names() -> [&'static str; 7] {
        SHIPPED.map(|(name, _)| name)
    }

    pub fn shipped(name: &str) -> Result<Self, ProfileError> {
        Self::parse(Self::shipped_text(name)?)
    }

    /// Quicker than a [`verdict`](super::verdict), for judging many devices.
    pub fn outcome(&self, device: DeviceRef) -> Outcome {
        let written = self.requirements.iter().map(|requirement| requirement.outcome(device));
        let works = working::obstacle(device).map_or(Outcome::Meets, |obstacle| obstacle.outcome);
        written.fold(works, Outcome::min)
    }

    /// The [likely typos](Requirement::spelling_hints) of all its requirements.
    pub fn spelling_hints(&self) -> Vec<SpellingHint> {
        self.requirements.iter().flat_map(Requirement::spelling_hints).collect()
    }

    /// The profile's file, to show or to start one's own from.
    pub fn shipped_text(name: &str) -> Result<&'static str, ProfileError> {
        if let Some((_, text)) = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Ok(text);
        }
        let names = Self::shipped_names();
        let advice = match spelling::nearest(name, names) {
            Some(near) => format!("did you mean `{near}`? There are {}", names.join(", ")),
            None => format!("there are {}", names.join(", ")),
        };
        Err(ProfileError::NotShipped { name: name.into(), advice })
    }

    pub fn parse(text: &str) -> Result<Self, ProfileError> {
        if text.len() > MAX_BYTES {
            return Err(ProfileError::TooLarge);
        }
        let mut profile = Self::default();
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let line = line.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '>' | '\u{feff}'));
            if !(line.is_empty() || line.starts_with('#') || line.starts_with("```")) {
                profile.read_line(number, line)?;
            }
        }
        if profile.requirements.is_empty() { Err(ProfileError::Empty) } else { Ok(profile) }
    }

    fn read_line(&mut self, line: usize, text: &str) -> Result<(), ProfileError> {
        let heading = text.split_once(':').filter(|(key, _)| key.trim_end().chars().all(|c| c.is_ascii_alphabetic()));
        let Some((key, value)) = heading else {
            self.requirements.push(Requirement::parse(text).map_err(|error| ProfileError::Syntax { line, error })?);
            return Ok(());
        };
        let value = value.trim().to_string();
        match key.trim_end().to_ascii_lowercase().as_str() {
            "name" => self.name = Some(value),
            "source" => self.source = Some(value),
            "date" => self.date = Some(value),
            "note" => self.notes.push(value),
            _ => return Err(ProfileError::UnknownHeading { line, key: key.into() }),
        }
        Ok(())
    }
}
