//! `--deep` and `--speed`, on real drivers and on one that is broken on purpose.

#![cfg(target_os = "linux")]

#[path = "../../collector/src/collect/worker/speed/work.rs"]
mod work;

use std::fs;

use clreport_tests::{Call, Effect, FakeDriver, Machine, Real, Run, Sabotage, assert_fits_schema};
use shared::report::{Device, Failure, Measure, Report, SelfTest, TestOutcome};

fn collect(machine: &Machine, flags: &[&str]) -> Report {
    let report = machine.collect(flags);
    assert_fits_schema(&report.to_json());
    report
}

fn only_device(report: &Report) -> &Device {
    assert_eq!(report.devices().count(), 1);
    report.devices().next().unwrap().device
}

fn names_with(device: &Device, outcome: TestOutcome) -> Vec<&str> {
    device.tests.iter().filter(|test| test.outcome == outcome).map(|test| test.name.as_str()).collect()
}

#[test]
fn the_doctor_names_pocl_s_miscompile_and_nothing_else() {
    let machine = Machine::new().real(Real::Pocl);
    let report = collect(&machine, &["--deep"]);
    let device = only_device(&report);
    assert_eq!(names_with(device, TestOutcome::Failed), ["local-reduction"]);
    assert!(names_with(device, TestOutcome::Passed).len() >= 40);
    let SelfTest { expected, got, unoptimised, .. } = device.test("local-reduction").unwrap();
    assert_eq!((expected.as_deref(), got.as_deref()), (Some("256"), Some("1")));
    assert_eq!(*unoptimised, Some(TestOutcome::Passed));
    assert_eq!(device.test("fp16-arithmetic").unwrap().reason.as_deref(), Some("needs cl_khr_fp16"));
    assert!(report.output.iter().all(|line| !line.contains("printf")), "{:?}", report.output);

    // A warning leaves the status at 0.
    let said = machine.clreport(&["doctor", "--deep"]).succeeds();
    for part in ["warning: self-test-fails", "-cl-opt-disable", "kernel void local_reduction", "local size 256"] {
        assert!(said.contains(part), "no {part} in {said}");
    }
    assert!(!said.contains("conformant"), "{said}");
}

#[test]
fn every_kernel_is_clean_under_oclgrind_s_checks() {
    let machine = Machine::new().real(Real::Oclgrind);
    let checks = ["OCLGRIND_DATA_RACES", "OCLGRIND_UNIFORM_WRITES", "OCLGRIND_CHECK_API"];
    let machine = checks.into_iter().fold(machine, |machine, check| machine.env(check, "1"));
    let report = collect(&machine, &["--deep"]);
    // Its compiler defines cl_khr_fp16, which it does not list.
    assert_eq!(names_with(only_device(&report), TestOutcome::Failed), ["extension-macros"]);
    let complaints: Vec<_> = report.output.iter().filter(|line| line.contains("Kernel:")).collect();
    assert!(complaints.is_empty(), "{:#?}", report.output);
}

#[test]
fn rusticl_fails_only_what_is_explained() {
    let report = collect(&Machine::new().real(Real::Rusticl), &["--deep"]);
    let device = only_device(&report);
    assert_eq!(names_with(device, TestOutcome::Failed), ["printf-after-link"]);
    let log = device.test("printf-after-link").unwrap().build_log.as_ref().unwrap();
    assert!(log.contains("Conflicting SPIR-V versions"), "{log}");
}

#[test]
fn every_test_fails_on_a_driver_that_skips_its_work() {
    let report = collect(&Machine::new().real(Real::Oclgrind).sabotaged(&[Sabotage::SkipAllWork]), &["--deep"]);
    let device = only_device(&report);
    assert_eq!(names_with(device, TestOutcome::Passed), [""; 0]);
    let failed: Vec<_> = device.tests.iter().filter(|test| test.outcome == TestOutcome::Failed).collect();
    assert!(failed.len() >= 40);
    for test in failed {
        assert!(test.error.is_none() && test.expected.is_some() && test.expected != test.got, "{test:?}");
    }
    let findings = shared::diagnose::findings(&report);
    let ours = findings.iter().filter(|finding| finding.id == "self-test-fails");
    assert_eq!(
        ours.map(|finding| finding.severity.word()).collect::<Vec<_>>(),
        ["error", "warning", "warning", "warning", "warning"]
    );
}

#[test]
fn a_crash_a_hang_or_a_failed_build_costs_that_test_alone() {
    let machine = Machine::new().real(Real::Oclgrind).sabotaged(&[
        Sabotage::Crash("prefix_sum".into()),
        Sabotage::Hang("atomics_local".into()),
        Sabotage::SkipOnce("vectors".into()),
    ]);
    let report = collect(&machine, &["--deep", "--timeout", "15"]);
    let device = only_device(&report);
    assert!(report.incidents.is_empty(), "{:?}", report.incidents);
    assert_eq!(names_with(device, TestOutcome::Failed), ["prefix-sum", "atomics-local", "vectors", "extension-macros"]);
    let crashed = device.test("prefix-sum").unwrap();
    assert_eq!(crashed.call, Some(Call::clEnqueueNDRangeKernel));
    assert_eq!(crashed.error, Some(Failure::Crash("SIGABRT".into())));
    assert_eq!(device.test("atomics-local").unwrap().error, Some(Failure::Timeout));
    assert!(device.test("vectors").unwrap().intermittent);

    let machine = Machine::new().real(Real::Oclgrind).sabotaged(&[Sabotage::RejectSource("conversions".into())]);
    let report = collect(&machine, &["--deep"]);
    assert_eq!(names_with(only_device(&report), TestOutcome::Failed), ["conversions", "extension-macros"]);
    assert!(only_device(&report).test("conversions").unwrap().build_log.as_ref().unwrap().contains("sabotaged"));
}

#[test]
fn a_fault_on_the_first_try_alone_is_an_intermittent_failure() {
    let machine = Machine::new().real(Real::Oclgrind);
    let sabotage = [
        Sabotage::CrashOnce("prefix_sum".into(), machine.path("crashed")),
        Sabotage::FailOnce("vectors".into(), machine.path("failed")),
    ];
    let report = collect(&machine.sabotaged(&sabotage), &["--deep"]);
    let device = only_device(&report);
    assert_eq!(names_with(device, TestOutcome::Failed), ["prefix-sum", "vectors", "extension-macros"]);
    for (name, error) in [("prefix-sum", "crash: SIGABRT"), ("vectors", "CL_OUT_OF_RESOURCES")] {
        let test = device.test(name).unwrap();
        assert!(test.intermittent && test.error == Some(error.to_string().into()), "{test:?}");
    }
}

#[test]
fn a_first_fault_is_kept_though_it_looks_like_lack_of_room_or_another_follows_it() {
    let machine = Machine::new().real(Real::Oclgrind);
    let sabotage = [
        Sabotage::FailCompilerOnce("prefix_sum".into(), machine.path("refused")),
        Sabotage::CrashOnce("vectors".into(), machine.path("crashed")),
        Sabotage::FailOnce("vectors".into(), machine.path("failed")),
    ];
    let report = collect(&machine.sabotaged(&sabotage), &["--deep"]);
    let device = only_device(&report);
    assert_eq!(names_with(device, TestOutcome::Failed), ["work-item-ids", "vectors", "extension-macros"]);
    assert!(device.test("work-item-ids").unwrap().intermittent);
    assert_eq!(device.test("vectors").unwrap().other_error, Some("crash: SIGABRT".to_string().into()));
}

#[test]
fn a_crash_in_the_unoptimised_try_is_kept_and_says_nothing_of_the_optimiser() {
    let machine = Machine::new().real(Real::Oclgrind);
    let sabotage = [
        Sabotage::FailOnce("vectors".into(), machine.path("first")),
        Sabotage::FailOnce("vectors".into(), machine.path("second")),
        Sabotage::CrashOnce("vectors".into(), machine.path("third")),
    ];
    let report = collect(&machine.sabotaged(&sabotage), &["--deep"]);
    let test = only_device(&report).test("vectors").unwrap();
    assert_eq!((&test.other_error, &test.unoptimised), (&Some("crash: SIGABRT".to_string().into()), &None));
}

#[test]
fn a_compiler_that_crashes_once_fails_and_text_that_goes_elsewhere_does_not() {
    let machine = Machine::new().real(Real::Oclgrind);
    let sabotage =
        [Sabotage::CrashCompilerOnce("prefix_sum".into(), machine.path("crashed")), Sabotage::PrintElsewhere];
    let report = collect(&machine.sabotaged(&sabotage), &["--deep"]);
    let device = only_device(&report);
    assert_eq!(names_with(device, TestOutcome::Failed), ["work-item-ids", "extension-macros"]);
    assert!(device.test("work-item-ids").unwrap().intermittent);
    for name in ["printf-formats", "printf-after-link"] {
        assert!(device.test(name).unwrap().reason.as_ref().unwrap().contains("standard output"));
    }
}

/// What Oclgrind counts in one launch of a kernel of `--speed`: each kind of instruction, with how often it ran.
fn instruction_counts(vector: &str, kernel: &str, items: usize, arguments: &str) -> Vec<(usize, String)> {
    let machine = Machine::new();
    machine.write("speed.cl", format!("#define FLOATS {vector}\n#define FLOAT_FMA\n{}", work::KERNELS));
    machine.write("speed.sim", format!("speed.cl\n{kernel}\n{items} 1 1\n2 1 1\n{arguments}\n"));
    let said = machine.command("oclgrind-kernel").args(["--inst-counts", "speed.sim"]).succeeds();
    let rows = said.lines().filter_map(|line| line.trim().split_once(" - "));
    rows.map(|(count, instruction)| (count.replace(',', "").parse().unwrap(), instruction.into())).collect()
}

#[test]
fn speeds_count_the_work_that_the_kernels_do() {
    let (items, rounds) = (4, 3);
    for (vector, width, function) in [("float", 1, "mad"), ("float4", 4, "fma")] {
        let arguments = format!("<size=512 float fill=0>\n<size=512 float fill=0>\n<size=4 uint> {rounds}");
        let counts = instruction_counts(vector, &format!("float_{function}"), items, &arguments);
        let (calls, _) = counts.iter().find(|(_, instruction)| instruction.contains(function)).unwrap();
        assert_eq!((2 * calls * width) as f64, work::operations(items, rounds, width), "{counts:?}");
    }
    let counts = instruction_counts("float", "read_all", items, "<size=4096 uint fill=0>\n<size=4 uint fill=0>");
    let loads = format!("load global ({} bytes)", work::bytes_read(items));
    assert!(counts.iter().any(|(_, instruction)| instruction.replace(',', "") == loads), "{counts:?}");
}

#[test]
fn a_device_that_cannot_compile_is_neither_tested_nor_measured() {
    let broken = FakeDriver::gpu("broken").fault(Call::clBuildProgram, Effect::BuildFailure("no".into()));
    let report = collect(&Machine::new().fake(broken), &["--deep", "--speed"]);
    let device = only_device(&report);
    assert!(device.tests.len() >= 30 && device.speed.is_none());
    assert_eq!(names_with(device, TestOutcome::Skipped).len(), device.tests.len());
}

#[test]
fn speed_gives_every_figure() {
    let machine = Machine::new().real(Real::Pocl);
    let said = machine.clreport(&["--speed", "-o", "dump.json"]).succeeds();
    assert!(said.contains("GFLOPS") && said.contains("GB/s"), "{said}");
    let dump = fs::read_to_string(machine.home().join("dump.json")).unwrap();
    assert_fits_schema(&dump);
    let report: Report = serde_json::from_str(&dump).unwrap();
    let device = only_device(&report);
    let speed = device.speed.as_ref().unwrap();
    assert!(Measure::ALL.iter().all(|&measure| speed.get(measure) > Some(0.0)), "{speed:?}");
    assert!(device.tests.is_empty());
}

#[test]
fn a_crash_while_measuring_costs_that_figure_alone() {
    let machine = Machine::new().real(Real::Pocl).sabotaged(&[Sabotage::Crash("read_all".into())]);
    let report = collect(&machine, &["--speed"]);
    let speed = only_device(&report).speed.as_ref().unwrap();
    assert_eq!(speed.failure(Measure::Memory).unwrap().error, Failure::Crash("SIGABRT".into()));
    assert_eq!(Measure::ALL.iter().filter(|&&measure| speed.get(measure).is_some()).count(), 5);
    assert!(shared::diagnose::findings(&report).iter().any(|finding| finding.id == "speed-test-fails"));
}

#[test]
fn the_plain_command_runs_none_of_it() {
    let report = collect(&Machine::new().real(Real::Pocl), &[]);
    assert!(only_device(&report).tests.is_empty() && only_device(&report).speed.is_none());
}

#[test]
fn a_driver_that_drops_its_launches_has_no_speed() {
    let machine = Machine::new().real(Real::Pocl).sabotaged(&[Sabotage::SkipAllWork]);
    let report = collect(&machine, &["--speed"]);
    let speed = only_device(&report).speed.as_ref().unwrap();
    for measure in [Measure::Fp32, Measure::Memory] {
        assert_eq!(speed.get(measure), None);
        assert_eq!(speed.failure(measure).unwrap().error.to_string(), "the kernel wrote nothing");
    }
    let finding = shared::diagnose::findings(&report).into_iter().find(|it| it.id == "speed-test-fails").unwrap();
    assert!(finding.severity.word() == "error" && finding.evidence.ends_with("measured: `the kernel wrote nothing`."));
}

#[test]
fn dropped_reading_kernels_and_transfers_have_no_speed_either() {
    let cases = [
        (Sabotage::Skip("read_all".into()), Measure::Memory, "the kernel wrote nothing"),
        (Sabotage::SkipWrites, Measure::ToDevice, "the transfer did not move its data"),
    ];
    for (sabotage, measure, error) in cases {
        let report = collect(&Machine::new().real(Real::Pocl).sabotaged(&[sabotage]), &["--speed"]);
        let speed = only_device(&report).speed.as_ref().unwrap();
        assert_eq!((speed.get(measure), speed.failure(measure).unwrap().error.to_string()), (None, error.into()));
        assert!(speed.get(Measure::FromDevice).is_some());
    }
}
