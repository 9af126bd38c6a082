//! The machines behind the chosen devices: which are identical, and how one's devices pair with another's.

mod changes;
mod group;
mod inventory;
mod pairing;

pub use changes::{ChangeKind, DeviceChange};
pub use group::MachineGroup;
pub use inventory::Inventory;

pub(super) use changes::device_changes;
pub(super) use inventory::{DeviceTraits, Fingerprint};
pub(super) use pairing::Pairing;

use std::collections::BTreeSet;

use super::{Column, Mark, group_by};
use crate::report::{Report, Subject};

/// One report, with those of its devices that were chosen.
pub(super) struct ChosenMachine<'a> {
    pub file: &'a str,
    pub report: &'a Report,
    pub inventory: &'a Inventory,
    /// In the report's order, and never empty.
    pub columns: Vec<ChosenColumn<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct ChosenColumn<'a> {
    /// Its place among all the columns.
    pub index: usize,
    /// `None` for a column without a device.
    pub device: Option<&'a DeviceTraits>,
    label: Option<&'a str>,
    mark: Option<Mark>,
}

/// Equal for columns that may be folded: identical devices that the user has not named or marked differently.
pub(super) type FoldKey<'a> = (Option<Fingerprint>, Option<&'a str>, Option<&'static str>);

impl<'a> ChosenColumn<'a> {
    fn new(index: usize, column: &'a Column) -> Self {
        let device = column.position.and_then(|position| column.inventory.device(position));
        Self { index, device, label: column.label.as_deref(), mark: column.mark }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.device.map(|device| device.fingerprint)
    }

    pub fn fold_key(&self) -> FoldKey<'a> {
        (self.fingerprint(), self.label, self.mark.map(Mark::word))
    }
}

impl<'a> ChosenMachine<'a> {
    /// In the order of their first columns.
    pub fn all(columns: &'a [Column]) -> Vec<Self> {
        let machines = group_by(0..columns.len(), |&index| columns[index].machine_id());
        machines.into_iter().map(|indices| Self::new(columns, indices)).collect()
    }

    fn new(columns: &'a [Column], mut indices: Vec<usize>) -> Self {
        indices.sort_by_key(|&index| columns[index].position);
        let first = &columns[indices[0]];
        Self {
            file: &first.file,
            report: first.report,
            inventory: &first.inventory,
            columns: indices.into_iter().map(|index| ChosenColumn::new(index, &columns[index])).collect(),
        }
    }

    pub fn devices(&self) -> Vec<&'a DeviceTraits> {
        self.columns.iter().filter_map(|column| column.device).collect()
    }

    /// The names of the platforms that list no device. They count only when the whole machine is chosen.
    pub fn empty_platforms(&self) -> BTreeSet<&'a str> {
        if !self.is_wholly_chosen() {
            return BTreeSet::new();
        }
        let empty = self.report.platforms.iter().filter(|platform| platform.devices.is_empty());
        empty.filter_map(Subject::name).collect()
    }

    pub fn is_wholly_chosen(&self) -> bool {
        self.devices().len() == self.inventory.devices.len()
    }

    /// Equal for identical machines.
    pub fn identity(&self) -> MachineKey<'a, Option<Fingerprint>> {
        self.key(ChosenColumn::fingerprint)
    }

    /// Equal for machines that may be folded: identical ones that the user has not named or marked differently.
    pub fn fold_key(&self) -> MachineKey<'a, FoldKey<'a>> {
        self.key(ChosenColumn::fold_key)
    }

    fn key<K: Ord>(&self, column_key: fn(&ChosenColumn<'a>) -> K) -> MachineKey<'a, K> {
        let mut columns: Vec<K> = self.columns.iter().map(column_key).collect();
        columns.sort();
        MachineKey {
            columns,
            empty_platforms: self.empty_platforms(),
            problem_ids: self.inventory.problem_ids(),
            program: self.inventory.program,
        }
    }
}

/// What machines are grouped by. The order of their devices plays no part.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct MachineKey<'a, K> {
    columns: Vec<K>,
    empty_platforms: BTreeSet<&'a str>,
    problem_ids: &'a [&'static str],
    program: Option<u64>,
}
