//! What a file has yielded so far.

use std::ops::RangeInclusive;

use super::evidence::{self, Evidence, PlacedReport};
use super::survived;
use crate::import::common::error::ImportError;
use crate::import::common::limits::{DEVICES, REPORTS};
use crate::import::common::line::PastedLine;
use crate::report::{Report, SourceFormat};

pub struct Found {
    reports: Vec<PlacedReport>,
    /// Reports of a line or two. Beside a real report they are quotations from it, so they count only without one.
    scraps: Vec<PlacedReport>,
    evidence: Vec<Evidence>,
    /// The lines of the block that is being read.
    block: RangeInclusive<usize>,
    platforms_and_devices: usize,
    /// Why documents could not be read. They do not keep the file's other reports from opening.
    skipped: Vec<ImportError>,
}

impl Found {
    pub fn new() -> Self {
        Self {
            reports: Vec::new(),
            scraps: Vec::new(),
            evidence: Vec::new(),
            block: 0..=0,
            platforms_and_devices: 0,
            skipped: Vec::new(),
        }
    }

    pub fn start_block(&mut self, lines: RangeInclusive<usize>) {
        self.block = lines;
    }

    /// Fails when the file holds more than a limit allows.
    pub fn add(&mut self, report: Report) -> Result<(), ImportError> {
        let placed = self.place(report)?;
        self.reports.push(placed);
        Ok(())
    }

    pub fn add_scrap(&mut self, report: Report) -> Result<(), ImportError> {
        let placed = self.place(report)?;
        self.scraps.push(placed);
        Ok(())
    }

    fn place(&mut self, mut report: Report) -> Result<PlacedReport, ImportError> {
        if report.source.format != SourceFormat::Clreport {
            survived::restore_incidents(&mut report);
        }
        for platform in &report.platforms {
            self.platforms_and_devices += 1 + platform.devices.len() + platform.offline_devices.len();
        }
        DEVICES.check(self.platforms_and_devices)?;
        REPORTS.check(self.reports.len() + self.scraps.len() + 1)?;
        Ok(PlacedReport { report, lines: self.block.clone() })
    }

    /// Keeps those of the lines that are known messages.
    pub fn look_for_messages<'a>(&mut self, lines: impl IntoIterator<Item = &'a PastedLine<'a>>) {
        self.evidence.extend(lines.into_iter().filter_map(Evidence::of));
    }

    pub fn skip(&mut self, error: ImportError) -> Result<(), ImportError> {
        self.skipped.push(error);
        REPORTS.check(self.skipped.len())
    }

    /// The reports, or why there are none.
    pub fn finish(self) -> Result<Vec<Report>, ImportError> {
        let mut placed = if self.reports.is_empty() { self.scraps } else { self.reports };
        if placed.is_empty() && self.evidence.iter().any(Evidence::is_fault) {
            placed.push(evidence::report_for_messages());
        }
        evidence::attach(self.evidence, &mut placed);

        let mut reports: Vec<Report> = placed.into_iter().map(|placed| placed.report).collect();
        let Some(first) = reports.first_mut() else {
            return Err(self.skipped.into_iter().next().unwrap_or(ImportError::Unrecognised));
        };
        for error in self.skipped {
            first.source.warnings.push(format!("Another report in the file was skipped: {error}."));
        }
        Ok(reports)
    }
}
