//! What a file has yielded so far.

use crate::import::common::error::ImportError;
use crate::import::common::limits::{DEVICES, REPORTS};
use crate::report::Report;

#[derive(Default)]
pub struct Found {
    reports: Vec<Report>,
    platforms_and_devices: usize,
    /// Why documents could not be read. They do not keep the file's other reports from opening.
    skipped: Vec<ImportError>,
}

impl Found {
    /// Fails when the file holds more than a limit allows.
    pub fn add(&mut self, report: Report) -> Result<(), ImportError> {
        for platform in &report.platforms {
            self.platforms_and_devices += 1 + platform.devices.len() + platform.offline_devices.len();
        }
        self.reports.push(report);
        DEVICES.check(self.platforms_and_devices)?;
        REPORTS.check(self.reports.len())
    }

    pub fn skip(&mut self, error: ImportError) -> Result<(), ImportError> {
        self.skipped.push(error);
        REPORTS.check(self.skipped.len())
    }

    /// The reports, or why there are none.
    pub fn finish(mut self) -> Result<Vec<Report>, ImportError> {
        let Some(first) = self.reports.first_mut() else {
            return Err(self.skipped.into_iter().next().unwrap_or(ImportError::Unrecognised));
        };
        for error in self.skipped {
            first.source.warnings.push(format!("Another report in the file was skipped: {error}."));
        }
        Ok(self.reports)
    }
}
