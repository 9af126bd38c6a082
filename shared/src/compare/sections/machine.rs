//! The rows about a whole report: its findings, its watched program, its machine and its source.

use std::collections::HashSet;

use itertools::Itertools;

use super::sparse::{Fact, SparseRows};
use crate::catalogue::Key;
use crate::compare::basis::{Basis, as_set};
use crate::compare::distinct::Distinct;
use crate::compare::table::{TableCell, TableRow};
use crate::compare::{Column, Content, RowKind};
use crate::diagnose::Severity;
use crate::display::machine::facts;
use crate::report::{Report, Source, SourceFormat, Subject};

/// Works out each value once for a machine, however many devices it has.
pub(super) struct MachineRows<'a> {
    /// The first column of each machine.
    machines: Vec<&'a Column<'a>>,
    machine_of_column: Vec<usize>,
}

impl<'a> MachineRows<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        let ids: Distinct<_> = columns.iter().map(Column::machine_id).collect();
        let mut machines = Vec::new();
        for (column, &machine) in columns.iter().zip(&ids.indices) {
            if machine == machines.len() {
                machines.push(column);
            }
        }
        Self { machines, machine_of_column: ids.indices }
    }

    pub fn findings(&self) -> Vec<TableRow> {
        let mut rows = Vec::new();
        for (label, severity) in [("Errors", Severity::Error), ("Warnings", Severity::Warning)] {
            let lists: Vec<_> =
                self.machines.iter().map(|column| (&column.report.source, column.inventory.ids_of(severity))).collect();
            if lists.iter().any(|(_, ids)| !ids.is_empty()) {
                let values = lists.into_iter().map(|(source, ids)| (&source.format, shows_all_trouble(source), ids));
                let row = TableRow::new(RowKind::Other, label, values, findings_entry);
                rows.push(row.spread(&self.machine_of_column));
            }
        }
        rows
    }

    pub fn program(&self) -> Vec<TableRow> {
        let programs: Vec<_> = self.machines.iter().map(|column| column.report.program.as_ref()).collect();
        super::program::rows(&programs).into_iter().map(|row| row.spread(&self.machine_of_column)).collect()
    }

    pub fn captures(&self) -> Vec<TableRow> {
        let captures: Vec<_> = self.machines.iter().map(|column| column.report.capture.as_ref()).collect();
        super::captures::rows(&captures).into_iter().map(|row| row.spread(&self.machine_of_column)).collect()
    }

    /// The versions of platforms that some machine has no column for.
    /// They count only where all of a machine's devices are chosen.
    pub fn empty_platforms(&self) -> Vec<TableRow> {
        let columns_of_machine = self.machine_of_column.iter().counts();
        let platforms = self.machines.iter().flat_map(|column| &column.report.platforms);
        let unshown: HashSet<_> = platforms.filter(|platform| platform.devices.is_empty()).map(Subject::name).collect();
        let mut facts = Vec::new();
        for (machine, column) in self.machines.iter().enumerate() {
            if columns_of_machine[&machine] < column.report.devices().count() {
                continue;
            }
            for platform in column.report.platforms.iter().filter(|it| unshown.contains(&it.name())) {
                if let (Some(name), Some(version)) = (platform.name(), platform.text(Key::CL_PLATFORM_VERSION)) {
                    facts.push(Fact { name, column: machine, value: version.split_whitespace().join(" ") });
                }
            }
        }
        // A report's only platform is in the section of platforms.
        if self.machines.iter().all(|column| column.report.platforms.len() <= 1) {
            return Vec::new();
        }
        let sparse =
            SparseRows { facts, columns: self.machines.len(), most_agreed: usize::MAX, compared: String::clone };
        let rows = sparse.rows(|name, versions| {
            TableRow::new(RowKind::Other, name, versions, |version| TableCell::text(version.cloned()))
        });
        rows.into_iter().map(|row| row.spread(&self.machine_of_column)).collect()
    }

    pub fn evidence(&self) -> Vec<TableRow> {
        // Every report has the same facts in the same order.
        let mut facts_of_machines: Vec<_> = self.machines.iter().map(|column| facts(column.report)).collect();
        let mut rows = Vec::new();
        for (index, fact) in facts(&Report::default()).iter().enumerate() {
            let lines = facts_of_machines.iter_mut().map(|facts| facts[index].lines.take());
            rows.push(
                TableRow::new(RowKind::Other, fact.label, lines, TableCell::list).spread(&self.machine_of_column),
            );
        }
        rows
    }

    pub fn source(&self) -> Vec<TableRow> {
        let row = |label, text: fn(&Source) -> Option<String>| {
            let texts = self.machines.iter().map(|column| text(&column.report.source));
            TableRow::new(RowKind::Other, label, texts, TableCell::uncompared_text).spread(&self.machine_of_column)
        };
        vec![row("Format", |source| Some(describe(source))), row("Collected", |source| source.time.clone())]
    }
}

/// Not a report that is cut off, nor one whose post complains of something more.
fn shows_all_trouble(source: &Source) -> bool {
    !source.is_cut_off() && source.post.as_ref().is_none_or(|post| post.complaint.is_none())
}

fn findings_entry((format, is_whole, ids): (&SourceFormat, bool, Vec<&str>)) -> TableCell {
    let ids: Vec<String> = ids.into_iter().map(Into::into).collect();
    if ids.is_empty() && !is_whole {
        return TableCell::text(None);
    }
    let basis = Basis::Findings { format: format.clone(), ids: as_set(&ids), is_whole };
    TableCell::new(Content::list(ids), basis)
}

fn describe(source: &Source) -> String {
    let version = source.tool_version.as_ref().map(|version| format!(" ({version})")).unwrap_or_default();
    format!("{}{version}{}", source.format.title(), if source.is_cut_off() { ", incomplete" } else { "" })
}
