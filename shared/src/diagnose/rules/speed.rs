//! Devices whose speed could not be measured, or that are much slower than others of their model.

use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::slow::{Shortfall, slow_devices};
use crate::diagnose::wording::{code, device_name};
use crate::diagnose::{Finding, Severity};
use crate::report::{Call, DeviceRef, Failure, Measure, Report, Speed, SpeedFailure};

pub const ID: &str = "device-slow";

/// The first failure on a device is enough: the others mostly follow from it.
pub fn failing(case: &Case, diagnosis: &mut Diagnosis) {
    for (platform, device) in case.devices() {
        let failures = device.speed.iter().flat_map(Speed::faults);
        let Some(failure) = failures.min_by_key(|failure| !failure.error.is_fatal()) else { continue };
        let error = code(&failure.error.to_string());
        let how = match (&failure.call, &failure.error) {
            // clreport itself found that the work was not done.
            (_, Failure::Other(_)) => error,
            (Call::Unnamed, _) => format!("it gave {error}"),
            (call, _) => format!("{} gave {error}", code(&call.to_string())),
        };
        let evidence =
            format!("{} failed while {} was measured: {how}.", device_name(platform, device), code(failure.label()));
        let fix = if case.is_paste() {
            "Run `clreport --speed`, and attach the file that it writes. If that measures the device, the fault is \
             likely the benchmark's."
        } else {
            "Run `clreport --speed` again while nothing else uses the device. If it fails again, try a newer driver, \
             and check the device's cooling and power."
        };
        let has_failed = |measure| {
            device.speed.as_ref().is_some_and(|speed| speed.failure(measure).is_some_and(SpeedFailure::is_fault))
        };
        let runs_no_real_work = !case.is_paste() && has_failed(Measure::Fp32) && has_failed(Measure::Memory);
        diagnosis.report(if runs_no_real_work { Severity::Error } else { Severity::Warning }, evidence, fix.into());
    }
}

pub fn slow(case: &Case, diagnosis: &mut Diagnosis) {
    let devices: Vec<_> = case.report.devices().collect();
    for slow in slow_devices(&devices) {
        report(devices[slow.index], &slow.shortfalls, diagnosis);
    }
}

/// The same rule with the devices of all these reports as peers. Gives each report's findings.
pub fn slow_in_fleet(reports: &[&Report]) -> Vec<Vec<Finding>> {
    let mut devices = Vec::new();
    let mut report_of_device = Vec::new();
    let mut diagnoses = Vec::new();
    for (index, report) in reports.iter().enumerate() {
        devices.extend(report.devices());
        report_of_device.resize(devices.len(), index);
        let mut diagnosis = Diagnosis::default();
        diagnosis.start_check((ID, 0), &[]);
        diagnoses.push(diagnosis);
    }
    for slow in slow_devices(&devices) {
        report(devices[slow.index], &slow.shortfalls, &mut diagnoses[report_of_device[slow.index]]);
    }
    diagnoses.into_iter().map(Diagnosis::into_findings).collect()
}

/// It is only a note: one run is thin evidence, and a warning would make the speed a difference between machines.
fn report(at: DeviceRef, shortfalls: &[Shortfall], diagnosis: &mut Diagnosis) {
    let mut evidence = format!("Device {}, {}, is slower than others of its model.", at.position, code(at.name()));
    for shortfall in shortfalls {
        evidence += &format!(" {}: {}.", shortfall.measure.label(), shortfall.text());
    }
    let is_transfer = |shortfall: &Shortfall| matches!(shortfall.measure, Measure::ToDevice | Measure::FromDevice);
    let likely = if shortfalls.iter().all(is_transfer) {
        "its link to the host is the likely cause: for a PCIe card, compare `LnkSta` with `LnkCap` in `sudo lspci -vv`"
    } else {
        "compare its temperature, power limit, clocks and driver with the others'"
    };
    let fix = format!("Run `clreport --speed` again while nothing else uses the device. If it stays slow, {likely}.");
    diagnosis.report(Severity::Note, evidence, fix);
}
