//! A verdict claims no more than its report shows.

use clreport_shared::diagnose::findings;
use clreport_shared::diagnose::verdict::{NextStep, Part, State, Verdict};
use clreport_shared::import;
use clreport_shared::report::{Position, Report};
use clreport_shared::requirements::{Outcome, Profile};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use crate::machine::*;

const DEVICE: &str = "/platforms/0/devices/0";
const FIRST: Part = Part::Device(Position { platform: 0, device: 0 });

/// A machine on which everything was examined, and works.
fn examined() -> Machine {
    let program = json!({
        "name": "blur", "loader": SYSTEM_LOADER, "exit_status": 0, "finished_launches": 1, "failures": [],
        "platforms": [{ "properties": { "CL_PLATFORM_NAME": "NVIDIA CUDA" }, "devices": [{ "builds": [] }] }],
        "chosen": [{ "platform": 0, "device": 0 }],
    });
    (debian().h100().working(&NVIDIA).set("/program", program))
        .set(&format!("{DEVICE}/tests"), json!([{ "name": "vectors", "outcome": "passed" }]))
        .set(&format!("{DEVICE}/speed"), json!({ "fp32_gflops": 9, "failures": [] }))
        .set(&format!("{DEVICE}/builds"), json!([{ "source": "a.cl", "built": true }]))
}

fn working_parts(report: &Report) -> Vec<Part> {
    let findings = findings(report);
    let parts = Verdict::of(report, &findings).parts.into_iter();
    parts.filter(|judged| judged.state == State::SeenToWork).map(|judged| judged.part).collect()
}

fn summary_and_step(machine: &Machine) -> (String, Option<NextStep>) {
    let report = machine.report();
    let findings = findings(&report);
    let verdict = Verdict::of(&report, &findings);
    (verdict.summary(), verdict.next_step())
}

fn listed() -> Machine {
    let platform = json!({ "devices": [{ "properties": { "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"] } }] });
    paste().push("/platforms", platform)
}

#[test]
fn a_call_that_was_tried_again_is_named_as_not_examined() {
    let failed =
        json!({ "call": "clCreateBuffer", "error": "CL_INVALID_BUFFER_SIZE", "count": 1, "later_succeeded": true });
    let report = examined().push("/program/failures", failed).report();
    let findings = findings(&report);
    let program = Verdict::of(&report, &findings).parts.pop().unwrap();
    assert!(
        program
            .evidence
            .ends_with("not examined: whether its next try made up for clCreateBuffer: CL_INVALID_BUFFER_SIZE")
    );
}

#[test]
fn a_build_that_the_program_got_over_is_no_failure() {
    let with_second = |source: &str| {
        let builds = json!([{ "source": "source 1", "built": false }, { "source": source, "built": true }]);
        working_parts(&examined().set("/program/platforms/0/devices/0/builds", builds).report())
    };
    assert!(with_second("source 1").contains(&Part::Program));
    assert!(!with_second("source 2").contains(&Part::Program));
}

#[test]
fn a_quoted_crash_is_a_failure_but_is_not_put_on_the_set_up() {
    let fault =
        "Memory access fault by GPU node-1 (Agent handle: 0x55d0) on address 0x7f00. Reason: Page not present.\n";
    let report = &import::read_post(fault).unwrap()[0];
    let findings = findings(report);
    let verdict = Verdict::of(report, &findings);
    assert_eq!(verdict.state_of(Part::SetUp), State::NotExamined);
    assert_eq!(verdict.answer(), "Something fails.");
}

#[test]
fn an_error_s_name_counts_in_lower_case_too() {
    let reports = import::read("RuntimeError: cl_mem_object_allocation_failure\n").unwrap();
    assert!(findings(&reports[0])[0].evidence.contains("CL_MEM_OBJECT_ALLOCATION_FAILURE"));
}

#[test]
fn each_report_gets_its_answer_and_its_next_step() {
    let works = "OpenCL works on this machine.";
    let crash = json!({ "measure": "fp32_gflops", "call": "clFinish", "error": "crash: SIGSEGV" });
    let unsure = "Nothing was seen to fail, but this does not vouch for the program.";
    let cases = [
        (examined(), works, None),
        (debian().h100().working(&NVIDIA), works, Some(NextStep::RunSelfTests)),
        (debian(), "Something fails in the set-up. 1 error.", Some(NextStep::ApplyFix)),
        (listed(), "1 device listed, which does not show that OpenCL works.", Some(NextStep::CollectOrWatch)),
        (
            examined().push(&format!("{DEVICE}/speed/failures"), crash),
            "Something fails in measuring speed. 1 warning.",
            Some(NextStep::TryAnotherDriver),
        ),
        (examined().set("/program/chosen", json!([])), unsure, Some(NextStep::WatchAgain)),
        (
            examined().set("/program/chosen", json!([])).set("/program/unwatched", json!("cannot-record")),
            unsure,
            Some(NextStep::ApplyFixToProgram),
        ),
        (
            examined().set("/program/interrupted", json!(true)).set("/program/open_calls", json!(["clFinish"])),
            unsure,
            Some(NextStep::WatchAgain),
        ),
    ];
    for (machine, summary, step) in cases {
        let (said, next) = summary_and_step(&machine);
        assert!(said.starts_with(summary) && next == step, "{said} {next:?} is not {summary}");
    }
    assert_eq!(working_parts(&examined().report()).len(), 6);
}

#[test]
fn an_overflow_is_said_whatever_became_of_the_program() {
    for status in [0, 1] {
        let report =
            examined().set("/program/overflowed", json!(true)).set("/program/exit_status", json!(status)).report();
        let lines = Verdict::of(&report, &[]).lines();
        assert!(lines.last().unwrap().evidence.contains("overflowed"), "{lines:?}");
    }
}

#[test]
fn a_compilers_message_counts_against_the_devices_that_can_be_meant() {
    let message = json!(["Error: Failed to compile source (from CL or HIP source to LLVM IR)."]);
    let one = listed().set("/output", message);
    let built = json!({ "probe": { "work_group_multiple": 32 } });
    let outcomes = |machine: Machine| {
        let (report, profile) = (machine.report(), Profile::parse("gpu or not gpu").unwrap());
        profile.outcome(report.devices().next().unwrap())
    };
    assert_eq!(outcomes(listed()), Outcome::Meets);
    assert_eq!(outcomes(one.clone()), Outcome::Fails);
    assert_eq!(outcomes(one.clone().push("/platforms/0/devices", built)), Outcome::Fails);
    assert_eq!(outcomes(one.push("/platforms/0/devices", json!({}))), Outcome::Unknown);
}

/// Ways to record that something went wrong: the part that it concerns, where it goes, and the record.
fn faults() -> Vec<(Part, String, Json)> {
    let mut faults = vec![
        (Part::Program, "/program/overflowed".into(), json!(true)),
        (Part::Program, "/program/extension_functions".into(), json!(["clEnqueueCommandBufferKHR"])),
        (Part::Program, "/program/exit_status".into(), json!(3)),
        (Part::Program, "/program/sudden_end".into(), json!({ "in_child": true, "signal": "SIGSEGV" })),
        (Part::Program, "/program/context_messages".into(), json!(["the device was lost"])),
        (Part::Program, "/program/signal".into(), json!("SIGSEGV")),
        (Part::Program, "/program/open_calls".into(), json!(["clFinish"])),
        (Part::Program, "/program/platforms/0/devices/0/builds".into(), json!([{ "source": "a", "built": false }])),
        (Part::Program, "/program/has_other_layers".into(), json!(true)),
        (Part::SetUp, "/drivers/0/problem".into(), json!("not-found")),
    ];
    for error in ["crash: SIGSEGV", "timeout", "exit: 1", "CL_OUT_OF_RESOURCES", "error -9999", "bad reply: 3"] {
        let on_device = |part, member: &str, record| (part, format!("{DEVICE}/{member}"), record);
        for step in ["create-context", "build", "query-kernel", "run", "check-result"] {
            faults.push(on_device(FIRST, "probe/failure", json!({ "step": step, "error": error })));
        }
        for call in ["load", "exit", "clLinkProgram", "clGetDeviceInfo(CL_DEVICE_WARP_SIZE_NV)", "clLater"] {
            faults.push((Part::SetUp, "/incidents".into(), json!([{ "call": call, "failure": error }])));
            let placed = json!([{ "call": call, "failure": error, "platform": 0, "device": 0 }]);
            faults.push((FIRST, "/incidents".into(), placed));
        }
        let failed = json!([{ "call": "clLinkProgram", "error": error, "count": 1, "measure": "fp32_gflops" }]);
        // From a measurement, that is only a timer which cannot be used.
        if !error.starts_with("bad reply") {
            faults.push(on_device(Part::Speed, "speed/failures", failed.clone()));
            let attempt = json!([{ "call": "clCreateContext(NULL, ...) [default]", "error": error }]);
            faults.push((Part::SetUp, "/null_platform".into(), attempt));
        }
        faults.extend([
            (Part::SetUp, "/platform_error".into(), json!(error)),
            (Part::Program, "/program/failures".into(), failed),
            on_device(Part::SelfTests, "tests/0/error", json!(error)),
            on_device(Part::Builds, "builds/0/error", json!(error)),
            on_device(Part::Builds, "builds/0/kernels", json!([{ "name": "k", "errors": { "CL_KERNEL_X": error } }])),
            on_device(FIRST, "image_formats", json!([{ "image_types": [], "access": [], "error": error }])),
            on_device(FIRST, "errors", json!({ "CL_DEVICE_MAX_COMPUTE_UNITS": error })),
            (Part::SetUp, "/platforms/0/device_error".into(), json!(error)),
        ]);
    }
    faults
}

fn with_faults(chosen: &[(Part, String, Json)]) -> Machine {
    chosen.iter().fold(examined(), |machine, (_, pointer, record)| machine.set(pointer, record.clone()))
}

fn any_dump() -> impl Strategy<Value = Report> {
    let faulty = prop::collection::vec(select(faults()), 0..3).prop_map(|chosen| with_faults(&chosen).report());
    prop_oneof![faulty, select(crate::reports())]
}

/// Takes out one thing that was examined, from the whole report or from one device.
fn leave_out(report: &mut Report, what: usize, which: Index) {
    let mut devices: Vec<_> = report.platforms.iter_mut().flat_map(|platform| &mut platform.devices).collect();
    let device = if devices.is_empty() { None } else { Some(which.get_mut(&mut devices)) };
    match (what, device) {
        (0, Some(device)) => device.probe = None,
        (1, Some(device)) => device.tests.clear(),
        (2, Some(device)) => device.speed = None,
        (3, Some(device)) => device.builds.clear(),
        (4, _) => report.host = None,
        (5, _) => report.loader = None,
        _ => report.program = None,
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::with_cases(1000) })]

    #[test]
    fn taking_evidence_out_never_makes_anything_work(
        whole in any_dump(), omissions in prop::collection::vec((0..7usize, any::<Index>()), 1..4), cut: Index,
    ) {
        let before = working_parts(&whole);
        let mut less = whole.clone();
        for (what, which) in omissions {
            leave_out(&mut less, what, which);
        }
        let text = whole.to_json();
        let start = text.get(..cut.index(text.trim_end().len())).unwrap_or_default();
        for report in import::read(start).into_iter().flatten().chain([less]) {
            let after = working_parts(&report);
            prop_assert!(after.iter().all(|part| before.contains(part)), "{before:?} became {after:?}");
        }
    }

    #[test]
    fn a_recorded_fault_keeps_its_part_from_working(chosen in prop::collection::vec(select(faults()), 1..4)) {
        let report = with_faults(&chosen).report();
        // A later fault may have taken the place of an earlier one.
        let (part, ..) = chosen.last().unwrap();
        prop_assert!(!working_parts(&report).contains(part));
        prop_assert_ne!(Verdict::of(&report, &findings(&report)).state(), State::SeenToWork);
    }
}

#[test]
fn a_virtual_mac_is_sent_to_pocl_and_not_away_from_it() {
    let mac = |loader| other_system("macos", loader).inside("virtual-machine");
    let before = findings(&mac("/System/Library/Frameworks/OpenCL.framework/OpenCL").report());
    assert!(before[0].fix.contains("brew install pocl") && before[0].fix.contains("--library"), "{before:?}");
    let (said, _) = summary_and_step(&mac("/opt/homebrew/lib/libOpenCL.dylib").working(&POCL));
    assert_eq!(said, "OpenCL works on this machine. 1 note.");
}
