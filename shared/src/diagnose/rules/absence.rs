//! What is left to say when a device is missing and no rule has found a particular cause.

use crate::catalogue::known_messages::Meaning;
use crate::catalogue::{ErrorCode, Key};
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::drivers::{BEFORE_VEGA, any_driver_advice, driver_advice, on_the_processor};
use crate::diagnose::advice::failures::{system_log, try_without_variables};
use crate::diagnose::advice::groups::fails_as_root;
use crate::diagnose::advice::obstacles::{Obstacle, of_place};
use crate::diagnose::advice::packages::{Package, package};
use crate::diagnose::advice::posts::{get_a_device, install_a_driver, without_platform};
use crate::diagnose::advice::requests::or_else_attach;
use crate::diagnose::advice::rusticl::use_rusticl;
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::mesa;
use crate::diagnose::wording::code;
use crate::report::identity::{DriverFamily, Vendor};
use crate::report::{
    Driver, DriverProblem, Enclosure, Failure, GpuKind, Platform, Registration, SourceFormat, Subject, System,
};

/// The makers whose GPUs are missing for no known reason.
fn unexplained_vendors(case: &Case, diagnosis: &Diagnosis) -> Vec<Vendor> {
    case.missing_vendors().filter(|&vendor| !diagnosis.is_explained(DriverFamily::Maker(vendor))).collect()
}

/// Nothing works, and no error says why yet.
fn needs_a_reason(case: &Case, diagnosis: &Diagnosis) -> bool {
    !case.something_works && !diagnosis.has_error()
}

/// Sources: the READMEs of ocl-icd and of Khronos's loader, for their tracing variables.
pub fn skipped(case: &Case, diagnosis: &mut Diagnosis) {
    for driver in case.drivers.iter().filter(|driver| driver.only_alone) {
        let family = case.family_of(driver);
        // Only recent loaders look for a package.
        let is_optional = driver.registered_by == Registration::Package;
        if is_optional || case.is_ignored(driver) || diagnosis.is_explained(family) {
            continue;
        }
        let library = code(&driver.library);
        if let Some(path) = &case.loader.path
            && !case.has_icd_loader()
        {
            let evidence =
                format!("The driver {library} works, but {} is no ICD loader and does not use it.", code(path));
            let fix = format!("To use that driver, give programs {}.", package(case, Package::Loader));
            diagnosis.report(case.severity_of_unused(family), evidence, fix).explains(family);
        } else {
            let evidence = format!("The driver {library} works when it is loaded alone, but the loader leaves it out.");
            let fix = "The loader says why when `OCL_ICD_DEBUG=7` (ocl-icd) or `OCL_ICD_ENABLE_TRACE=1` (Khronos) is \
                       set. Updating it may help.";
            diagnosis.report(Error, evidence, fix.into()).explains(family);
        }
    }
}

/// Sources: flathub/org.darktable.Darktable#10 and #94, and darktable-org/darktable#16101.
pub fn sandbox(case: &Case, diagnosis: &mut Diagnosis) {
    let (kind, first_step) = if case.inside(Enclosure::Flatpak) {
        ("Flatpak", "Run `flatpak update`, which may fetch a GPU driver for the runtime")
    } else if case.inside(Enclosure::Snap) {
        ("Snap", "See with `snap connections` that `opengl` is connected")
    } else {
        return;
    };
    let gravest = unexplained_vendors(case, diagnosis).into_iter().map(|vendor| case.severity_without(vendor)).min();
    let severity = match gravest {
        Some(severity) => severity,
        None if needs_a_reason(case, diagnosis) => Error,
        None => return,
    };
    let evidence = format!(
        "This is a {kind} sandbox. It cannot use the host's OpenCL drivers, and none of its own lists the GPU."
    );
    let fix = format!("{first_step}, or use the program's native package.");
    diagnosis.report(severity, evidence, fix).explains_everything();
}

/// Sources: microsoft/WSL#6951 for NVIDIA, #5495 and #14144 for AMD, and `WSL.md` of Intel's compute runtime.
pub fn wsl(case: &Case, diagnosis: &mut Diagnosis) {
    if !case.is_in_wsl() || case.gpu_works || diagnosis.is_everything_explained() {
        return;
    }
    if case.report.source.format == SourceFormat::Messages && !case.tells_of_missing_device() {
        return;
    }
    let may_be_cut_before_gpu =
        case.report.source.incomplete && case.platforms.iter().any(|platform| may_have_unshown_devices(case, platform));
    if may_be_cut_before_gpu && !case.tells_of_missing_device() {
        return;
    }
    // Intel's runtime works there, so its absence has the usual causes.
    if matches!(case.named_gpu(), Some(GpuKind::Intel | GpuKind::IntelLegacy)) {
        return;
    }
    let (support, step) = match case.named_gpu() {
        Some(GpuKind::Nvidia) => {
            ("NVIDIA offers CUDA there, but no OpenCL.", "To use the GPU, run on Windows itself, or use CUDA.")
        }
        Some(GpuKind::Amd | GpuKind::AmdBeforeVega) => (
            "AMD's ROCm supports only some recent Radeons there, and its OpenCL may still list none.",
            "To use the GPU, run on Windows itself.",
        ),
        _ => (
            "Not every GPU has an OpenCL driver there.",
            "With an NVIDIA GPU, run the program on Windows itself. Intel's compute runtime works in WSL. AMD's ROCm \
             supports only some recent Radeons there, and its OpenCL may still list none.",
        ),
    };
    let evidence = format!("This is WSL, where the GPU belongs to Windows. {support}");
    let fix = format!("{step} {}", on_the_processor(case));
    let severity = if needs_a_reason(case, diagnosis) { Error } else { Note };
    diagnosis.report(severity, evidence, fix);
}

pub fn no_driver(case: &Case, diagnosis: &mut Diagnosis) {
    let mesa_drivers = mesa::drivers_for_missing_gpus(case);
    for vendor in unexplained_vendors(case, diagnosis) {
        let family = DriverFamily::Maker(vendor);
        if case.was_loaded(family) {
            continue;
        }
        let gpu = case.name_gpu(vendor);
        let is_switched_on = mesa_drivers.iter().any(|driver| driver.vendor == Some(vendor) && driver.is_enabled(case));
        let evidence = if case.was_loaded(DriverFamily::Rusticl) && is_switched_on {
            format!("No driver lists {gpu}. Rusticl is switched on for it, so this Mesa may be too old.")
        } else {
            format!("This machine has {gpu}, but no OpenCL driver for it is registered.")
        };
        diagnosis.report(case.severity_without(vendor), evidence, driver_advice(case, vendor)).explains(family);
    }
    let none_is_registered = !case.is_paste() && case.drivers.is_empty() && case.platforms.is_empty();
    if none_is_registered && needs_a_reason(case, diagnosis) {
        let fix = match mesa_drivers.first() {
            Some(&driver) => format!("To use Mesa's rusticl, {}.", use_rusticl(case, driver)),
            None => any_driver_advice(case),
        };
        diagnosis.report(Error, "No OpenCL driver is registered, so the loader has nothing to load.".into(), fix);
    }
}

/// A driver that runs and offers nothing.
struct IdleDriver {
    family: Option<DriverFamily>,
    /// A sentence without its full stop.
    evidence: String,
    /// It gave an error other than "none found".
    failed: bool,
}

impl IdleDriver {
    fn of_platform(case: &Case, platform: &Platform) -> Option<Self> {
        if !case.report.shows_no_device_on(platform) {
            return None;
        }
        let error =
            platform.device_error.as_ref().filter(|&error| *error != Failure::Error(ErrorCode::CL_DEVICE_NOT_FOUND));
        let subject = match platform.name() {
            Some(name) => format!("The platform {}", code(name)),
            None => "A platform".into(),
        };
        let evidence = format!("{subject} lists no device{}", in_brackets(error));
        Some(Self { family: DriverFamily::of_platform(platform), evidence, failed: error.is_some() })
    }

    fn without_platform(case: &Case, driver: &Driver) -> Option<Self> {
        if driver.problem != Some(DriverProblem::NoPlatform) {
            return None;
        }
        let evidence = format!("The driver {} loads, but offers no platform", code(&driver.library));
        Some(Self { family: case.family_of(driver), evidence, failed: false })
    }

    /// Clover and rusticl list nothing on most machines.
    fn is_ordinary(&self) -> bool {
        !self.failed && matches!(self.family, Some(DriverFamily::Clover | DriverFamily::Rusticl))
    }
}

/// The report gives none of its devices, and does not show that it has none.
fn may_have_unshown_devices(case: &Case, platform: &Platform) -> bool {
    platform.devices.is_empty() && !case.report.shows_no_device_on(platform)
}

/// AMD's clinfo ends at the first platform that has no device.
fn clinfo_gave_up(case: &Case) -> bool {
    let has_failed = case.message(Meaning::NoDevices).is_some()
        || case.platforms.iter().any(|platform| platform.device_error.is_some());
    let last_was_not_asked = case.platforms.last().is_some_and(|last| may_have_unshown_devices(case, last));
    case.report.source.format == SourceFormat::AmdClinfo && has_failed && last_was_not_asked
}

fn in_brackets(error: Option<&Failure>) -> String {
    error.map(|error| format!(" ({})", code(&error.to_string()))).unwrap_or_default()
}

pub fn no_devices(case: &Case, diagnosis: &mut Diagnosis) {
    let all_are_empty = case.platforms.iter().all(|platform| case.report.shows_no_device_on(platform));
    let needs_reason = needs_a_reason(case, diagnosis) && (all_are_empty || clinfo_gave_up(case));

    let mut idle: Vec<_> =
        case.platforms.iter().filter_map(|platform| IdleDriver::of_platform(case, platform)).collect();
    idle.extend(case.drivers.iter().filter_map(|driver| IdleDriver::without_platform(case, driver)));
    if !needs_reason {
        idle.retain(|driver| !diagnosis.is_explained(driver.family));
    }
    let only_ordinary_ones_to_blame = needs_reason && idle.iter().all(IdleDriver::is_ordinary);
    if !only_ordinary_ones_to_blame {
        idle.retain(|driver| !driver.is_ordinary());
    }

    for IdleDriver { family, mut evidence, failed } in idle {
        let severity = match family.and_then(DriverFamily::vendor) {
            Some(vendor) if case.is_missing(vendor) => {
                evidence += &format!(", though this machine has {}", case.name_gpu(vendor));
                case.severity_without(vendor)
            }
            _ if needs_reason => Error,
            _ if failed || (case.host.gpus.is_none() && !case.gpu_works) => Warning,
            _ => Note,
        };
        evidence.push('.');
        if clinfo_gave_up(case) {
            evidence += " AMD's clinfo stops there, so the later platforms were not asked.";
        }
        diagnosis.report(severity, evidence, advice_for_idle_driver(case, family));
    }
}

fn advice_for_idle_driver(case: &Case, family: Option<DriverFamily>) -> String {
    if let Some(vendor) = family.and_then(DriverFamily::vendor) {
        if case.is_listed(vendor) {
            return "Another platform lists that maker's GPU, so this one is probably for other models.".into();
        }
        if case.host.gpus.is_some() && !case.is_missing(vendor) {
            let next = if case.something_works { "It does no harm.".into() } else { any_driver_advice(case) };
            return format!("This machine has no GPU that this driver serves. {next}");
        }
    }
    if let Some(Obstacle { cause, step }) = of_place(case) {
        return format!("{cause} {step}");
    }
    let causes = usual_causes(case, family);
    if case.is_paste() {
        return or_else_attach(&causes);
    }
    match try_without_variables(case, family) {
        Some(first_step) => format!("{first_step} {causes}"),
        None => causes,
    }
}

/// Sources: ROCm/legacy-rocm-build#2232 for the groups, and `POCL_DEBUG` in PoCL's `using.rst`.
fn usual_causes(case: &Case, family: Option<DriverFamily>) -> String {
    match family {
        _ if case.is_paste() && case.runs_on(System::Android) => any_driver_advice(case),
        Some(DriverFamily::Maker(Vendor::Amd))
            if case.named_gpu() == Some(GpuKind::AmdBeforeVega) && !case.runs_on(System::Windows) =>
        {
            format!("AMD's current drivers for Linux likely do not support this GPU. {BEFORE_VEGA}")
        }
        Some(DriverFamily::Maker(Vendor::Amd)) if fails_as_root(case) => {
            format!("This release may not support the GPU, or the kernel's driver did not start it. {BEFORE_VEGA}")
        }
        Some(DriverFamily::Maker(Vendor::Amd)) if case.is_paste() && !case.runs_on(System::Windows) => {
            format!(
                "If there is an AMD GPU, a likely cause on Linux is that this user is not in the `render` and `video` \
                 groups (`sudo usermod -aG render,video \"$USER\"`). Another is that this release does not support it. \
                 {BEFORE_VEGA}"
            )
        }
        Some(DriverFamily::Maker(Vendor::Nvidia)) => {
            "See whether `nvidia-smi` finds the GPU; after an update or a suspend, reboot.".into()
        }
        Some(DriverFamily::Beignet) => {
            "Beignet is discontinued, and knows only older Intel GPUs. For a newer one, install Intel's compute runtime."
                .into()
        }
        Some(DriverFamily::Clover) => {
            "Clover drives few GPUs, mostly older ones of AMD. Install the driver that is made for yours, or PoCL to run on the \
             processor."
                .into()
        }
        Some(DriverFamily::Pocl) => {
            "Run `clreport` with `POCL_DEBUG=all` set, to have PoCL say why; often it cannot write to its cache.".into()
        }
        // hashcat names only a platform's maker.
        None if case.is_paste() && case.platforms.iter().all(|it| it.text(Key::CL_PLATFORM_VENDOR) == Some("Mesa")) => {
            format!("Only Mesa's driver is listed, which serves few GPUs. {}", install_a_driver(case))
        }
        // Source: actions/runner-images#13223.
        None if matches!(case.system, None | Some(System::Macos)) && case.is_paste() && case.platforms.iter().any(|it| it.device_error == Some(Failure::Error(ErrorCode::CL_INVALID_VALUE))) => {
            "Apple's driver gives this error in a virtual machine on an Arm Mac, where only real hardware helps. \
             Elsewhere, check that this release of the driver supports the hardware."
                .into()
        }
        _ => format!(
            "Check that this release of the driver supports the hardware, and look for its messages in the report and \
             in {}.",
            system_log(case)
        ),
    }
}

pub fn no_platforms(case: &Case, diagnosis: &mut Diagnosis) {
    let error = case.report.platform_error.as_ref();
    let may_be_cut_before_them = case.report.source.incomplete && error.is_none();
    if !needs_a_reason(case, diagnosis) || may_be_cut_before_them {
        return;
    }
    let why = in_brackets(error);
    if case.is_paste() {
        let Obstacle { cause, step } = without_platform(case);
        diagnosis.report(Error, format!("OpenCL lists no platform{why}. {cause}"), step);
    } else {
        let evidence =
            format!("The loader finds no usable platform{why}: no driver is installed, or none of them loads.");
        diagnosis.report(Error, evidence, any_driver_advice(case));
    }
}

/// Whoever asks the doctor usually expects a GPU, so a clean result for a processor alone would mislead.
pub fn no_gpu(case: &Case, diagnosis: &mut Diagnosis) {
    let has_only_other_devices = case.devices().all(|(_, device)| device.is_gpu() == Some(false));
    let is_already_said =
        case.missing_vendors().next().is_some() || case.is_in_wsl() || diagnosis.is_everything_explained();
    let may_have_others = case.report.source.may_lack_devices();
    if !case.something_works || !has_only_other_devices || is_already_said || may_have_others {
        return;
    }
    let fix = if case.is_paste() {
        format!("If the machine has a GPU, its driver is missing or does not work. {}", get_a_device(case))
    } else if let Some(gpu) = &case.host.board_gpu {
        format!("This board has the GPU {}, but no driver lists it. {}", code(&gpu.id), any_driver_advice(case))
    } else if case.host.gpus.is_some() {
        "Nothing, unless the machine should have one: its PCI bus shows none that an OpenCL driver supports.".into()
    } else {
        format!("If this machine has one, its driver is missing. {}", any_driver_advice(case))
    };
    let evidence = if case.report.source.format.shows_its_end() {
        "This report lists no GPU. Programs that ask for one will find no device."
    } else {
        "This report lists no GPU. If it is the whole output, programs that ask for one will find no device."
    };
    diagnosis.report(Note, evidence.into(), fix);
}

/// Sources: ilya-zlobintsev/LACT#952 and FoldingAtHome/fah-issues#1723.
pub fn service(case: &Case, diagnosis: &mut Diagnosis) {
    if case.inside(Enclosure::Service) && case.lacks_a_device() {
        let evidence = "This ran in a systemd service, whose groups and variables are not a shell's, and which may \
                        start before the GPU is ready.";
        let fix = "Compare with a report from a shell (`clreport diff`), then add what differs with `systemctl edit`: \
                   `SupplementaryGroups=`, `Environment=` or `After=`.";
        diagnosis.report(Note, evidence.into(), fix.into());
    }
}

pub fn incomplete(case: &Case, diagnosis: &mut Diagnosis) {
    // After a crash, or where a clinfo gave up, there is no more output to ask for.
    let could_not_list = case.platforms.last().is_some_and(|last| last.device_error.is_some());
    let program_stopped = !case.report.incidents.is_empty()
        || clinfo_gave_up(case)
        || (could_not_list && matches!(case.report.source.format, SourceFormat::Clinfo | SourceFormat::Clpeak))
        || case.message(Meaning::AmdClinfoQueryFailed).is_some();
    if case.report.source.incomplete && !program_stopped && !case.has_only_messages() {
        let evidence = "This report is cut off, or its program stopped early, so it may lack devices and problems.";
        let fix = "Post the whole output. If that is all of it, a driver may have crashed: run `clreport` on that \
                   machine, which survives that, and attach the file that it writes.";
        diagnosis.report(Note, evidence.into(), fix.into());
    }
}
