//! The numbers that tests put into buffers.

use std::fmt::Debug;

use bytemuck::Pod;
use half::f16;

use super::script::Values;

/// A scalar type of OpenCL C.
pub trait Element: Pod + PartialEq + Debug {
    const NAME: &str;

    fn text(self) -> String {
        let text = format!("{self:?}");
        text.strip_suffix(".0").unwrap_or(&text).into()
    }
}

impl Element for u8 {
    const NAME: &str = "uchar";
}
impl Element for i32 {
    const NAME: &str = "int";
}
impl Element for u32 {
    const NAME: &str = "uint";
}
impl Element for u64 {
    const NAME: &str = "ulong";
}
impl Element for f16 {
    const NAME: &str = "half";
}
impl Element for f32 {
    const NAME: &str = "float";
}
impl Element for f64 {
    const NAME: &str = "double";
}

/// Numbers below 4,096 in no order. [`Values::scattered`] gives the formula.
pub fn scattered(count: usize) -> Vec<u32> {
    (1..=count as u32).map(|place| place.wrapping_mul(2_654_435_761) >> 20).collect()
}

impl Values {
    /// `how` says what they are, after their count and type.
    pub fn described<T: Element>(values: &[T], how: &str) -> Self {
        let description = format!("{} {}{how}", values.len(), T::NAME);
        Self { bytes: bytemuck::cast_slice(values).into(), description }
    }

    pub fn listed<T: Element>(values: &[T]) -> Self {
        let texts: Vec<String> = values.iter().map(|value| value.text()).collect();
        Self::described(values, &format!(": {}", texts.join(", ")))
    }

    pub fn filled<T: Element>(count: usize, value: T) -> Self {
        Self::described(&vec![value; count], &format!(", each {}", value.text()))
    }

    pub fn scattered(count: usize) -> Self {
        Self::described(&scattered(count), ", where value i is (i + 1) * 2654435761u >> 20")
    }
}
