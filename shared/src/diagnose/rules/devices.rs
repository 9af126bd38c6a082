//! Devices that are listed, yet do not work as they should.

use crate::catalogue::Key;
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::drivers::rusticl_for;
use crate::diagnose::advice::variables::set_variable;
use crate::diagnose::case::{Case, lacks_compiler, probe_failure};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, list, shell};
use crate::identity::{DriverFamily, Vendor};
use crate::report::{Device, Enclosure, Failure, Platform, ProbeFailure, ProbeStep, Reading, Subject};

const UPDATE: &str = "Update the driver, and if that does not help, send this report to its maker.";

/// Such as "`gfx1030` on `AMD Accelerated Parallel Processing`".
fn name(platform: &Platform, device: &Device) -> String {
    let device = device.name().map_or("A device".into(), code);
    platform.name().map_or(device.clone(), |platform| format!("{device} on {}", code(platform)))
}

pub fn pocl_cache(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(path) = case.host.unwritable_cache.as_deref() else { return };
    let fails = |(platform, device)| {
        DriverFamily::of_platform(platform) == Some(DriverFamily::Pocl) && probe_failure(device).is_some()
    };
    if !(case.is_empty(DriverFamily::Pocl) || case.devices().any(fails)) || diagnosis.is_explained(DriverFamily::Pocl) {
        return;
    }
    let evidence = format!("PoCL does not work without its kernel cache, and cannot write to {}.", code(path));
    // Taking over any other directory could wreck a system.
    let fix = if path.starts_with("~/.cache") && !path.contains("..") {
        format!("Run `{}chown -R \"$USER\" {}`.", case.sudo(), shell(path))
    } else {
        "Point PoCL at a directory that this user can write to, such as `export POCL_CACHE_DIR=$(mktemp -d)`.".into()
    };
    diagnosis.report(if case.gpu_works { Warning } else { Error }, evidence, fix).explains(DriverFamily::Pocl);
}

pub fn unavailable(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device) in case.devices() {
        if device.boolean(Key::CL_DEVICE_AVAILABLE) == Some(false) {
            let evidence = format!("{} says that it is not available.", name(platform, device));
            let fix = "Close any program that holds the device exclusively; failing that, reboot.";
            diagnosis.report(case.error_or(Warning), evidence, fix.into());
        }
    }
}

/// The devices whose test failed, less those that another finding accounts for.
fn failures<'a>(case: &Case<'a>, diagnosis: &Diagnosis) -> Vec<(&'a Platform, &'a Device, &'a ProbeFailure)> {
    let failed = case.devices().filter_map(|(platform, device)| Some((platform, device, probe_failure(device)?)));
    let is_new = |(platform, device, failure): &(&Platform, &Device, &ProbeFailure)| {
        let is_pocl = DriverFamily::of_platform(platform) == Some(DriverFamily::Pocl);
        let is_cache = is_pocl && case.host.unwritable_cache.is_some() && diagnosis.is_explained(DriverFamily::Pocl);
        let is_incident = failure.error.is_fatal() && !case.report.incidents.is_empty();
        !is_cache && !is_incident && device.boolean(Key::CL_DEVICE_AVAILABLE) != Some(false)
    };
    failed.filter(is_new).collect()
}

fn describe(platform: &Platform, device: &Device, failure: &ProbeFailure) -> String {
    let action = if let ProbeStep::Other(_) = failure.step { "pass the test" } else { failure.step.action() };
    format!("{} cannot {action}: {}.", name(platform, device), code(&failure.error.to_string()))
}

pub fn no_context(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device, failure) in failures(case, diagnosis) {
        if failure.step == ProbeStep::CreateContext {
            let hint = match Vendor::of_gpu(platform, device) {
                Some(Vendor::Nvidia) => "`nvidia-smi` shows whether another program holds the GPU or fills its memory.",
                _ => "Close other programs that use the device, and look for the driver's messages in `dmesg`.",
            };
            diagnosis.report(Error, describe(platform, device, failure), format!("{hint} {UPDATE}"));
        }
    }
}

fn is_compiling(failure: &ProbeFailure) -> bool {
    matches!(failure.step, ProbeStep::CreateProgram | ProbeStep::Build | ProbeStep::CreateKernel)
}

/// The line of the build log that says most.
fn complaint(device: &Device) -> Option<&str> {
    let log = device.probe.as_ref()?.build_log.as_deref()?;
    let mut lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.clone().find(|line| line.contains("error")).or_else(|| lines.next())
}

fn missing_bitcode(device: &Device) -> Option<&str> {
    let file = complaint(device)?.split_once("cannot open file '")?.1.split('\'').next()?;
    file.contains("/clc/").then_some(file)
}

pub fn libclc_missing(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device, _) in failures(case, diagnosis) {
        let Some(file) = missing_bitcode(device) else { continue };
        let evidence =
            format!("{} cannot compile a kernel, because libclc has no {}.", name(platform, device), code(file));
        let fix = format!("Clover does not support recent GPUs. {}", instead_of_clover(case));
        diagnosis.report(Error, evidence, fix).explains(DriverFamily::Rusticl);
    }
}

fn instead_of_clover(case: &Case) -> String {
    if case.ran(DriverFamily::Rusticl) {
        format!("Use ROCm, or rusticl, which is installed: {}.", set_variable(case, "RUSTICL_ENABLE", "radeonsi"))
    } else {
        format!("Use ROCm, or rusticl: install {}.", rusticl_for(case, "radeonsi"))
    }
}

pub fn cannot_compile(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device, failure) in failures(case, diagnosis) {
        if !is_compiling(failure) || missing_bitcode(device).is_some() {
            continue;
        }
        let log = complaint(device).map(|line| format!(" The build log says {}.", code(line))).unwrap_or_default();
        let fix = match DriverFamily::of_platform(platform) {
            _ if case.inside(Enclosure::Flatpak) => {
                "The driver's compiler may not work in this Flatpak: try the program's native package.".into()
            }
            Some(DriverFamily::Maker(Vendor::Amd)) => {
                format!("Make sure that the runtime and its compiler, `comgr`, come from one ROCm release. {UPDATE}")
            }
            Some(DriverFamily::Maker(Vendor::Intel)) => {
                format!("Make sure that the runtime and its compiler, IGC, come from one release. {UPDATE}")
            }
            Some(DriverFamily::Pocl) if log.contains("unknown target CPU") => {
                "PoCL's LLVM is older than this processor: update PoCL.".into()
            }
            Some(DriverFamily::Clover) => format!("Mesa has retired Clover. {}", instead_of_clover(case)),
            _ => UPDATE.into(),
        };
        diagnosis.report(Error, describe(platform, device, failure) + &log, fix);
    }
}

pub fn cannot_compute(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device, failure) in failures(case, diagnosis) {
        if !is_compiling(failure) && failure.step != ProbeStep::CreateContext {
            let is_disguised = case.variable("HSA_OVERRIDE_GFX_VERSION").is_some();
            let hint = if is_disguised {
                "Try without `HSA_OVERRIDE_GFX_VERSION`."
            } else {
                "Do not trust this device's results."
            };
            diagnosis.report(Error, describe(platform, device, failure), format!("{hint} {UPDATE}"));
        }
    }
}

pub fn no_compiler(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device) in case.devices().filter(|(_, device)| lacks_compiler(device)) {
        let evidence =
            format!("{} has no compiler, so it runs only programs that were built for it.", name(platform, device));
        diagnosis.report(
            Note,
            evidence,
            "That is usual for an FPGA. For a GPU, install the driver's compiler package.".into(),
        );
    }
}

/// The advertised queries that were refused, by whether the core or an extension provides them.
fn refusals<'a, S: Subject>(subject: &'a S, core: bool, found: &mut Vec<(Key, &'a Failure)>) {
    for (key, _) in subject.errors().iter() {
        let Reading::Failed(failure) = subject.reading(key) else { continue };
        let is_core = key.since.is_some_and(|since| subject.opencl_version().is_none_or(|version| version >= since));
        let is_new = !found.iter().any(|(known, _)| *known == key);
        // AMD's driver refuses to list no peers.
        let is_empty_list =
            key == Key::CL_DEVICE_P2P_DEVICES_AMD && subject.number(Key::CL_DEVICE_NUM_P2P_DEVICES_AMD) == Some(0);
        if is_core == core && is_new && !is_empty_list && !failure.is_fatal() && subject.advertises(key) == Some(true) {
            found.push((key, failure));
        }
    }
}

/// The platform's name, its refused queries, and a sentence's end that lists them.
fn refused(platform: &Platform, core: bool) -> Option<(String, Vec<Key>, String)> {
    let mut found = Vec::new();
    refusals(platform, core, &mut found);
    platform.devices.iter().for_each(|device| refusals(device, core, &mut found));
    let error = code(&found.first()?.1.to_string());
    let names: Vec<_> = found.iter().map(|(key, _)| key.name).collect();
    let who = platform.name().map_or("A platform".into(), code);
    Some((who, found.iter().map(|(key, _)| *key).collect(), format!("asking for {} fails ({error})", list(&names))))
}

pub fn core_query(case: &Case, diagnosis: &mut Diagnosis) {
    for (who, _, fails) in case.platforms.iter().filter_map(|platform| refused(platform, true)) {
        let evidence = format!("{who} must answer every query of its OpenCL version, yet {fails}.");
        diagnosis.report(Warning, evidence, format!("A program that asks may give up. {UPDATE}"));
    }
}

pub fn extension_query(case: &Case, diagnosis: &mut Diagnosis) {
    for platform in case.platforms {
        let Some((who, keys, fails)) = refused(platform, false) else { continue };
        let is_listed = |name: &str| {
            platform.has_extension(name) == Some(true)
                || platform.devices.iter().any(|device| device.has_extension(name) == Some(true))
        };
        let mut extensions = Vec::new();
        for &name in keys.iter().flat_map(|key| key.property().extensions) {
            if !extensions.contains(&name) && is_listed(name) {
                extensions.push(name);
            }
        }
        let evidence = format!("{who} advertises {}, yet {fails}.", list(&extensions));
        let fix = "This is the driver's fault, and matters only to programs that ask. Those should treat the error as \
                   \"not supported\".";
        diagnosis.report(Note, evidence, fix.into());
    }
}
