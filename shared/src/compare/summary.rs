//! The differences that matter most, for each column against its baseline.

use super::Section;
use super::row::{Content, Row, RowKind, Table};
use crate::catalogue::Key::{self, *};
use crate::diagnose::Finding;

const HEADLINES: [Key; 10] = [
    CL_DEVICE_NAME,
    CL_PLATFORM_NAME,
    CL_DEVICE_VERSION,
    CL_DEVICE_OPENCL_C_VERSION,
    CL_DRIVER_VERSION,
    CL_DEVICE_AVAILABLE,
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_IMAGE_SUPPORT,
];

#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    pub column: usize,
    pub baseline: usize,
    pub changes: Vec<Change>,
    /// Extensions and features that the baseline lacks.
    pub gained: Vec<String>,
    pub lost: Vec<String>,
    /// Errors and warnings that the baseline's report does not have.
    pub new_findings: Vec<Finding>,
    /// Errors and warnings that only the baseline's report has.
    pub baseline_findings: Vec<Finding>,
    /// How many rows differ between the two, these included.
    pub differences: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub label: &'static str,
    pub from: String,
    pub to: String,
    pub ratio: Option<String>,
}

pub(super) fn contrasts(table: &Table, sections: &[Section], findings: &[Vec<Finding>]) -> Vec<Contrast> {
    let pairs = table.peers.iter().flat_map(|peers| peers[1..].iter().map(|&column| (column, peers[0])));
    pairs.map(|(column, baseline)| contrast(sections, findings, column, baseline)).collect()
}

fn contrast(sections: &[Section], findings: &[Vec<Finding>], column: usize, baseline: usize) -> Contrast {
    // Where the baseline says nothing, a cell's mark is against another column.
    let differs = |row: &&Row| row.cells[column].differs && row.cells[baseline].content != Content::NotRecorded;
    let rows = || sections.iter().flat_map(|section| &section.rows).filter(differs);
    let change = |key: Key| {
        let row = rows().find(|row| row.kind == RowKind::Property(key))?;
        let (from, to) = (&row.cells[baseline], &row.cells[column]);
        Some(Change { label: key.label, from: from.content.text(), to: to.content.text(), ratio: to.ratio.clone() })
    };
    let only_in = |holder: usize, other: usize| {
        let has = |row: &Row, index: usize| matches!(row.cells[index].content, Content::Present(_));
        let of_devices = sections.iter().filter(|section| section.title != super::PLATFORM_EXTENSIONS);
        let rows = of_devices.flat_map(|section| &section.rows).filter(differs);
        rows.filter(|row| has(row, holder) && !has(row, other)).map(|row| row.label.clone()).collect()
    };
    let findings_only_in = |holder: usize, other: usize| {
        let is_shared = |finding: &Finding| findings[other].iter().any(|theirs| theirs.id == finding.id);
        findings[holder].iter().filter(|finding| !is_shared(finding)).cloned().collect()
    };
    Contrast {
        column,
        baseline,
        changes: HEADLINES.into_iter().filter_map(change).collect(),
        gained: only_in(column, baseline),
        lost: only_in(baseline, column),
        new_findings: findings_only_in(column, baseline),
        baseline_findings: findings_only_in(baseline, column),
        differences: rows().count(),
    }
}
