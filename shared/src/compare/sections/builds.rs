//! The rows of the source files that `--kernel` built: for each file, the outcome and then its kernels' figures.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash};

use itertools::Itertools;

use super::kernel_test::log_entry;
use super::sparse::{Fact, SparseRows};
use crate::catalogue::Unit;
use crate::compare::table::{TableCell, TableRow};
use crate::compare::{Column, RowKind};
use crate::display::{counted, grouped};
use crate::report::{Build, BuiltKernel, Device};

/// Beyond this many, only the rows that differ are shown.
const MOST_AGREED: usize = 2048;

#[derive(Clone, PartialEq, Eq, Hash)]
struct RowName<'a> {
    file: String,
    kernel: Option<&'a str>,
    label: &'static str,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Told<'a> {
    Compared(String),
    OnlyShown(String),
    Log(&'a str),
}

impl Told<'_> {
    fn compared(&self) -> Option<String> {
        match self {
            Self::Compared(text) => Some(text.clone()),
            Self::OnlyShown(_) | Self::Log(_) => None,
        }
    }
}

pub(super) fn rows(columns: &[Column]) -> Vec<TableRow> {
    let mut facts = Vec::new();
    for (column, at) in columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.device()?))) {
        facts.extend(facts_of(at.device).into_iter().map(|(name, value)| Fact { name, column, value }));
    }
    facts.sort_by(|a, b| (&a.name.file, a.name.kernel).cmp(&(&b.name.file, b.name.kernel)));
    let sparse = SparseRows { facts, columns: columns.len(), most_agreed: MOST_AGREED, compared: Told::compared };
    sparse.rows(|RowName { file, kernel, label }, values| {
        let qualifier = kernel.map_or(file.clone(), |kernel| format!("{kernel} in {file}"));
        TableRow::new(RowKind::Other, label, values, entry).with_qualifier(qualifier)
    })
}

/// Hashes all that the rows compare.
pub(in crate::compare) fn hash_builds(device: &Device, hasher: &mut DefaultHasher) {
    for (name, value) in facts_of(device) {
        if let Told::Compared(text) = value {
            (name, text).hash(hasher);
        }
    }
}

fn facts_of(device: &Device) -> Vec<(RowName<'_>, Told<'_>)> {
    let mut facts = options_of_files(device);
    let mut namesakes = HashMap::new();
    for build in &device.builds {
        // Files from two folders can have one name.
        let number = namesakes.entry(build.title()).and_modify(|count| *count += 1).or_insert(1);
        let file = if *number == 1 { build.title() } else { format!("{} #{number}", build.title()) };
        let about_the_file = [
            ("Result", Some(Told::Compared(build.outcome(device).words().into()))),
            ("Failed call", failed_call(build)),
            ("First error", build.error_message().map(|message| Told::Compared(message.into()))),
            ("Build log", (!build.log.is_empty()).then_some(Told::Log(&build.log))),
            ("Source hash", short(build.sha256.as_ref()).map(Told::Compared)),
            ("Hash of included files", short(build.included_sha256.as_ref()).map(Told::Compared)),
            ("Build time", time(build).map(Told::OnlyShown)),
            ("Binary", build.binary.as_ref().map(|binary| Told::Compared(binary.title()))),
            (
                "Code hash",
                short(build.binary.as_ref().and_then(|binary| binary.code_sha256.as_ref())).map(Told::Compared),
            ),
            ("Code", build.code().map(|code| Told::Compared(summed_up(code, "line")))),
            ("Kernels", kernel_names(build).map(|names| Told::Compared(summed_up(&names, "kernel")))),
        ];
        for (label, value) in about_the_file {
            facts.extend(value.map(|value| (RowName { file: file.clone(), kernel: None, label }, value)));
        }

        let in_binary = build.binary.iter().flat_map(|binary| &binary.kernels);
        let resources: HashMap<_, _> = in_binary.map(|kernel| (&kernel.name, kernel)).collect();
        for kernel in &build.kernels {
            let from_binary = resources.get(&kernel.name).map(|resources| resources.figures()).unwrap_or_default();
            let from_binary =
                from_binary.into_iter().map(|figure| (figure.label, exact_text(figure.value, figure.unit)));
            for (label, text) in kernel_facts(kernel).into_iter().chain(from_binary) {
                facts.push((RowName { file: file.clone(), kernel: Some(&kernel.name), label }, Told::Compared(text)));
            }
        }
    }
    facts
}

/// Where the file does not build, its result has said so, and drivers refuse it with different errors.
fn failed_call(build: &Build) -> Option<Told<'_>> {
    if build.built {
        Some(Told::Compared(build.failure().unwrap_or("none".into())))
    } else {
        build.failure().map(Told::OnlyShown)
    }
}

/// Builds with other options are not set side by side, so only these rows show that they differ.
fn options_of_files(device: &Device) -> Vec<(RowName<'_>, Told<'_>)> {
    let mut files: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for build in &device.builds {
        let options = Some(build.options.trim()).filter(|options| !options.is_empty());
        files.entry(&build.source).or_default().insert(options.unwrap_or("none"));
    }
    let fact = |(file, options): (&str, BTreeSet<&str>)| {
        (RowName { file: file.into(), kernel: None, label: "Options" }, Told::Compared(options.iter().join("; ")))
    };
    files.into_iter().map(fact).collect()
}

/// What the driver says of a kernel, each with its label.
pub(super) fn kernel_facts(kernel: &BuiltKernel) -> Vec<(&'static str, String)> {
    let figures = kernel.properties.figures().into_iter();
    let mut facts: Vec<_> = figures.map(|figure| (figure.label, exact_text(figure.value, figure.unit))).collect();
    facts.extend(kernel.properties.required_size().map(|size| ("Required work-group", size)));
    let errors = kernel.errors.iter().map(|(name, error)| format!("{name}: {error}")).join(", ");
    facts.push(("Failed queries", if errors.is_empty() { "none".into() } else { errors }));
    facts
}

/// One on each line.
fn kernel_names(build: &Build) -> Option<String> {
    (!build.kernels.is_empty()).then(|| build.kernels.iter().map(|kernel| &kernel.name).sorted().join("\n"))
}

fn entry(value: Option<&Told>) -> TableCell {
    match value {
        Some(Told::Compared(text)) => TableCell::text(Some(text.clone())),
        Some(Told::OnlyShown(text)) => TableCell::uncompared_text(Some(text.clone())),
        Some(Told::Log(log)) => log_entry(Some(log)),
        None => TableCell::text(None),
    }
}

/// Not rounded, since it is compared as it is shown.
fn exact_text(value: u64, unit: Unit) -> String {
    if unit == Unit::Bytes { format!("{} B", grouped(value)) } else { grouped(value) }
}

fn short(hash: Option<&String>) -> Option<String> {
    Some(hash?.chars().take(12).collect())
}

fn time(build: &Build) -> Option<String> {
    Some(format!("{} ms", grouped(build.milliseconds?)))
}

/// The checksum tells two texts of the same length apart.
fn summed_up(text: &str, noun_of_line: &str) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(text.as_bytes());
    format!("{} (checksum {:08x})", counted(text.lines().count(), noun_of_line), checksum.sum())
}
