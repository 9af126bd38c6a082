//! Devices that fail the self-tests of `--deep`.

use crate::catalogue::bad_releases::Symptom;
use crate::diagnose::Severity::{Error, Warning};
use crate::diagnose::advice::failures::last_resort;
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::releases::{InstalledRelease, bad_releases_of};
use crate::diagnose::wording::{code, device_name};
use crate::report::identity::DriverFamily;
use crate::report::{Failure, SelfTest, TestOutcome};

/// Many failures on one device mostly have one cause, so the others are only named.
const MOST_DESCRIBED: usize = 3;
const MOST_NAMED: usize = 60;
/// So few failures show no broken device, even where hardly any other test ran.
const FEW_FAILURES: usize = 3;

pub fn failing(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device) in case.devices() {
        let name = device_name(platform, device);
        let failed: Vec<_> = device.tests.iter().filter(|test| test.outcome == TestOutcome::Failed).collect();
        if failed.is_empty() {
            continue;
        }
        let passed = device.tests.iter().filter(|test| test.outcome == TestOutcome::Passed).count();
        // No known fault breaks so much, and few programs would work.
        let fails_most = failed.len() > passed.max(FEW_FAILURES);
        if fails_most {
            let evidence =
                format!("{name} fails {} of the {} self-tests that ran.", failed.len(), failed.len() + passed);
            diagnosis.report(Error, evidence, last_resort(case, DriverFamily::of_platform(platform)));
        }
        let releases = if fails_most { Vec::new() } else { bad_releases_of(case, platform, device) };
        let (described, others) = failed.split_at(failed.len().min(MOST_DESCRIBED));
        for test in described {
            let mut evidence = format!("{name} fails the self-test {}{}", code(&test.name), what_happened(test));
            let known = releases.iter().find(|release| explains(release, test));
            if let Some(release) = known {
                evidence += &format!(" {}", release.as_likely_cause());
            }
            diagnosis.report_with_reproducer(Warning, evidence, fix(test, known), test.reproducer.clone());
        }
        if !others.is_empty() {
            let names: Vec<_> = others.iter().take(MOST_NAMED).map(|test| code(&test.name)).collect();
            let evidence = format!("{name} also fails {}.", names.join(", "));
            let fix = "Send a dump from `clreport --deep` to the driver's maker: it holds a reproducer for each.";
            diagnosis.report(Warning, evidence, fix.into());
        }
    }
}

/// No known fault is a hang, or one that comes and goes.
fn explains(release: &InstalledRelease, test: &SelfTest) -> bool {
    let is_its_test = matches!(release.row.symptom, Symptom::SelfTest(name) if name == test.name);
    is_its_test && !test.intermittent && test.other_error.is_none() && test.error != Some(Failure::Timeout)
}

/// Completes the sentence that names the test.
fn what_happened(test: &SelfTest) -> String {
    let mut text = match (&test.call, &test.error, &test.expected, &test.got) {
        (Some(call), Some(error), ..) => format!(": {} gave {}.", code(&call.to_string()), code(&error.to_string())),
        (_, _, Some(expected), Some(got)) => {
            let at = test.at.as_deref().map_or(String::new(), |at| format!(" for {},", code(at)));
            format!(":{at} expected {}, got {}.", code(expected), code(got))
        }
        _ => ".".into(),
    };
    let mut log = test.build_log.iter().flat_map(|log| log.lines());
    if let Some(line) = log.find(|line| line.contains("error")) {
        text += &format!(" The build log says {}.", code(line.trim()));
    }
    if let Some(error) = &test.other_error {
        text += &format!(" Another try gave {}.", code(&error.to_string()));
    }
    text += match test.unoptimised {
        _ if test.intermittent => " It passed when it was built alone and run again.",
        Some(TestOutcome::Passed) => {
            " It passes with `-cl-opt-disable`, so the driver's optimiser is the likely cause."
        }
        Some(TestOutcome::Failed) => " It also fails with `-cl-opt-disable`.",
        _ => "",
    };
    text
}

fn fix(test: &SelfTest, known: Option<&InstalledRelease>) -> String {
    let what_to_send = if test.reproducer.is_some() { "this reproducer" } else { "this report" };
    let step = match known {
        Some(release) => release.fix(),
        None => format!("Try a newer driver, and if that fails too, send {what_to_send} to its maker."),
    };
    let mut fix = format!("Programs that do not do the same may still work. {step}");
    if test.error == Some(Failure::Timeout) {
        fix += " If the device is only slow or busy, raise `--timeout`.";
    }
    if test.intermittent {
        fix += " A result that changes can also come from overclocked or faulty hardware.";
    }
    if test.unoptimised == Some(TestOutcome::Passed) {
        fix += " Until then, a program can build its kernels with `-cl-opt-disable`, which makes them slower.";
    }
    fix
}
