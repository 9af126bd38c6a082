//! The chosen devices as columns: folded, and cut into pages.

use std::collections::HashMap;

use shared::compare::{Column, Filter};
use shared::workspace::{DeviceId, View};

use crate::library::Library;
use crate::state::Devices;

/// The most columns that are drawn at once.
pub const PAGE: usize = 10;

pub struct Selection {
    /// The devices behind each column; never empty.
    pub groups: Vec<Devices>,
    pub baseline: usize,
}

impl Selection {
    /// Identical devices fold together unless a person has named or marked them differently.
    pub fn new(library: &Library, view: &View) -> Self {
        let mut groups: Vec<Vec<DeviceId>> = Vec::new();
        let mut places = HashMap::new();
        for &id in &view.columns {
            let fingerprint = library.device(id).filter(|_| !view.unfolded).and_then(|device| device.fingerprint());
            let twin =
                fingerprint.map(|print| *places.entry((print, view.label(id), view.mark(id))).or_insert(groups.len()));
            match twin.and_then(|place| groups.get_mut(place)) {
                Some(group) => group.push(id),
                None => groups.push(vec![id]),
            }
        }
        let baseline = view.baseline.and_then(|id| groups.iter().position(|group| group.contains(&id))).unwrap_or(0);
        Self { groups: groups.into_iter().map(Into::into).collect(), baseline }
    }

    pub fn agree(a: &View, b: &View) -> bool {
        (&a.columns, a.baseline, &a.notes, a.unfolded) == (&b.columns, b.baseline, &b.notes, b.unfolded)
    }

    pub fn pages(&self) -> usize {
        self.groups.len().saturating_sub(1).div_ceil(PAGE - 1).max(1)
    }

    /// The groups on a page, in order. The baseline is on every page.
    pub fn page(&self, number: usize) -> Vec<usize> {
        let others = (0..self.groups.len()).filter(|&index| index != self.baseline);
        let mut page: Vec<_> = others.skip(number * (PAGE - 1)).take(PAGE - 1).collect();
        if !self.groups.is_empty() {
            page.insert(page.partition_point(|&index| index < self.baseline), self.baseline);
        }
        page
    }
}

pub fn columns<'a>(groups: &[Devices], library: &'a Library, view: &View) -> Vec<Column<'a>> {
    let column = |group: &Devices| {
        let (id, entry) = (group[0], &library.device(group[0])?.source.entry);
        let twins = group[1..].iter().filter_map(|&twin| library.device(twin)?.at()).collect();
        Some(Column { twins, ..Column::new(view.label(id).unwrap_or(&entry.name), &entry.report, id.position) })
    };
    groups.iter().filter_map(column).collect()
}

pub fn filter(view: &View) -> Filter {
    Filter { differences_only: view.differences_only, search: view.search.clone() }
}
