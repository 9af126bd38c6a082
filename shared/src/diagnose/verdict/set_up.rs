//! Whether the loader and the drivers offer this machine's devices.

use super::device::{describe, runs_only_binaries};
use super::{Judgement, Part, State};
use crate::catalogue::ErrorCode;
use crate::diagnose::rules::incidents::CRASHED;
use crate::diagnose::{Finding, RULES};
use crate::report::{DriverProblem, Report, SourceFormat};

pub(super) fn judge(report: &Report, findings: &[Finding]) -> Judgement {
    // Without a device, no other part can answer for a finding.
    let has_devices = report.devices().next().is_some();
    let is_ours =
        |finding: &&Finding| RULES.iter().any(|rule| rule.id == finding.id && (rule.is_about_set_up || !has_devices));
    // A crash that is only quoted may be that of a program's own kernel.
    let is_placed = |finding: &&Finding| {
        finding.id != CRASHED || !report.incidents.is_empty() || report.source.format == SourceFormat::Clreport
    };
    if let Some(gravest) = findings.iter().filter(is_ours).filter(is_placed).min_by_key(|finding| finding.severity)
        && let Some(state) = State::of_severity(gravest.severity)
    {
        return Part::SetUp.is(state, format!("see {}", gravest.id));
    }
    if let Some(evidence) = recorded_failure(report) {
        return Part::SetUp.is(State::FailsInPart, evidence);
    }
    match why_not_examined(report) {
        Some(reason) => Part::SetUp.is(State::NotExamined, reason),
        None => Part::SetUp.succeeded(report, "the drivers load and list their devices"),
    }
}

/// It counts even where no rule makes a finding of it.
fn recorded_failure(report: &Report) -> Option<String> {
    if let Some(incident) = report.incidents.iter().find(|incident| incident.device.is_none()) {
        return Some(describe(incident));
    }
    if let Some(error) = &report.platform_error {
        return Some(format!("listing the platforms gave {error}"));
    }
    if let Some((call, error)) = report.null_platform.iter().find_map(|it| Some((&it.call, it.fault()?))) {
        return Some(format!("{call} gave {error}"));
    }
    let mut of_listings = report.platforms.iter().filter_map(|platform| platform.device_error.as_ref());
    if let Some(error) = of_listings.find(|error| !error.is(ErrorCode::CL_DEVICE_NOT_FOUND)) {
        return Some(format!("listing a platform's devices gave {error}"));
    }
    let failed = report.drivers.iter().flatten().find(|driver| {
        matches!(driver.problem, Some(DriverProblem::BadEntry | DriverProblem::NotFound | DriverProblem::NotADriver))
    });
    failed.map(|driver| format!("{} leads to no driver", driver.entry))
}

fn why_not_examined(report: &Report) -> Option<&'static str> {
    if report.host.is_none() || report.loader.is_none() || report.drivers.is_none() {
        return Some("this report does not show it");
    }
    let probes = || report.devices().filter(|at| !runs_only_binaries(at.device)).map(|at| at.device.probe.as_ref());
    if !probes().flatten().any(|probe| probe.verified) {
        return Some("no kernel ran through it");
    }
    // The rules take a device that was not tried to work, and then look for no cause.
    probes().any(|probe| probe.is_none()).then_some("not every device was tried")
}
