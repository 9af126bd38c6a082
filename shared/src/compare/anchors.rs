//! Decides which of the baseline's columns each other column is held against.

use std::collections::HashMap;

use super::DeviceChange;
use super::machines::{ChosenColumn, ChosenMachine, DeviceTraits, FoldKey, Pairing, device_changes};
use crate::report::Position;

/// Whether the baseline's devices are better held against their counterparts than against each other.
pub(super) fn is_worth_pairing(groups: &[Vec<&ChosenMachine>]) -> bool {
    let devices: Vec<_> = groups.iter().map(|members| members[0].devices()).collect();
    let (baseline, others) = (&devices[0], &devices[1..]);
    let has_a_twin = groups[0].len() > 1 && !baseline.is_empty();
    let has_a_relative = others.iter().any(|other| Pairing::new(baseline.clone(), other.clone()).are_related);
    // A machine that lost all its devices, or had none before, has nothing left to be recognised by.
    let all_were_lost = !others.is_empty() && others.iter().all(Vec::is_empty);
    let all_were_added = baseline.is_empty() && others.len() == 1;
    has_a_twin || has_a_relative || all_were_lost || all_were_added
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
) -> (Vec<Option<usize>>, Vec<DeviceChange>) {
    let (own, theirs) = (machine.devices(), baseline.devices());
    let either_is_empty = own.is_empty() || theirs.is_empty();
    let pairing = Pairing::new(theirs, own);
    if !pairing.are_related && !either_is_empty {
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
