//! Environment variables that choose drivers and devices.

use super::registration::register;
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::case::Case;
use crate::diagnose::verdict::Verdict;
use crate::diagnose::wording::{code, file_name, list, setting, shell};
use crate::identity::{Family, Vendor};
use crate::report::{Driver, DriverProblem, Library, Registration, System};

const FILENAMES: &str = "OCL_ICD_FILENAMES";
const VENDORS: &str = "OCL_ICD_VENDORS";

/// The libraries that `OCL_ICD_FILENAMES` names and nothing else registers, less those known not to load.
fn only_in_filenames<'a>(case: &Case<'a>) -> Vec<&'a str> {
    let separator = if case.runs_on(System::Windows) { ';' } else { ':' };
    let is_only_there = |name: &&str| {
        let named = case
            .drivers
            .iter()
            .find(|driver| driver.registered_by == Registration::Variable && driver.library == *name);
        let is_same = |other: &Driver| {
            other.library == *name
                || named.is_some_and(|named| named.resolved.is_some() && named.resolved == other.resolved)
                || Family::of_library(name).is_some_and(|family| Family::of_library(&other.library) == Some(family))
        };
        named.is_none_or(|named| matches!(named.problem, None | Some(DriverProblem::NoPlatform)))
            && !case.drivers.iter().any(|other| other.registered_by != Registration::Variable && is_same(other))
    };
    let names = case.variable(FILENAMES).unwrap_or_default().split(separator).take(16);
    names.filter(|name| !name.is_empty()).filter(is_only_there).collect()
}

fn reads(loader: &Library, variable: &str) -> Option<bool> {
    Some(loader.reads.as_ref()?.iter().any(|name| name == variable))
}

fn name_loader(case: &Case) -> String {
    let name = case.loader.path.as_ref().or(case.loader.name.as_ref());
    name.map_or("this loader".into(), |name| format!("the loader {}", code(name)))
}

pub fn ignored(case: &Case, verdict: &mut Verdict) {
    let is_elevated = case.runs_on(System::Windows) && case.host.privileged;
    for name in [FILENAMES, VENDORS, "OPENCL_VENDOR_PATH"] {
        let Some(value) = case.variable(name).filter(|value| !value.is_empty()) else { continue };
        if !is_elevated && case.loader_reads(name) != Some(false) {
            continue;
        }
        let why = if is_elevated { " in a program that runs as administrator" } else { "" };
        let evidence = format!("{} is set, but {} ignores it{why}.", setting(name, value), name_loader(case));
        let lost = if name == FILENAMES { only_in_filenames(case) } else { Vec::new() };
        if is_elevated {
            verdict.report(Warning, evidence, "Run the program as an ordinary user.".into());
        } else if !lost.is_empty() {
            report_lost(case, verdict, evidence, &lost);
        } else if name == "OPENCL_VENDOR_PATH" {
            verdict.report(Warning, evidence, format!("Instead, {}.", case.set_variable(VENDORS, &shell(value))));
        } else {
            verdict.report(Note, evidence, format!("It has no effect here; {} removes it.", case.unset_variable(name)));
        }
    }
}

fn report_lost(case: &Case, verdict: &mut Verdict, mut evidence: String, lost: &[&str]) {
    evidence += &format!(" Nothing else registers {}, so programs that use this loader miss its devices.", list(lost));
    if let Some(other) = case.other_loaders().find(|loader| reads(loader, FILENAMES) == Some(true)) {
        evidence += &format!(" Those that load {} see them: that loader reads the variable.", code(&other.path));
    }
    // A driver that found no GPU when it was tried alone is no loss.
    let is_loss = |name: &&str| {
        let tried = case.drivers.iter().find(|driver| driver.library == *name);
        tried.is_none_or(|driver| driver.problem.is_none()) || case.is_lacking()
    };
    let severity = if lost.iter().any(is_loss) { Error } else { Note };
    verdict.report(severity, evidence, register(case, lost));
    for name in lost {
        verdict.explains(Family::of_library(name));
    }
}

pub fn loader_dependent(case: &Case, verdict: &mut Verdict) {
    let Some(other) = case.other_loaders().find(|loader| reads(loader, FILENAMES) == Some(false)) else { return };
    let only_there = only_in_filenames(case);
    if case.loader_reads(FILENAMES) == Some(true) && !only_there.is_empty() && !case.runs_on(System::Windows) {
        let evidence = format!(
            "Only `{FILENAMES}` registers {}. That works with {}, but {} ignores the variable: which devices a \
             program sees depends on the loader that it gets.",
            list(&only_there),
            name_loader(case),
            code(&other.path)
        );
        verdict.report(Warning, evidence, register(case, &only_there));
    }
}

/// Variables that pick among a driver's devices, and whether an empty value picks none.
const SELECTORS: [(&str, Family, bool); 5] = [
    ("CUDA_VISIBLE_DEVICES", Family::Maker(Vendor::Nvidia), true),
    ("ROCR_VISIBLE_DEVICES", Family::Maker(Vendor::Amd), true),
    ("GPU_DEVICE_ORDINAL", Family::Maker(Vendor::Amd), false),
    ("ZE_AFFINITY_MASK", Family::Maker(Vendor::Intel), false),
    ("POCL_DEVICES", Family::Pocl, true),
];

pub fn hides_devices(case: &Case, verdict: &mut Verdict) {
    for (name, family, empty_counts) in SELECTORS {
        let Some(value) = case.variable(name).filter(|value| empty_counts || !value.is_empty()) else { continue };
        let vendor = family.vendor();
        let installed = vendor.map_or(0, |vendor| case.gpus(vendor).count());
        let listed = vendor.map_or(0, |vendor| case.listed(vendor));
        let fix =
            format!("Run {}, and remove it from the profile or job script that sets it.", case.unset_variable(name));
        if case.is_empty(family) && !picks_a_device(value, installed) {
            let severity =
                vendor.filter(|_| listed == 0).map_or(case.error_or(Warning), |vendor| case.severity_without(vendor));
            let maker = vendor.map_or("PoCL", Vendor::name);
            let evidence = format!("{} hides every device of {maker}'s driver.", setting(name, value));
            verdict.report(severity, evidence, fix).explains(Some(family));
        } else if (1..installed).contains(&listed) {
            verdict.report(Note, format!("{} leaves {listed} of {installed} GPUs visible.", setting(name, value)), fix);
        }
    }
}

/// Drivers stop reading a list at the first entry that is no device.
fn picks_a_device(value: &str, installed: usize) -> bool {
    let first = value.split([',', '.', ' ']).next().unwrap_or_default();
    first.parse().is_ok_and(|index: usize| index < installed.max(1))
        || first.starts_with("GPU-")
        || first.starts_with("MIG-")
}

/// The system's `.icd` files whose drivers the loader was not told about, and the libraries that they name.
pub fn unseen_entries<'a>(case: &Case<'a>) -> (Vec<&'a str>, Vec<&'a str>) {
    let is_seen = |library: &str| {
        Family::of_library(library).is_some_and(|family| case.ran(family))
            || case.drivers.iter().any(|driver| file_name(driver.library.trim()) == file_name(library))
    };
    case.system_entries().filter(|(_, library)| !is_seen(library)).unzip()
}

pub fn redirected(case: &Case, verdict: &mut Verdict) {
    // ocl-icd takes an empty value for none, and Khronos's loader for a directory that does not exist.
    let is_khronos = case.loader_reads(FILENAMES) == Some(true);
    let setting_of = |name| Some((name, case.variable(name).filter(|value| is_khronos || !value.is_empty())?));
    let mut set = [VENDORS, "OPENCL_VENDOR_PATH"].into_iter().filter_map(setting_of);
    let Some((name, value)) = set.find(|(name, _)| case.loader_reads(name) != Some(false)) else { return };
    if case.report.drivers.is_none() || case.loader.error.is_some() || case.runs_on(System::Windows) {
        return;
    }
    let fix = format!("To use the system's drivers, run {}.", case.unset_variable(name));
    let fault = if is_khronos && (value.is_empty() || value.ends_with(".icd") || file_name(value).contains(".so")) {
        Some("this loader takes only a directory there")
    } else {
        case.drivers.iter().any(is_wrong_vendors_path).then_some("there is nothing of that name")
    };
    match fault {
        Some(fault) => {
            let evidence = format!("{} leads the loader to no driver: {fault}.", setting(name, value));
            verdict.report(if case.is_lacking() { Error } else { Warning }, evidence, fix).explains_everything();
        }
        None => report_hidden(case, verdict, &setting(name, value), fix),
    }
}

/// ocl-icd takes a value that is no directory for the name of a library.
pub fn is_wrong_vendors_path(driver: &Driver) -> bool {
    driver.entry == VENDORS && driver.problem == Some(DriverProblem::NotFound)
}

fn report_hidden(case: &Case, verdict: &mut Verdict, setting: &str, fix: String) {
    let (files, libraries) = unseen_entries(case);
    if files.is_empty() {
        return;
    }
    let hidden: Vec<_> = libraries.into_iter().filter_map(Family::of_library).collect();
    let lost = case.missing().find(|&vendor| hidden.contains(&Family::Maker(vendor)));
    let is_bare = case.drivers.is_empty() && !case.something_works;
    let severity = lost.map_or(if is_bare { Error } else { Note }, |vendor| case.severity_without(vendor));
    let found = if is_bare { ", where no driver is registered" } else { "" };
    verdict.report(
        severity,
        format!("{setting} makes the loader look only there{found}. It misses {}.", list(&files)),
        fix,
    );
    for family in hidden {
        verdict.explains(Some(family));
    }
}
