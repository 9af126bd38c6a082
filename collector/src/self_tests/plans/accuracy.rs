//! The maths functions, against the tolerances in the OpenCL C specification's tables of "Relative Error as ULPs".

use std::ops::Range;

use crate::self_tests::needs::is_full_profile;
use crate::self_tests::script::Step::Read;
use crate::self_tests::script::Values;
use crate::self_tests::values::Element;
use crate::self_tests::{Mismatch, Plan, Target};

const POINTS: usize = 128;

enum Reference {
    Unary(fn(f64) -> f64),
    /// With the range of the second argument.
    Binary(fn(f64, f64) -> f64, Range<f64>),
}

/// The ranges keep clear of denormal results, which a device may flush to zero.
struct Function {
    name: &'static str,
    reference: Reference,
    x: Range<f64>,
    ulps: f64,
}

fn unary(name: &'static str, reference: fn(f64) -> f64, x: Range<f64>, ulps: f64) -> Function {
    Function { name, reference: Reference::Unary(reference), x, ulps }
}

fn binary(name: &'static str, reference: fn(f64, f64) -> f64, x: Range<f64>, y: Range<f64>, ulps: f64) -> Function {
    Function { name, reference: Reference::Binary(reference, y), x, ulps }
}

/// The embedded profile allows some functions more.
fn by_profile(target: &Target, full: f64, embedded: f64) -> f64 {
    if is_full_profile(target.device) { full } else { embedded }
}

pub fn exponentials(target: &Target) -> Plan {
    let ulps = by_profile(target, 3.0, 4.0);
    within_tolerance::<f32>(vec![
        unary("exp", libm::exp, -30.0..30.0, ulps),
        unary("exp2", libm::exp2, -30.0..30.0, ulps),
        unary("log", libm::log, 0.01..50.0, ulps),
        unary("log2", libm::log2, 0.01..50.0, ulps),
        unary("log10", libm::log10, 0.01..50.0, ulps),
        binary("pow", libm::pow, 2.0..20.0, 3.0..-5.0, 16.0),
    ])
}

pub fn trigonometry(_: &Target) -> Plan {
    within_tolerance::<f32>(vec![
        unary("sin", libm::sin, -100.0..100.0, 4.0),
        unary("cos", libm::cos, -100.0..100.0, 4.0),
        unary("tan", libm::tan, -10.0..10.0, 5.0),
        unary("asin", libm::asin, -1.0..1.0, 4.0),
        unary("acos", libm::acos, -1.0..1.0, 4.0),
        binary("atan2", libm::atan2, -5.0..5.0, -5.0..5.0, 6.0),
        unary("tanh", libm::tanh, -5.0..5.0, 5.0),
    ])
}

pub fn roots(target: &Target) -> Plan {
    within_tolerance::<f32>(vec![
        binary("division", |x, y| x / y, -1000.0..1000.0, 0.1..30.0, by_profile(target, 2.5, 3.0)),
        unary("sqrt", libm::sqrt, 0.01..1e6, by_profile(target, 3.0, 4.0)),
        unary("rsqrt", |x| 1.0 / x.sqrt(), 0.01..1e6, by_profile(target, 2.0, 4.0)),
        unary("cbrt", libm::cbrt, -1000.0..1000.0, by_profile(target, 2.0, 4.0)),
        binary("hypot", libm::hypot, -100.0..100.0, -100.0..100.0, 4.0),
        unary("erf", libm::erf, -3.0..3.0, 16.0),
    ])
}

pub fn fast(_: &Target) -> Plan {
    within_tolerance::<f32>(vec![
        // 4 + 2|x|, at the end of the range.
        unary("exp", libm::exp, -10.0..10.0, 24.0),
        unary("log", libm::log, 2.5..1000.0, 4.0),
        // An absolute error of 2^-11, for results from 0.5 to 1.
        unary("sin", libm::sin, 0.6..1.5, 8192.0),
        unary("atan", libm::atan, -5.0..5.0, 4096.0),
        // It should keep its usual 16 ULP. Only an error beyond what any function may have with fast maths counts.
        unary("erf", libm::erf, 0.1..3.0, 8192.0),
    ])
}

pub fn fp64(_: &Target) -> Plan {
    within_tolerance::<f64>(vec![
        unary("exp", libm::exp, -300.0..300.0, 3.0),
        unary("log", libm::log, 0.01..50.0, 3.0),
        unary("sin", libm::sin, -100.0..100.0, 4.0),
        unary("atan", libm::atan, -5.0..5.0, 5.0),
        binary("pow", libm::pow, 2.0..20.0, 3.0..-50.0, 16.0),
        binary("powr", libm::pow, 2.0..20.0, 3.0..-50.0, 16.0),
    ])
}

trait Float: Element + Into<f64> {
    /// The gap between 1 and the next number.
    const EPSILON: f64;
    /// How far the host's own result, a double, may be off in this type's ULPs.
    const REFERENCE_ERROR: f64;

    fn nearest(value: f64) -> Self;
}

impl Float for f32 {
    const EPSILON: f64 = f32::EPSILON as f64;
    const REFERENCE_ERROR: f64 = 1e-6;

    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    const EPSILON: f64 = f64::EPSILON;
    const REFERENCE_ERROR: f64 = 1.0;

    fn nearest(value: f64) -> Self {
        value
    }
}

/// One call of a function.
struct Sample {
    call: String,
    exact: f64,
    ulps: f64,
}

fn within_tolerance<T: Float>(functions: Vec<Function>) -> Plan {
    let mut arguments: Vec<T> = Vec::new();
    let mut samples = Vec::new();
    for point in 0..POINTS {
        for function in &functions {
            let x = T::nearest(spread(&function.x, point, 0.618_033_988_7));
            let (y, call, exact) = match &function.reference {
                Reference::Unary(reference) => (x, format!("{}({})", function.name, x.text()), reference(x.into())),
                Reference::Binary(reference, range) => {
                    let y = T::nearest(spread(range, point, 0.414_213_562_3));
                    (y, format!("{}({}, {})", function.name, x.text(), y.text()), reference(x.into(), y.into()))
                }
            };
            arguments.extend([x, y]);
            samples.push(Sample { call, exact, ulps: function.ulps });
        }
    }
    let mut plan = Plan::default();
    let input = plan.buffer(Values::described(&arguments, ", a pair for each call; any will do beside the one below"));
    let results = plan.output::<T>(samples.len());
    plan.launch(POINTS, &[input, results]);
    plan.expect_that(Read(results), samples.len(), move |got: &[T]| check(&samples, got));
    plan
}

/// Steps of an irrational size cover a range evenly, and avoid round numbers after the first.
fn spread(range: &Range<f64>, point: usize, step: f64) -> f64 {
    range.start + (range.end - range.start) * (point as f64 * step).fract()
}

/// Names the call that is furthest outside its tolerance.
fn check<T: Float>(samples: &[Sample], got: &[T]) -> Result<(), Mismatch> {
    let mut worst: Option<(f64, Mismatch)> = None;
    for (sample, &got) in samples.iter().zip(got) {
        let ulp = libm::ldexp(T::EPSILON, libm::ilogb(sample.exact));
        let error = if got.into().is_nan() { f64::INFINITY } else { (got.into() - sample.exact).abs() / ulp };
        let excess = error / (sample.ulps + T::REFERENCE_ERROR);
        if excess > worst.as_ref().map_or(1.0, |(excess, _)| *excess) {
            let expected = format!("{} within {} ULP", T::nearest(sample.exact).text(), sample.ulps);
            let got = if error < 1e6 { format!("{}, {error:.1} ULP off", got.text()) } else { got.text() };
            worst = Some((excess, Mismatch { at: sample.call.clone(), expected, got }));
        }
    }
    match worst {
        Some((_, mismatch)) => Err(mismatch),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tolerance_is_counted_in_units_of_the_last_place() {
        let samples = [Sample { call: "exp(1)".into(), exact: 2.75, ulps: 3.0 }];
        let off_by = |ulps: u32| f32::from_bits(2.75_f32.to_bits() + ulps);
        assert_eq!(check(&samples, &[off_by(3)]), Ok(()));
        assert_eq!(check(&samples, &[off_by(4)]).unwrap_err().got, "2.750001, 4.0 ULP off");
        assert_eq!(check(&samples, &[f32::NAN]).unwrap_err().got, "NaN");
        assert_eq!(check(&samples, &[f32::INFINITY]).unwrap_err().expected, "2.75 within 3 ULP");
    }
}
