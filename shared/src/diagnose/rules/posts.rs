//! What a post shows when a program says that it has no device, or when it holds only words.

use crate::catalogue::known_messages::Meaning::*;
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::obstacles::{Obstacle, obstacle, of_place, runs_on_clover};
use crate::diagnose::advice::packages::{Package, package};
use crate::diagnose::advice::posts::{usual_cause, why_no_driver, without_platform};
use crate::diagnose::advice::requests::{describe_machine, look_at_program, look_for_device, or_else_attach};
use crate::diagnose::case::Case;
use crate::diagnose::causes::described;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, list, quoting};
use crate::report::identity::{DriverFamily, Vendor};
use crate::report::{Complaint, GpuKind, Platform, Remark, Source, SourceFormat, Subject, System};

pub const UNEXPLAINED: &str = "complaint-unexplained";
pub const INCOMPLETE: &str = "report-incomplete";

pub fn no_platforms(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(line) = case.message(NoPlatforms) else { return };
    if case.platforms.is_empty() && !diagnosis.has_error() {
        let is_amds = case.post_says(Remark::WantsAmd);
        let evidence =
            quoting(if is_amds { "OpenCL finds no driver from AMD" } else { "OpenCL finds no driver" }, line);
        let Obstacle { cause, step } = without_platform(case);
        diagnosis.report(Error, format!("{evidence} {cause}"), step);
    }
}

pub fn no_devices(case: &Case, diagnosis: &mut Diagnosis) {
    if case.something_works || diagnosis.has_error() || case.message(NoPlatforms).is_some() {
        return;
    }
    let (evidence, fix) = if let Some(line) = case.message(HashcatRefusesDriver) {
        let shows = "hashcat finds only a driver that it refuses, such as PoCL on an Intel processor";
        (quoting(shows, line), "Install the OpenCL driver for your GPU, or Intel's own runtime for processors.".into())
    } else if let Some(line) = case.message(ChosenPlatformMissing) {
        let shows = "The OpenCL driver of the chosen maker, which is AMD unless you name another, is not there";
        let step = "For another maker's GPU, name that maker or the driver's number with `--opencl-platform`. \
                    Otherwise install the driver.";
        (quoting(shows, line), or_else_attach(step))
    } else if let Some(line) = case.message(NoDevices) {
        let evidence =
            quoting("One of the installed OpenCL drivers has no device of the kind that was asked for", line);
        let usual = if case.post_says(Remark::MesaPackage) {
            "Mesa's often has none, and can come before the GPU's own driver in the list."
        } else {
            "Either the GPU's own driver is missing or cannot reach it, or another driver comes first in the list."
        };
        with_obstacle(case, evidence, usual)
    } else if let Some(line) = case.message(OpenvinoRefusesDevices) {
        let evidence = quoting("OpenVINO needs a GPU of Intel's. It finds another device, and turns it down", line);
        (evidence, "If the machine has such a GPU, install Intel's driver for it. Otherwise choose `CPU`.".into())
    } else if let Some(line) = case.message(NoDeviceFound) {
        let usual = "Either no driver lists one, or the program turns down those that are listed.";
        with_obstacle(case, quoting("No usable OpenCL device is found", line), usual)
    } else {
        return;
    };
    diagnosis.report(Error, evidence, fix);
}

/// The evidence and the fix for a missing device: with the obstacle that the post shows, or else the usual causes.
fn with_obstacle(case: &Case, evidence: String, usual: &str) -> (String, String) {
    let Obstacle { cause, step } = obstacle(case).unwrap_or_else(|| Obstacle {
        cause: usual_cause(case, usual).into(),
        step: format!("Please {}", look_for_device(case)),
    });
    (format!("{evidence} {cause}"), step)
}

/// A pasted list of platforms lacks the driver of the GPU that its post is about.
pub fn named_driver_is_absent(case: &Case, diagnosis: &mut Diagnosis) {
    let vendor = match case.named_gpu() {
        Some(GpuKind::Nvidia) => Vendor::Nvidia,
        Some(GpuKind::Amd | GpuKind::AmdBeforeVega) => Vendor::Amd,
        Some(GpuKind::Intel | GpuKind::IntelLegacy) => Vendor::Intel,
        _ => return,
    };
    // Both programs name every platform before any device.
    let reaches_devices = |platform: &Platform| platform.announced_devices.is_some() || !platform.devices.is_empty();
    let lists_all = matches!(case.report.source.format, SourceFormat::Clinfo | SourceFormat::AmdClinfo)
        && (!case.report.source.incomplete || case.platforms.iter().any(reaches_devices));
    let names: Vec<&str> = case.platforms.iter().filter_map(Subject::name).collect();
    let is_there = case.was_loaded(DriverFamily::Maker(vendor)) || case.is_listed(vendor);
    let is_missed = !case.gpu_works || case.post.complaint == Some(Complaint::NoDevice);
    let has_own_rule = case.is_in_wsl() || case.runs_on(System::Macos) || case.report.source.selection;
    if lists_all && !names.is_empty() && !is_there && is_missed && !has_own_rule && !diagnosis.has_error() {
        let evidence =
            format!("Your output lists {}, but no platform from {}'s own driver.", list(&names), vendor.name());
        let Obstacle { cause, step } = without_platform(case);
        diagnosis.report(Error, format!("{evidence} {cause}"), step).explains_everything();
    }
}

/// clinfo lists a GPU, and in the same post a program finds none.
pub fn program_sees_less(case: &Case, diagnosis: &mut Diagnosis) {
    use SourceFormat::{AmdClinfo, Clinfo, ClinfoJson, ClinfoList, ClinfoRaw};
    let is_clinfo = matches!(case.report.source.format, Clinfo | ClinfoRaw | ClinfoJson | ClinfoList | AmdClinfo);
    // `clinfo -l` gives no type.
    let is_named_as_cpu = |name: &str| ["CPU", "Processor", "cpu-"].iter().any(|word| name.contains(word));
    let lists_gpu = case.gpu_works && case.devices().any(|(_, device)| !device.name().is_some_and(is_named_as_cpu));
    if !is_clinfo || case.platforms.is_empty() || diagnosis.has_error() {
        return;
    }
    let is_clinfos_own = |line: &str| line.starts_with("ERROR: clGet") || line.starts_with("gatherPlatformInfo");
    let meanings = [LoaderNotFound, LoaderDoesNotLoad, NoPlatforms, NoDevices, NoDeviceFound, OpenvinoRefusesDevices];
    let said = |meaning| Some((meaning, case.messages(meaning).find(|line| !is_clinfos_own(line))?));
    let Some((meaning, line)) = meanings.into_iter().find_map(said) else { return };

    let mut evidence = if lists_gpu {
        quoting("clinfo lists a GPU, so its driver is installed, but the program does not find it", line)
    } else if meaning == NoPlatforms && case.report.source.incomplete {
        quoting("clinfo lists a platform, so a driver is installed, but the program finds none", line)
    } else {
        return;
    };
    let empty_platform = case.platforms.iter().find(|platform| case.report.is_unused(platform));
    let lacks_plain_name = match meaning {
        LoaderNotFound => !line.contains("libOpenCL.so."),
        _ => meaning == LoaderDoesNotLoad && !case.runs_on(System::Windows),
    };
    let fix = if let Some(Obstacle { cause, step }) = of_place(case) {
        evidence += &format!(" {cause}");
        step
    } else if lacks_plain_name {
        evidence += " It likely asks for `libOpenCL.so`, the name without a version.";
        format!("Install {}, which has that name.", package(case, Package::Development))
    } else if let (NoDevices, Some(name)) = (meaning, empty_platform.and_then(Subject::name)) {
        evidence += &format!(" It likely gives up at the platform {}, which has no device.", code(name));
        "Choose the GPU's platform in the program's settings, or uninstall the driver that has no device.".into()
    } else {
        evidence +=
            " Likely it gets another OpenCL library than clinfo does, such as a copy of its own, or other variables.";
        format!("Please {}", look_at_program(case))
    };
    diagnosis.report(Error, evidence, fix);
}

/// A program lists a GPU, and in the same post tells of a platform without one. Source: hashcat/hashcat#414.
pub fn gives_up_at_empty_platform(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(line) = case.message(NoDevices) else { return };
    // hashcat lists such a platform as skipped only when it goes on past it.
    let went_on = case.platforms.iter().any(|platform| case.report.is_unused(platform));
    if case.report.source.format == SourceFormat::Hashcat && case.gpu_works && !went_on && !diagnosis.has_error() {
        let evidence = quoting("The GPU is found, but another of the installed OpenCL drivers has no device", line);
        let step = "If the program stops at that message, uninstall the driver that has no device. If it goes on, the \
                    message does no harm, and any error after it is the one that matters.";
        diagnosis.report(Error, evidence, step.into());
    }
}

/// Source: `dt_opencl_init` in darktable 5.4, and in 3.8 for the lines that say `discarding`.
pub fn darktable_without_opencl(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(line) = case.message(DarktableWithoutOpencl) else { return };
    if diagnosis.has_error() {
        return;
    }
    let is_refusal = |line: &&String| line.contains("discarding") || line.starts_with("***");
    let mut refusals = case.report.output.iter().filter(is_refusal);
    // It turns processors down on most machines.
    let (evidence, fix) = match refusals.find(|line| !line.contains("CPU")) {
        Some(refusal) => {
            (quoting("darktable finds a device, but turns it down", refusal), after_refusal(case, refusal).into())
        }
        // The error that made it give up has a finding of its own.
        None if case.quoted.is_some() && case.gpu_works => return,
        None if line.contains("NOT AVAILABLE") && case.gpu_works => {
            (quoting("darktable lists a device, but gives up", line), format!("Please {}", look_at_program(case)))
        }
        None if line.contains("NOT AVAILABLE") => {
            with_obstacle(case, quoting("darktable finds no device that it can use", line), why_no_driver(case))
        }
        None => (
            quoting("darktable found a device that it can use, but does not use OpenCL", line),
            "Switch OpenCL on in its preferences, under processing.".into(),
        ),
    };
    let severity = if line.contains("NOT AVAILABLE") { Error } else { case.error_or(Warning) };
    diagnosis.report(severity, evidence, fix);
}

fn after_refusal(case: &Case, refusal: &str) -> &'static str {
    if refusal.contains("insufficient global memory") {
        "The device has too little memory for darktable's settings, such as a raised `opencl_memory_requirement`. If it \
         is an integrated GPU, the firmware can often give it more."
    } else if refusal.contains("image") && matches!(case.system, Some(System::Macos | System::Windows)) {
        "darktable needs a device that supports images. That takes a newer driver, or a newer GPU."
    } else if refusal.contains("image") {
        "darktable needs a driver that supports images, which Mesa's Clover does not. Use the GPU maker's own driver, \
         or Mesa's rusticl."
    } else if refusal.contains("blacklist") || refusal.contains("disabled") {
        "darktable does not trust this driver, or has switched the device off. Use a newer driver, or switch the \
         device on in `darktablerc`."
    } else {
        "Try a newer driver. `clreport check --app darktable` says whether a device meets darktable's needs."
    }
}

pub fn no_report(case: &Case, diagnosis: &mut Diagnosis) {
    if !case.has_only_messages() {
        return;
    }
    let (evidence, fix) = match case.message(ClinfoNotInstalled) {
        Some(line) => (
            quoting("clinfo is not installed, which says nothing about OpenCL", line),
            format!("Please {}", look_for_device(case)),
        ),
        None if diagnosis.has_error() => (Source::ONLY_ERRORS.into(), format!("Please {}", describe_machine(case))),
        None => return described::answer(case, diagnosis),
    };
    diagnosis.report(Note, evidence, fix);
}

/// A report with a GPU stands beside a complaint that no list of devices can answer.
pub fn unexplained(case: &Case, diagnosis: &mut Diagnosis) {
    if !case.gpu_works || case.quoted.is_some() || diagnosis.has_error() {
        return;
    }
    match case.post.complaint {
        _ if case.post_says(Remark::IndexOutOfRange) => described::answer(case, diagnosis),
        Some(Complaint::WrongResults | Complaint::Slow | Complaint::Crash | Complaint::Hang) => {
            described::answer(case, diagnosis)
        }
        Some(Complaint::NoDevice) if runs_on_clover(case) => described::answer(case, diagnosis),
        Some(Complaint::NoDevice) => listed_device_is_missed(case, diagnosis),
        _ => {}
    }
}

fn listed_device_is_missed(case: &Case, diagnosis: &mut Diagnosis) {
    let names: Vec<&str> = case.devices().filter_map(|(_, device)| device.name()).collect();
    let listed = if names.is_empty() { "a device".into() } else { list(&names) };
    let evidence = format!("Your output lists {listed}, so OpenCL itself is installed.");
    match of_place(case) {
        Some(Obstacle { cause, step }) => diagnosis.report(Note, format!("{evidence} {cause}"), step),
        None => diagnosis.report(Note, evidence, format!("Please {}", look_at_program(case))),
    };
}
