//! Atomic operations, with thousands of work-items on each counter.

use crate::self_tests::script::Step::Read;
use crate::self_tests::script::Values;
use crate::self_tests::values::{Element, scattered};
use crate::self_tests::{Plan, Target};

const ITEMS: u32 = 4096;

struct Counter<T> {
    operation: &'static str,
    start: T,
    end: T,
}

fn counter<T>(operation: &'static str, start: T, end: T) -> Counter<T> {
    Counter { operation, start, end }
}

fn contended<T: Element>(counters: Vec<Counter<T>>) -> Plan {
    let starts: Vec<T> = counters.iter().map(|counter| counter.start).collect();
    let ends = counters.iter().map(|counter| counter.end).collect();
    let mut plan = Plan::default();
    let buffer = plan.buffer(Values::listed(&starts));
    plan.launch(ITEMS as usize, &[buffer]);
    plan.expect(Read(buffer), ends, move |index| format!("{} by {ITEMS} work-items", counters[index].operation));
    plan
}

pub fn global(_: &Target) -> Plan {
    contended(vec![
        counter("atomic_add", 0, (0..ITEMS).sum()),
        counter("atomic_inc", 0, ITEMS),
        counter("atomic_sub", 0, (3 * ITEMS).wrapping_neg()),
        counter("atomic_max", 0, ITEMS + 4),
        counter("atomic_min", u32::MAX, 5),
        counter("atomic_or", 0, u32::MAX >> 1),
        counter("atomic_and", u32::MAX, u32::MAX << 29),
        counter("atomic_xor", 0, (0..ITEMS).fold(0, |bits, item| bits ^ (item * item))),
        counter("atomic_cmpxchg", 0, 1),
        counter("the winners of atomic_cmpxchg", 0, 1),
    ])
}

pub fn base_64(_: &Target) -> Plan {
    let items = u64::from(ITEMS);
    contended(vec![
        counter("atom_add", 0, (0..items).map(|item| 0xFFFF_FFF0 + item).sum()),
        counter("atom_sub", 0, (0x8000_0001 * items).wrapping_neg()),
        counter("atom_inc", 0xFFFF_FF00, 0xFFFF_FF00 + items),
        counter("atom_cmpxchg", 0, 1 << 40),
        counter("the winners of atom_cmpxchg", 0, 1),
    ])
}

pub fn extended_64(_: &Target) -> Plan {
    contended(vec![
        counter("atom_max", 0, (u64::from(ITEMS - 1) << 32) + 1),
        counter("atom_min", u64::MAX, 1 << 33),
        counter("atom_or", 0, u64::MAX >> 3),
        counter("atom_and", u64::MAX, u64::MAX << 59),
    ])
}

pub fn local(target: &Target) -> Plan {
    let size = target.power_of_two_group(256);
    let items = ITEMS as usize;
    let mut plan = Plan::default();
    let values = plan.buffer(Values::scattered(items));
    let histogram = plan.buffer(Values::filled(8, 0_u32));
    plan.launch_groups(items / size, size, vec![values.into(), histogram.into()]);
    let mut expected = vec![0_u32; 8];
    for value in scattered(items) {
        expected[value as usize % 8] += 1;
    }
    plan.expect(Read(histogram), expected, |bin| format!("the count in bin {bin}"));
    plan
}
