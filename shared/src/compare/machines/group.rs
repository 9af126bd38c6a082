//! Machines that are identical, and how they stand to the baseline.

use super::{ChosenMachine, DeviceChange};
use crate::compare::{group_by, with_count};
use crate::diagnose::Finding;

/// Identical machines that are folded together, or a single machine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MachineGroup {
    /// The name of each machine's report.
    pub files: Vec<String>,
    /// For each machine, the indices of its columns.
    pub columns: Vec<Vec<usize>>,
    /// The chosen devices of one machine, such as `Tahiti ×4`.
    pub devices: Vec<String>,
    /// Empty unless it is related to the baseline.
    pub changes: Vec<DeviceChange>,
    /// Errors and warnings that the baseline does not have: of each rule the first.
    pub new_findings: Vec<Finding>,
    /// Those that only the baseline has.
    pub baseline_findings: Vec<Finding>,
}

impl MachineGroup {
    /// `machines` is not empty.
    pub(in crate::compare) fn new(
        machines: &[&ChosenMachine],
        baseline: &ChosenMachine,
        changes: Vec<DeviceChange>,
    ) -> Self {
        let first = machines[0];
        let indices = |machine: &ChosenMachine| machine.columns.iter().map(|column| column.index).collect();
        let same_name = group_by(first.devices(), |&device| &device.name);
        Self {
            files: machines.iter().map(|machine| machine.file.into()).collect(),
            columns: machines.iter().map(|machine| indices(machine)).collect(),
            devices: same_name.iter().map(|devices| with_count(&devices[0].name, devices.len())).collect(),
            changes,
            new_findings: problems_only_in(first, baseline),
            baseline_findings: problems_only_in(baseline, first),
        }
    }
}

fn problems_only_in(machine: &ChosenMachine, other: &ChosenMachine) -> Vec<Finding> {
    let own = machine.inventory.problems().filter(|finding| !other.inventory.problem_ids().contains(&finding.id));
    group_by(own, |finding| finding.id).into_iter().map(|of_one_rule| of_one_rule[0].clone()).collect()
}
