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

use super::{Column, Mark, group_by};
use crate::report::Report;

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

    /// Equal for machines with identical devices, in any order, and the same errors and warnings.
    pub fn identity(&self) -> (Vec<Option<Fingerprint>>, &'a [&'static str]) {
        let mut fingerprints: Vec<_> = self.columns.iter().map(ChosenColumn::fingerprint).collect();
        fingerprints.sort();
        (fingerprints, self.inventory.problem_ids())
    }

    /// Equal for machines that may be folded: identical ones that the user has not named or marked differently.
    pub fn fold_key(&self) -> (Vec<FoldKey<'a>>, &'a [&'static str]) {
        let mut keys: Vec<_> = self.columns.iter().map(ChosenColumn::fold_key).collect();
        keys.sort();
        (keys, self.inventory.problem_ids())
    }
}
