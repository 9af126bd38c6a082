//! Says which devices a machine has lost, added or renamed, against the baseline.

use std::collections::HashSet;

use super::{ChosenMachine, DeviceTraits, Pairing};
use crate::compare::{group_by, with_count};
use crate::report::{PciAddress, Subject};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceChange {
    pub kind: ChangeKind,
    /// Its name in this machine or, if it is lost, in the baseline. `None` for a platform that lists no device.
    pub device: Option<String>,
    pub platform: String,
    /// Its counterpart's name, if it is renamed or replaced.
    pub was: Option<String>,
    /// How many devices of that name changed so.
    pub count: usize,
    /// Their PCI addresses, if it is sure which of several equal devices they are.
    pub addresses: Vec<PciAddress>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Lost,
    Added,
    Renamed,
    /// Other hardware has taken its place.
    Replaced,
    /// Only the baseline has it, but this report is cut off and may have had it too.
    PossiblyLost,
    /// Only this machine has it, but the baseline's report is cut off.
    PossiblyAdded,
}

impl ChangeKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Lost => "Lost",
            Self::Added => "Added",
            Self::Renamed => "Renamed",
            Self::Replaced => "Replaced",
            Self::PossiblyLost => "Not in this report, which is cut off",
            Self::PossiblyAdded => "Not in the baseline's report, which is cut off",
        }
    }
}

impl DeviceChange {
    /// Such as `Tahiti at 0000:03:00.0, on Clover`.
    pub fn text(&self) -> String {
        let Some(device) = &self.device else { return format!("the platform {}, with no device", self.platform) };
        let mut text = with_count(device, self.count);
        if let Some(was) = &self.was {
            text = format!("{was} → {text}");
        }
        if !self.addresses.is_empty() {
            let addresses: Vec<_> = self.addresses.iter().map(PciAddress::to_string).collect();
            text += &format!(" at {}", addresses.join(", "));
        }
        if !self.platform.is_empty() {
            text += &format!(", on {}", self.platform);
        }
        text
    }
}

/// One device's change, before equal ones are counted together.
struct SingleChange<'a> {
    kind: ChangeKind,
    device: &'a DeviceTraits,
    was: Option<&'a str>,
}

/// `chosen` pairs the chosen devices of the two machines.
pub fn device_changes(baseline: &ChosenMachine, machine: &ChosenMachine, chosen: &Pairing) -> Vec<DeviceChange> {
    let lost_kind = if machine.report.source.incomplete { ChangeKind::PossiblyLost } else { ChangeKind::Lost };
    let added_kind = if baseline.report.source.incomplete { ChangeKind::PossiblyAdded } else { ChangeKind::Added };
    // A device whose counterpart was merely not chosen is neither lost nor added.
    let lost = Pairing::new(chosen.only_in_baseline.clone(), not_chosen(machine)).only_in_baseline;
    let added = Pairing::new(not_chosen(baseline), chosen.only_in_other.clone()).only_in_other;

    let mut changes = Vec::new();
    changes.extend(lost.into_iter().map(|device| SingleChange { kind: lost_kind, device, was: None }));
    changes.extend(added.into_iter().map(|device| SingleChange { kind: added_kind, device, was: None }));
    for &(before, after) in &chosen.pairs {
        if before.name == after.name || !before.has_own_name || !after.has_own_name {
            continue;
        }
        let kind = if is_other_hardware(before, after) { ChangeKind::Replaced } else { ChangeKind::Renamed };
        changes.push(SingleChange { kind, device: after, was: Some(&before.name) });
    }

    // Once addresses have shifted, nothing says which of several equal devices is the one that changed.
    let addresses_hold = chosen.pairs.iter().all(|(before, after)| before.address == after.address);
    let equal = group_by(changes, |change| (change.kind, &change.device.name, &change.device.platform, change.was));
    let mut changes: Vec<_> = equal.iter().map(|changes| counted_change(changes, addresses_hold)).collect();
    if baseline.is_wholly_chosen() && machine.is_wholly_chosen() {
        changes.extend(empty_platforms_only_in(baseline, machine, lost_kind));
        changes.extend(empty_platforms_only_in(machine, baseline, added_kind));
    }
    changes
}

/// Such a platform has no device that would show that it has come or gone.
fn empty_platforms_only_in(machine: &ChosenMachine, other: &ChosenMachine, kind: ChangeKind) -> Vec<DeviceChange> {
    let in_other: HashSet<&str> = other.report.platforms.iter().filter_map(Subject::name).collect();
    let change = |name: &str| DeviceChange {
        kind,
        device: None,
        platform: name.into(),
        was: None,
        count: 0,
        addresses: Vec::new(),
    };
    machine.empty_platforms().into_iter().filter(|name| !in_other.contains(name)).map(change).collect()
}

fn not_chosen<'a>(machine: &ChosenMachine<'a>) -> Vec<&'a DeviceTraits> {
    let chosen: HashSet<_> = machine.devices().iter().map(|device| device.position).collect();
    machine.inventory.devices.iter().filter(|device| !chosen.contains(&device.position)).collect()
}

fn is_other_hardware(before: &DeviceTraits, after: &DeviceTraits) -> bool {
    if before.name_without_versions == after.name_without_versions {
        return false;
    }
    if let (Some(before), Some(after)) = (&before.pci_id, &after.pci_id) {
        return before != after;
    }
    before.compute_units.zip(after.compute_units).is_some_and(|(before, after)| before != after)
}

fn counted_change(changes: &[SingleChange], with_addresses: bool) -> DeviceChange {
    let first = &changes[0];
    let addresses = changes.iter().filter_map(|change| change.device.address);
    DeviceChange {
        kind: first.kind,
        device: Some(first.device.name.clone()),
        platform: first.device.platform.clone(),
        was: first.was.map(Into::into),
        count: changes.len(),
        addresses: if with_addresses { addresses.collect() } else { Vec::new() },
    }
}
