//! Environment variables that choose drivers and devices.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::entries::register;
use crate::diagnose::advice::variables::{set_variable, unset_variable};
use crate::diagnose::case::{Case, is_wrong_vendors_path, unseen_entries};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, file_name, list, setting, shell};
use crate::identity::{DriverFamily, Vendor};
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
                || DriverFamily::of_library(name)
                    .is_some_and(|family| DriverFamily::of_library(&other.library) == Some(family))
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

pub fn ignored(case: &Case, diagnosis: &mut Diagnosis) {
    let is_elevated = case.runs_on(System::Windows) && case.host.privileged;
    for name in [FILENAMES, VENDORS, "OPENCL_VENDOR_PATH"] {
        let Some(value) = case.variable(name).filter(|value| !value.is_empty()) else { continue };
        if !is_elevated && case.loader_reads(name) != Some(false) {
            continue;
        }
        let why = if is_elevated { " in a program that runs as administrator" } else { "" };
        let evidence = format!("{} is set, but {} ignores it{why}.", setting(name, value), name_loader(case));
        let lost = if name == FILENAMES { only_in_filenames(case) } else { Vec::new() };
        diagnosis.explains_loader_choice();
        if is_elevated {
            diagnosis.report(Warning, evidence, "Run the program as an ordinary user.".into());
        } else if !lost.is_empty() {
            report_lost(case, diagnosis, evidence, &lost);
        } else if name == "OPENCL_VENDOR_PATH" {
            diagnosis.report(Warning, evidence, format!("Instead, {}.", set_variable(case, VENDORS, &shell(value))));
        } else {
            diagnosis.report(
                Note,
                evidence,
                format!("It has no effect here; {} removes it.", unset_variable(case, name)),
            );
        }
    }
}

fn report_lost(case: &Case, diagnosis: &mut Diagnosis, mut evidence: String, lost: &[&str]) {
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
    diagnosis.report(severity, evidence, register(case, lost));
    for name in lost {
        diagnosis.explains(DriverFamily::of_library(name));
    }
}

pub fn loader_dependent(case: &Case, diagnosis: &mut Diagnosis) {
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
        diagnosis.report(Warning, evidence, register(case, &only_there)).explains_loader_choice();
    }
}

/// Variables that pick among a driver's devices, and whether an empty value picks none.
const SELECTORS: [(&str, DriverFamily, bool); 5] = [
    ("CUDA_VISIBLE_DEVICES", DriverFamily::Maker(Vendor::Nvidia), true),
    ("ROCR_VISIBLE_DEVICES", DriverFamily::Maker(Vendor::Amd), true),
    ("GPU_DEVICE_ORDINAL", DriverFamily::Maker(Vendor::Amd), false),
    ("ZE_AFFINITY_MASK", DriverFamily::Maker(Vendor::Intel), false),
    ("POCL_DEVICES", DriverFamily::Pocl, true),
];

pub fn hides_devices(case: &Case, diagnosis: &mut Diagnosis) {
    for (name, family, empty_counts) in SELECTORS {
        let Some(value) = case.variable(name).filter(|value| empty_counts || !value.is_empty()) else { continue };
        let vendor = family.vendor();
        let installed = vendor.map_or(0, |vendor| case.gpus(vendor).count());
        let listed = vendor.map_or(0, |vendor| case.listed(vendor));
        let fix =
            format!("Run {}, and remove it from the profile or job script that sets it.", unset_variable(case, name));
        if case.is_empty(family) && !picks_a_device(value, installed) {
            let severity =
                vendor.filter(|_| listed == 0).map_or(case.error_or(Warning), |vendor| case.severity_without(vendor));
            let maker = vendor.map_or("PoCL", Vendor::name);
            let evidence = format!("{} hides every device of {maker}'s driver.", setting(name, value));
            diagnosis.report(severity, evidence, fix).explains(family);
        } else if (1..installed).contains(&listed) {
            diagnosis.report(
                Note,
                format!("{} leaves {listed} of {installed} GPUs visible.", setting(name, value)),
                fix,
            );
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

pub fn redirected(case: &Case, diagnosis: &mut Diagnosis) {
    // ocl-icd takes an empty value for none, and Khronos's loader for a directory that does not exist.
    let is_khronos = case.loader_reads(FILENAMES) == Some(true);
    let setting_of = |name| Some((name, case.variable(name).filter(|value| is_khronos || !value.is_empty())?));
    let mut set = [VENDORS, "OPENCL_VENDOR_PATH"].into_iter().filter_map(setting_of);
    let Some((name, value)) = set.find(|(name, _)| case.loader_reads(name) != Some(false)) else { return };
    if case.report.drivers.is_none() || case.loader.error.is_some() || case.runs_on(System::Windows) {
        return;
    }
    let fix = format!("To use the system's drivers, run {}.", unset_variable(case, name));
    let fault = if is_khronos && (value.is_empty() || value.ends_with(".icd") || file_name(value).contains(".so")) {
        Some("this loader takes only a directory there")
    } else {
        case.drivers.iter().any(is_wrong_vendors_path).then_some("there is nothing of that name")
    };
    match fault {
        Some(fault) => {
            let evidence = format!("{} leads the loader to no driver: {fault}.", setting(name, value));
            diagnosis.report(if case.is_lacking() { Error } else { Warning }, evidence, fix).explains_everything();
        }
        None => report_hidden(case, diagnosis, &setting(name, value), fix),
    }
}

fn report_hidden(case: &Case, diagnosis: &mut Diagnosis, setting: &str, fix: String) {
    let (files, libraries) = unseen_entries(case);
    if files.is_empty() {
        return;
    }
    let hidden: Vec<_> = libraries.into_iter().filter_map(DriverFamily::of_library).collect();
    let lost = case.missing().find(|&vendor| hidden.contains(&DriverFamily::Maker(vendor)));
    let is_bare = case.drivers.is_empty() && !case.something_works;
    let severity = lost.map_or(if is_bare { Error } else { Note }, |vendor| case.severity_without(vendor));
    let found = if is_bare { ", where no driver is registered" } else { "" };
    diagnosis.report(
        severity,
        format!("{setting} makes the loader look only there{found}. It misses {}.", list(&files)),
        fix,
    );
    for family in hidden {
        diagnosis.explains(family);
    }
}
