//! Tells identical devices from different ones.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::catalogue::Nature;
use crate::compare::basis::{canonical, without_spaces};
use crate::compare::noise::NOISY;
use crate::compare::sections::hash_builds;
use crate::report::{DeviceRef, Platform, Subject, Value};

/// Equal for devices that differ only in their slot, their identifiers, volatile values and the noisy numbers.
/// It holds for one run only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Whatever a section compares about a device belongs here too, or folding would hide a difference in it.
    pub fn of(at: DeviceRef) -> Self {
        let mut hasher = DefaultHasher::new();
        hash_stable_properties(at.device, &mut hasher);
        hash_stable_properties(at.platform, &mut hasher);
        at.device.image_formats.hash(&mut hasher);
        if let Some(probe) = &at.device.probe {
            let failure = probe.failure.as_ref().map(|failure| (&failure.step, &failure.error));
            (probe.verified, probe.work_group_multiple, &probe.binary_format, failure).hash(&mut hasher);
        }
        for test in &at.device.tests {
            (&test.name, &test.outcome, &test.error).hash(&mut hasher);
        }
        hash_builds(at.device, &mut hasher);
        Self(hasher.finish())
    }

    pub fn of_platform(platform: &Platform) -> Self {
        let mut hasher = DefaultHasher::new();
        hash_stable_properties(platform, &mut hasher);
        Self(hasher.finish())
    }
}

fn hash_stable_properties(subject: &impl Subject, hasher: &mut DefaultHasher) {
    subject.open_end().hash(hasher);
    for (key, value) in subject.properties().iter().filter(|(key, _)| key.nature == Nature::Stable) {
        match value {
            Value::Number(_) if NOISY.contains(&key) => {}
            Value::Text(text) => (key, without_spaces(text)).hash(hasher),
            _ => (key, canonical(key, value)).hash(hasher),
        }
    }
    for error in subject.errors().iter().filter(|(key, _)| key.nature == Nature::Stable) {
        error.hash(hasher);
    }
    (&subject.properties().unknown, &subject.errors().unknown).hash(hasher);
}
