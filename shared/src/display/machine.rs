//! A report's host, loader and drivers, put into words for showing and comparing.
//!
//! Two runs on an unchanged machine give the same words, so what drivers print is left out.

use std::collections::BTreeMap;

use super::process::process_lines;
use crate::catalogue::Unit;
use crate::display::{first_few, quantity, shortened};
use crate::report::identity::pci_vendor;
use crate::report::{
    Access, Driver, DriverProblem, Failure, Gpu, Host, Incident, Library, Limits, Loader, Node, Report, Subject,
};

/// Of one driver. Real ones have one or two.
const MOST_PLATFORMS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub label: &'static str,
    /// `None` when the source did not record it; empty when there is nothing to list.
    pub lines: Option<Vec<String>>,
}

/// The same labels in the same order, for every report.
pub fn facts(report: &Report) -> Vec<Fact> {
    let unrecorded = Host::default();
    let host = report.host.as_ref().unwrap_or(&unrecorded);
    let loader = report.loader.as_ref();
    let one = |text: &Option<String>| text.clone().map(|text| vec![text]);
    let facts = [
        ("Operating system", one(&host.os)),
        ("Kernel", one(&host.kernel)),
        ("Processor architecture", one(&host.architecture)),
        ("Runs inside", each(&host.inside, |enclosure| enclosure.title().into())),
        ("Runs as", host.system.as_ref().map(|_| vec![user(host).into()])),
        ("GPUs on the PCI bus", each(&host.gpus, gpu_line)),
        ("Board's GPU", host.board_gpu.as_ref().map(|gpu| vec![gpu_line(gpu)])),
        ("Memory windows (BAR)", bar_lines(host)),
        ("Kernel modules", pairs(&host.modules, " ")),
        ("Device nodes", each(&host.nodes, node_line)),
        ("Loader", loader.and_then(loader_lines)),
        ("Loader file", loader.and_then(|loader| one(&loader.path))),
        ("Other loaders", other_loaders(host, loader)),
        ("Registered drivers", each(&report.drivers, |driver| driver_line(report, driver))),
        ("Installed driver libraries", each(&host.driver_libraries, |library| library.file().into())),
        ("Driver packages", pairs(&host.packages, " ")),
        ("Layers", host.layers.clone()),
        ("Environment variables", pairs(&host.variables, "=")),
        ("Size limits", host.limits.as_ref().map(limit_lines)),
        ("Crashes and hangs", incident_lines(report)),
        ("NULL platform", null_platform_lines(report)),
        ("Running process", report.process.as_ref().map(process_lines)),
    ];
    facts.into_iter().map(|(label, lines)| Fact { label, lines }).collect()
}

fn each<T>(items: &Option<Vec<T>>, line: impl Fn(&T) -> String) -> Option<Vec<String>> {
    Some(items.as_ref()?.iter().map(line).collect())
}

fn pairs(map: &Option<BTreeMap<String, String>>, between: &str) -> Option<Vec<String>> {
    Some(map.as_ref()?.iter().map(|(name, value)| format!("{name}{between}{value}").trim_end().into()).collect())
}

fn user(host: &Host) -> &'static str {
    if host.privileged { "root or administrator" } else { "ordinary user" }
}

/// Such as `NVIDIA 10de:2330`.
pub(crate) fn gpu_name(gpu: &Gpu) -> String {
    let vendor = gpu.ids().and_then(|(vendor, _)| pci_vendor(vendor));
    match gpu.name.as_deref().or(vendor) {
        Some(name) => format!("{name} {}", gpu.id),
        None => gpu.id.clone(),
    }
}

pub(crate) fn gpu_line(gpu: &Gpu) -> String {
    let mut line = gpu_name(gpu);
    if let Some(address) = &gpu.address {
        line += &format!(" at {address}");
    }
    match &gpu.driver {
        Some(name) => line + &format!(", kernel driver {name}"),
        None => line + ", no kernel driver",
    }
}

/// Apart from the GPUs, so that a dump from before sizes were recorded does not seem to have other GPUs.
fn bar_lines(host: &Host) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    for gpu in host.gpus.as_ref()? {
        if let Some(size) = gpu.bar_size {
            lines.push(format!("{}: {}", gpu_name(gpu), quantity(size, Unit::Bytes)));
        }
    }
    (!lines.is_empty()).then_some(lines)
}

/// Only the limits that are usually absent. The others follow a machine's memory, and would always differ.
fn limit_lines(limits: &Limits) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, limit) in [("address space", limits.address_space), ("data", limits.data), ("file", limits.file_size)] {
        if let Some(size) = limit {
            lines.push(format!("{name} {}", quantity(size, Unit::Bytes)));
        }
    }
    lines
}

fn node_line(node: &Node) -> String {
    let access = match &node.access {
        Access::Allowed => "can be opened",
        Access::Denied => "permission denied",
        Access::AfterLogin => "permission denied until the next login",
        Access::Blocked => "blocked by a device rule",
        Access::Other(word) => word,
    };
    format!("{} (group {}, mode {}): {access}", node.path, node.group, node.mode)
}

pub(crate) fn loader_lines(loader: &Loader) -> Option<Vec<String>> {
    if let Some(error) = &loader.error {
        return Some(vec![format!("none: {error}")]);
    }
    let parts = [&loader.name, &loader.version].into_iter().flatten().map(String::as_str);
    let mut line = parts.collect::<Vec<_>>().join(" ");
    if let Some(vendor) = &loader.vendor {
        line = format!("{line} ({vendor})");
    }
    (!line.is_empty()).then(|| vec![line])
}

fn other_loaders(host: &Host, used: Option<&Loader>) -> Option<Vec<String>> {
    let used = used.and_then(|loader| loader.path.as_deref());
    let others = host.loaders.as_ref()?.iter().filter(|library| !used.is_some_and(|path| library.is_at(path)));
    let line = |library: &Library| {
        format!("{}{}", library.path, if library.off_path { " (not on the search path)" } else { "" })
    };
    Some(others.map(line).collect())
}

fn driver_line(report: &Report, driver: &Driver) -> String {
    let file = driver.resolved.as_ref().unwrap_or(&driver.library);
    let mut outcome = match &driver.problem {
        Some(problem) => problem_words(problem).into(),
        None if driver.platforms.is_empty() => "no platform".into(),
        None => {
            let name = |&index: &usize| report.platforms.get(index).and_then(Subject::name).unwrap_or("a platform");
            // A few bytes can repeat an index, and with it a name of any length.
            first_few(driver.platforms.iter().map(name).map(shortened), MOST_PLATFORMS).join(", ")
        }
    };
    if let Some(error) = &driver.error {
        outcome = format!("{outcome} ({error})");
    }
    if driver.only_alone {
        outcome += ", only when loaded alone";
    }
    format!("{} → {file}: {outcome}", driver.entry)
}

pub(crate) fn problem_words(problem: &DriverProblem) -> &str {
    match problem {
        DriverProblem::BadEntry => "unusable entry",
        DriverProblem::Disabled => "switched off",
        DriverProblem::AwaitsReboot => "awaits a reboot",
        DriverProblem::NotFound => "not found",
        DriverProblem::LoadFailed => "does not load",
        DriverProblem::NotADriver => "not an OpenCL driver",
        DriverProblem::NoPlatform => "no platform",
        DriverProblem::Other(word) => word,
    }
}

/// Only the collector watches for incidents, so a paste without any says nothing about them.
fn incident_lines(report: &Report) -> Option<Vec<String>> {
    let was_watched = report.drivers.is_some() || !report.incidents.is_empty();
    was_watched.then(|| report.incidents.iter().map(incident_line).collect())
}

/// What a program gets when it names none. A paste may hold only some of these calls, or word them otherwise.
fn null_platform_lines(report: &Report) -> Option<Vec<String>> {
    let attempts = &report.null_platform;
    if report.drivers.is_none() || attempts.is_empty() {
        return None;
    }
    let platform = attempts.iter().find_map(|attempt| attempt.platform.as_deref());
    let mut lines = vec![platform.map_or("none".into(), String::from)];
    lines.extend(attempts.iter().filter_map(|attempt| Some(format!("{} gives {}", attempt.call, attempt.fault()?))));
    Some(lines)
}

fn incident_line(incident: &Incident) -> String {
    let culprit = match &incident.driver {
        Some(library) => library.clone(),
        None if !incident.clashing.is_empty() => format!("{} together", incident.clashing.join(" and ")),
        None if incident.only_together => "The drivers together".into(),
        None => "The process".into(),
    };
    format!("{culprit} {} in {}", what_happened(&incident.failure, str::to_owned), incident.call)
}

/// Completes "the driver …", with the report's own words passed through `quote`.
pub(crate) fn what_happened(failure: &Failure, quote: fn(&str) -> String) -> String {
    match failure {
        Failure::Crash(cause) => format!("crashed ({})", quote(cause)),
        Failure::Timeout => "hung".into(),
        Failure::Exit(status) => format!("ended the process with status {status}"),
        other => format!("failed ({})", quote(&other.to_string())),
    }
}

/// What stands in place of a device's name, for a report that lists none.
pub fn without_device(report: &Report) -> &'static str {
    if report.source.may_lack_devices() { "No device shown" } else { "No device" }
}
