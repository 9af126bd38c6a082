//! Folds identical devices into one column.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Column, canonical};
use crate::catalogue::Nature;
use crate::diagnose::{Severity, findings};
use crate::json;
use crate::report::{DeviceRef, Subject};

/// Equal for devices that differ only in their slot, their identifiers and volatile values,
/// and whose machines have the same errors and warnings. It holds for one run only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(at: DeviceRef) -> Self {
        let mut hasher = DefaultHasher::new();
        hash_properties(at.device, &mut hasher);
        hash_properties(at.platform, &mut hasher);
        json::compact(&at.device.image_formats).hash(&mut hasher);
        if let Some(probe) = &at.device.probe {
            let failure = probe.failure.as_ref().map(|failure| (&failure.step, &failure.error));
            (probe.verified, probe.work_group_multiple, &probe.binary_format, failure).hash(&mut hasher);
        }
        let grave = findings(at.report).into_iter().filter(|finding| finding.severity != Severity::Note);
        grave.for_each(|finding| finding.id.hash(&mut hasher));
        Self(hasher.finish())
    }
}

fn hash_properties(subject: &impl Subject, hasher: &mut DefaultHasher) {
    for (key, value) in subject.properties().iter().filter(|(key, _)| key.nature == Nature::Stable) {
        (key, canonical(key, value)).hash(hasher);
    }
    subject.errors().iter().filter(|(key, _)| key.nature == Nature::Stable).for_each(|error| error.hash(hasher));
    subject.properties().unknown.hash(hasher);
}

/// Keeps the first of each set of identical devices, with the others as its twins.
pub fn fold(columns: Vec<Column>) -> Vec<Column> {
    let mut folded: Vec<Column> = Vec::new();
    let mut places = HashMap::new();
    for column in columns {
        let first =
            column.device().map(|device| (device, *places.entry(Fingerprint::of(device)).or_insert(folded.len())));
        match first {
            Some((device, place)) if place < folded.len() => folded[place].twins.push(device),
            _ => folded.push(column),
        }
    }
    folded
}
