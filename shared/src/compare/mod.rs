//! Sets devices side by side, and decides what differs.

mod basis;
mod column;
mod extensions;
mod filter;
mod fold;
mod images;
mod machine;
mod properties;
mod row;
mod summary;

pub use basis::canonical;
pub use column::{Column, Heading};
pub use filter::Filter;
pub use fold::{Fingerprint, fold};
pub use row::{Cell, Content, Item, Row, RowKind};
pub use summary::{Change, Contrast};

use crate::catalogue::Group;
use row::Table;

const PLATFORM_EXTENSIONS: &str = "Platform extensions";

/// Owns all that it shows, so that a view can keep it while filters change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    pub headings: Vec<Heading>,
    /// What matters most, for each column that is held against another.
    pub summary: Vec<Contrast>,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

impl Comparison {
    /// Holds every column against the one at `baseline`.
    pub fn new(columns: &[Column], baseline: usize) -> Self {
        let baseline = baseline.min(columns.len().saturating_sub(1));
        let others = (0..columns.len()).filter(|&index| index != baseline);
        let peers = (!columns.is_empty()).then(|| std::iter::once(baseline).chain(others).collect());
        Self::of(&Table { columns, peers: peers.into_iter().collect() })
    }

    /// Compares like with like: each run of `run` neighbouring columns is held against its first.
    pub fn in_runs(columns: &[Column], run: usize) -> Self {
        let indices: Vec<_> = (0..columns.len()).collect();
        Self::of(&Table { columns, peers: indices.chunks(run.max(1)).map(Vec::from).collect() })
    }

    fn of(table: &Table) -> Self {
        let group = |group: Group| Section { title: group.title(), rows: properties::rows(table, group) };
        let section = |title, rows| Section { title, rows };
        let findings = machine::findings(table);
        let mut sections = vec![section("Findings", machine::finding_rows(table, &findings))];
        sections.extend(Group::ALL.iter().filter(|group| **group < Group::Extensions).map(|&each| group(each)));
        sections.extend([
            section("Extensions", extensions::device_rows(table)),
            section("OpenCL C features", extensions::feature_rows(table)),
            section("Image formats", images::rows(table)),
            section("Kernel test", machine::probe_rows(table)),
            group(Group::Platform),
            section(PLATFORM_EXTENSIONS, extensions::platform_rows(table)),
            section("Other properties", properties::unknown_rows(table)),
            section("Machine", machine::evidence_rows(table)),
            section("Source", machine::source_rows(table)),
        ]);
        sections.retain(|section| !section.rows.is_empty());
        let is_baseline = |index| table.peers.iter().any(|peers| peers.len() > 1 && peers[0] == index);
        let headings = table.columns.iter().enumerate().map(|(index, column)| column.heading(is_baseline(index)));
        Self { headings: headings.collect(), summary: summary::contrasts(table, &sections, &findings), sections }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|section| &section.rows)
    }

    /// How many rows differ.
    pub fn differences(&self) -> usize {
        self.rows().filter(|row| row.differs).count()
    }
}
