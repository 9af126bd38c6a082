//! Finds a name among the tables, and puts its facts into sentences.

use super::{Explanation, Kind, terms};
use crate::catalogue::{
    Description, ErrorCode, FEATURE_PREFIX, Key, KnownError, anchor_docs, description, extension_docs,
    known_extensions, purpose,
};
use crate::diagnose::{rule_ids, rules};
use crate::report::substitutes::{Substitute, possible_substitutes};
use crate::requirements::{Profile, nearest};

/// In these, a device may lack what has become core.
const OPTIONAL_IN_CORE: [&str; 6] = [
    "cl_khr_3d_image_writes",
    "cl_khr_depth_images",
    "cl_khr_fp64",
    "cl_khr_il_program",
    "cl_khr_image2d_from_buffer",
    "cl_khr_subgroups",
];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UnknownName {
    #[error("{name} is not known; did you mean {suggestion}?")]
    Mistyped { name: String, suggestion: &'static str },
    #[error("{0} is no error code that clreport knows; it may be a vendor's own, so ask that driver's maker")]
    Code(i32),
    #[error(
        "{0} is not known; name an extension, a feature, a property, an error code, a finding, a self-test or a profile"
    )]
    Other(String),
}

/// Capitals and surrounding spaces do not matter.
pub fn explain(written: &str) -> Result<Explanation, UnknownName> {
    let written = written.trim();
    // As a dump writes it, or as a page prints it.
    if let Ok(code) = written.trim_start_matches("error ").replace('−', "-").parse() {
        if code == terms::NVIDIA_FAULT {
            return Ok(terms::nvidia_fault());
        }
        return error(ErrorCode(code)).ok_or(UnknownName::Code(code));
    }
    let mut names = opencl_names();
    names.extend(rule_ids());
    names.extend(terms::names());
    names.extend(Profile::shipped_names());
    // A requirement names a self-test in this way.
    let bare = terms::name_of_label(written).unwrap_or(written.trim_start_matches("self_test."));
    // In `crash: SIGSEGV` the last part says most, and in `exit: 3` the first.
    let name = bare.rsplit(": ").find_map(|part| names.iter().find(|name| name.eq_ignore_ascii_case(part)));
    if let Some(found) = name.and_then(|name| term(name).or_else(|| profile(name))) {
        return Ok(found);
    }
    Err(match nearest(written, names) {
        Some(suggestion) => UnknownName::Mistyped { name: written.into(), suggestion },
        None => UnknownName::Other(written.into()),
    })
}

/// For a name as a report or a finding spells it. One that is not known is taken for a driver's own extension.
pub fn explain_shown(name: &str) -> Explanation {
    term(name).unwrap_or_else(|| extension(name))
}

pub fn is_finding(id: &str) -> bool {
    rules().any(|rule| rule.id == id)
}

/// Those of the extensions, features, properties and error codes.
pub(super) fn opencl_names() -> Vec<&'static str> {
    let mut names: Vec<_> = known_extensions().collect();
    names.extend(Key::ALL.iter().flat_map(|key| key.names()));
    names.extend(KnownError::ALL.iter().map(|known| known.name));
    names
}

fn term(name: &str) -> Option<Explanation> {
    if let Some(key) = Key::from_name(name) {
        return Some(property(key));
    }
    if let Some(code) = ErrorCode::from_name(name) {
        return error(code);
    }
    if known_extensions().any(|known| known == name) {
        return Some(extension(name));
    }
    finding(name).or_else(|| terms::explain(name))
}

fn extension(name: &str) -> Explanation {
    let mut details = description(name).map(history).unwrap_or_default();
    details.extend(possible_substitutes(name).filter_map(|substitute| alternative(name, substitute)));
    let added: Vec<_> = Key::ALL.iter().filter(|key| key.extensions.contains(&name)).map(|key| key.name).collect();
    if !added.is_empty() {
        details.push(format!("It adds {}.", added.join(", ")));
    }
    let summary = match purpose(name) {
        Some(purpose) => format!("Lets a program {}", lower_first(purpose)),
        None => "clreport has no source that describes it.".into(),
    };
    let kind = if name.starts_with(FEATURE_PREFIX) { Kind::Feature } else { Kind::Extension };
    Explanation { name: name.into(), kind, summary, details, docs: extension_docs(name) }
}

fn history(description: &Description) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(version) = description.core_since {
        let caveat = match description.name {
            name if name.starts_with(FEATURE_PREFIX) => ", and is optional in OpenCL C 3.0",
            name if OPTIONAL_IN_CORE.contains(&name) => ", but a device may still lack it",
            _ => "",
        };
        sentences.push(format!("It became part of OpenCL {}{caveat}.", version.short()));
    }
    if let Some(successor) = description.obsoleted_by {
        sentences.push(format!("{successor} made it obsolete."));
    }
    if let Some(requirement) = description.requires {
        sentences.push(format!("It requires {requirement}."));
    }
    if description.is_experimental {
        sentences.push("It is experimental, and may still change.".into());
    }
    sentences
}

/// `None` where the history has said it already.
fn alternative(name: &str, substitute: Substitute) -> Option<String> {
    match substitute {
        Substitute::Core(_) if description(name)?.core_since.is_some() => None,
        Substitute::Core(since) => Some(format!("OpenCL {} has its own form of it.", since.short())),
        Substitute::Named(other) => Some(format!("{other} gives a program the same ability.")),
        Substitute::Partial(other) => Some(format!("{other} gives some of it.")),
    }
}

fn lower_first(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(1);
    first.to_lowercase() + rest
}

fn property(key: Key) -> Explanation {
    let mut details = vec![format!("It comes with {}, and has the id {:#06X}.", key.provider(), key.id)];
    if !key.unit.symbol().is_empty() {
        details.push(format!("It is given in {}.", key.unit.symbol()));
    }
    if let Some(alias) = key.alias {
        details.push(format!("It is also called {alias}."));
    }
    let summary = format!("{}: {}", key.label, key.explanation);
    Explanation { name: key.name.into(), kind: Kind::Property, summary, details, docs: key.docs() }
}

fn error(code: ErrorCode) -> Option<Explanation> {
    let &KnownError { name, meaning, usual_cause, .. } = code.known()?;
    let extension = code.extension();
    let mut details = vec![format!("Its number is {}.", code.0)];
    details.extend(extension.map(|extension| format!("It comes with {extension}.")));
    details.extend(usual_cause.map(|cause| format!("Usually: {cause}")));
    let docs = extension.map_or_else(|| Some(anchor_docs(name)), extension_docs);
    Some(Explanation { name: name.into(), kind: Kind::Error, summary: meaning.into(), details, docs })
}

fn finding(id: &str) -> Option<Explanation> {
    let rule = rules().find(|rule| rule.id == id)?;
    let details = vec![format!("Fix: {}", rule.fix), "`clreport doctor` words the fix for your own machine.".into()];
    Some(Explanation { name: id.into(), kind: Kind::Finding, summary: rule.evidence.into(), details, docs: None })
}

fn profile(name: &str) -> Option<Explanation> {
    let profile = Profile::shipped(name).ok()?;
    let mut details: Vec<_> =
        profile.requirements.iter().map(|requirement| format!("Requires `{}`", requirement.text)).collect();
    details.extend(profile.notes);
    details.extend(profile.source.map(|source| format!("Source: {source}")));
    details.extend(profile.date.map(|date| format!("Checked against it on {date}.")));
    let summary = format!("What {} needs of a device.", profile.name.as_deref().unwrap_or(name));
    Some(Explanation { name: name.into(), kind: Kind::Profile, summary, details, docs: None })
}
