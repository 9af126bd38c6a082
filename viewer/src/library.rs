//! The open reports and their devices, each with what has been worked out about it so far.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use shared::compare::Inventory;
use shared::diagnose::{Finding, findings};
use shared::fleet::DeviceFilter;
use shared::report::DeviceRef;
use shared::workspace::{DeviceId, Entry, ReportId, View};

#[derive(Default)]
pub struct Library {
    /// In the order of their ids.
    pub reports: Vec<Rc<Opened>>,
    /// The same. A report without a device has one place here, so that it can be compared too.
    pub devices: Vec<Rc<Listed>>,
    /// Less those places.
    pub device_count: usize,
}

pub struct Opened {
    pub entry: Entry,
    findings: OnceCell<Vec<Finding>>,
    inventory: OnceCell<Rc<Inventory>>,
}

pub struct Listed {
    pub id: DeviceId,
    pub source: Rc<Opened>,
    searched_text: OnceCell<String>,
}

impl Opened {
    pub fn inventory(&self) -> &Rc<Inventory> {
        self.inventory.get_or_init(|| Rc::new(Inventory::of(&self.entry.report)))
    }

    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| findings(&self.entry.report))
    }
}

impl Listed {
    pub fn at(&self) -> Option<DeviceRef<'_>> {
        self.source.entry.report.device(self.id.position?)
    }

    /// In lower case, for a filter of plain words.
    pub fn searched_text(&self) -> &str {
        let name = &self.source.entry.name;
        let text = || self.at().map_or_else(|| name.to_ascii_lowercase(), |at| DeviceFilter::searched_text(name, at));
        self.searched_text.get_or_init(text)
    }
}

impl Library {
    fn new(reports: Vec<Rc<Opened>>, devices: Vec<Rc<Listed>>) -> Self {
        Self { device_count: devices.iter().filter(|device| device.id.position.is_some()).count(), reports, devices }
    }

    /// With these entries too, which come in the order of their ids.
    pub fn with(&self, entries: Vec<Entry>) -> Self {
        let (mut reports, mut devices) = (self.reports.clone(), self.devices.clone());
        for entry in entries {
            let source = Rc::new(Opened { entry, findings: OnceCell::new(), inventory: OnceCell::new() });
            let listed = |id| Rc::new(Listed { id, source: source.clone(), searched_text: OnceCell::new() });
            let place = devices.partition_point(|device| device.id.report < source.entry.id);
            devices.splice(place..place, source.entry.columns().into_iter().map(listed));
            reports.insert(reports.partition_point(|report| report.entry.id < source.entry.id), source);
        }
        Self::new(reports, devices)
    }

    /// The entries that leave, and the library without them.
    pub fn split(&self, leaves: &dyn Fn(ReportId) -> bool) -> (Vec<Entry>, Self) {
        let (mut leaving, mut reports, mut devices) = (self.entries(), self.reports.clone(), self.devices.clone());
        leaving.retain(|entry| leaves(entry.id));
        reports.retain(|report| !leaves(report.entry.id));
        devices.retain(|device| !leaves(device.id.report));
        (leaving, Self::new(reports, devices))
    }

    pub fn is_empty(&self) -> bool {
        self.reports.is_empty()
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.reports.iter().map(|report| report.entry.clone()).collect()
    }

    pub fn report(&self, id: ReportId) -> Option<&Rc<Opened>> {
        self.reports.binary_search_by_key(&id, |report| report.entry.id).ok().map(|place| &self.reports[place])
    }

    pub fn device(&self, id: DeviceId) -> Option<&Rc<Listed>> {
        self.devices.binary_search_by_key(&id, |device| device.id).ok().map(|place| &self.devices[place])
    }

    /// The view less all that it says of devices that are not here. A link may say anything.
    pub fn sound(&self, view: &View) -> View {
        let mut view = view.mapped(&|id| self.report(id).map(|_| id));
        let mut seen = HashSet::new();
        view.columns.retain(|&id| self.device(id).is_some() && seen.insert(id));
        view
    }
}
