//! What is left to say when a device is missing and no rule has found a particular cause.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::drivers::{any_driver_advice, driver_advice, rusticl_for};
use crate::diagnose::advice::packages::{Package, package};
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::mesa::{idle_gallium_drivers, is_enabled};
use crate::diagnose::wording::code;
use crate::identity::{DriverFamily, Vendor};
use crate::report::{Driver, DriverProblem, Enclosure, Failure, Platform, Subject};

const DEVICE_NOT_FOUND: Failure = Failure::Error(-1);
const RUN_COLLECTOR: &str =
    "Run `clreport doctor` on that machine: it sees the files and permissions that this report lacks.";

fn unexplained(case: &Case, diagnosis: &Diagnosis) -> Vec<Vendor> {
    case.missing().filter(|&vendor| !diagnosis.is_explained(DriverFamily::Maker(vendor))).collect()
}

/// Nothing works, and no error says why yet.
fn needs_a_reason(case: &Case, diagnosis: &Diagnosis) -> bool {
    !case.something_works && !diagnosis.has_error()
}

pub fn skipped(case: &Case, diagnosis: &mut Diagnosis) {
    for driver in case.drivers.iter().filter(|driver| driver.only_alone) {
        let (family, library) = (case.family_of(driver), code(&driver.library));
        if case.is_ignored(driver) || diagnosis.is_explained(family) {
            continue;
        }
        // Apple's framework and some vendors' libraries are drivers themselves, and load no other.
        if let Some(path) = case.loader.path.as_deref().filter(|_| !case.has_icd_loader()) {
            let evidence =
                format!("The driver {library} works, but {} is no ICD loader and does not use it.", code(path));
            let fix = format!("To use that driver, give programs {}.", package(case, Package::Loader));
            let severity = case.severity_of_unused(family);
            diagnosis.report(severity, evidence, fix).explains(family);
        } else {
            let evidence = format!("The driver {library} works when it is loaded alone, but the loader leaves it out.");
            let fix = "The loader says why when `OCL_ICD_DEBUG=7` (ocl-icd) or `OCL_ICD_ENABLE_TRACE=1` (Khronos) is \
                       set. Updating it may help.";
            diagnosis.report(Error, evidence, fix.into()).explains(family);
        }
    }
}

pub fn sandbox(case: &Case, diagnosis: &mut Diagnosis) {
    let (kind, fix) = if case.inside(Enclosure::Flatpak) {
        (
            "Flatpak",
            "Run `flatpak update`, which fetches the runtime's GPU drivers, or use the program's native package.",
        )
    } else if case.inside(Enclosure::Snap) {
        ("Snap", "See with `snap connections` that `opengl` is connected, or use the program's native package.")
    } else {
        return;
    };
    let severity = unexplained(case, diagnosis).first().map(|&vendor| case.severity_without(vendor));
    if let Some(severity) = severity.or(needs_a_reason(case, diagnosis).then_some(Error)) {
        let evidence = format!(
            "This is a {kind} sandbox. It cannot use the host's OpenCL drivers, and none of its own lists the GPU."
        );
        diagnosis.report(severity, evidence, fix.into()).explains_everything();
    }
}

pub fn wsl(case: &Case, diagnosis: &mut Diagnosis) {
    if case.inside(Enclosure::Wsl) && !case.gpu_works && !diagnosis.is_everything_explained() {
        let evidence = "This is WSL, where the GPU belongs to Windows. NVIDIA offers CUDA there, but no OpenCL.";
        let fix = format!(
            "With an NVIDIA GPU, run the program on Windows itself. Intel's and AMD's runtimes have builds for WSL. To \
             run on the processor, install {}.",
            package(case, Package::Pocl)
        );
        diagnosis.report(if needs_a_reason(case, diagnosis) { Error } else { Note }, evidence.into(), fix);
    }
}

pub fn no_driver(case: &Case, diagnosis: &mut Diagnosis) {
    for vendor in unexplained(case, diagnosis).into_iter().filter(|&vendor| !case.ran(DriverFamily::Maker(vendor))) {
        let gpu = case.name_gpu(vendor);
        let is_switched_on = |&(name, maker): &(&str, _)| maker == Some(vendor) && is_enabled(case, name);
        let evidence = if case.ran(DriverFamily::Rusticl) && idle_gallium_drivers(case).iter().any(is_switched_on) {
            format!("No driver lists {gpu}. Rusticl is switched on for it, so this Mesa may be too old.")
        } else {
            format!("This machine has {gpu}, but no OpenCL driver for it is registered.")
        };
        let fix = driver_advice(case, vendor);
        diagnosis.report(case.severity_without(vendor), evidence, fix).explains(DriverFamily::Maker(vendor));
    }
    let has_none = case.report.drivers.as_ref().is_some_and(Vec::is_empty) && case.platforms.is_empty();
    if has_none && needs_a_reason(case, diagnosis) {
        let fix = match idle_gallium_drivers(case).first() {
            Some((name, _)) => format!("Install {}.", rusticl_for(case, name)),
            None => any_driver_advice(case),
        };
        diagnosis.report(Error, "No OpenCL driver is registered, so the loader has nothing to load.".into(), fix);
    }
}

/// A driver that runs and offers nothing.
struct Idle {
    family: Option<DriverFamily>,
    /// A sentence without its full stop.
    what: String,
    /// It gave an error other than "none found".
    failed: bool,
}

impl Idle {
    /// Clover and rusticl list nothing on most machines.
    fn is_ordinary(&self) -> bool {
        !self.failed && matches!(self.family, Some(DriverFamily::Clover | DriverFamily::Rusticl))
    }
}

fn idle_platform(case: &Case, platform: &Platform) -> Option<Idle> {
    let is_known =
        platform.device_error.is_some() || platform.announced_devices.is_some() || !case.report.source.incomplete;
    if !is_known || !platform.devices.is_empty() || platform.announced_devices > Some(0) {
        return None;
    }
    let error = platform.device_error.as_ref().filter(|&error| *error != DEVICE_NOT_FOUND);
    let name = platform.name().map_or("A platform".into(), |name| format!("The platform {}", code(name)));
    let what = format!("{name} lists no device{}", in_brackets(error));
    Some(Idle { family: DriverFamily::of_platform(platform), what, failed: error.is_some() })
}

fn idle_driver(case: &Case, driver: &Driver) -> Option<Idle> {
    (driver.problem == Some(DriverProblem::NoPlatform)).then(|| {
        let what = format!("The driver {} loads, but offers no platform", code(&driver.library));
        Idle { family: case.family_of(driver), what, failed: false }
    })
}

fn in_brackets(error: Option<&Failure>) -> String {
    error.map(|error| format!(" ({})", code(&error.to_string()))).unwrap_or_default()
}

pub fn no_devices(case: &Case, diagnosis: &mut Diagnosis) {
    let needs_reason = needs_a_reason(case, diagnosis) && !case.report.source.incomplete;
    let platforms = case.platforms.iter().filter_map(|platform| idle_platform(case, platform));
    let mut idle: Vec<_> =
        platforms.chain(case.drivers.iter().filter_map(|driver| idle_driver(case, driver))).collect();
    idle.retain(|idle| needs_reason || !diagnosis.is_explained(idle.family));
    if !(needs_reason && idle.iter().all(Idle::is_ordinary)) {
        idle.retain(|idle| !idle.is_ordinary());
    }
    for Idle { family, mut what, failed } in idle {
        let severity = match family.and_then(DriverFamily::vendor).filter(|&vendor| case.is_missing(vendor)) {
            Some(vendor) => {
                what += &format!(", though this machine has {}", case.name_gpu(vendor));
                case.severity_without(vendor)
            }
            None if needs_reason => Error,
            None if failed || (case.host.gpus.is_none() && !case.gpu_works) => Warning,
            None => Note,
        };
        diagnosis.report(severity, what + ".", usual_causes(case, family));
    }
}

fn usual_causes(case: &Case, family: Option<DriverFamily>) -> String {
    match family.and_then(DriverFamily::vendor) {
        Some(vendor) if case.listed(vendor) > 0 => {
            return "Another platform lists that maker's GPU, so this one is probably for other models.".into();
        }
        Some(vendor) if case.host.gpus.is_some() && !case.is_missing(vendor) => {
            let next = if case.something_works { "It does no harm.".into() } else { any_driver_advice(case) };
            return format!("This machine has no GPU that this driver serves. {next}");
        }
        _ => {}
    }
    let pasted = case.report.host.is_none();
    let causes = match family {
        Some(DriverFamily::Maker(Vendor::Amd)) if pasted => {
            "If there is an AMD GPU, join the `render` and `video` groups (`sudo usermod -aG render,video \"$USER\"`), \
             and check that this release supports it: cards older than Vega need `ROC_ENABLE_PRE_VEGA=1` or Mesa's \
             rusticl."
        }
        Some(DriverFamily::Maker(Vendor::Nvidia)) => {
            "See whether `nvidia-smi` finds the GPU; after an update or a suspend, reboot."
        }
        Some(DriverFamily::Beignet) => {
            "Beignet is discontinued, and knows only older Intel GPUs. Remove it, or replace it with Intel's compute \
             runtime."
        }
        Some(DriverFamily::Clover) => {
            "Clover drives only older AMD GPUs. Install the driver that is made for yours, or PoCL to run on the \
             processor."
        }
        Some(DriverFamily::Pocl) => {
            "Run `POCL_DEBUG=all clreport` to have PoCL say why; often it cannot write to `~/.cache`."
        }
        _ => {
            "Check that this release of the driver supports the hardware, and look for its messages in the report and \
             in `dmesg`."
        }
    };
    if pasted { format!("{causes} {RUN_COLLECTOR}") } else { causes.into() }
}

pub fn no_platforms(case: &Case, diagnosis: &mut Diagnosis) {
    let error = case.report.platform_error.as_ref();
    if !needs_a_reason(case, diagnosis) || (case.report.source.incomplete && error.is_none()) {
        return;
    }
    let why = in_brackets(error);
    let evidence = format!("The loader finds no usable platform{why}: no driver is installed, or none of them loads.");
    let fix = if case.report.host.is_some() {
        any_driver_advice(case)
    } else {
        format!(
            "Install the driver for the GPU; on Debian and Ubuntu, `intel-opencl-icd`, `nvidia-opencl-icd`, or for AMD \
             `rocm-opencl-icd` or `mesa-opencl-icd`. Already installed? {RUN_COLLECTOR}"
        )
    };
    diagnosis.report(Error, evidence, fix);
}

pub fn service(case: &Case, diagnosis: &mut Diagnosis) {
    if case.inside(Enclosure::Service) && case.is_lacking() {
        let evidence = "This ran in a systemd service, whose groups and variables are not a shell's, and which may \
                        start before the GPU is ready.";
        let fix = "Compare with a report from a shell (`clreport diff`), then add what differs with `systemctl edit`: \
                   `SupplementaryGroups=`, `Environment=` or `After=`.";
        diagnosis.report(Note, evidence.into(), fix.into());
    }
}

pub fn incomplete(case: &Case, diagnosis: &mut Diagnosis) {
    if case.report.source.incomplete && case.report.incidents.is_empty() {
        let evidence = "This report is cut off, so it may lack devices and problems.";
        diagnosis.report(
            Note,
            evidence.into(),
            "Ask for the whole output, or for the file that `clreport` writes.".into(),
        );
    }
}
