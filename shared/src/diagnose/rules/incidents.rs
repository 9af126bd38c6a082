//! Drivers that crash or hang.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::entries::switch_off;
use crate::diagnose::case::{Case, bounded, recorded};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, list};
use crate::evidence::what_happened;
use crate::identity::DriverFamily;
use crate::report::{Call, Driver, Failure, Incident, Subject};

const LLVM_CLASH: &str = "registered more than once";
const REMOVE_ON_12: &str = "uninstall the \"OpenCL, OpenGL, and Vulkan Compatibility Pack\" under Settings, Apps";

pub fn clash(case: &Case, diagnosis: &mut Diagnosis) {
    let incident = bounded(&case.report.incidents).iter().find(|incident| incident.only_together);
    let message = case.printed(LLVM_CLASH);
    let mut evidence = match incident {
        Some(incident) => describe_clash(incident),
        None if message.is_some() => "Two drivers cannot share a process.".into(),
        None => return,
    };
    if let Some(message) = message {
        evidence += &format!(" Each brings its own LLVM: {}.", code(message));
    }
    diagnosis.report(Error, evidence, settle_clash(case, incident));
    if incident.is_none_or(|incident| incident.device.is_none()) {
        diagnosis.explains_everything();
    }
}

fn describe_clash(incident: &Incident) -> String {
    let event = format!("{} in {}", what_happened(&incident.failure, code), code(&incident.call.to_string()));
    let names: Vec<_> = incident.clashing.iter().map(String::as_str).collect();
    match &incident.driver {
        _ if !names.is_empty() => format!("{} each work alone, but together they {event}.", list(&names)),
        Some(driver) => format!("The driver {} works alone, but beside the others it {event}.", code(driver)),
        None => format!("Each driver works alone, but through the loader the process {event}."),
    }
}

fn settle_clash(case: &Case, incident: Option<&Incident>) -> String {
    let named = incident.into_iter().flat_map(|incident| bounded(&incident.clashing).iter().chain(&incident.driver));
    // Of those at odds, the one to give up is a stand-in rather than a GPU maker's own.
    let by_maker = |driver: &&Driver| case.family_of(driver).and_then(DriverFamily::vendor);
    let layers: Vec<_> = recorded(&case.host.layers).iter().map(String::as_str).collect();
    match named.filter_map(|name| find_driver(case, name)).min_by_key(by_maker) {
        Some(driver) => format!("Keep only the driver that you need; for example, {}.", switch_off(case, driver)),
        None if !layers.is_empty() => format!("Try without the layers: {}.", list(&layers)),
        None if case.drivers.len() == 1 => "The loader itself is at fault: update it, or use another.".into(),
        None => {
            "Keep only the driver that you need: move the others' `.icd` files out of `/etc/OpenCL/vendors`.".into()
        }
    }
}

pub fn crashed(case: &Case, diagnosis: &mut Diagnosis) {
    // A pasted report shows a clash as a message and an abort.
    if case.report.drivers.is_some() || case.printed(LLVM_CLASH).is_none() {
        report_by_driver(case, diagnosis, false);
    }
}

pub fn hung(case: &Case, diagnosis: &mut Diagnosis) {
    report_by_driver(case, diagnosis, true);
}

fn report_by_driver(case: &Case, diagnosis: &mut Diagnosis, hangs: bool) {
    let is_wanted = |incident: &&Incident| !incident.only_together && (incident.failure == Failure::Timeout) == hangs;
    let mut rest: Vec<_> = bounded(&case.report.incidents).iter().filter(is_wanted).collect();
    while let Some(&first) = rest.first() {
        let same;
        (same, rest) = rest.into_iter().partition(|incident| incident.driver == first.driver);
        report_driver(case, diagnosis, &same);
    }
}

fn report_driver(case: &Case, diagnosis: &mut Diagnosis, incidents: &[&Incident]) {
    let grave = incidents.iter().find(|incident| !is_harmless(case, incident));
    let incident = *grave.unwrap_or(&incidents[0]);
    let platform = incident.platform.and_then(|index| case.platforms.get(index));
    let driver = incident.driver.as_deref().and_then(|name| find_driver(case, name));
    let family = driver.and_then(|driver| case.family_of(driver)).or_else(|| DriverFamily::of_platform(platform?));
    let who = match (&incident.driver, platform.and_then(Subject::name)) {
        (Some(library), _) => format!("The driver {}", code(library)),
        (None, Some(name)) => format!("The driver of {}", code(name)),
        (None, None) => "A driver".into(),
    };
    let mut evidence = format!("{who} {}{}", what_happened(&incident.failure, code), when(&incident.call));
    if let Some(function) = &incident.waiting_in {
        evidence += &format!(", waiting in the kernel's {}", code(function));
    }
    if incidents.len() > 1 {
        evidence += &format!(", and in {} more of its calls", incidents.len() - 1);
    }
    evidence.push('.');
    if let Some(line) = last_words(case).filter(|_| incident.failure != Failure::Timeout) {
        evidence += &format!(" The output holds {}.", code(line));
    }
    let fix = remedy(case, incident, driver, family);
    diagnosis.report(if grave.is_some() { Error } else { Warning }, evidence, fix).explains(family);
    if grave.is_some() && incident.device.is_none() && (platform.is_none() || incident.call == Call::clGetDeviceIDs) {
        diagnosis.explains_everything();
    }
}

fn when(call: &Call) -> String {
    match call {
        Call::Load => " while it was being loaded, which stops every OpenCL program".into(),
        Call::Exit => " as the process ended".into(),
        Call::Other(words) if words.is_empty() => String::new(),
        Call::After(last) => format!(" just after it had answered {}", code(last)),
        call => format!(" in {}", code(&call.to_string())),
    }
}

fn last_words<'a>(case: &Case<'a>) -> Option<&'a str> {
    let signs =
        ["access fault", "Assertion", "ERROR", "atal error", "panicked", "terminate called", "Abort was called"];
    let mut lines = case.report.output.iter().rev().take(20);
    lines.find(|line| signs.iter().any(|sign| line.contains(sign))).map(|line| line.trim())
}

/// After the program's work is done, or in a query that the device never offered.
fn is_harmless(case: &Case, incident: &Incident) -> bool {
    let unoffered = || {
        let Call::Query(key) = incident.call else { return None };
        case.platforms.get(incident.platform?)?.devices.get(incident.device?)?.advertises(key).map(|offered| !offered)
    };
    incident.call == Call::Exit || unoffered() == Some(true)
}

fn remedy(case: &Case, incident: &Incident, driver: Option<&Driver>, family: Option<DriverFamily>) -> String {
    let first = match incident.failure {
        _ if family == Some(DriverFamily::On12) => return format!("To remove it, {REMOVE_ON_12}."),
        _ if incident.unkillable => "Reboot: the process is stuck in the kernel's GPU driver, and `dmesg` may say why.",
        Failure::Timeout if case.report.drivers.is_none() => "Reboot, then update the driver; `dmesg` may say more.",
        Failure::Timeout => "If the driver is only slow, raise `--timeout`; otherwise reboot, then update it.",
        _ => "Update or reinstall the driver, and send this report to its maker.",
    };
    match driver {
        Some(driver) => format!("{first} To do without it, {}.", switch_off(case, driver)),
        None if case.report.drivers.is_none() => format!("{first} `clreport` survives this, and names the driver."),
        None => first.into(),
    }
}

fn find_driver<'a>(case: &Case<'a>, name: &str) -> Option<&'a Driver> {
    case.drivers.iter().find(|driver| driver.library == name || driver.resolved.as_deref() == Some(name))
}

pub fn on_12(case: &Case, diagnosis: &mut Diagnosis) {
    let lists = |wanted: bool| {
        case.devices().any(|(platform, _)| (DriverFamily::of_platform(platform) == Some(DriverFamily::On12)) == wanted)
    };
    if lists(true) && lists(false) && !diagnosis.is_explained(DriverFamily::On12) {
        let evidence = "Microsoft's `OpenCLOn12` is listed beside a native driver. Some programs pick it, and crash.";
        diagnosis.report(Note, evidence.into(), format!("If one does, {REMOVE_ON_12}."));
    }
}
