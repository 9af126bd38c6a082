//! Guesses what a mistyped name was meant to be.

use std::fmt;

use crate::catalogue::known_extensions;

/// An extension that the catalogue lacks, though it has one of nearly that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpellingHint {
    pub written: String,
    pub suggestion: &'static str,
}

impl fmt::Display for SpellingHint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` is no known extension; did you mean `{}`?", self.written, self.suggestion)
    }
}

/// How far a candidate is from what was written. The members are in the order of their weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    edits: usize,
    /// Swapping two characters keeps them all, so `fp46` is nearer to `fp64` than to `fp16`.
    foreign_characters: usize,
    /// For a name that is only the candidate's end, how much of the start it leaves out.
    left_out: usize,
    is_vendor_specific: bool,
}

/// `None` for a known extension, a pattern, and a name that is near to none.
pub(super) fn extension_hint(written: &str) -> Option<SpellingHint> {
    if written.contains('*') || known_extensions().any(|known| known == written) {
        return None;
    }
    Some(SpellingHint { written: written.into(), suggestion: nearest(written, known_extensions())? })
}

/// The candidate that a mistyped or shortened name most likely means.
pub(crate) fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_ascii_lowercase();
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(&written, candidate)?, candidate)));
    near.min().map(|(_, candidate)| candidate)
}

/// `None` when they are too far apart. `written` is in lower case.
fn distance(written: &str, candidate: &str) -> Option<Distance> {
    let most_edits = written.len().div_ceil(3);
    // Counting edits is slow for a long word, whose length already rules it out.
    if written.len() > candidate.len() + most_edits {
        return None;
    }
    let candidate = candidate.to_ascii_lowercase();
    let is_vendor_specific = !candidate.starts_with("cl_khr_");
    if written.len() > 3 && candidate.ends_with(written) {
        let left_out = candidate.len() - written.len();
        return Some(Distance { edits: 1, foreign_characters: 0, left_out, is_vendor_specific });
    }
    let edits = strsim::osa_distance(written, &candidate);
    if edits > most_edits {
        return None;
    }
    let foreign_characters = written.chars().filter(|&c| !candidate.contains(c)).count();
    Some(Distance { edits, foreign_characters, left_out: 0, is_vendor_specific })
}
