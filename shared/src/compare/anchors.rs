//! Decides which of the baseline's columns each other column is held against.

use std::collections::HashMap;

use super::DeviceChange;
use super::machines::{ChosenColumn, ChosenMachine, DeviceTraits, FoldKey, Pairing, device_changes};
use crate::report::Position;

/// How many of the other machines look like the baseline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relatives {
    None,
    /// At most a quarter, as happens by chance among reports from many people.
    Few,
    /// Less than half, as in a fleet with several kinds of node.
    Several,
    /// At least half. A report without a device is then taken for one of them that has lost its devices.
    Most,
}

impl Relatives {
    /// The baseline is the first machine of the first group.
    pub fn among(groups: &[Vec<&ChosenMachine>]) -> Self {
        let baseline = groups[0][0].devices();
        // Without a device on one side, there is nothing to recognise a machine by.
        if baseline.is_empty() {
            return if groups.len() == 2 { Self::Most } else { Self::None };
        }
        let (mut related, mut unrelated) = (groups[0].len() - 1, 0);
        for members in &groups[1..] {
            let devices = members[0].devices();
            if devices.is_empty() {
                continue;
            }
            if Pairing::new(baseline.clone(), devices).are_related {
                related += members.len();
            } else {
                unrelated += members.len();
            }
        }
        match (related, unrelated) {
            (0, 0) if groups.len() > 1 => Self::Most,
            (0, _) => Self::None,
            _ if 3 * related <= unrelated => Self::Few,
            _ if related < unrelated => Self::Several,
            _ => Self::Most,
        }
    }

    pub fn are_enough_to_pair(self) -> bool {
        matches!(self, Self::Several | Self::Most)
    }
}

/// The baseline machine's columns, which the others are held against.
pub(super) struct Anchors<'a> {
    /// The one that stands for the whole machine.
    pub main: usize,
    /// By a device's position. When folding, identical devices share the first one's column.
    by_position: HashMap<Position, usize>,
    by_fold_key: HashMap<FoldKey<'a>, usize>,
    fold: bool,
}

impl<'a> Anchors<'a> {
    pub fn new(baseline: &ChosenMachine<'a>, main: usize, fold: bool) -> Self {
        let mut anchors = Self { main, by_position: HashMap::new(), by_fold_key: HashMap::new(), fold };
        let mut columns = baseline.columns.clone();
        columns.sort_by_key(|column| column.index != main);
        for column in &columns {
            anchors.by_fold_key.entry(column.fold_key()).or_insert(column.index);
            if let Some(device) = column.device {
                anchors.by_position.insert(device.position, anchors.of_baseline_column(column));
            }
        }
        anchors
    }

    /// For a column of the baseline, or of a machine that is folded with it.
    pub fn of_baseline_column(&self, column: &ChosenColumn<'a>) -> usize {
        if self.fold { self.by_fold_key[&column.fold_key()] } else { column.index }
    }

    fn of_baseline_device(&self, device: &DeviceTraits) -> usize {
        self.by_position[&device.position]
    }
}

/// What each of the machine's columns is held against, and how its devices have changed.
pub(super) fn pair_with_baseline(
    machine: &ChosenMachine,
    baseline: &ChosenMachine,
    anchors: &Anchors,
    relatives: Relatives,
) -> (Vec<Option<usize>>, Vec<DeviceChange>) {
    let (own, theirs) = (machine.devices(), baseline.devices());
    let either_is_empty = own.is_empty() || theirs.is_empty();
    let pairing = Pairing::new(theirs, own);
    let is_relative = pairing.are_related || (either_is_empty && relatives == Relatives::Most);
    if !is_relative {
        return (against_the_same_kind(machine, baseline, anchors), Vec::new());
    }
    let counterparts: HashMap<_, _> = pairing.pairs.iter().map(|&(theirs, own)| (own.position, theirs)).collect();
    let mut against = Vec::new();
    for column in &machine.columns {
        let counterpart = column.device.and_then(|device| counterparts.get(&device.position));
        against.push(counterpart.map(|device| anchors.of_baseline_device(device)));
    }
    if either_is_empty {
        // There is no pair, but the rows about the two machines are still to be compared.
        against[0] = Some(anchors.main);
    }
    (against, device_changes(baseline, machine, &pairing))
}

/// For a machine that is unrelated to the baseline: a GPU is held against its first GPU, and so on.
fn against_the_same_kind(machine: &ChosenMachine, baseline: &ChosenMachine, anchors: &Anchors) -> Vec<Option<usize>> {
    let mut first_of_kind = HashMap::new();
    for device in baseline.devices() {
        let anchor = anchors.of_baseline_device(device);
        let first = first_of_kind.entry(device.kind).or_insert(anchor);
        if anchor == anchors.main {
            *first = anchor;
        }
    }
    let anchor = |column: &ChosenColumn| first_of_kind.get(&column.device?.kind).copied();
    machine.columns.iter().map(|column| anchor(column).or(Some(anchors.main))).collect()
}
