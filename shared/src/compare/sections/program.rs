//! The rows of a program under `watch` or `replay`, which set a run that works against one that fails.
//!
//! They belong to a report and not to one of its devices, since a program chooses its own.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::builds::kernel_facts;
use super::sparse::{self, SparseRows};
use crate::compare::basis::{Basis, as_set};
use crate::compare::table::{TableCell, TableRow};
use crate::compare::{Content, RowKind};
use crate::diagnose::watched::{DeviceBuild, Overview, Standing};
use crate::display::machine::Fact;
use crate::report::{Program, Value};

/// Beyond this many rows of builds, only those that differ are shown.
const MOST_AGREED_BUILDS: usize = 128;

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Quoted,
    Calls,
    RoutineCalls,
    Builds,
    Kernels,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct RowName {
    part: Part,
    /// The kernel or the source that the row is about.
    qualifier: Option<String>,
    label: String,
}

/// What one run has in one row.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Lines {
    shown: BTreeSet<String>,
    /// Without what varies from run to run, such as a temporary file's name in a log.
    compared: BTreeSet<String>,
}

struct Run {
    facts: Vec<Fact>,
    was_watched: bool,
    rows: BTreeMap<RowName, Lines>,
}

impl Run {
    fn of(program: &Program) -> Self {
        let overview = Overview::of(program);
        let mut run = Self { facts: overview.facts(), was_watched: overview.was_watched(), rows: BTreeMap::new() };
        // A post says nothing of the calls that it does not quote, so only this row can tell two posts apart.
        if program.quoted
            && let Some(first) = overview.calls.first()
        {
            run.add(Part::Quoted, None, "First error", first.error(), "");
        }
        for call in &overview.calls {
            if call.standing == Standing::Harmless {
                run.add(Part::RoutineCalls, None, "Routine attempts that failed", call.title(), "");
            } else {
                let (kernel, error) = (call.failed.arguments.kernel.as_deref(), call.error());
                run.add(Part::Calls, kernel, &call.function().to_string(), error, &call.arguments());
            }
        }
        // Only so many calls are judged, and the rest may differ too.
        for failed in program.failures.iter().skip(overview.calls.len()) {
            let kernel = failed.arguments.kernel.as_deref();
            run.add(Part::Calls, kernel, &failed.call.to_string(), failed.error.to_string(), "");
        }
        for &build in &overview.builds {
            run.add_build(build);
        }
        run
    }

    fn add_build(&mut self, DeviceBuild { device, build, .. }: DeviceBuild) {
        // Options often name the device, so builds are lined up by their source alone.
        let source = Some(build.source.as_str());
        let error = if build.built { "" } else { build.first_error().unwrap_or_default() };
        self.add(Part::Builds, source, "Build", build.outcome(device).words().into(), error);
        if let Some(message) = build.error_message() {
            self.add(Part::Builds, source, "First error", message.into(), "");
        }
        let options = if build.options.trim().is_empty() { "none" } else { build.options.trim() };
        self.add(Part::Builds, source, "Build options", options.into(), "");
        for kernel in &build.kernels {
            for (label, text) in kernel_facts(kernel) {
                self.add(Part::Kernels, Some(&kernel.name), label, text, "");
            }
        }
    }

    /// The detail is shown and not compared.
    fn add(&mut self, part: Part, qualifier: Option<&str>, label: &str, text: String, detail: &str) {
        let name = RowName { part, qualifier: qualifier.map(Into::into), label: label.into() };
        let lines = self.rows.entry(name).or_default();
        lines.shown.insert(if detail.is_empty() { text.clone() } else { format!("{text}: {detail}") });
        lines.compared.insert(text);
    }

    /// `None` where nothing is known: a run that stopped early says nothing about its later builds.
    fn lines(&self, name: &RowName) -> Option<Lines> {
        let would_have_been_seen = self.was_watched && matches!(name.part, Part::Calls | Part::RoutineCalls);
        self.rows.get(name).cloned().or_else(|| would_have_been_seen.then(Lines::default))
    }
}

/// Equal for runs that differ in no row.
pub(in crate::compare) fn program_fingerprint(program: &Program) -> u64 {
    let (run, mut hasher) = (Run::of(program), DefaultHasher::new());
    for fact in &run.facts {
        fact.lines.hash(&mut hasher);
    }
    for (name, lines) in &run.rows {
        (name, &lines.compared).hash(&mut hasher);
    }
    hasher.finish()
}

/// The builds and calls that failed and were no routine attempts, in words. `None` if the calls were not seen.
pub(in crate::compare) fn program_failures(program: &Program) -> Option<BTreeSet<String>> {
    let overview = Overview::of(program);
    let mut failures = BTreeSet::new();
    for DeviceBuild { build, .. } in overview.builds.iter().filter(|each| !each.build.built) {
        failures.insert(format!("the build of {}", build.source));
    }
    for call in overview.calls.iter().filter(|call| matches!(call.standing, Standing::Problem | Standing::Suspect)) {
        let kernel = call.failed.arguments.kernel.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        if !overview.has_failed_build(call) {
            failures.insert(format!("{}{kernel} ({})", call.failed.call, call.failed.error));
        }
    }
    overview.was_watched().then_some(failures)
}

/// Each row has an entry for each of these reports' programs.
pub(super) fn rows(programs: &[Option<&Program>]) -> Vec<TableRow> {
    let runs: Vec<Option<Run>> = programs.iter().map(|program| program.map(Run::of)).collect();
    let Some(first) = runs.iter().flatten().next() else { return Vec::new() };
    let mut rows = Vec::new();
    for (index, fact) in first.facts.iter().enumerate() {
        let lines = runs.iter().map(|run| run.as_ref()?.facts[index].lines.clone());
        rows.push(TableRow::new(RowKind::Other, fact.label, lines, fact_entry));
    }
    for part in [Part::Quoted, Part::Calls, Part::RoutineCalls, Part::Builds, Part::Kernels] {
        rows.extend(rows_of_part(part, &runs));
    }
    rows
}

fn rows_of_part(part: Part, runs: &[Option<Run>]) -> Vec<TableRow> {
    let mut facts = Vec::new();
    for (column, run) in runs.iter().enumerate().filter_map(|(index, run)| Some((index, run.as_ref()?))) {
        let of_part = run.rows.iter().filter(|(name, _)| name.part == part);
        facts.extend(of_part.map(|(name, lines)| sparse::Fact { name, column, value: &lines.compared }));
    }
    facts.sort_by_key(|fact| fact.name);
    let most_agreed = match part {
        // A failure differs from a run without it, which has no fact.
        Part::Quoted | Part::Calls | Part::RoutineCalls => usize::MAX,
        Part::Builds => MOST_AGREED_BUILDS,
        // A program may have thousands.
        Part::Kernels => 0,
    };
    SparseRows { facts, columns: runs.len(), most_agreed, compared: |&lines| lines }.rows(|name, _| {
        let row = TableRow::new(RowKind::Other, &name.label, runs.iter().map(|run| run.as_ref()?.lines(name)), entry);
        match &name.qualifier {
            Some(qualifier) => row.with_qualifier(qualifier.clone()),
            None => row,
        }
    })
}

fn fact_entry(lines: Option<Vec<String>>) -> TableCell {
    let Some(lines) = lines else { return TableCell::uncompared(Content::NotRecorded) };
    let basis = Basis::exactly(Value::Names(as_set(&lines)));
    TableCell::new(content(lines), basis)
}

fn content(mut lines: Vec<String>) -> Content {
    if lines.len() == 1 { Content::Text(lines.remove(0)) } else { Content::list(lines) }
}

fn entry(lines: Option<Lines>) -> TableCell {
    let Some(Lines { shown, compared }) = lines else { return TableCell::uncompared(Content::NotRecorded) };
    let content =
        if shown.is_empty() { Content::Text("no failure".into()) } else { content(shown.into_iter().collect()) };
    TableCell::new(content, Basis::exactly(Value::Names(compared.into_iter().collect())))
}
