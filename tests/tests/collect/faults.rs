//! A driver that crashes, hangs or exits is named with its call, and costs nothing else.

use std::{fs, thread};

use clreport_tests::{Call, Effect, FakeDriver, Fault, Machine, synthetic_gpu};
use shared::catalogue::Key;
use shared::diagnose::Severity;
use shared::diagnose::verdict::Standing;
use shared::report::{Failure, Incident, ProbeStep, Report, Subject};

use crate::{TIMEOUT, assert_whole, collect, device, driver, each_case, platform, wait_until};

fn fatal_effects() -> [(Effect, Failure); 4] {
    [
        (Effect::Crash, Failure::Crash("SIGSEGV".into())),
        (Effect::Abort, Failure::Crash("SIGABRT".into())),
        (Effect::Exit(7), Failure::Exit(7)),
        (Effect::Hang, Failure::Timeout),
    ]
}

/// Collects a faulty driver between two healthy ones, and checks that it alone is blamed, for that call.
fn survive(call: Call, effect: &Effect, named: &str, failure: &Failure) -> Report {
    let bad = FakeDriver::gpu("bad").fault(call, effect.clone());
    let machine = Machine::new().fake(FakeDriver::gpu("able")).fake(bad).fake(FakeDriver::gpu("good"));
    let report = collect(&machine, &TIMEOUT);
    assert_whole(&report, "able");
    assert_whole(&report, "good");
    let [incident] = &report.incidents[..] else { panic!("{:#?}", report.incidents) };
    assert_eq!(incident.driver.as_ref(), Some(&driver(&report, "bad").library));
    assert_eq!(
        (incident.call.to_string().as_str(), &incident.failure, incident.only_together),
        (named, failure, false)
    );
    report
}

#[test]
fn a_fault_while_the_loader_lists_the_platforms_is_traced_to_its_driver() {
    let calls = [(Call::Load, "load"), (Call::clIcdGetPlatformIDsKHR, "clIcdGetPlatformIDsKHR")];
    for (call, named) in calls {
        each_case(&fatal_effects(), |(effect, failure)| {
            let report = survive(call.clone(), effect, named, failure);
            assert_eq!((report.platforms.len(), report.platform_error.as_ref()), (2, Some(failure)));
            assert!(driver(&report, "good").only_alone);
            assert!(report.loader.unwrap().name.is_some());
        });
    }
}

#[test]
fn a_platform_whose_devices_cannot_be_listed_keeps_its_properties() {
    each_case(&fatal_effects(), |(effect, failure)| {
        let report = survive(Call::clGetDeviceIDs, effect, "clGetDeviceIDs", failure);
        let bad = platform(&report, "bad");
        assert_eq!((bad.name(), bad.device_error.as_ref()), (Some("bad"), Some(failure)));
    });
}

#[test]
fn a_fault_in_a_query_costs_only_that_property() {
    let key = Key::CL_DEVICE_MAX_CLOCK_FREQUENCY;
    each_case(&fatal_effects(), |(effect, failure)| {
        let report = survive(Call::Query(key), effect, "clGetDeviceInfo(CL_DEVICE_MAX_CLOCK_FREQUENCY)", failure);
        assert_only_lacks(&report, key, failure);
        let Incident { platform, device, .. } = report.incidents[0];
        assert_eq!((platform, device), (Some(driver(&report, "bad").platforms[0]), Some(0)));
    });
}

#[test]
fn losing_a_property_that_decides_the_others_costs_only_that_property() {
    let crash = Failure::Crash("SIGSEGV".into());
    each_case(&[Key::CL_DEVICE_NAME, Key::CL_DEVICE_VERSION, Key::CL_DEVICE_EXTENSIONS], |&key| {
        let report = survive(Call::Query(key), &Effect::Crash, &format!("clGetDeviceInfo({key})"), &crash);
        assert_only_lacks(&report, key, &crash);
    });
}

#[test]
fn a_query_that_crashes_only_without_a_buffer_keeps_its_value() {
    let cases = [
        (Key::CL_DEVICE_EXECUTION_CAPABILITIES, Severity::Warning),
        (Key::CL_DEVICE_VENDOR, Severity::Error),
        (Key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Severity::Error),
    ];
    let crash = Failure::Crash("SIGSEGV".into());
    each_case(&cases, |&(key, severity)| {
        let report = survive(Call::Query(key), &Effect::CrashWithoutBuffer, &format!("clGetDeviceInfo({key})"), &crash);
        assert_whole(&report, "bad");
        let served = &synthetic_gpu("bad").platforms[0].devices[0];
        assert_eq!(device(&report, "bad").properties.get(key), served.properties.get(key));
        let findings = shared::diagnose::findings(&report);
        let finding = findings.iter().find(|finding| finding.id == "driver-crashed").unwrap();
        assert_eq!(finding.severity, severity);
        let at = report.devices().find(|at| at.name() == "bad GPU").unwrap();
        assert_eq!(matches!(Standing::of(at), Standing::Broken(_)), severity == Severity::Error);
        assert!(finding.evidence.contains("not first asked for the answer's size"), "{finding:?}");
    });
}

fn assert_only_lacks(report: &Report, key: Key, failure: &Failure) {
    let (bad, served) = (device(report, "bad"), synthetic_gpu("bad"));
    assert_eq!(bad.errors.iter().collect::<Vec<_>>(), [(key, failure)]);
    let expected = served.platforms[0].devices[0].properties.iter().map(|(key, _)| key).filter(|&other| other != key);
    assert!(bad.properties.iter().map(|(key, _)| key).eq(expected));
    assert!(bad.probe.as_ref().unwrap().verified);
}

#[test]
fn a_fault_in_the_test_kernel_is_recorded_at_its_step() {
    let steps = [
        (Call::clCreateContext, "clCreateContext", ProbeStep::CreateContext),
        (Call::clBuildProgram, "clBuildProgram", ProbeStep::Build),
        (Call::clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel", ProbeStep::Run),
    ];
    for (call, named, step) in steps {
        each_case(&fatal_effects(), |(effect, failure)| {
            let report = survive(call.clone(), effect, named, failure);
            let bad = device(&report, "bad");
            let recorded = bad.probe.as_ref().unwrap().failure.as_ref().unwrap();
            assert_eq!((&recorded.step, &recorded.error), (&step, failure));
            assert!(bad.errors.is_empty());
            assert_eq!(bad.image_formats.is_some(), call != Call::clCreateContext);
        });
    }
}

#[test]
fn a_crash_in_the_kernel_query_stays_the_cause_when_the_driver_is_broken_afterwards() {
    for broken_call in [Call::Load, Call::clCreateContext] {
        let query = Call::clGetKernelWorkGroupInfo;
        // The delay leaves time to break the driver for the next worker.
        let delay = Effect::Delay(std::time::Duration::from_secs(2));
        let driver = FakeDriver::gpu("bad").fault(query.clone(), delay).fault(query.clone(), Effect::Crash);
        let machine = Machine::new().fake(driver.clone());
        let report = thread::scope(|scope| {
            let collecting = scope.spawn(|| collect(&machine, &[]));
            wait_until(|| machine.calls("bad").iter().any(|logged| logged.call == query));
            let broken = driver.fault(broken_call, Effect::Crash).config;
            fs::write(machine.library("bad").with_extension("json"), shared::report::json::compact(&broken)).unwrap();
            collecting.join().unwrap()
        });
        let failure = device(&report, "bad").probe.clone().unwrap().failure.unwrap();
        assert_eq!((failure.step, failure.error), (ProbeStep::QueryKernel, Failure::Crash("SIGSEGV".into())));
    }
}

#[test]
fn a_fault_at_exit_is_traced_to_its_driver() {
    each_case(&fatal_effects(), |(effect, failure)| assert_whole(&survive(Call::Exit, effect, "exit", failure), "bad"));
}

#[test]
fn a_driver_that_exits_with_status_zero_is_still_a_fault() {
    survive(Call::clBuildProgram, &Effect::Exit(0), "clBuildProgram", &Failure::Exit(0));
}

#[test]
fn a_driver_that_fails_every_query_is_given_up_and_its_other_device_is_kept() {
    each_case(&[(Effect::Crash, 12), (Effect::Hang, 3)], |(effect, most)| {
        let mut served = synthetic_gpu("bad");
        let twin = served.platforms[0].devices[0].clone();
        served.platforms[0].devices.push(twin.clone());
        let fault = Fault { device: Some(0), ..Fault::new(Call::clGetDeviceInfo, effect.clone()) };
        let machine = Machine::new().fake(FakeDriver::gpu("good")).fake(FakeDriver::new("bad", served).with(fault));
        let report = collect(&machine, &TIMEOUT);

        assert_whole(&report, "good");
        assert_eq!(report.incidents.len(), *most);
        assert_eq!(platform(&report, "bad").devices[1].properties.iter().count(), twin.properties.iter().count());
        assert_eq!(
            report.source.warnings,
            ["libbad.so kept crashing or hanging, so device 0 was not asked everything"]
        );
    });
}

#[test]
fn a_driver_that_no_longer_loads_after_its_hang_does_not_take_the_others_along() {
    // The loader puts the platform with the most GPUs first, so the healthy one is still to come.
    let mut wedged = FakeDriver::gpu("wedged").fault(Call::clBuildProgram, Effect::Hang);
    let devices = &mut wedged.config.report.platforms[0].devices;
    devices.push(devices[0].clone());
    let machine = Machine::new().fake(wedged.clone()).fake(FakeDriver::gpu("good"));
    let report = thread::scope(|scope| {
        let collecting = scope.spawn(|| collect(&machine, &["--timeout", "8"]));
        wait_until(|| machine.calls("wedged").iter().any(|logged| logged.call == Call::clBuildProgram));
        let broken = wedged.fault(Call::Load, Effect::Crash).config;
        fs::write(machine.library("wedged").with_extension("json"), shared::report::json::compact(&broken)).unwrap();
        collecting.join().unwrap()
    });
    assert_whole(&report, "good");
    assert_eq!(device(&report, "wedged").name(), Some("wedged GPU"));
    assert!(report.source.warnings[0].starts_with("libwedged.so did not load again"), "{:?}", report.source.warnings);
}

#[test]
fn a_slow_driver_is_waited_for_since_the_time_out_bounds_one_call() {
    let slow = Effect::Delay(std::time::Duration::from_millis(1500));
    let calls = [Call::clCreateProgramWithSource, Call::clBuildProgram, Call::clCreateKernel];
    let driver = calls.into_iter().fold(FakeDriver::gpu("slow"), |driver, call| driver.fault(call, slow.clone()));
    assert_whole(&collect(&Machine::new().fake(driver), &TIMEOUT), "slow");
}
