//! The sub-group functions. The driver divides the work-items as it likes, so the kernels report how it did.

use crate::self_tests::script::Step::Read;
use crate::self_tests::script::Values;
use crate::self_tests::values::scattered;
use crate::self_tests::{Mismatch, Plan, Target};

/// A function in the kernel, and its result from the values of a sub-group and a work-item's place in it.
type Operation = (&'static str, fn(&[u32], usize) -> u32);

pub fn reductions(target: &Target) -> Plan {
    in_sub_groups(
        target,
        &[
            ("sub_group_reduce_add", |values, _| values.iter().sum()),
            ("sub_group_reduce_min", |values, _| values.iter().copied().min().unwrap_or(0)),
            ("sub_group_scan_inclusive_add", |values, own| values[..=own].iter().sum()),
            ("sub_group_scan_exclusive_add", |values, own| values[..own].iter().sum()),
        ],
    )
}

pub fn votes(target: &Target) -> Plan {
    in_sub_groups(
        target,
        &[
            ("get_sub_group_size", |values, _| values.len() as u32),
            ("sub_group_broadcast", |values, _| values[0]),
            ("sub_group_any", |values, _| values.iter().any(|value| value % 16 == 0).into()),
            ("sub_group_all", |values, _| values.iter().all(|value| value % 16 != 1).into()),
        ],
    )
}

pub fn shuffle(target: &Target) -> Plan {
    in_sub_groups(target, &[("sub_group_shuffle", |values, own| values[values.len() - 1 - own])])
}

pub fn ballot(target: &Target) -> Plan {
    in_sub_groups(
        target,
        &[
            ("sub_group_ballot_bit_count", |values, _| values.iter().map(|value| value % 2).sum()),
            ("sub_group_broadcast_first", |values, _| values[0]),
        ],
    )
}

fn in_sub_groups(target: &Target, operations: &'static [Operation]) -> Plan {
    let items = target.power_of_two_group(128);
    let count = items * (2 + operations.len());
    let mut plan = Plan::default();
    let values = plan.buffer(Values::scattered(items));
    let results = plan.output::<u32>(count);
    plan.launch_groups(1, items, vec![values.into(), results.into()]);
    plan.expect_that(Read(results), count, move |got: &[u32]| check(got, operations));
    plan
}

/// What one work-item was given, and what it reported.
struct Member<'a> {
    item: usize,
    value: u32,
    sub_group: u32,
    place: u32,
    results: &'a [u32],
}

fn check(got: &[u32], operations: &[Operation]) -> Result<(), Mismatch> {
    let rows = got.chunks(2 + operations.len());
    let values = scattered(rows.len());
    let mut members = Vec::new();
    for (item, row) in rows.enumerate() {
        members.push(Member { item, value: values[item], sub_group: row[0], place: row[1], results: &row[2..] });
    }
    members.sort_by_key(|member| (member.sub_group, member.place));
    for sub_group in members.chunk_by(|a, b| a.sub_group == b.sub_group) {
        check_sub_group(sub_group, operations)?;
    }
    Ok(())
}

fn check_sub_group(members: &[Member], operations: &[Operation]) -> Result<(), Mismatch> {
    let values: Vec<u32> = members.iter().map(|member| member.value).collect();
    for (place, member) in members.iter().enumerate() {
        let compare = |function: &str, expected: u32, got: u32| {
            if got == expected {
                return Ok(());
            }
            let at = format!("{function} in work-item {}, in a sub-group of {}", member.item, members.len());
            Err(Mismatch { at, expected: expected.to_string(), got: got.to_string() })
        };
        compare("get_sub_group_local_id", place as u32, member.place)?;
        for (&(function, compute), &got) in operations.iter().zip(member.results) {
            compare(function, compute(&values, place), got)?;
        }
    }
    Ok(())
}
