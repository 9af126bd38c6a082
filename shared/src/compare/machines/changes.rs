//! Says how a machine's devices differ from the baseline's, in words that hold for one machine and for two.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::models::are_one_model;
use super::{ChosenMachine, DeviceTraits, Pairing};
use crate::compare::basis::are_same_text;
use crate::compare::{group_by, with_count};
use crate::display::first_few;
use crate::report::{PciAddress, Subject};

/// The most that a sentence spells out. JSON has them all.
const MOST_ADDRESSES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceChange {
    pub kind: ChangeKind,
    /// Its name in this machine or, if only the baseline has it, there. `None` for a platform that lists no device.
    pub device: Option<String>,
    pub platform: String,
    /// Its counterpart's name, where that is another.
    pub was: Option<String>,
    /// How many devices of that name this holds for.
    pub count: usize,
    /// How many devices of that name both machines have.
    pub in_both: usize,
    /// How many more of that name its machine has, which are held against devices of another name.
    pub paired_otherwise: usize,
    pub is_software: bool,
    /// Otherwise the report that possibly lacks it shows only chosen devices, or only messages.
    pub other_is_cut_off: bool,
    /// Their PCI addresses, if it is sure which of several equal devices they are.
    pub addresses: Vec<PciAddress>,
}

/// The names are those in JSON. They read as a history, which the words for people never claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    /// Only the baseline has it.
    Lost,
    /// Only this machine has it.
    Added,
    /// Its counterpart is the same model under another name.
    Renamed,
    /// Its counterpart has another name, and nothing shows that it is the same model.
    Replaced,
    /// Only the baseline has it, but this report is cut off or a selection, so the machine may have it too.
    PossiblyLost,
    /// Only this machine has it, but the baseline's report is cut off or a selection.
    PossiblyAdded,
}

impl DeviceChange {
    /// Takes what to call the baseline and this machine. Without a name, the latter is "here".
    pub fn sentence(&self, (baseline, own): (&str, Option<&str>)) -> String {
        let here = own.map_or("here".into(), |name| format!("in {name}"));
        let (name, was) = (self.device.as_deref().unwrap_or_default(), self.was.as_deref().unwrap_or_default());
        let (place, more) = (self.place(), self.in_both + self.count);
        let text = if self.paired_otherwise > 0 {
            format!("{} of its {} {name}{place}", self.count, self.count + self.paired_otherwise)
        } else if self.is_software {
            // An APU's processor has the name of its graphics in its own.
            format!("the software device {}", self.text())
        } else {
            self.text()
        };
        let is_partial = if self.other_is_cut_off { "ends early" } else { "is no full list of devices" };
        match self.kind {
            ChangeKind::Lost if self.in_both > 0 => {
                let which = if self.addresses.is_empty() { String::new() } else { format!("; none{place}") };
                format!("{name}: {} of this model {here}, where {baseline} has {more}{which}", self.in_both)
            }
            ChangeKind::Added if self.in_both > 0 => {
                format!("{name}: {more} of this model {here}, where {baseline} has {}", self.in_both)
            }
            ChangeKind::Lost => format!("Only in {baseline}: {text}"),
            ChangeKind::Added => format!("Only {here}: {text}"),
            ChangeKind::Renamed => format!("Called {was} in {baseline} and {name} {here}"),
            ChangeKind::Replaced => format!("{} {here}, where {baseline} has {was}", with_count(name, self.count)),
            ChangeKind::PossiblyLost => {
                format!("Only in {baseline}, but {} {is_partial}: {text}", own.unwrap_or("this report"))
            }
            ChangeKind::PossiblyAdded => format!("Only {here}, but {baseline} {is_partial}: {text}"),
        }
    }

    /// Such as `Tahiti (Clover)`. It has no comma, since those part the items of a list.
    pub fn list_item(&self) -> String {
        match &self.device {
            Some(device) if self.platform.is_empty() => with_count(device, self.count),
            Some(device) => format!("{} ({})", with_count(device, self.count), self.platform),
            None => format!("the platform {} (no device)", self.platform),
        }
    }

    /// Such as `Tahiti at 0000:03:00.0, on Clover`.
    fn text(&self) -> String {
        match &self.device {
            Some(device) => with_count(device, self.count) + &self.place(),
            None => format!("the platform {}, with no device", self.platform),
        }
    }

    fn place(&self) -> String {
        let mut text = String::new();
        if !self.addresses.is_empty() {
            // A card that is listed several times has one address.
            let distinct = group_by(&self.addresses, |&address| address);
            let addresses = first_few(distinct.iter().map(|equal| equal[0].to_string()), MOST_ADDRESSES);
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

fn may_have_one_name(one: &DeviceTraits, other: &DeviceTraits) -> bool {
    let may_start =
        |part: &DeviceTraits, whole: &DeviceTraits| part.name_may_go_on && whole.name.starts_with(&part.name);
    are_same_text(&one.name, &other.name) || may_start(one, other) || may_start(other, one)
}

/// `chosen` pairs the chosen devices of the two machines.
pub fn device_changes(baseline: &ChosenMachine, machine: &ChosenMachine, chosen: &Pairing) -> Vec<DeviceChange> {
    let (source, baseline_source) = (&machine.report.source, &baseline.report.source);
    let lost_kind = if source.may_lack_devices() { ChangeKind::PossiblyLost } else { ChangeKind::Lost };
    let added_kind = if baseline_source.may_lack_devices() { ChangeKind::PossiblyAdded } else { ChangeKind::Added };
    // A device whose counterpart was merely not chosen is neither lost nor added.
    let lost = Pairing::of_alike(chosen.only_in_baseline.clone(), not_chosen(machine)).only_in_baseline;
    let added = Pairing::of_alike(not_chosen(baseline), chosen.only_in_other.clone()).only_in_other;

    let mut changes = Vec::new();
    changes.extend(lost.into_iter().map(|device| SingleChange { kind: lost_kind, device, was: None }));
    changes.extend(added.into_iter().map(|device| SingleChange { kind: added_kind, device, was: None }));
    for &(before, after) in &chosen.pairs {
        if may_have_one_name(before, after) || !before.has_own_name || !after.has_own_name {
            continue;
        }
        let kind = if are_one_model(before, after) { ChangeKind::Renamed } else { ChangeKind::Replaced };
        changes.push(SingleChange { kind, device: after, was: Some(&before.name) });
    }

    // Once addresses have shifted, nothing says which of several equal devices is the one that changed.
    let addresses_hold = chosen.pairs.iter().all(|(before, after)| before.address == after.address);
    let equal = group_by(changes, |change| (change.kind, &change.device.name, &change.device.platform, change.was));
    let paired_addresses: HashSet<_> = chosen.pairs.iter().map(|(_, own)| own.address).collect();
    let paired_in_baseline = chosen.pairs.iter().counts_by(|(theirs, _)| (&theirs.name, &theirs.platform));
    let paired_here = chosen.pairs.iter().counts_by(|(_, own)| (&own.name, &own.platform));
    let mut in_both = HashMap::new();
    for (_, device) in chosen.pairs.iter().filter(|(theirs, own)| theirs.name == own.name) {
        *in_both.entry((&device.name, &device.platform)).or_default() += 1;
    }
    let mut changes = Vec::new();
    for alike in &equal {
        let in_both = in_both.get(&(&alike[0].device.name, &alike[0].device.platform)).copied().unwrap_or(0);
        // A card that a driver lists twice has one address, which then does not say which entry is meant.
        let is_ambiguous = in_both > 0 && alike.iter().any(|change| paired_addresses.contains(&change.device.address));
        let paired_names = if alike[0].kind == lost_kind { &paired_in_baseline } else { &paired_here };
        let paired = paired_names.get(&(&alike[0].device.name, &alike[0].device.platform)).copied().unwrap_or(0);
        let paired_otherwise = if in_both == 0 { paired } else { 0 };
        changes
            .push(DeviceChange { paired_otherwise, ..counted_change(alike, in_both, addresses_hold && !is_ambiguous) });
    }
    if baseline.is_wholly_chosen() && machine.is_wholly_chosen() {
        changes.extend(empty_platforms_only_in(baseline, machine, lost_kind));
        changes.extend(empty_platforms_only_in(machine, baseline, added_kind));
    }
    for change in &mut changes {
        change.other_is_cut_off =
            if change.kind == lost_kind { source.is_cut_off() } else { baseline_source.is_cut_off() };
    }
    changes
}

/// Such a platform has no device that would show that it has come or gone.
fn empty_platforms_only_in(machine: &ChosenMachine, other: &ChosenMachine, kind: ChangeKind) -> Vec<DeviceChange> {
    // A platform without a name may be any of them.
    let in_other: Option<HashSet<&str>> = other.report.platforms.iter().map(Subject::name).collect();
    let Some(in_other) = in_other else { return Vec::new() };
    let change = |name: &str| DeviceChange {
        kind,
        device: None,
        platform: name.into(),
        was: None,
        count: 0,
        in_both: 0,
        paired_otherwise: 0,
        is_software: false,
        other_is_cut_off: false,
        addresses: Vec::new(),
    };
    machine.empty_platforms().into_iter().filter(|name| !in_other.contains(name)).map(change).collect()
}

fn not_chosen<'a>(machine: &ChosenMachine<'a>) -> Vec<&'a DeviceTraits> {
    let chosen: HashSet<_> = machine.devices().iter().map(|device| device.position).collect();
    machine.inventory.devices.iter().filter(|device| !chosen.contains(&device.position)).collect()
}

fn counted_change(changes: &[SingleChange], in_both: usize, with_addresses: bool) -> DeviceChange {
    let first = &changes[0];
    let addresses = changes.iter().filter_map(|change| change.device.address);
    DeviceChange {
        kind: first.kind,
        device: Some(first.device.name.clone()),
        platform: first.device.platform.clone(),
        was: first.was.map(Into::into),
        count: changes.len(),
        in_both,
        paired_otherwise: 0,
        is_software: first.device.kind.is_software(),
        other_is_cut_off: false,
        addresses: if with_addresses { addresses.collect() } else { Vec::new() },
    }
}
