//! One source file's builds on many devices, lined up for comparing, ranking and counting.

use std::collections::{BTreeMap, HashMap};

use super::{Build, BuildOutcome, DeviceRef};
use crate::catalogue::Unit;

/// The most files, and the most figures of one file's kernels, that are lined up. Each takes room for every device.
const MAX_SERIES: usize = 64;
const MAX_FIGURES: usize = 1024;

/// Each list has an item for each device, which is `None` where the file was not built.
pub struct BuildSeries<'a> {
    /// The file and its options.
    pub title: String,
    pub builds: Vec<Option<&'a Build>>,
    pub outcomes: Vec<Option<BuildOutcome>>,
}

/// One figure of one kernel, such as its local memory, on each device.
pub struct FigureSeries<'a> {
    pub kernel: &'a str,
    pub label: &'static str,
    pub unit: Unit,
    pub values: Vec<Option<u64>>,
}

impl<'a> BuildSeries<'a> {
    /// In order of title.
    pub fn all(devices: impl ExactSizeIterator<Item = Option<DeviceRef<'a>>>) -> Vec<Self> {
        let count = devices.len();
        let mut by_title: BTreeMap<String, Self> = BTreeMap::new();
        for (index, at) in devices.enumerate() {
            let Some(DeviceRef { device, .. }) = at else { continue };
            for build in &device.builds {
                let title = build.title();
                if by_title.len() == MAX_SERIES && !by_title.contains_key(&title) {
                    continue;
                }
                let series = by_title.entry(title).or_insert_with_key(|title| Self {
                    title: title.clone(),
                    builds: vec![None; count],
                    outcomes: vec![None; count],
                });
                series.builds[index] = Some(build);
                series.outcomes[index] = Some(build.outcome(device));
            }
        }
        by_title.into_values().collect()
    }

    /// By the kernel's name, and then in the order in which they are shown.
    pub fn figures(&self) -> Vec<FigureSeries<'a>> {
        let mut all: Vec<FigureSeries> = Vec::new();
        let mut places = HashMap::new();
        for (index, build) in self.builds.iter().enumerate() {
            let Some(build) = build else { continue };
            for kernel in build.listed_kernels() {
                for figure in build.figures(kernel) {
                    let place = *places.entry((kernel.name.as_str(), figure.name)).or_insert(all.len());
                    if place == all.len() && place < MAX_FIGURES {
                        let values = vec![None; self.builds.len()];
                        all.push(FigureSeries { kernel: &kernel.name, label: figure.label, unit: figure.unit, values });
                    }
                    if let Some(series) = all.get_mut(place) {
                        series.values[index] = Some(figure.value);
                    }
                }
            }
        }
        all.sort_by_key(|series| series.kernel);
        all
    }
}
