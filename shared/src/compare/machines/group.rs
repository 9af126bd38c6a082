//! Machines that are identical, and how they stand to the baseline.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{ChangeKind, ChosenMachine, DeviceChange};
use crate::compare::{group_by, with_count};
use crate::diagnose::{Finding, Severity};
use crate::report::CaptureSummary;

/// Identical machines that are folded together, or a single machine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MachineGroup {
    /// The name of each machine's report.
    pub files: Vec<String>,
    /// For each machine, the indices of its columns, its main device's first.
    pub columns: Vec<Vec<usize>>,
    /// The chosen devices of one machine, such as `Tahiti ×4`.
    pub devices: Vec<String>,
    /// How its devices differ from the baseline's. Empty unless devices are paired.
    pub changes: Vec<DeviceChange>,
    /// Errors and warnings that the baseline does not have: of each rule the first.
    pub new_findings: Vec<Finding>,
    /// Those that only the baseline has, if this report would have shown them.
    pub baseline_findings: Vec<Finding>,
    /// The ids of all its errors.
    pub errors: Vec<&'static str>,
    pub(in crate::compare) program_failures: Option<Rc<BTreeSet<String>>>,
    /// The record of its watched program.
    has_overflowed: bool,
    pub(in crate::compare) capture: Option<Rc<CaptureSummary>>,
}

/// How much a group's difference from the baseline matters. The gravest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::compare) enum Gravity {
    FewerDevices,
    Errors,
    Warnings,
    OtherDifferences,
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
        // A paste holds less evidence than a dump, and a report that is cut off less than a whole one.
        let source = &first.report.source;
        let would_show_them = !source.may_lack_devices() && source.format == baseline.report.source.format;
        Self {
            files: machines.iter().map(|machine| machine.file.into()).collect(),
            columns: machines.iter().map(|machine| indices(machine)).collect(),
            devices: same_name.iter().map(|devices| with_count(&devices[0].name, devices.len())).collect(),
            changes,
            new_findings: problems_only_in(first, baseline),
            baseline_findings: if would_show_them { problems_only_in(baseline, first) } else { Vec::new() },
            errors: first.inventory.ids_of(Severity::Error),
            program_failures: first.inventory.program_failures.clone(),
            has_overflowed: first.inventory.has_overflowed,
            capture: first.inventory.capture.clone(),
        }
    }

    /// `place` is empty, or such as ` in a.json`.
    pub fn overflow_sentence(&self, place: &str) -> Option<String> {
        self.has_overflowed
            .then(|| format!("The program's record overflowed{place}, so some of what it did is not compared."))
    }

    pub fn has_capture(&self) -> bool {
        self.capture.is_some()
    }

    pub(in crate::compare) fn gravity(&self) -> Gravity {
        if self.changes.iter().any(|change| change.kind == ChangeKind::Lost && change.device.is_some()) {
            Gravity::FewerDevices
        } else if self.new_findings.iter().any(|finding| finding.severity == Severity::Error) {
            Gravity::Errors
        } else if !self.new_findings.is_empty() {
            Gravity::Warnings
        } else {
            Gravity::OtherDifferences
        }
    }
}

fn problems_only_in(machine: &ChosenMachine, other: &ChosenMachine) -> Vec<Finding> {
    let own = machine.inventory.problems().filter(|finding| !other.inventory.problem_ids().contains(&finding.id));
    group_by(own, |finding| finding.id).into_iter().map(|of_one_rule| of_one_rule[0].clone()).collect()
}
