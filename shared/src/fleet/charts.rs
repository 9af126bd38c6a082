//! How versions, vendors and limits are spread over devices.

use std::collections::HashMap;

use super::{Field, SortKey};
use crate::catalogue::Key::{self, *};
use crate::display::{NaturalKey, quantity};
use crate::order::sorted_by;
use crate::report::{DeviceRef, Subject};

/// Rarer categories share one last bar.
const MAX_BARS: usize = 12;

const VERSIONS: [Field; 2] = [Field::Opencl, Field::OpenclC];
const CATEGORIES: [Field; 4] = [Field::Vendor, Field::Platform, Field::Type, Field::Architecture];
const LIMITS: [Key; 6] = [
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_IMAGE2D_MAX_WIDTH,
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    pub title: &'static str,
    pub bars: Vec<Bar>,
    /// The devices that are in no bar, as their reports do not say.
    pub unknown: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bar {
    pub label: String,
    pub devices: Vec<usize>,
}

/// The charts that have at least one bar.
pub fn charts(devices: &[DeviceRef]) -> Vec<Chart> {
    let by_field = |field: Field| {
        chart(field.title(), devices, &|at| field.text(at).map(|text| (SortKey::Text(NaturalKey::new(&text)), text)))
    };
    let categories = CATEGORIES.map(by_field).map(commonest_first);
    let limits = LIMITS.map(|key| limit(key, devices));
    VERSIONS.map(by_field).into_iter().chain(categories).chain(limits).filter(|chart| !chart.bars.is_empty()).collect()
}

fn chart(title: &'static str, devices: &[DeviceRef], place: &dyn Fn(DeviceRef) -> Option<(SortKey, String)>) -> Chart {
    let (mut bars, mut unknown) = (HashMap::new(), Vec::new());
    for (index, &at) in devices.iter().enumerate() {
        match place(at) {
            Some((order, label)) => bars.entry(order).or_insert(Bar { label, devices: Vec::new() }).devices.push(index),
            None => unknown.push(index),
        }
    }
    Chart { title, bars: sorted_by(bars, |a, b| a.0.cmp(&b.0)).into_iter().map(|(_, bar)| bar).collect(), unknown }
}

fn commonest_first(mut chart: Chart) -> Chart {
    chart.bars = sorted_by(chart.bars, |a, b| b.devices.len().cmp(&a.devices.len()));
    if chart.bars.len() > MAX_BARS {
        let rare = chart.bars.split_off(MAX_BARS - 1);
        let label = format!("{} others", rare.len());
        chart.bars.push(Bar { label, devices: rare.into_iter().flat_map(|bar| bar.devices).collect() });
    }
    chart
}

/// One bar for each power of two, labelled with the smallest and largest value that it holds.
fn limit(key: Key, devices: &[DeviceRef]) -> Chart {
    let magnitude = |number: u64| SortKey::Number(number.checked_ilog2().map_or(0, |power| u64::from(power) + 1));
    let mut chart = chart(key.label, devices, &|at| Some((magnitude(at.device.number(key)?), String::new())));
    for bar in &mut chart.bars {
        let numbers = bar.devices.iter().filter_map(|&index| devices[index].device.number(key));
        let [low, high] = [numbers.clone().min(), numbers.max()].map(|number| quantity(number.unwrap_or(0), key.unit));
        bar.label = if low == high { low } else { format!("{low} – {high}") };
    }
    chart
}
