//! What became of the source files of `--kernel`.

use crate::catalogue::ErrorCode;
use crate::diagnose::Severity::{Error, Warning};
use crate::diagnose::case::{Case, bounded, probe_failure};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, device_name};
use crate::display::grouped;
use crate::report::{Build, BuildOutcome, Device, Failure, Misfit, ProbeStep};

/// One source file on one device.
struct Attempt<'a> {
    device: &'a Device,
    build: &'a Build,
    outcome: BuildOutcome,
    /// Such as "`gfx1030` on `AMD Accelerated Parallel Processing`".
    device_name: String,
}

/// A device that cannot build even the test kernel has a finding already, and says nothing about the file.
fn attempts<'a>(case: &Case<'a>) -> Vec<Attempt<'a>> {
    let mut attempts = Vec::new();
    for (platform, device) in case.devices() {
        let step = probe_failure(device).map(|failure| &failure.step);
        if matches!(step, Some(ProbeStep::CreateContext | ProbeStep::CreateProgram | ProbeStep::Build)) {
            continue;
        }
        for build in bounded(&device.builds) {
            let device_name = device_name(platform, device);
            attempts.push(Attempt { device, build, outcome: build.outcome(device), device_name });
        }
    }
    attempts
}

pub fn does_not_build(case: &Case, diagnosis: &mut Diagnosis) {
    let attempts = attempts(case);
    let built: Vec<&Attempt> = attempts.iter().filter(|attempt| attempt.outcome == BuildOutcome::Builds).collect();
    for Attempt { build, device_name, .. } in attempts.iter().filter(|it| it.outcome == BuildOutcome::Fails) {
        let evidence = format!("{} does not build for {device_name}{}.", code(&build.title()), cause(build));
        let elsewhere =
            built.iter().find(|other| (&other.build.source, &other.build.options) == (&build.source, &build.options));
        let fix = match elsewhere {
            _ if build.error == Some(Failure::Error(ErrorCode::CL_INVALID_BUILD_OPTIONS)) => {
                "This driver refuses one of the build options. Leave out those that belong to another vendor.".into()
            }
            Some(other) => format!(
                "It builds for {}, so look for an extension, a version of OpenCL C or a limit that this device lacks. \
                 A dump holds the compiler's log under `builds`.",
                other.device_name
            ),
            None => "Check the source, its included files and the build options. A dump holds the compiler's log \
                     under `builds`."
                .into(),
        };
        diagnosis.report(Error, evidence, fix);
    }
}

/// What follows the words "does not build".
fn cause(build: &Build) -> String {
    if let Some((kernel, error)) = build.kernels.iter().find_map(|kernel| Some((kernel, kernel.creation_error()?))) {
        return format!(": its kernel {} cannot be created ({})", code(&kernel.name), code(&error.to_string()));
    }
    match (build.first_error(), &build.error) {
        (Some(line), _) => format!(": {}", code(line)),
        (None, Some(error)) => format!(": {}, with an empty log", code(&error.to_string())),
        (None, None) => String::new(),
    }
}

/// Source: the OpenCL specification, for `-cl-opt-disable`.
pub fn stops_compiler(case: &Case, diagnosis: &mut Diagnosis) {
    for Attempt { build, outcome, device_name, .. } in attempts(case) {
        let title = code(&build.title());
        let place =
            build.failed_call.as_ref().map(|call| format!(" in {}", code(&call.to_string()))).unwrap_or_default();
        if outcome == BuildOutcome::Crashes {
            let how = code(&build.error.clone().unwrap_or_default().to_string());
            let evidence = format!("Building {title} for {device_name} ended the process{place}: {how}.");
            let fix = "No source should do that, so the driver is at fault. Update it, and if that does not help, send \
                       the file and this report to its maker. The build option `-cl-opt-disable` may avoid the crash.";
            diagnosis.report(Error, evidence, fix.into());
        } else if outcome == BuildOutcome::TimesOut {
            let evidence = format!("Building {title} for {device_name} ran out of time{place}.");
            let fix = "A large program can take minutes, so try again with `--timeout 600`. If that runs out too, the \
                       compiler probably hangs: send the file and this report to the driver's maker.";
            diagnosis.report(Warning, evidence, fix.into());
        }
    }
}

pub fn does_not_fit(case: &Case, diagnosis: &mut Diagnosis) {
    for Attempt { device, build, device_name, .. } in attempts(case) {
        let misfits = build.listed_kernels().filter_map(|kernel| Some((kernel, build.misfit(kernel, device)?)));
        for (kernel, misfit) in misfits {
            let subject = format!("Kernel {} of {}", code(&kernel.name), code(&build.title()));
            let smaller_group = "Give it a smaller `reqd_work_group_size` on this device.";
            let (severity, problem, fix) = match misfit {
                Misfit::LocalMemory { needed, limit } => (
                    Error,
                    format!("needs {} of local memory, and {device_name} has {}", bytes(needed), bytes(limit)),
                    "Make its `local` arrays smaller on this device, such as with a smaller tile.",
                ),
                Misfit::WorkGroup { needed, limit } => (
                    Error,
                    format!("requires work-groups of {needed}, and {device_name} allows {limit}"),
                    smaller_group,
                ),
                Misfit::Dimension { dimension, needed, limit } => (
                    Error,
                    format!("requires {needed} work-items in dimension {dimension}, and {device_name} allows {limit}"),
                    smaller_group,
                ),
                Misfit::OwnLimit { needed, limit } => (
                    Warning,
                    format!("requires work-groups of {needed}, and {device_name} allows this kernel {limit}"),
                    "Its launch will probably fail, though a driver can understate this limit. Give it a smaller \
                     `reqd_work_group_size`, or less private data.",
                ),
            };
            diagnosis.report(severity, format!("{subject} {problem}."), fix.into());
        }
    }
}

/// Exact, since a rounded need can look the same as the limit.
fn bytes(count: u64) -> String {
    format!("{} bytes", grouped(count))
}
