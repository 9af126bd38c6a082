//! The library that programs call, which finds the drivers.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::drivers::{any_driver_advice, driver_advice};
use crate::diagnose::advice::packages::{Package, package};
use crate::diagnose::advice::variables::set_variable;
use crate::diagnose::case::{ANDROID_REFUSAL, Case, recorded, unseen_entries};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, list, shell};
use crate::report::{Enclosure, Library, Subject, System, Version};

const SYSTEM_VENDORS: &str = "/etc/OpenCL/vendors";

pub fn android_blocked(case: &Case, diagnosis: &mut Diagnosis) {
    let errors = case.loader.error.iter().chain(case.drivers.iter().filter_map(|driver| driver.error.as_ref()));
    let refusal = errors.chain(&case.report.output).find(|text| text.contains(ANDROID_REFUSAL));
    if let Some(refusal) = refusal.filter(|_| !case.gpu_works) {
        let evidence = format!("Android keeps this process from loading the vendor's library: {}.", code(refusal));
        let fix = "In a terminal, run `export LD_LIBRARY_PATH=/vendor/lib64`. An app has to list `libOpenCL.so` in a \
                   `uses-native-library` element of its manifest.";
        diagnosis.report(Error, evidence, fix.into()).explains_everything();
    }
}

pub fn missing(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(error) = case.loader.error.as_ref().filter(|_| !diagnosis.is_everything_explained()) else { return };
    let evidence = format!("No OpenCL library could be loaded, so no OpenCL program can start: {}.", code(error));
    let mut fix = match &case.host.system {
        Some(System::Windows | System::Android) => any_driver_advice(case),
        _ if error.contains("No such file") => format!("Install {}.", package(case, Package::Loader)),
        _ => format!("Remove the file that does not load, or reinstall {}.", package(case, Package::Loader)),
    };
    let has_no_driver = case.host.system_entries.as_ref().is_some_and(|entries| entries.is_empty());
    if has_no_driver && case.runs_on(System::Linux) {
        let advice =
            case.missing().next().map_or_else(|| any_driver_advice(case), |vendor| driver_advice(case, vendor));
        fix = format!("{fix} No driver is registered either. {advice}");
    }
    diagnosis.report(Error, evidence, fix).explains_everything();
}

pub fn outdated(case: &Case, diagnosis: &mut Diagnosis) {
    let fix =
        || "Update the loader's package, and see that programs do not get an older copy from a GPU toolkit.".into();
    if let Some(line) = case.printed("not defined in file libOpenCL") {
        let evidence = format!("The loader lacks a function that the program needs: {}.", code(line));
        diagnosis.report(Error, evidence, fix()).explains_everything();
        return;
    }
    let declared = || case.loader.declared_opencl.as_deref().and_then(Version::of_opencl);
    let Some(loader) = case.loader.supported_opencl.or_else(declared) else { return };
    let in_use = case.platforms.iter().filter(|platform| !platform.devices.is_empty());
    let newest = in_use.filter_map(|platform| Some((platform.opencl_version()?, platform.name()?))).max();
    if let Some((version, name)) =
        newest.filter(|(version, _)| (version.major, version.minor) > (loader.major, loader.minor))
    {
        let evidence = format!(
            "The loader supports OpenCL {}, but the platform {} is OpenCL {}. A program that calls the newer functions \
             will not start, or will crash.",
            loader.short(),
            code(name),
            version.short()
        );
        diagnosis.report(Warning, evidence, fix());
    }
}

/// A loader from conda or a Python wheel reads a vendors directory of its own.
pub fn private(case: &Case, diagnosis: &mut Diagnosis) {
    let is_private = |directory: &&str| !directory.ends_with("Khronos/OpenCL/vendors") && *directory != SYSTEM_VENDORS;
    let is_redirected = case.variable("OCL_ICD_VENDORS").is_some_and(|value| !value.is_empty());
    if is_redirected || case.host.system_entries.as_ref().is_none_or(|entries| entries.is_empty()) {
        return;
    }
    let fix = || {
        let conda = if case.inside(Enclosure::Conda) {
            "Install `ocl-icd-system` from conda-forge, or"
        } else {
            "To use them,"
        };
        format!("{conda} {}.", set_variable(case, "OCL_ICD_VENDORS", SYSTEM_VENDORS))
    };
    if let Some(directory) = case.loader_file().and_then(|file| file.vendors.as_deref()).filter(is_private) {
        let (unseen, _) = unseen_entries(case);
        if !unseen.is_empty() {
            let evidence =
                format!("This loader looks for drivers only in {}, so it misses {}.", code(directory), list(&unseen));
            diagnosis
                .report(if case.is_lacking() { Error } else { Warning }, evidence, fix())
                .explains_everything()
                .explains_loader_choice();
        }
        return;
    }
    for loader in case.other_loaders() {
        if let Some(directory) = loader.vendors.as_deref().filter(is_private) {
            let evidence = format!(
                "Programs that load {} look for drivers only in {}, and may miss the system's.",
                code(&loader.path),
                code(directory)
            );
            diagnosis.report(Note, evidence, fix()).explains_loader_choice();
        }
    }
}

pub fn macos_icd(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(path) = case.loader.path.as_deref().filter(|path| !path.contains("OpenCL.framework")) else { return };
    if case.runs_on(System::Macos) && !case.platforms.iter().any(|platform| platform.name() == Some("Apple")) {
        let evidence = format!("{} is an ICD loader, and Apple's driver cannot be reached through one.", code(path));
        let fix = "Link programs with `-framework OpenCL`, and run `clreport` without `--library`.";
        diagnosis.report(case.error_or(Warning), evidence, fix.into()).explains_everything();
    }
}

pub fn macos_virtual(case: &Case, diagnosis: &mut Diagnosis) {
    if case.runs_on(System::Macos)
        && case.inside(Enclosure::VirtualMachine)
        && !case.gpu_works
        && !diagnosis.is_everything_explained()
    {
        let evidence = "This macOS runs in a virtual machine, where Apple's OpenCL has no GPU.";
        let fix = "Use real hardware, or run on the processor with PoCL (`brew install pocl`).";
        diagnosis.report(case.error_or(Note), evidence.into(), fix.into()).explains_everything();
    }
}

/// CUDA, oneAPI and ROCm each bring a loader, and put it ahead of the system's.
pub fn shadowed(case: &Case, diagnosis: &mut Diagnosis) {
    let is_system = |path: &str| {
        ["/usr/lib", "/lib"].iter().any(|start| path.starts_with(start))
            || path.to_ascii_lowercase().contains("system32")
    };
    // Any loader but the first on the search path was named on the command line.
    let first = recorded(&case.host.loaders).first().filter(|first| !first.off_path && !is_system(first.file()));
    let used = case.loader.path.as_deref().filter(|path| first.is_some_and(|first| first.is_at(path)));
    let Some(used) = used.filter(|_| !diagnosis.is_loader_choice_explained()) else { return };
    let Some(system) = case.other_loaders().find(|Library { path, off_path, .. }| !off_path && is_system(path)) else {
        return;
    };
    let evidence = format!(
        "The loader in use is {}, not the system's {}. Loaders differ in which drivers they find.",
        code(used),
        code(&system.path)
    );
    let fix = if case.runs_on(System::Windows) {
        "If devices are missing, rename that copy of `OpenCL.dll`, so that programs use the system's.".into()
    } else {
        format!(
            "Compare with `clreport doctor --library {}`. If that does better, take the other loader's directory out \
             of `LD_LIBRARY_PATH` and `/etc/ld.so.conf.d`.",
            shell(&system.path)
        )
    };
    diagnosis.report(
        if case.is_lacking() && !diagnosis.is_everything_explained() { Warning } else { Note },
        evidence,
        fix,
    );
}

pub fn unversioned(case: &Case, diagnosis: &mut Diagnosis) {
    if case.host.unversioned_loader == Some(false) && case.something_works {
        let evidence =
            "There is `libOpenCL.so.1` but no `libOpenCL.so`. Linkers need that name, and a few programs load it.";
        let fix =
            format!("If a program says that it cannot find OpenCL, install {}.", package(case, Package::Development));
        diagnosis.report(Note, evidence.into(), fix);
    }
}
