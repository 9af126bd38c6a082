//! Arranges the chosen devices: which fold together, which is the baseline, and what each is held against.

use std::cmp::Reverse;

use super::anchors::{Anchors, Relatives, pair_with_baseline};
use super::machines::{ChosenColumn, ChosenMachine};
use super::{Column, DeviceChange, Heading, MachineGroup, SlowColumn, group_by};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Identical machines form one group, in which identical devices share one column.
    pub fold: bool,
    /// The index of a column. Without it, the baseline is the first machine: when folding, of the largest group.
    pub baseline: Option<usize>,
    /// Holds every device against the one baseline, even where it has a counterpart.
    pub side_by_side: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// Those that are compared with each other are neighbours. Otherwise they keep the order of the columns.
    pub headings: Vec<Heading>,
    /// The baseline's group first, then the larger before the smaller.
    pub groups: Vec<MachineGroup>,
    /// The index of the heading that was chosen as the baseline, or else of the baseline machine's first.
    pub baseline: usize,
    /// Each device is held against its counterpart in the baseline machine.
    pub is_paired: bool,
    /// The devices that are much slower than others of their model. That is never a difference.
    pub slow: Vec<SlowColumn>,
}

/// Where one column goes.
struct Placement<'a> {
    column: ChosenColumn<'a>,
    group: usize,
    /// The index of the column that it is held against, which may be its own. `None` without a counterpart.
    against: Option<usize>,
}

impl Layout {
    pub fn new(columns: &[Column], options: Options) -> Self {
        let machines = ChosenMachine::all(columns);
        let Some((baseline, baseline_column)) = choose_baseline(&machines, options) else { return Self::default() };
        let groups = group_machines(&machines, baseline, options.fold);
        let relatives = if options.side_by_side { Relatives::None } else { Relatives::among(&groups) };
        let is_paired = relatives.are_enough_to_pair();
        let anchors = Anchors::new(baseline, baseline_column, options.fold);

        let mut placements = Vec::new();
        let mut machine_groups = Vec::new();
        for (group, members) in groups.iter().enumerate() {
            let mut changes = Vec::new();
            for &machine in members {
                let against = if !is_paired {
                    // A lost device is worth naming, even where too few machines are related to pair the columns.
                    if group > 0 && relatives == Relatives::Few {
                        changes.push(pair_with_baseline(machine, baseline, &anchors, relatives).1);
                    }
                    vec![Some(anchors.main); machine.columns.len()]
                } else if group == 0 {
                    machine.columns.iter().map(|column| Some(anchors.of_baseline_column(column))).collect()
                } else {
                    let (against, own_changes) = pair_with_baseline(machine, baseline, &anchors, relatives);
                    changes.push(own_changes);
                    against
                };
                for (&column, against) in machine.columns.iter().zip(against) {
                    placements.push(Placement { column, group, against });
                }
            }
            machine_groups.push(MachineGroup::new(members, baseline, common_changes(changes)));
        }
        let headings = headings(columns, placements, options.fold);
        let baseline = headings.iter().position(|heading| heading.members.contains(&baseline_column)).unwrap_or(0);
        Self { headings, groups: machine_groups, baseline, is_paired, slow: SlowColumn::all(columns) }
    }

    /// The sets of headings that are compared with each other, each with its baseline first.
    pub fn peer_sets(&self) -> Vec<Vec<usize>> {
        let mut sets = group_by(0..self.headings.len(), |&index| self.headings[index].against);
        for set in &mut sets {
            set.sort_by_key(|&index| index != self.headings[index].against);
        }
        sets
    }
}

/// The baseline's machine, and the index of its column. `None` without any machine.
fn choose_baseline<'m, 'a>(
    machines: &'m [ChosenMachine<'a>],
    options: Options,
) -> Option<(&'m ChosenMachine<'a>, usize)> {
    if let Some(index) = options.baseline
        && let Some(machine) = machines.iter().find(|machine| machine.columns.iter().any(|own| own.index == index))
    {
        return Some((machine, index));
    }
    let machine = if options.fold {
        // Names and marks play no part here: marking a device must not move the baseline.
        let identical = group_by(machines, |machine| machine.identity());
        identical.iter().min_by_key(|members| Reverse(members.len()))?[0]
    } else {
        machines.first()?
    };
    Some((machine, machine.columns[0].index))
}

/// The baseline is the first machine of the first group.
fn group_machines<'m, 'a>(
    machines: &'m [ChosenMachine<'a>],
    baseline: &'m ChosenMachine<'a>,
    fold: bool,
) -> Vec<Vec<&'m ChosenMachine<'a>>> {
    let others = machines.iter().filter(|&machine| !std::ptr::eq(machine, baseline));
    let all = std::iter::once(baseline).chain(others);
    if !fold {
        return all.map(|machine| vec![machine]).collect();
    }
    let mut groups = group_by(all, |machine| machine.fold_key());
    groups[1..].sort_by_key(|members| Reverse(members.len()));
    groups
}

/// The changes of a group's machines, which may differ in which slot was affected.
fn common_changes(of_each_machine: Vec<Vec<DeviceChange>>) -> Vec<DeviceChange> {
    let all_agree = of_each_machine.windows(2).all(|two| two[0] == two[1]);
    let mut changes = of_each_machine.into_iter().next().unwrap_or_default();
    if !all_agree {
        for change in &mut changes {
            change.addresses.clear();
        }
    }
    changes
}

fn headings(columns: &[Column], placements: Vec<Placement>, fold: bool) -> Vec<Heading> {
    let mut folded = if fold {
        group_by(placements, |placement| (placement.group, placement.against, placement.column.fold_key()))
    } else {
        placements.into_iter().map(|placement| vec![placement]).collect()
    };
    folded.sort_by_cached_key(|members| members.iter().map(|placement| placement.column.index).min());

    let mut headings: Vec<Heading> = Vec::new();
    // A heading without a counterpart is a set by itself.
    for peers in group_by(folded, |members| members[0].against.unwrap_or(members[0].column.index)) {
        let holds_anchor =
            |members: &Vec<Placement>| members.iter().any(|member| member.against == Some(member.column.index));
        let baseline = headings.len() + peers.iter().position(holds_anchor).unwrap_or(0);
        for members in &peers {
            let indices = members.iter().map(|member| member.column.index).collect();
            headings.push(Heading { against: baseline, ..Heading::new(columns, indices, members[0].group) });
        }
        headings[baseline].is_baseline = peers.len() > 1;
    }
    headings
}
