//! What goes to standard error beside the output: why something is missing from it.

use super::{Options, selection};
use crate::report::{Device, Failure, Incident, Report, Subject};

const NO_PLATFORM: Failure = Failure::Error(-1001);
const NO_DEVICE: Failure = Failure::Error(-1);

/// One line each, in the report's own characters.
pub fn remarks(report: &Report, options: &Options) -> Vec<String> {
    let failures = (listing_failure(report).into_iter())
        .chain(report.incidents.iter().map(|incident| fatal_call(report, incident)))
        .chain(unlisted_devices(report))
        .chain(unmatched_choices(report, options))
        .chain(report.source.warnings.iter().cloned());
    let mut remarks: Vec<String> = failures.map(|failure| format!("warning: {failure}")).collect();
    if !report.incidents.is_empty() {
        remarks.push("`clreport doctor` says what to do about a driver that crashes or hangs".into());
    }
    remarks.extend(build_logs(report, options));
    remarks
}

/// Why there is no platform, unless it is only that no driver has one.
pub fn listing_failure(report: &Report) -> Option<String> {
    if !report.platforms.is_empty() {
        return None;
    }
    let unloaded = report.loader.as_ref().and_then(|loader| loader.error.as_ref());
    let unlisted = report.platform_error.as_ref().filter(|&error| *error != NO_PLATFORM);
    (unloaded.map(|error| format!("cannot load an OpenCL library: {error}")))
        .or_else(|| unlisted.map(|error| format!("cannot list the platforms: {error}")))
}

fn fatal_call(report: &Report, incident: &Incident) -> String {
    let platform = incident.platform.and_then(|index| report.platforms.get(index)?.name());
    let culprit = match (&incident.driver, platform) {
        (Some(driver), Some(platform)) => format!("{driver} ({platform})"),
        (Some(driver), None) => driver.clone(),
        (None, Some(platform)) => platform.into(),
        (None, None) if incident.clashing.is_empty() => "the drivers together".into(),
        (None, None) => incident.clashing.join(" with "),
    };
    format!("{culprit}: {}: {}", incident.call, incident.failure)
}

fn unlisted_devices(report: &Report) -> impl Iterator<Item = String> {
    report.platforms.iter().enumerate().filter_map(|(index, platform)| {
        let error = platform.device_error.as_ref().filter(|&error| *error != NO_DEVICE && !error.is_fatal())?;
        Some(format!("cannot list the devices of platform {index}: {error}"))
    })
}

fn unmatched_choices(report: &Report, options: &Options) -> Vec<String> {
    let platforms = selection::platforms(report, options);
    let absent = options.devices.iter().filter(|at| {
        let platform = platforms.iter().find(|selected| selected.index == at.platform);
        platform.is_none_or(|selected| at.device >= selected.platform.devices.len())
    });
    let no_default = options.null_platform && selection::default_platform(report).is_none();
    (absent.map(|at| format!("there is no device {at}; -l lists them")))
        .chain(no_default.then(|| "no platform is known to answer a program that names none".into()))
        .collect()
}

fn build_logs(report: &Report, options: &Options) -> Vec<String> {
    let failed_log = |(_, device): (usize, &Device)| {
        let probe = device.probe.as_ref().filter(|probe| probe.work_group_multiple.is_none())?;
        Some(format!("=== CL_PROGRAM_BUILD_LOG ===\n{}", probe.build_log.as_ref()?))
    };
    let platforms = selection::platforms(report, options).into_iter().filter(|_| options.shows_kernel_multiple());
    let logs = platforms.flat_map(|selected| selected.chosen(&selected.platform.devices)).filter_map(failed_log);
    logs.flat_map(|log| log.lines().map(String::from).collect::<Vec<_>>()).collect()
}
