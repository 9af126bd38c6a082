//! Drivers that crash or hang.

use super::messages::{intel_abort, intel_abort_line};
use crate::catalogue::known_messages::Meaning;
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::entries::{switch_off, vendors_directory};
use crate::diagnose::advice::failures::{system_log, try_without_variables};
use crate::diagnose::advice::variables::set_variable;
use crate::diagnose::case::{Case, bounded, recorded};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, list};
use crate::display::machine::what_happened;
use crate::report::identity::DriverFamily;
use crate::report::{Call, Driver, Failure, Incident, Subject, System};

pub const CRASHED: &str = "driver-crashed";
const PLATFORM_SORT: &str = "OCL_ICD_PLATFORM_SORT";
/// Source: darktable-org/darktable#12266.
const REMOVE_ON_12: &str = "uninstall the \"OpenCL, OpenGL, and Vulkan Compatibility Pack\" under Settings, Apps (the \
                            Microsoft Store installs it again)";

/// Sources: pocl/pocl#474, ROCm/ROCm-OpenCL-Runtime#153, and halide/Halide#5460 for a program with LLVM in it.
pub fn clash(case: &Case, diagnosis: &mut Diagnosis) {
    if diagnosis.are_failures_explained() {
        return;
    }
    let incident = bounded(&case.report.incidents).iter().find(|incident| incident.only_together);
    let message = case.message(Meaning::LlvmLoadedTwice);
    // A driver that is tried alone gets no layer, so a layer is as likely a cause as another driver.
    let layers = recorded(&case.host.layers);
    let may_be_layer = !layers.is_empty() && incident.is_some_and(|incident| incident.clashing.is_empty());
    let mut evidence = match (incident, message) {
        (Some(incident), None) if may_be_layer => {
            format!("Each driver works alone, but with the loader's layers the process {}.", event(incident))
        }
        (Some(incident), _) => describe_clash(incident),
        (None, Some(_)) => "Two drivers, or a driver and the program itself, cannot share a process.".into(),
        (None, None) => return,
    };
    let fix = if let Some(message) = message {
        evidence += &format!(" They clash over LLVM: {}.", code(message));
        choose_between_drivers(case, incident)
    } else if may_be_layer {
        without_layers(layers)
    } else if incident.is_some_and(|incident| is_sorting_bug(case, incident)) {
        evidence += " The likely cause is the loader: ocl-icd 2.3.3 corrupts some drivers when it sorts the platforms.";
        format!("Update the loader to 2.3.4 or later. Until then, {}.", set_variable(case, PLATFORM_SORT, "none"))
    } else if incident.is_some_and(|incident| incident.clashing.is_empty() && incident.driver.is_some()) {
        let choice = choose_between_drivers(case, incident);
        format!("That was seen only once, so run `clreport` again to rule out chance. {choice}")
    } else {
        choose_between_drivers(case, incident)
    };
    diagnosis.report(Error, evidence, fix);
    if incident.is_none_or(|incident| incident.device.is_none()) {
        diagnosis.explains_everything();
    }
}

/// Sources: OCL-dev/ocl-icd#39 and #41, and `_sort_platforms` in ocl-icd. Debian 13 ships that release.
fn is_sorting_bug(case: &Case, incident: &Incident) -> bool {
    let has_that_release = match &case.loader.version {
        Some(version) => case.uses_ocl_icd() && version == "2.3.3",
        // The crash may have kept the loader from naming itself.
        None => {
            let package = case.installed_package(&["ocl-icd-libopencl1", "ocl-icd", "libOpenCL1"]);
            package.is_some_and(|(_, version)| version.starts_with("2.3.3"))
        }
    };
    has_that_release && matches!(incident.failure, Failure::Crash(_)) && case.variable(PLATFORM_SORT) != Some("none")
}

fn without_layers(layers: &[String]) -> String {
    format!("Try without the layers: {}.", list(layers))
}

fn event(incident: &Incident) -> String {
    format!("{} in {}", what_happened(&incident.failure, code), code(&incident.call.to_string()))
}

fn describe_clash(incident: &Incident) -> String {
    let event = event(incident);
    if !incident.clashing.is_empty() {
        return format!("{} each work alone, but together they {event}.", list(&incident.clashing));
    }
    match &incident.driver {
        Some(driver) => format!("The driver {} works alone, but beside the others it {event}.", code(driver)),
        None => format!("Each driver works alone, but through the loader the process {event}."),
    }
}

fn choose_between_drivers(case: &Case, incident: Option<&Incident>) -> String {
    let mut suspects: Vec<&Driver> = Vec::new();
    if let Some(incident) = incident {
        suspects.extend(bounded(&incident.clashing).iter().filter_map(|name| find_driver(case, name)));
        // The driver that failed is known, and not the one that it clashes with.
        if suspects.is_empty() && incident.driver.is_some() {
            suspects.extend(case.drivers.iter().filter(|driver| !driver.platforms.is_empty()));
        }
    }
    // The one to give up has no GPU, or at least is not a GPU maker's own.
    let is_a_makers_own = |driver: &Driver| case.family_of(driver).and_then(DriverFamily::vendor).is_some();
    let least_needed = suspects.into_iter().min_by_key(|driver| (lists_a_gpu(case, driver), is_a_makers_own(driver)));
    let layers = recorded(&case.host.layers);
    if let Some(driver) = least_needed {
        let cost =
            if lists_a_gpu(case, driver) { "which takes its GPU away from programs" } else { "which has no GPU" };
        format!(
            "Keep only the drivers that you need. To try without {}, {cost}, {}.",
            code(&driver.library),
            switch_off(case, driver)
        )
    } else if !layers.is_empty() {
        without_layers(layers)
    } else if case.drivers.len() == 1 {
        "The loader itself is likely at fault: update it, or use another.".into()
    } else if case.runs_on(System::Windows) {
        "Update each GPU's graphics driver, and uninstall the OpenCL runtimes that you do not need.".into()
    } else {
        format!(
            "Keep only the drivers that you need: add `.off` to the names of the others' `.icd` files in `{}`. Renaming \
             them back undoes that.",
            vendors_directory(case)
        )
    }
}

fn lists_a_gpu(case: &Case, driver: &Driver) -> bool {
    let platforms = bounded(&driver.platforms).iter().filter_map(|&index| case.platforms.get(index));
    platforms.flat_map(|platform| &platform.devices).any(|device| device.is_gpu() == Some(true))
}

pub fn crashed(case: &Case, diagnosis: &mut Diagnosis) {
    let is_explained_abort =
        |failure: &Failure| case.is_abort_explained() && *failure == Failure::Crash("SIGABRT".into());
    report_each_driver(case, diagnosis, |failure| *failure != Failure::Timeout && !is_explained_abort(failure));
}

pub fn hung(case: &Case, diagnosis: &mut Diagnosis) {
    report_each_driver(case, diagnosis, |failure| *failure == Failure::Timeout);
}

/// One finding for each driver that has incidents of the wanted kind on its own.
fn report_each_driver(case: &Case, diagnosis: &mut Diagnosis, is_wanted: impl Fn(&Failure) -> bool) {
    if diagnosis.are_failures_explained() {
        return;
    }
    let mut by_driver: Vec<Vec<&Incident>> = Vec::new();
    for incident in bounded(&case.report.incidents) {
        if incident.only_together || !is_wanted(&incident.failure) {
            continue;
        }
        match by_driver.iter_mut().find(|group| group[0].driver == incident.driver) {
            Some(group) => group.push(incident),
            None => by_driver.push(vec![incident]),
        }
    }
    for incidents in by_driver {
        report_driver(case, diagnosis, &incidents);
    }
}

fn report_driver(case: &Case, diagnosis: &mut Diagnosis, incidents: &[&Incident]) {
    let harmful = incidents.iter().copied().find(|incident| !incident.is_harmless(case.report));
    let incident = harmful.unwrap_or(incidents[0]);
    let platform = incident.platform.and_then(|index| case.platforms.get(index));
    let driver = incident.driver.as_deref().and_then(|name| find_driver(case, name));
    let family = driver.and_then(|driver| case.family_of(driver)).or(platform.and_then(DriverFamily::of_platform));

    let culprit = match (&incident.driver, platform.and_then(Subject::name)) {
        (Some(library), _) => format!("The driver {}", code(library)),
        (None, Some(name)) => format!("The driver of {}", code(name)),
        (None, None) => "A driver".into(),
    };
    // A paste shows only how far the listing got.
    let is_before_listing = case.is_paste() && incident.call == Call::clGetPlatformIDs;
    let moment = if is_before_listing { " before any platform was listed".into() } else { when(&incident.call) };
    let mut evidence = format!("{culprit} {}{moment}", what_happened(&incident.failure, code));
    if let Some(function) = &incident.waiting_in {
        evidence += &format!(", waiting in the kernel's {}", code(function));
    }
    if incidents.len() > 1 {
        evidence += &format!(", and in {} more of its calls", incidents.len() - 1);
    }
    evidence.push('.');
    if incident.was_answered_with_a_buffer(case.report) {
        evidence += " It answered when it was not first asked for the answer's size.";
    }
    if incident.failure != Failure::Timeout
        && let Some(line) = last_error_line(case)
    {
        evidence += &format!(" The output holds {}.", code(line));
    }

    let severity = if harmful.is_some() { Error } else { Warning };
    diagnosis.report(severity, evidence, remedy(case, incident, driver, family)).explains(family);
    let was_before_any_device =
        incident.device.is_none() && (platform.is_none() || incident.call == Call::clGetDeviceIDs);
    if harmful.is_some() && was_before_any_device {
        diagnosis.explains_everything();
    }
}

fn when(call: &Call) -> String {
    match call {
        Call::Load => " while it was being loaded, which stops every OpenCL program".into(),
        Call::Exit => " as the process ended".into(),
        Call::Other(words) if words.is_empty() => String::new(),
        Call::Unnamed => String::new(),
        Call::After(last) => format!(" just after it had answered {}", code(last)),
        call => format!(" in {}", code(&call.to_string())),
    }
}

fn last_error_line<'a>(case: &Case<'a>) -> Option<&'a str> {
    const LINES_SEARCHED: usize = 20;
    let signs =
        ["access fault", "Assertion", "ERROR", "atal error", "panicked", "terminate called", "Abort was called"];
    let mut lines = case.report.output.iter().rev().take(LINES_SEARCHED);
    lines.find(|line| signs.iter().any(|sign| line.contains(sign))).map(|line| line.trim())
}

fn remedy(case: &Case, incident: &Incident, driver: Option<&Driver>, family: Option<DriverFamily>) -> String {
    if family == Some(DriverFamily::On12) {
        return format!("To remove it, {REMOVE_ON_12}.");
    }
    let log = system_log(case);
    let first_step = if incident.unkillable {
        format!("Reboot: the process is stuck in the kernel's GPU driver, and {log} may say why.")
    } else if incident.failure == Failure::Crash("SIGKILL".into()) {
        format!(
            "That signal comes from outside the process: from a person or a job's limit, or from the kernel when memory \
             runs out or its GPU driver fails. See whether {log} says which."
        )
    } else if incident.failure == Failure::Timeout && case.is_paste() {
        format!("Reboot, then update the driver; {log} may say more.")
    } else if incident.failure == Failure::Timeout {
        "If the driver is only slow, raise `--timeout`; otherwise reboot, then update it.".into()
    } else if case.is_paste() {
        return after_pasted_crash(case);
    } else {
        try_without_variables(case, family)
            .unwrap_or_else(|| "Update or reinstall the driver, and send this report to its maker.".into())
    };
    match driver {
        Some(driver) => format!("{first_step} To do without it and its devices, {}.", switch_off(case, driver)),
        None if case.is_paste() => format!("{first_step} `clreport` survives this, and names the driver."),
        None => first_step,
    }
}

fn after_pasted_crash(case: &Case) -> String {
    let Some(line) = intel_abort_line(case) else {
        return "Please run `clreport`, which survives this and names the driver, and attach the file that it writes."
            .into();
    };
    let (_, fix) = intel_abort(case, line);
    fix
}

fn find_driver<'a>(case: &Case<'a>, name: &str) -> Option<&'a Driver> {
    case.drivers.iter().find(|driver| driver.library == name || driver.resolved.as_deref() == Some(name))
}

pub fn on_12(case: &Case, diagnosis: &mut Diagnosis) {
    let in_use = case.platforms.iter().filter(|platform| !platform.devices.is_empty());
    let (on_12, native): (Vec<_>, Vec<_>) =
        in_use.partition(|platform| DriverFamily::of_platform(platform) == Some(DriverFamily::On12));
    if on_12.is_empty() || native.is_empty() || diagnosis.is_explained(DriverFamily::On12) {
        return;
    }
    let evidence = "Microsoft's `OpenCLOn12` is listed beside a native driver. Some programs pick it, and crash.";
    diagnosis.report(Note, evidence.into(), format!("If one does, {REMOVE_ON_12}."));
}
