//! Changes to the view.

use std::collections::HashSet;
use std::rc::Rc;

use shared::workspace::{DeviceId, Mark, ReportId, Sort, Subset, Tab, View};

pub type Devices = Rc<[DeviceId]>;

#[derive(Clone)]
pub enum Edit {
    Show(Tab),
    OpenReport(Option<ReportId>),
    /// Shows the device list with just these, whatever the filter was.
    List(Subset),
    /// The same, within the filter.
    Narrow(Subset),
    ClearSubset,
    /// Shows a comparison of just these. Unless the baseline is among them, one that works becomes the baseline.
    Compare(Devices),
    AddColumns(Devices),
    RemoveColumns(Devices),
    /// Puts the columns in a new order. It names the baseline, which would otherwise follow that order.
    Arrange {
        columns: Devices,
        baseline: DeviceId,
    },
    Baseline(Option<DeviceId>),
    Rename(Devices, String),
    Mark(Devices, Option<Mark>),
    DifferencesOnly(bool),
    ExactValues(bool),
    Fold(bool),
    Pair(bool),
    Search(String),
    /// Scrolls the comparison sideways, past this many columns.
    ScrollTo(usize),
    SearchCoverage(String),
    Filter(String),
    Sort(Option<Sort>),
    Require(String),
}

impl Edit {
    pub fn apply(self, view: &mut View) {
        match self {
            Self::Show(tab) => view.tab = tab,
            Self::OpenReport(report) => {
                view.tab = Tab::Reports;
                view.report = report;
            }
            Self::List(subset) => {
                view.tab = Tab::Devices;
                view.subset = Some(subset);
                view.filter.clear();
            }
            Self::Narrow(subset) => {
                view.tab = Tab::Devices;
                view.subset = Some(subset);
            }
            Self::ClearSubset => view.subset = None,
            Self::Compare(devices) => {
                view.tab = Tab::Compare;
                view.columns = devices.to_vec();
                view.first_column = 0;
                if !view.baseline.is_some_and(|baseline| devices.contains(&baseline)) {
                    view.baseline = devices.iter().copied().find(|&device| view.mark(device) == Some(Mark::Works));
                }
            }
            Self::AddColumns(devices) => {
                let present: HashSet<_> = view.columns.iter().copied().collect();
                view.columns.extend(devices.iter().filter(|device| !present.contains(device)));
            }
            Self::RemoveColumns(devices) => {
                let leaving: HashSet<_> = devices.iter().copied().collect();
                view.columns.retain(|device| !leaving.contains(device));
            }
            Self::Arrange { columns, baseline } => {
                view.columns = columns.to_vec();
                view.baseline = Some(baseline);
            }
            Self::Baseline(device) => view.baseline = device,
            Self::Rename(devices, label) => {
                let label = Some(label.trim().to_string()).filter(|label| !label.is_empty());
                for device in devices.iter() {
                    view.notes.entry(*device).or_default().label = label.clone();
                }
            }
            Self::Mark(devices, mark) => {
                for device in devices.iter() {
                    view.notes.entry(*device).or_default().mark = mark;
                }
            }
            Self::DifferencesOnly(on) => view.differences_only = on,
            Self::ExactValues(on) => view.exact_values = on,
            Self::Fold(on) => view.unfolded = !on,
            Self::Pair(on) => view.side_by_side = !on,
            Self::Search(text) => view.search = text,
            Self::ScrollTo(column) => view.first_column = column,
            Self::SearchCoverage(text) => view.coverage_search = text,
            Self::Filter(text) => view.filter = text,
            Self::Sort(sort) => view.sort = sort,
            Self::Require(text) => view.requirements = text,
        }
    }
}
