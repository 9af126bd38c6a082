//! What one column of a comparison stands for.

use crate::catalogue::{Key, Scope};
use crate::report::{DeviceRef, Platform, Position, Reading, Report, Subject};

/// A device, or a report that has none.
#[derive(Clone, Debug)]
pub struct Column<'a> {
    /// The report's file name, or a name that the user gave the column.
    pub title: String,
    pub report: &'a Report,
    pub position: Option<Position>,
    /// Identical devices that are folded into this column.
    pub twins: Vec<DeviceRef<'a>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    pub title: String,
    /// The device's name, or words that say that there is none.
    pub device: String,
    pub platform: Option<String>,
    pub position: Option<Position>,
    /// How many identical devices it stands for.
    pub count: usize,
    pub is_baseline: bool,
}

impl<'a> Column<'a> {
    pub fn new(title: impl Into<String>, report: &'a Report, position: Option<Position>) -> Self {
        Self { title: title.into(), report, position, twins: Vec::new() }
    }

    /// A column for each device of a report, or one for a report without any.
    pub fn all_of(title: &str, report: &'a Report) -> Vec<Self> {
        let columns: Vec<_> = report.devices().map(|device| Self::new(title, report, Some(device.position))).collect();
        if columns.is_empty() { vec![Self::new(title, report, None)] } else { columns }
    }

    pub fn device(&self) -> Option<DeviceRef<'a>> {
        self.report.device(self.position?)
    }

    /// The device's platform or, without a device, the report's only one.
    pub(super) fn platform(&self) -> Option<&'a Platform> {
        match (self.device(), &self.report.platforms[..]) {
            (Some(device), _) => Some(device.platform),
            (None, [only]) => Some(only),
            (None, _) => None,
        }
    }

    pub(super) fn reading(&self, key: Key) -> Reading<'a> {
        let reading = match key.scope() {
            Scope::Platform => self.platform().map(|platform| platform.reading(key)),
            Scope::Device => self.device().map(|device| device.reading(key)),
        };
        reading.unwrap_or(Reading::NotRecorded)
    }

    pub(super) fn advertises(&self, key: Key) -> Option<bool> {
        match key.scope() {
            Scope::Platform => self.platform()?.advertises(key),
            Scope::Device => self.device()?.device.advertises(key),
        }
    }

    pub(super) fn heading(&self, is_baseline: bool) -> Heading {
        Heading {
            title: self.title.clone(),
            device: self.device().map_or("No device", DeviceRef::name).into(),
            platform: self.platform().and_then(Subject::name).map(Into::into),
            position: self.position,
            count: 1 + self.twins.len(),
            is_baseline,
        }
    }
}

impl Heading {
    /// One line that tells the column from the others, such as `Tahiti ×2 (bug.txt 0:1)`.
    pub fn label(&self) -> String {
        let count = if self.count > 1 { format!(" ×{}", self.count) } else { String::new() };
        format!("{}{count} ({})", self.device, self.origin())
    }

    /// The title, with the device's position unless it is the first.
    pub fn origin(&self) -> String {
        match self.position {
            Some(position) if position != Position::default() => format!("{} {position}", self.title),
            _ => self.title.clone(),
        }
    }
}
