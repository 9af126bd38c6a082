//! The entries that name drivers, and the libraries that they lead to.

use crate::catalogue::Key;
use crate::diagnose::Severity::{self, Note, Warning};
use crate::diagnose::advice::entries::{register, reinstall, rewrite, switch_off};
use crate::diagnose::case::{ANDROID_REFUSAL, Case, bounded, is_wrong_vendors_path, recorded};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, file_name, list, shell};
use crate::identity::{DriverFamily, Vendor};
use crate::report::{Driver, DriverProblem, Enclosure, Library, Platform, Registration, Subject};

const CANNOT_OPEN: &str = ": cannot open shared object file";

/// An entry that the loader does not read has a rule of its own.
fn with_problem<'a>(case: &'a Case, problem: DriverProblem) -> impl Iterator<Item = &'a Driver> {
    case.drivers.iter().filter(move |driver| driver.problem.as_ref() == Some(&problem) && !case.is_ignored(driver))
}

fn report_broken(case: &Case, diagnosis: &mut Diagnosis, library: &str, evidence: String, fix: String) {
    let family = DriverFamily::of_library(library);
    diagnosis.report(case.severity_of_broken(family), evidence, fix).explains(family);
}

fn because(driver: &Driver) -> String {
    driver.error.as_deref().map(|error| format!(": {}", code(error))).unwrap_or_default()
}

pub fn invalid_entry(case: &Case, diagnosis: &mut Diagnosis) {
    for driver in with_problem(case, DriverProblem::BadEntry) {
        let evidence = format!("The loader cannot use {}{}.", code(&driver.entry), because(driver));
        let fix = match driver.registered_by {
            Registration::IcdFile => "It must be readable by everyone, and hold the name of a library on one line.",
            Registration::Registry => "The value must be a DWORD of 0, named after the driver's DLL.",
            _ => "It must name the driver's library.",
        };
        report_broken(case, diagnosis, &driver.library, evidence, format!("{fix} {}", reinstall(case, driver)));
    }
}

pub fn disabled_entry(case: &Case, diagnosis: &mut Diagnosis) {
    for driver in with_problem(case, DriverProblem::Disabled) {
        let family = case.family_of(driver);
        let evidence = format!("{} is switched off under {}.", code(&driver.library), code(&driver.entry));
        let severity = case.severity_of_unused(family);
        diagnosis.report(severity, evidence, "To use it, set that registry value to 0.".into()).explains(family);
    }
}

pub fn library_missing(case: &Case, diagnosis: &mut Diagnosis) {
    for driver in with_problem(case, DriverProblem::NotFound).filter(|driver| !is_wrong_vendors_path(driver)) {
        let (entry, library) = (code(&driver.entry), driver.library.as_str());
        let trimmed = library.trim().trim_start_matches('\u{feff}');
        let family = DriverFamily::of_library(library).filter(|&family| !case.ran(family));
        let mut installed = recorded(&case.host.driver_libraries).iter();
        let moved = installed.find(|found| family.is_some() && DriverFamily::of_library(&found.path) == family);
        let (what, repair) = match moved {
            _ if trimmed != library => (": the loader takes the stray characters for part of the name", Some(trimmed)),
            Some(found) => (", though that driver is installed under another name", Some(found.path.as_str())),
            None => ("", None),
        };
        let fix = repair.and_then(|library| rewrite(case, driver, library));
        let fix = fix.map_or_else(|| reinstall(case, driver), |command| format!("Correct the entry: {command}."));
        let evidence = format!("{entry} names {}, which was not found{what}.", code(library));
        report_broken(case, diagnosis, library, evidence, fix);
    }
    for (library, line) in unopened(case).filter(|(library, _)| DriverFamily::of_library(library).is_some()) {
        let evidence = format!("A registered driver's library was not found: {}.", code(line));
        let search = format!("`grep -rlF {} /etc/OpenCL/vendors`", shell(library));
        let fix =
            format!("Find its entry with {search}. Reinstall that driver, or remove the file if it is a leftover.");
        report_broken(case, diagnosis, library, evidence, fix);
    }
}

/// The library that a message of the dynamic linker says it could not open.
fn unopened_library(message: &str) -> Option<&str> {
    message.split_once(CANNOT_OPEN)?.0.rsplit(": ").next()
}

/// What the loader of a pasted report could not open, with the line that says so.
fn unopened<'a>(case: &Case<'a>) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let lines = if case.report.drivers.is_none() { bounded(&case.report.output) } else { &[] };
    lines.iter().filter(|line| line.contains("dlerror")).filter_map(|line| Some((unopened_library(line)?, line.trim())))
}

fn missing_dependency(driver: &Driver) -> Option<&str> {
    unopened_library(driver.error.as_deref()?).filter(|name| file_name(name) != file_name(&driver.library))
}

pub fn dependency_missing(case: &Case, diagnosis: &mut Diagnosis) {
    for driver in with_problem(case, DriverProblem::LoadFailed) {
        let Some(needed) = missing_dependency(driver) else { continue };
        let evidence = format!("The driver {} needs {}, which was not found.", code(&driver.library), code(needed));
        let fix = format!(
            "Install the package that provides it, or add its directory to `/etc/ld.so.conf.d` and run `{}ldconfig`. \
             If the driver is a leftover, {}.",
            case.sudo(),
            switch_off(case, driver)
        );
        report_broken(case, diagnosis, &driver.library, evidence, fix);
    }
    for (library, line) in unopened(case).filter(|(library, _)| DriverFamily::of_library(library).is_none()) {
        let evidence = format!("A driver, or a library that it needs, was not found: {}.", code(line));
        report_broken(
            case,
            diagnosis,
            library,
            evidence,
            format!("Install the package that provides {}.", code(library)),
        );
    }
}

fn is_no_library(driver: &Driver) -> bool {
    let signs = ["invalid ELF header", "file too short", "Is a directory"];
    driver.error.as_ref().is_some_and(|error| signs.iter().any(|sign| error.contains(sign)))
}

pub fn load_failed(case: &Case, diagnosis: &mut Diagnosis) {
    let unexplained = |driver: &&Driver| missing_dependency(driver).is_none() && !is_no_library(driver);
    for driver in with_problem(case, DriverProblem::LoadFailed).filter(unexplained) {
        let error = driver.error.as_deref().unwrap_or_default();
        let evidence = format!("The driver {} does not load{}.", code(&driver.library), because(driver));
        if error.contains(ANDROID_REFUSAL) && !case.gpu_works {
            continue;
        }
        if error.contains("wrong ELF class") {
            let fix = "It serves programs of the other word size, so leave it; these need a build of their own.";
            diagnosis.report(Note, evidence, fix.into());
        } else if error.contains("version `") || error.contains("undefined symbol") {
            let hint = if case.variable("LD_LIBRARY_PATH").is_some() { "Try without `LD_LIBRARY_PATH`. " } else { "" };
            let fix = format!(
                "It was built for other versions of the libraries that it found. {hint}{}",
                reinstall(case, driver)
            );
            report_broken(case, diagnosis, &driver.library, evidence, fix);
        } else {
            report_broken(case, diagnosis, &driver.library, evidence, reinstall(case, driver));
        }
    }
}

pub fn not_a_driver(case: &Case, diagnosis: &mut Diagnosis) {
    let damaged = with_problem(case, DriverProblem::LoadFailed).filter(|driver| is_no_library(driver));
    for driver in with_problem(case, DriverProblem::NotADriver).chain(damaged) {
        let (entry, library) = (code(&driver.entry), code(&driver.library));
        let evidence = format!("{entry} names {library}, which is not an OpenCL driver{}.", because(driver));
        let fix = format!("Make it name the driver's own library, or {}.", switch_off(case, driver));
        report_broken(case, diagnosis, &driver.library, evidence, fix);
    }
}

pub fn twice(case: &Case, diagnosis: &mut Diagnosis) {
    const RISK: &str = "Programs may list each device twice, and run two jobs on it.";
    // A loader that reads a variable or the registry also skips a library that it has already loaded.
    let files =
        case.drivers.iter().filter(|driver| driver.registered_by == Registration::IcdFile && driver.problem.is_none());
    let files: Vec<_> = files.collect();
    for (index, driver) in files.iter().enumerate().filter(|(_, driver)| driver.resolved.is_some()) {
        if let Some(first) = files[..index].iter().find(|first| first.resolved == driver.resolved) {
            let evidence =
                format!("{} both name {}. {RISK}", list(&[&first.entry, &driver.entry]), code(&driver.library));
            diagnosis.report(Warning, evidence, format!("Keep one: {}.", switch_off(case, driver)));
        }
    }
    for (index, platform) in case.platforms.iter().enumerate() {
        let Some(first) = case.platforms[..index].iter().position(|first| is_same_platform(first, platform)) else {
            continue;
        };
        let [one, other] = [first, index].map(|index| case.driver_of(index));
        let fix = match other {
            Some(other) if one.is_some_and(|one| one.resolved == other.resolved) => continue,
            Some(other) => format!("Keep one: {}.", switch_off(case, other)),
            None => "Run `grep . /etc/OpenCL/vendors/*.icd`, and keep one file for each driver.".into(),
        };
        let name = code(platform.name().unwrap_or_default());
        diagnosis.report(
            Warning,
            format!("The platform {name} is listed more than once with the same devices. {RISK}"),
            fix,
        );
    }
}

/// Intel's runtime has a platform for each kind of GPU, so the first device must match too.
fn is_same_platform(one: &Platform, other: &Platform) -> bool {
    let (Some(a), Some(b)) = (one.devices.first(), other.devices.first()) else { return false };
    let keys = [Key::CL_DEVICE_NAME, Key::CL_DEVICE_PCI_BUS_INFO_KHR, Key::CL_DEVICE_TOPOLOGY_AMD];
    one.name() == other.name()
        && a.name().is_some()
        && keys.into_iter().all(|key| a.properties.get(key).zip(b.properties.get(key)).is_none_or(|(a, b)| a == b))
}

pub fn unregistered(case: &Case, diagnosis: &mut Diagnosis) {
    let mut libraries: Vec<_> = recorded(&case.host.driver_libraries).iter().collect();
    libraries.retain(|library| {
        let family = DriverFamily::of_library(&library.path);
        !diagnosis.is_explained(family) && !is_registered(case, library, family)
    });
    let Some(severity) = libraries.iter().filter_map(|library| cost_of_leaving_out(case, library)).min() else {
        return;
    };
    libraries.retain(|library| cost_of_leaving_out(case, library).is_some());
    let paths: Vec<_> = libraries.iter().map(|library| library.path.as_str()).collect();
    let mut evidence = match paths[..] {
        [path] => format!("The driver {} is installed, but no `.icd` file names it.", code(path)),
        _ => format!("The drivers {} are installed, but no `.icd` file names them.", list(&paths)),
    };
    let families = || paths.iter().map(|path| DriverFamily::of_library(path));
    if case.inside(Enclosure::Container) && families().any(|family| family == Some(DriverFamily::Maker(Vendor::Nvidia)))
    {
        evidence += " Older releases of NVIDIA's container toolkit mount its library without that file.";
    }
    let names: Vec<_> = libraries.iter().map(|it| if it.off_path { &it.path } else { file_name(&it.path) }).collect();
    diagnosis.report(severity, evidence, register(case, &names));
    for family in families() {
        diagnosis.explains(family);
    }
}

fn cost_of_leaving_out(case: &Case, library: &Library) -> Option<Severity> {
    let family = DriverFamily::of_library(&library.path);
    match family.and_then(DriverFamily::vendor) {
        Some(vendor) if case.is_missing(vendor) => Some(case.severity_without(vendor)),
        Some(vendor) if case.listed(vendor) > 0 => None,
        _ if case.gpu_works => None,
        // Mesa's drivers and PoCL come registered, so somebody switched this one off.
        None if case.something_works && family.is_some() => None,
        _ => Some(case.error_or(Warning)),
    }
}

fn is_registered(case: &Case, library: &Library, family: Option<DriverFamily>) -> bool {
    let is_it = |name: &str| {
        file_name(name) == file_name(&library.path) || (family.is_some() && DriverFamily::of_library(name) == family)
    };
    case.drivers.iter().any(|driver| is_it(&driver.library) || driver.resolved.as_deref() == Some(library.file()))
        || case.system_entries().any(|(_, name)| is_it(name))
        || family.is_some_and(|family| case.ran(family))
}
