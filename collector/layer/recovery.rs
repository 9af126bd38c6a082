//! Notices when something that failed succeeds later, on the same device.

use crate::protocol::events::{Attempt, Event, EventId, Retry};
use crate::protocol::journal::{Section, id_of};
use crate::{cl, objects, session};

/// How many failed attempts a process remembers.
const MAX_FAILED: usize = 256;
/// Programs retry with a half or a quarter, or split the data. Something far smaller is for another purpose.
const MOST_SHRINKING: u64 = 16;

#[derive(Default)]
pub struct FailedAttempts(Vec<Failed>);

struct Failed {
    retry: Retry,
    owed: Owed,
}

/// What later launches of a kernel must do to make up for one that failed. Nothing for other calls.
#[derive(Default)]
pub struct Owed {
    items: u64,
    /// Either is enough, as a tuner keeps the number of groups and shrinks them.
    groups: u64,
    /// A launch in the same groups is no second try, but the program's next piece of work.
    refused_group: Option<Vec<u64>>,
}

/// The sizes of a launch that succeeded. Empty for other calls.
#[derive(Default)]
pub struct Sizes {
    pub global: Vec<u64>,
    pub local: Vec<u64>,
}

impl Owed {
    pub fn after(code: i32, global: &[u64], local: &[u64]) -> Self {
        if global.is_empty() {
            return Self::default();
        }
        // The global size may have been rounded up to whole groups.
        let padding = local.iter().map(|size| size.saturating_sub(1)).chain(std::iter::repeat(0));
        let needed = global.iter().zip(padding).map(|(size, padding)| size.saturating_sub(padding));
        Self {
            items: needed.fold(1, u64::saturating_mul).div_euclid(MOST_SHRINKING).max(1),
            groups: groups_in(global, local),
            refused_group: (code == cl::INVALID_WORK_GROUP_SIZE && !local.is_empty()).then(|| local.into()),
        }
    }

    fn take_off(&mut self, done: &Sizes) {
        if self.refused_group.as_ref() != Some(&done.local) {
            self.items = self.items.saturating_sub(done.global.iter().copied().fold(1, u64::saturating_mul));
            self.groups = self.groups.saturating_sub(groups_in(&done.global, &done.local));
        }
    }

    fn is_paid(&self) -> bool {
        self.items == 0 || self.groups == 0
    }
}

/// Where the driver chooses, each work-item may be a group.
fn groups_in(global: &[u64], local: &[u64]) -> u64 {
    let sides = global.iter().zip(local.iter().chain(std::iter::repeat(&1)));
    sides.map(|(size, group)| size.div_ceil(*group.max(&1))).fold(1, u64::saturating_mul)
}

impl FailedAttempts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, retry: Retry, owed: Owed) {
        if let Some(known) = self.0.iter_mut().find(|known| known.retry == retry) {
            known.owed = owed;
            return;
        }
        if self.0.len() == MAX_FAILED {
            self.0.remove(0);
        }
        self.0.push(Failed { retry, owed });
    }

    /// Takes those that this success makes up for. An allocation that was itself a retry stands for the one before.
    pub fn take_recovered(&mut self, success: &Attempt, sizes: &Sizes, device: Option<EventId>) -> Vec<Retry> {
        let is_same_device = |failed: &Failed| failed.retry.device.is_none() || failed.retry.device == device;
        for failed in self.0.iter_mut().filter(|failed| is_same_device(failed) && failed.retry.attempt == *success) {
            failed.owed.take_off(sizes);
        }
        let mut recovered: Vec<Retry> = Vec::new();
        loop {
            let is_recovered = |failed: &Failed| {
                let mut retries = recovered.iter().map(|retry| &retry.attempt).chain([success]);
                is_same_device(failed)
                    && failed.owed.is_paid()
                    && retries.any(|retry| makes_up_for(retry, &failed.retry.attempt))
            };
            let Some(place) = self.0.iter().position(is_recovered) else { return recovered };
            recovered.push(self.0.remove(place).retry);
        }
    }
}

fn makes_up_for(retry: &Attempt, failed: &Attempt) -> bool {
    match (retry, failed) {
        (Attempt::Buffer(size), Attempt::Buffer(wanted)) | (Attempt::Image(size), Attempt::Image(wanted)) => {
            size.saturating_mul(MOST_SHRINKING) >= *wanted
        }
        _ => retry == failed,
    }
}

/// Records each failed attempt that this one makes up for.
pub fn succeeded(attempt: &Attempt, device: Option<EventId>) {
    succeeded_with(attempt, &Sizes::default(), device);
}

/// For a launch.
pub fn succeeded_with(attempt: &Attempt, sizes: &Sizes, device: Option<EventId>) {
    let recovered = objects::lock().failed_attempts.take_recovered(attempt, sizes, device);
    for retry in recovered {
        session::record(section_of(Some(&retry.attempt)), id_of(&retry), || Event::Recovered(retry));
    }
}

pub fn section_of(attempt: Option<&Attempt>) -> Section {
    match attempt {
        Some(Attempt::Build(_) | Attempt::Launch(_)) => Section::FailedBuildsAndLaunches,
        _ => Section::OtherFailures,
    }
}
