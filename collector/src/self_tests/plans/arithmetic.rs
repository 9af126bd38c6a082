//! Arithmetic whose results the specification fixes exactly.

use half::f16;

use crate::self_tests::script::Step::Read;
use crate::self_tests::script::{Argument, Values};
use crate::self_tests::values::Element;
use crate::self_tests::{Plan, Target};

/// An expression in the kernel, and the host's way to its result.
type Operation<T> = (&'static str, fn(T, T) -> T);

/// Each work-item applies every operation to one pair, `a` and `b`.
fn on_pairs<T: Element>(pairs: &[[T; 2]], operations: &[Operation<T>]) -> Plan {
    let mut names = Vec::new();
    let mut expected = Vec::new();
    for &[a, b] in pairs {
        for (expression, compute) in operations {
            names.push(format!("{expression} with a = {} and b = {}", a.text(), b.text()));
            expected.push(compute(a, b));
        }
    }
    let mut plan = Plan::default();
    let input = plan.buffer(Values::listed(pairs.as_flattened()));
    let results = plan.output::<T>(expected.len());
    plan.launch(pairs.len(), &[input, results]);
    plan.expect(Read(results), expected, move |index| names[index].clone());
    plan
}

pub fn integers_32(_: &Target) -> Plan {
    let pairs = [
        [0, 1],
        [7, 3],
        [100, 33],
        [u32::MAX, 2],
        [1 << 31, 31],
        [u32::MAX >> 1, u32::MAX >> 1],
        [3_735_928_559, 4_294_967_289],
        [123_456_789, 65_537],
    ];
    on_pairs::<u32>(
        &pairs,
        &[
            ("a * b", u32::wrapping_mul),
            ("a / b", |a, b| a / b),
            ("a % b", |a, b| a % b),
            ("signed a / b", |a, b| (a as i32 / b as i32) as u32),
            ("signed a >> b", |a, b| (a as i32).wrapping_shr(b) as u32),
            ("mul_hi(a, b)", |a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32),
            ("rotate(a, b)", u32::rotate_left),
            ("clz(a)", |a, _| a.leading_zeros()),
            ("signed add_sat(a, b)", |a, b| (a as i32).saturating_add(b as i32) as u32),
            ("hadd(a, b)", u32::midpoint),
        ],
    )
}

pub fn integers_64(_: &Target) -> Plan {
    let pairs = [
        [0, 1],
        [u64::MAX, 10],
        [1 << 63, 63],
        [1 << 32, (1 << 32) - 1],
        [0x0123_4567_89AB_CDEF, 0x1_0000_0021],
        [0xFEDC_BA98_7654_3210, u64::MAX - 6],
    ];
    on_pairs::<u64>(
        &pairs,
        &[
            ("a * b", u64::wrapping_mul),
            ("a / b", |a, b| a / b),
            ("a % b", |a, b| a % b),
            ("signed a / b", |a, b| (a as i64 / b as i64) as u64),
            ("signed a >> b", |a, b| (a as i64 >> (b % 64)) as u64),
            ("mul_hi(a, b)", |a, b| ((u128::from(a) * u128::from(b)) >> 64) as u64),
            ("rotate(a, b)", |a, b| a.rotate_left((b % 64) as u32)),
            ("clz(a)", |a, _| a.leading_zeros().into()),
        ],
    )
}

pub fn integers_8(_: &Target) -> Plan {
    on_pairs::<u8>(
        &[[0, 1], [255, 255], [200, 100], [128, 1], [127, 250], [17, 9], [99, 130], [64, 4]],
        &[
            ("a * b", u8::wrapping_mul),
            ("add_sat(a, b)", u8::saturating_add),
            ("signed sub_sat(a, b)", |a, b| (a as i8).saturating_sub(b as i8) as u8),
            ("rotate(a, b)", |a, b| a.rotate_left(b.into())),
            ("abs_diff(a, b)", u8::abs_diff),
        ],
    )
}

pub fn fp64(_: &Target) -> Plan {
    on_pairs::<f64>(
        &[[1.0, 1e-15], [0.1, 0.2], [-7.25, 3.0], [1e150, 1e-140], [2.0, 1.000_000_000_1], [123_456_789.123, -0.003]],
        &[
            ("a + b", |a, b| a + b),
            ("a * b", |a, b| a * b),
            ("a / b", |a, b| a / b),
            ("sqrt(fabs(a))", |a, _| a.abs().sqrt()),
            ("fma(a, b, a)", |a, b| libm::fma(a, b, a)),
        ],
    )
}

/// Every result is exact, since a device may round halves either to the nearest or towards zero.
pub fn fp16(_: &Target) -> Plan {
    let pairs = [[1.0, 2.0], [-0.5, 0.25], [3.0, -7.0], [12.5, 4.0], [100.0, 0.125]];
    on_pairs::<f16>(
        &pairs.map(|pair| pair.map(f16::from_f32)),
        &[
            ("a + b", |a, b| a + b),
            ("a * b", |a, b| a * b),
            ("fma(a, b, a)", |a, b| a * b + a),
            ("b * b in a vector", |_, b| b * b),
        ],
    )
}

pub fn half_storage(_: &Target) -> Plan {
    let halves = [1.0, -0.5, 0.333, 1000.0, -32_000.0, 0.001].map(f16::from_f32);
    let mut plan = Plan::default();
    let input = plan.buffer(Values::listed(&halves));
    let out = plan.output::<f16>(halves.len());
    plan.launch(halves.len(), &[input, out]);
    let expected = halves.iter().map(|half| f16::from_f32(-2.0 * half.to_f32())).collect();
    plan.expect(Read(out), expected, move |index| format!("-2 * {}", halves[index]));
    plan
}

pub fn vectors(_: &Target) -> Plan {
    let results: [(&str, [i32; 4]); 8] = [
        ("a * b + 1", [11, -5, 4001, -2999]),
        ("a.wzyx", [-1000, 200, -3, 1]),
        ("(int8)(a, b).odd", [-3, -1000, 2, 3]),
        ("a < b", [-1, -1, 0, -1]),
        ("select(a, b, a < b)", [10, 2, 200, 3]),
        ("shuffle2(a, b, (uint4)(7, 0, 5, 2))", [3, 1, 2, 200]),
        ("(int4)(vload3(1, in), any(a > b))", [-1000, 10, 2, 1]),
        ("convert_char4_sat(a)", [1, -3, 127, -128]),
    ];
    let mut plan = Plan::default();
    let input = plan.buffer(Values::listed(&[1, -3, 200, -1000, 10, 2, 20, 3]));
    let out = plan.output::<i32>(4 * results.len());
    plan.launch(1, &[input, out]);
    let expected = results.iter().flat_map(|(_, vector)| *vector).collect();
    plan.expect(Read(out), expected, move |index| format!("component {} of {}", index % 4, results[index / 4].0));
    plan
}

pub fn conversions(_: &Target) -> Plan {
    type Conversion = (&'static str, fn(f32) -> i32);
    // Rust's `as` saturates and rounds towards zero, like OpenCL's `_sat`.
    let conversions: [Conversion; 8] = [
        ("convert_int_sat(x)", |x| x as i32),
        ("convert_int_sat_rte(x)", |x| x.round_ties_even() as i32),
        ("convert_int_sat_rtp(x)", |x| x.ceil() as i32),
        ("convert_int_sat_rtn(x)", |x| x.floor() as i32),
        ("convert_uchar_sat(x)", |x| (x as u8).into()),
        ("convert_short_sat_rte(x)", |x| (x.round_ties_even() as i16).into()),
        ("round(x)", |x| x.round() as i32),
        ("convert_float_rtz(convert_int_sat(x) | 1)", |x| top_24_bits(x as i32 | 1)),
    ];
    let inputs = [0.5, 1.5, 2.5, -0.5, -2.5, 2.75, 255.5, -7.25, 40_000.5, 16_777_218.0, 3e9, -3e9_f32];
    let mut plan = Plan::default();
    let input = plan.buffer(Values::listed(&inputs));
    let results = plan.output::<i32>(inputs.len() * conversions.len());
    plan.launch(inputs.len(), &[input, results]);
    let expected = inputs.iter().flat_map(|&x| conversions.map(|(_, convert)| convert(x))).collect();
    plan.expect(Read(results), expected, move |index| {
        let (expression, _) = conversions[index % conversions.len()];
        format!("{expression} with x = {}", inputs[index / conversions.len()].text())
    });
    plan
}

/// What a float holds of an integer, when it is rounded towards zero.
fn top_24_bits(number: i32) -> i32 {
    let dropped_bits = number.unsigned_abs().ilog2().saturating_sub(23);
    number - number % (1 << dropped_bits)
}

pub fn structures(_: &Target) -> Plan {
    let structure = |small: u8, large: u32| {
        let mut bytes = vec![small, 0, 0, 0];
        for word in [large, 50, 60] {
            bytes.extend(word.to_ne_bytes());
        }
        Values::listed(&bytes)
    };
    let mut plan = Plan::default();
    let in_memory = plan.buffer(structure(3, 80_000));
    let out = plan.output::<u32>(6);
    plan.launch_groups(1, 1, vec![Argument::Value(structure(9, 70_000)), in_memory.into(), out.into()]);
    let names = ["by_value.small", "by_value.large", "by_value.pair.y", "in_memory->large", "PRIMES[3]", "the size"];
    plan.expect(Read(out), vec![9_u32, 70_000, 60, 80_000, 7, 16], move |index| names[index].into());
    plan
}

pub fn divergent_loops(_: &Target) -> Plan {
    let mut plan = Plan::default();
    let out = plan.output::<u32>(64);
    plan.launch(64, &[out]);
    plan.expect(Read(out), (1..=64).map(collatz_visits).collect(), |item| format!("the result of work-item {item}"));
    plan
}

fn collatz_visits(mut number: u32) -> u32 {
    let mut visits = [0; 8];
    while number != 1 {
        visits[number as usize % 8] += 1;
        number = if number.is_multiple_of(2) { number / 2 } else { 3 * number + 1 };
    }
    visits.into_iter().fold(0, |mixed: u32, count| mixed.wrapping_mul(31).wrapping_add(count))
}
