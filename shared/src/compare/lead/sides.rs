//! Holds the abilities of two devices against each other, in words.

use std::collections::HashSet;

use super::{MOST_NAMED, Sentence, Tone};
use crate::catalogue::Key;
use crate::compare::abilities::{Abilities, FEATURES, LIMITS, TrialKind};
use crate::compare::group_by;
use crate::compare::machines::DeviceKind;
use crate::display::{listed, listed_up_to, quantity};

/// Limits that differ by less than one part in this many are not worth a sentence. The table has them.
const PARTS: u64 = 50;

/// One of the two devices.
pub(super) struct Side<'a> {
    pub heading: usize,
    pub name: Name,
    pub abilities: &'a Abilities,
}

pub(super) struct Name {
    pub full: String,
    /// For when an earlier sentence has named the driver.
    pub short: String,
}

impl Name {
    pub fn plain(name: String) -> Self {
        Self { full: name.clone(), short: name }
    }
}

pub(super) fn sentences(baseline: &Side, column: &Side) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    if baseline.abilities.fault != column.abilities.fault {
        sentences.extend([baseline, column].into_iter().filter_map(fault));
    }
    let advantages = advantages(baseline, column);
    let has_advantages = !advantages.is_empty();
    sentences.extend(advantages);
    for (one, other) in [(baseline, column), (column, baseline)] {
        sentences.extend(hardware_against_software(one, other).map(|text| one.sentence(Tone::Ability, text)));
    }
    for (one, other) in [(column, baseline), (baseline, column)] {
        sentences.extend(failures(one, other).into_iter().map(|text| one.sentence(Tone::Failure, text)));
    }
    if !has_advantages {
        sentences.push(Sentence { about: None, tone: Tone::Remark, text: agreement(baseline, column) });
    }
    for side in [baseline, column] {
        sentences.extend(silence(side).map(|text| side.sentence(Tone::Remark, text)));
    }
    sentences
}

impl Side<'_> {
    fn sentence(&self, tone: Tone, text: String) -> Sentence {
        // A device's or a file's name keeps its case.
        let text = text.strip_prefix("the baseline ").map(|rest| format!("The baseline {rest}")).unwrap_or(text);
        let text = text.strip_prefix("this one ").map(|rest| format!("This one {rest}")).unwrap_or(text);
        Sentence { about: Some(self.heading), tone, text }
    }

    /// Each respect in words, with whether the report says.
    fn respects(&self) -> Vec<(&'static str, bool)> {
        let Abilities { opencl_c, features, limits, .. } = self.abilities;
        let mut respects = vec![("the newest OpenCL C", opencl_c.is_some())];
        for (feature, has) in FEATURES.iter().zip(features).filter(|(feature, _)| !feature.is_detail) {
            respects.push((feature.words, has.is_some()));
        }
        respects.extend(LIMITS.iter().zip(limits).filter_map(|(limit, value)| Some((limit.noun?, value.is_some()))));
        respects
    }
}

fn fault(side: &Side) -> Option<Sentence> {
    let text = format!("{} does not work: {}.", side.name.full, side.abilities.fault.as_ref()?);
    Some(side.sentence(Tone::Failure, text))
}

fn advantages(baseline: &Side, column: &Side) -> Vec<Sentence> {
    let both_ways = [(baseline, column), (column, baseline)];
    let mut sentences = Vec::new();
    for advantage in [missing_compiler, newer_language, more_features] {
        for (one, other) in both_ways {
            sentences.extend(advantage(one, other).map(|text| one.sentence(Tone::Ability, text)));
        }
    }
    let are_drivers_named = !sentences.is_empty();
    for (one, other) in both_ways {
        let greater = greater_limits(one, other);
        if greater.is_empty() {
            continue;
        }
        let name = if are_drivers_named { &one.name.short } else { &one.name.full };
        sentences.push(one.sentence(Tone::Ability, format!("{name} has {}.", listed(&greater))));
    }
    sentences
}

/// Where that is a fault, the sentence about the fault has said it.
fn missing_compiler(one: &Side, other: &Side) -> Option<String> {
    let is_only_one = one.abilities.has_compiler == Some(false) && other.abilities.has_compiler != Some(false);
    (is_only_one && one.abilities.fault.is_none())
        .then(|| format!("{} has no compiler, and runs only prebuilt binaries.", one.name.full))
}

fn newer_language(one: &Side, other: &Side) -> Option<String> {
    let (newer, older) = (one.abilities.opencl_c?, other.abilities.opencl_c?);
    if newer <= older {
        return None;
    }
    let is_older_skipped = older.major == 2 && one.abilities.skips_opencl_c_2;
    let (name, other_name, newer, older) = (&one.name.full, &other.name.full, newer.short(), older.short());
    Some(if is_older_skipped {
        format!("{name} offers OpenCL C {newer} but not {older}, and {other_name} {older} but not {newer}.")
    } else {
        format!("{name} offers OpenCL C {newer}, and {other_name} only {older}.")
    })
}

fn more_features(one: &Side, other: &Side) -> Option<String> {
    let mut only = Vec::new();
    for (index, feature) in FEATURES.iter().enumerate() {
        let goes_without_saying = feature.part_of.is_some_and(|whole| other.abilities.lacks(whole));
        if one.abilities.features[index] == Some(true) && other.abilities.lacks(feature.words) && !goes_without_saying {
            only.push(feature.words.to_string());
        }
    }
    (!only.is_empty()).then(|| format!("{} has {}, which {} lacks.", one.name.full, listed(&only), other.name.full))
}

fn greater_limits(one: &Side, other: &Side) -> Vec<String> {
    let mut greater = Vec::new();
    let mut told = Vec::new();
    for (index, limit) in LIMITS.iter().enumerate() {
        if let (Some(own), Some(theirs)) = (one.abilities.limits[index], other.abilities.limits[index])
            && own.saturating_sub(theirs) > own / PARTS
        {
            // Many drivers allow as much constant memory as they allow in any buffer.
            if limit.key == Key::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE && told.contains(&(own, theirs)) {
                continue;
            }
            told.push((own, theirs));
            let [own, theirs] = [own, theirs].map(|value| quantity(value, limit.key.unit));
            greater.push(format!("{} ({own} against {theirs})", limit.more));
        }
    }
    greater
}

/// A processor's name, such as `pthread-cortex-a57`, often does not say that it is one.
fn hardware_against_software(one: &Side, other: &Side) -> Option<String> {
    let holds = one.abilities.kind?.is_software() && other.abilities.kind? == DeviceKind::Gpu;
    holds.then(|| format!("{} runs on the processor, not on a GPU.", one.name.short))
}

/// What fails on one, and was seen to work on the other.
fn failures(one: &Side, other: &Side) -> Vec<String> {
    let passed = other.abilities.trials.iter().filter(|trial| trial.passed);
    let passed: HashSet<_> = passed.map(|trial| (trial.kind, &trial.name)).collect();
    let failed =
        one.abilities.trials.iter().filter(|trial| !trial.passed && passed.contains(&(trial.kind, &trial.name)));
    let (name, other_name) = (&one.name.full, &other.name.full);
    let mut sentences = Vec::new();
    for alike in group_by(failed, |trial| trial.kind) {
        let names = listed_up_to(MOST_NAMED, &Vec::from_iter(alike.iter().map(|trial| trial.name.clone())));
        let plural = if alike.len() > 1 { "s" } else { "" };
        sentences.push(match alike[0].kind {
            TrialKind::SelfTest => format!("{name} fails the self-test{plural} {names}, which {other_name} passes."),
            TrialKind::Build => format!("{name} fails to build or fit {names}, which {other_name} builds."),
        });
    }
    sentences
}

/// For two devices of which neither was seen to do more than the other.
fn agreement(one: &Side, other: &Side) -> String {
    let (mut known, mut unknown) = (Vec::new(), 0);
    for ((words, own), (_, theirs)) in one.respects().into_iter().zip(other.respects()) {
        if own && theirs {
            known.push(words.to_string());
        } else {
            unknown += 1;
        }
    }
    if unknown > known.len() {
        return "Too little is recorded to say what one can do that the other cannot.".into();
    }
    let mut limits = one.abilities.limits.iter().zip(&other.abilities.limits);
    let differ_slightly = limits.any(|(own, theirs)| own.is_some() && theirs.is_some() && own != theirs);
    format!("The two are {}alike in {}.", if differ_slightly { "nearly " } else { "" }, listed(&known))
}

/// Names what the report omits or, where that is shorter, what it holds.
fn silence(side: &Side) -> Option<String> {
    let (mut known, mut unknown) = (Vec::new(), Vec::new());
    for (words, is_known) in side.respects() {
        let list = if is_known { &mut known } else { &mut unknown };
        list.push(words.to_string());
    }
    let name = &side.name.short;
    if unknown.is_empty() {
        None
    } else if known.is_empty() {
        Some(format!("The report has none of the lists and limits that tell what {name} can do."))
    } else if known.len() < unknown.len() {
        Some(format!("Of what {name} can do, only {} can be read from the report.", listed(&known)))
    } else {
        Some(format!("Not recorded for {name}: {}.", listed(&unknown)))
    }
}
