//! The chosen devices as columns: folded, and cut into pages.

use shared::compare::{Column, Filter, Heading, Layout, Options};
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
        let layout =
            Layout::new(&columns(&view.columns, library, view), Options { side_by_side: true, ..options(view) });
        let devices = |heading: &Heading| heading.members.iter().map(|&member| view.columns[member]).collect();
        Self { groups: layout.headings.iter().map(devices).collect(), baseline: layout.baseline }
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

pub fn columns<'a>(devices: &[DeviceId], library: &'a Library, view: &View) -> Vec<Column<'a>> {
    let column = |&id: &DeviceId| {
        let source = &library.device(id)?.source;
        Some(Column {
            file: source.entry.name.to_string(),
            label: view.label(id).map(Into::into),
            report: &source.entry.report,
            inventory: source.inventory().clone(),
            position: id.position,
            mark: view.mark(id),
            verdict: None,
        })
    };
    devices.iter().filter_map(column).collect()
}

pub fn options(view: &View) -> Options {
    let baseline = view.columns.iter().position(|&id| Some(id) == view.baseline);
    Options { fold: !view.unfolded, baseline, side_by_side: false }
}

pub fn filter(view: &View) -> Filter {
    Filter { differences_only: view.differences_only, search: view.search.clone() }
}
