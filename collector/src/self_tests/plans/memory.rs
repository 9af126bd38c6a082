//! Moving data: mapping, copying, sub-buffers and shared virtual memory.

use shared::catalogue::Key;

use crate::self_tests::script::Step::{self, Read, ReadMapped, WriteMapped};
use crate::self_tests::script::{NewObject, Values};
use crate::self_tests::values::scattered;
use crate::self_tests::{Plan, Target};

const WORD: usize = size_of::<u32>();
const COUNT: usize = 256;
/// What these tests' kernels add to each value.
const ADDED: u32 = 1_000_000;

fn raised() -> Vec<u32> {
    scattered(COUNT).into_iter().map(|value| value + ADDED).collect()
}

fn value_name(index: usize) -> String {
    format!("value {index}")
}

pub fn buffer_map(_: &Target) -> Plan {
    through_mappings(NewObject::Buffer(Values::filled(COUNT, 0_u32)))
}

pub fn svm_map(_: &Target) -> Plan {
    through_mappings(NewObject::Shared(Values::filled(COUNT, 0_u32)))
}

fn through_mappings(memory: NewObject) -> Plan {
    let mut plan = Plan::default();
    let memory = plan.create(memory);
    plan.steps.push(WriteMapped(memory, Values::scattered(COUNT)));
    plan.launch(COUNT, &[memory]);
    plan.expect(ReadMapped(memory), raised(), value_name);
    plan
}

pub fn svm_copy(_: &Target) -> Plan {
    let mut plan = Plan::default();
    let memory = plan.create(NewObject::Shared(Values::scattered(COUNT)));
    plan.launch(COUNT, &[memory]);
    plan.expect(Read(memory), raised(), value_name);
    plan
}

pub fn buffer_copy(_: &Target) -> Plan {
    let mut plan = Plan::default();
    let from = plan.buffer(Values::scattered(COUNT));
    let to = plan.buffer(Values::filled(COUNT, 0_u32));
    plan.steps.push(Step::Copy { from, from_offset: 3 * WORD, to, to_offset: 10 * WORD, size: 101 * WORD });
    let mut expected = vec![0; COUNT];
    expected[10..111].copy_from_slice(&scattered(COUNT)[3..104]);
    plan.expect(Read(to), expected, value_name);
    plan
}

pub fn buffer_fill(_: &Target) -> Plan {
    let pattern = 0x0102_0304;
    let mut plan = Plan::default();
    let buffer = plan.buffer(Values::scattered(COUNT));
    plan.steps.push(Step::Fill { buffer, pattern, offset: 5 * WORD, size: 99 * WORD });
    let mut expected = scattered(COUNT);
    expected[5..104].fill(pattern);
    plan.expect(Read(buffer), expected, value_name);
    plan
}

pub fn sub_buffer(target: &Target) -> Plan {
    // A sub-buffer must start at a multiple of this property, which counts bits.
    let start = (target.size(Key::CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32).clamp(32, 1 << 16);
    let total = start + 2 * COUNT;
    let mut plan = Plan::default();
    let whole = plan.buffer(Values::scattered(total));
    let part = plan.create(NewObject::SubBuffer { of: whole, offset: start * WORD, size: COUNT * WORD });
    plan.launch(COUNT, &[part]);
    let mut expected = scattered(total);
    for value in &mut expected[start..start + COUNT] {
        *value += ADDED;
    }
    plan.expect(Read(whole), expected, value_name);
    plan
}
