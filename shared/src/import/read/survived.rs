//! Restores the crashes and hangs that `clreport clinfo` survived, which would have ended any other program.
//!
//! It prints one in place of the value that was lost, and names the driver in a warning on standard error. One that
//! cost no value is on its last line.

use std::collections::HashMap;

use crate::report::{Call, Errors, Failure, Incident, Loader, ProbeStep, Report};

/// How the failures that end or stop a process are written after a call.
const FATAL_FAILURES: [&str; 3] = [": crash: ", ": exit: ", ": timeout"];

pub fn restore_incidents(report: &mut Report) {
    let mut incidents = in_place_of_values(report);
    let mut by_cause: HashMap<(Call, Failure), Vec<usize>> = HashMap::new();
    for (index, incident) in incidents.iter().enumerate().rev() {
        by_cause.entry((incident.call.clone(), incident.failure.clone())).or_default().push(index);
    }
    let warnings: Vec<String> =
        report.output.iter().filter_map(|line| line.strip_prefix("warning: ")).map(String::from).collect();
    for warning in warnings {
        let Some(named) = incident_in(&warning) else {
            restore_listing_failure(report, &warning);
            continue;
        };
        match by_cause.get_mut(&(named.call.clone(), named.failure.clone())).and_then(Vec::pop) {
            Some(index) => incidents[index].driver = named.driver,
            None => {
                // The warning says more of the same incident than the last line does.
                report.incidents.retain(|unnamed| unnamed.failure != named.failure);
                incidents.push(named);
            }
        }
    }
    report.incidents.extend(incidents);
}

fn in_place_of_values(report: &Report) -> Vec<Incident> {
    let mut incidents = Vec::new();
    for (index, platform) in report.platforms.iter().enumerate() {
        let mut add = |device, (call, failure)| {
            incidents.push(Incident { call, failure, platform: Some(index), device, ..Incident::default() });
        };
        for lost in lost_queries(&platform.errors) {
            add(None, lost);
        }
        for (number, device) in platform.devices.iter().enumerate() {
            for lost in lost_queries(&device.errors) {
                add(Some(number), lost);
            }
            if let Some(failure) = device.probe.as_ref().and_then(|probe| probe.failure.as_ref())
                && failure.error.is_fatal()
            {
                add(Some(number), (call_of(&failure.step), failure.error.clone()));
            }
        }
    }
    incidents
}

fn lost_queries(errors: &Errors) -> impl Iterator<Item = (Call, Failure)> {
    errors.iter().filter(|(_, failure)| failure.is_fatal()).map(|(key, failure)| (Call::Query(key), failure.clone()))
}

fn call_of(step: &ProbeStep) -> Call {
    match step {
        ProbeStep::CreateContext => Call::clCreateContext,
        ProbeStep::CreateProgram => Call::clCreateProgramWithSource,
        ProbeStep::Build => Call::clBuildProgram,
        ProbeStep::CreateKernel => Call::clCreateKernel,
        ProbeStep::QueryKernel => Call::clGetKernelWorkGroupInfo,
        _ => Call::Unnamed,
    }
}

/// Reads `libfoo.so (Foo Platform): clBuildProgram: crash: SIGSEGV`.
fn incident_in(warning: &str) -> Option<Incident> {
    let start = FATAL_FAILURES.iter().find_map(|words| warning.rfind(words))?;
    let failure = Failure::from(warning[start + ": ".len()..].to_owned());
    let (culprit, call) = warning[..start].rsplit_once(": ")?;
    let call = Call::from(call);
    if !failure.is_fatal() || matches!(call, Call::Other(_)) {
        return None;
    }
    let mut incident = Incident { call, failure, ..Incident::default() };
    let is_library = |name: &str| [".so", ".dll", ".dylib"].iter().any(|extension| name.contains(extension));
    let names: Vec<&str> = culprit.split(" with ").collect();
    if names.len() > 1 && names.iter().all(|name| is_library(name)) {
        incident.only_together = true;
        incident.clashing = names.into_iter().map(String::from).collect();
    } else if is_library(culprit) {
        incident.driver = Some(culprit.split_once(" (").map_or(culprit, |(library, _platform)| library).into());
    }
    Some(incident)
}

fn restore_listing_failure(report: &mut Report, warning: &str) {
    if let Some(error) = warning.strip_prefix("cannot load an OpenCL library: ") {
        report.loader.get_or_insert_with(Loader::default).error = Some(error.into());
    } else if let Some(error) = warning.strip_prefix("cannot list the platforms: ") {
        report.platform_error = Some(error.to_owned().into());
    } else if let Some(rest) = warning.strip_prefix("cannot list the devices of platform ")
        && let Some((index, error)) = rest.split_once(": ")
        && let Some(platform) = index.parse().ok().and_then(|index: usize| report.platforms.get_mut(index))
    {
        platform.device_error = Some(error.to_owned().into());
    }
}
