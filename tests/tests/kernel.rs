//! `--kernel`: the user's own source, on real and replayed drivers.

#![cfg(target_os = "linux")]

use std::fs;

use clreport_tests::{Call, Effect, FakeDriver, Machine, Real, Run, Sabotage, assert_fits_schema};
use shared::catalogue::ErrorCode;
use shared::report::{Build, BuildOutcome, Failure, Report};

const BLUR: &str = "#include \"tile.h\"
kernel __attribute__((reqd_work_group_size(16, 2, 1))) void blur(global float *a) {
    local float tile[TILE * N];
    tile[get_local_id(0)] = a[0]; // a secret of the trade
    barrier(CLK_LOCAL_MEM_FENCE);
    a[1] = tile[(int)a[2]];
}
kernel void add(global int *a) { a[0] += 1; }
";

fn write_blur(machine: &Machine, folder: &str) -> String {
    fs::create_dir_all(machine.home().join(folder)).unwrap();
    machine.write(&format!("{folder}/tile.h"), "#define TILE 64\n");
    machine.write(&format!("{folder}/blur.cl"), BLUR).display().to_string()
}

fn builds(report: &Report) -> Vec<&Build> {
    report.devices().flat_map(|at| &at.device.builds).collect()
}

fn compilers() -> Machine {
    Machine::new().real(Real::Pocl).real(Real::Rusticl).real(Real::Oclgrind)
}

#[test]
fn every_driver_builds_a_file_with_its_includes_and_describes_its_kernels() {
    let machine = compilers();
    let (plain, spaced) = (write_blur(&machine, "src"), write_blur(&machine, "my kernels"));
    let report = machine.collect(&["--kernel", &plain, "--kernel", &spaced, "--build-options", "-DN=4", "--keep-code"]);
    let sha256 = machine.command("sha256sum").arg(&plain).succeeds();
    assert_eq!(builds(&report).len(), 6);
    for (build, source) in builds(&report).into_iter().zip(["~/src/blur.cl", "~/my kernels/blur.cl"].iter().cycle()) {
        assert_eq!((build.source.as_str(), build.options.as_str()), (*source, "-DN=4"));
        assert!(build.built && build.error.is_none() && build.milliseconds.is_some(), "{build:?}");
        assert_eq!(build.sha256.as_deref(), sha256.split(' ').next());
        let [add, blur] = &build.kernels[..] else { panic!("{build:?}") };
        assert_eq!((add.name.as_str(), add.properties.required_work_group_size), ("add", None));
        assert_eq!(blur.properties.required_work_group_size, Some([16, 2, 1]));
        assert!(blur.properties.work_group_size >= Some(32) && blur.properties.preferred_multiple >= Some(1));
        assert!(blur.properties.local_memory >= Some(1024) && blur.errors.is_empty(), "{blur:?}");
    }
    let rusticl = builds(&report).into_iter().find(|build| build.code().is_some()).unwrap();
    assert_eq!(rusticl.resources(&rusticl.kernels[1]).unwrap().local_bytes, Some(1024));
    assert!(rusticl.code().unwrap().contains("OpControlBarrier"));
    assert!(!report.to_json().contains("secret"));
    assert_fits_schema(&report.to_json());
}

#[test]
fn a_relative_include_starts_from_the_current_directory_wherever_the_file_is() {
    let machine = compilers();
    for folder in ["headers", "my kernels"] {
        fs::create_dir(machine.home().join(folder)).unwrap();
    }
    machine.write("headers/far.h", "#define FAR 1\n");
    machine.write("my kernels/near.h", "#define NEAR 2\n");
    let source = "#include \"far.h\"\n#include \"near.h\"\nkernel void f(global int *a) { *a = FAR + NEAR; }";
    machine.write("my kernels/a.cl", source);
    let report = machine.collect(&["--kernel", "my kernels/a.cl", "--build-options", "-I headers"]);
    assert_eq!(builds(&report).len(), 3);
    for build in builds(&report) {
        assert!(build.built && build.options == "-I headers", "{build:?}");
    }
}

#[test]
fn a_failed_build_keeps_the_messages_and_none_of_the_source() {
    let machine = compilers();
    machine.write("part.h", "int hidden_in_header(void) { return missing_too; }\n");
    machine.write(
        "bad.cl",
        "#include \"part.h\"\nkernel void f(global int *hidden_in_file) { *hidden_in_file = missing; }\n",
    );
    let report = machine.collect(&["--kernel", "bad.cl"]);
    assert_eq!(builds(&report).len(), 3);
    for build in builds(&report) {
        assert!(!build.built && build.log.contains("'missing'") && build.log.contains("'missing_too'"), "{build:?}");
        assert!(!build.log.contains("tempfile"), "{build:?}");
        assert_eq!(build.failed_call, Some(Call::clBuildProgram));
    }
    assert!(!report.to_json().contains("hidden_in"), "{}", report.to_json());
}

#[test]
fn doctor_names_a_file_that_does_not_build_and_a_kernel_that_does_not_fit() {
    let machine = Machine::new().real(Real::Oclgrind);
    let blur = write_blur(&machine, "src");
    let doctor = |options: &str| machine.clreport(&["doctor", "--kernel", &blur, "--build-options", options]);
    doctor("-DN=4").succeeds();
    assert!(doctor("").exits(1).stdout.contains("kernel-does-not-build"));
    let text = doctor("-DN=4096").exits(1).stdout;
    assert!(text.contains("kernel-does-not-fit") && text.contains("1,048,576"), "{text}");
}

#[test]
fn a_compiler_that_one_file_brings_down_costs_only_that_file() {
    let machine = Machine::new().real(Real::Oclgrind);
    machine.write("crash.cl", "#pragma clang __debug crash\n");
    machine.write("good.cl", "kernel void f() {}\n");
    let report = machine.collect(&["--kernel", "crash.cl", "--kernel", "good.cl"]);
    let device = report.devices().next().unwrap().device;
    let outcomes: Vec<_> = device.builds.iter().map(|build| build.outcome(device)).collect();
    assert_eq!(outcomes, [BuildOutcome::Crashes, BuildOutcome::Builds], "{:?}", device.builds);
    assert!(report.incidents.is_empty() && device.probe.as_ref().unwrap().verified);
    let ids: Vec<_> = shared::diagnose::findings(&report).iter().map(|finding| finding.id).collect();
    assert!(ids.contains(&"kernel-stops-compiler") && !ids.contains(&"driver-crashed"), "{ids:?}");
}

#[test]
fn a_crash_in_releasing_a_file_s_program_counts_against_that_file() {
    let machine = Machine::new().real(Real::Pocl).sabotaged(&[Sabotage::CrashInRelease("bad".into())]);
    machine.write("bad.cl", "kernel void bad() {}\n");
    machine.write("good.cl", "kernel void f() {}\n");
    let report = machine.collect(&["--kernel", "bad.cl", "--kernel", "good.cl"]);
    let calls: Vec<_> = builds(&report).iter().map(|build| build.failed_call.clone()).collect();
    assert_eq!(calls, [Some(Call::clReleaseProgram), None]);
    assert!(report.incidents.is_empty(), "{:?}", report.incidents);
}

#[test]
fn another_included_file_is_a_difference_and_a_log_is_offered_for_review() {
    let machine = Machine::new().real(Real::Pocl);
    machine.write("outer.cl", "#include \"inner.h\"\nkernel void f(global int *a) { *a = N; }\n");
    for (dump, header) in [("a.json", "#define N 1"), ("b.json", "#define N 2\n#warning odd")] {
        machine.write("inner.h", header);
        let said = machine.clreport(&["--kernel", "outer.cl", "-o", dump]).exits(0).stdout;
        assert_eq!(said.contains("the compiler's messages"), header.contains("warning"), "{said}");
    }
    assert!(machine.clreport(&["diff", "a.json", "b.json"]).exits(1).stdout.contains("Hash of included files"));
}

#[test]
fn nothing_is_launched_and_long_code_is_cut_at_a_line() {
    let mut driver = FakeDriver::gpu("gpu");
    let body = "\tadd.s32 %r1, %r1, 1;\n".repeat(20_000);
    driver.config.binary = format!(".version 8.7\n.target sm_90\n.entry probe()\n{{\n{body}}}\n").into();
    let machine = Machine::new().fake(driver);
    machine.write("long.cl", "kernel void probe() {}");
    let report = machine.collect(&["--kernel", "long.cl", "--keep-code"]);
    let build = builds(&report)[0];
    assert_eq!(build.resources(&build.kernels[0]).unwrap().instructions, Some(20_000));
    let code = build.code().unwrap();
    assert!((255 << 10..=256 << 10).contains(&code.len()) && code.ends_with("1;\n"));
    assert!(build.binary.as_ref().unwrap().code_note.as_ref().unwrap().ends_with("of 20005 lines are kept."));
    assert_eq!(build.kernels[0].errors["CL_KERNEL_LOCAL_MEM_SIZE"], Failure::Error(ErrorCode::CL_INVALID_VALUE));
    let launches = machine.calls("gpu").into_iter().filter(|logged| logged.call == Call::clEnqueueNDRangeKernel);
    assert_eq!(launches.count(), 1, "only the test kernel runs");
}

#[test]
fn code_stays_out_of_a_dump_yet_different_code_still_shows() {
    let dump_with = |constant: &str| {
        let mut driver = FakeDriver::gpu("gpu");
        let code = format!(".version 8.7\n.target sm_90\n.entry probe()\n{{\n\tmov.u32 %r1, {constant};\n}}\n");
        driver.config.binary = code.into();
        let machine = Machine::new().fake(driver);
        machine.write("a.cl", "kernel void probe() {}");
        let dump = machine.collect(&["--kernel", "a.cl"]).to_json();
        assert!(!dump.contains("mov.u32") && dump.contains("code_sha256"), "{dump}");
        dump
    };
    let hash = |dump: String| dump.lines().find(|line| line.contains("code_sha256")).map(String::from);
    assert_ne!(hash(dump_with("1111")), hash(dump_with("2222")));
}

#[test]
fn a_secret_among_the_options_reaches_neither_the_dump_nor_the_terminal() {
    let machine = Machine::new().real(Real::Oclgrind).env("OCLGRIND_BUILD_OPTIONS", "-DSIZE=3 -DDB_PASSWORD=hunter2");
    machine.write("a.cl", "kernel void f(global int *out) { *out = API_TOKEN; }");
    let flags = ["--kernel", "a.cl", "--build-options", "-DN=4 -DAPI_TOKEN=sk_live_1234"];
    let said = machine.clreport(&["--keep-identifiers", "-o", "kept.json"]).args(flags).succeeds();
    let options = said.split_once("these build options").unwrap().1;
    assert!(options.contains("-DN=4 -DAPI_TOKEN=<withheld>") && options.contains("-DSIZE=3"), "{said}");
    let kept = std::fs::read_to_string(machine.home().join("kept.json")).unwrap();
    let advice = machine.clreport(&["doctor"]).args(flags).exits(1).stdout;
    for text in [said, kept, advice, machine.collect(&flags).to_json()] {
        assert!(text.contains("identifier '<withheld>'"), "{text}");
        assert!(!text.contains("sk_live") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
fn a_device_without_a_context_is_not_tried_again() {
    let machine = Machine::new().fake(FakeDriver::gpu("gpu").fault(Call::clCreateContext, Effect::Error(-5)));
    machine.write("a.cl", "kernel void f() {}");
    let report = machine.collect(&["--kernel", "a.cl"]);
    let build = builds(&report)[0];
    assert_eq!(
        (&build.failed_call, &build.error),
        (&Some(Call::clCreateContext), &Some(Failure::Error(ErrorCode::CL_OUT_OF_RESOURCES)))
    );
}

#[test]
fn wrong_files_and_flags_are_refused_before_any_driver_loads() {
    let machine = Machine::new().fake(FakeDriver::gpu("gpu"));
    machine.write("empty.cl", "\n");
    machine.write("program.bin", b"\x7fELF\0\0");
    let cases: [(&[&str], &str); 6] = [
        (&["--kernel", "absent.cl"], "absent.cl: cannot be read"),
        (&["--kernel", "empty.cl"], "empty.cl: is empty"),
        (&["--kernel", "program.bin"], "clreport inspect"),
        (&["--build-options", "-DN=4"], "--kernel"),
        (&["--kernel", "empty.cl", "--quick"], "cannot be used with"),
        (&["doctor", "dump.json", "--kernel", "empty.cl"], "cannot be used with"),
    ];
    for (arguments, words) in cases {
        let error = machine.clreport(arguments).exits(2).stderr;
        assert!(error.contains(words), "{arguments:?}: {error}");
    }
    assert_eq!(machine.calls("gpu"), []);
}

#[test]
fn no_command_replaces_the_file_that_it_reads() {
    let machine = Machine::new();
    let file = machine.write("mine", "my only copy");
    machine.write("outer.cl", "#include \"mine\"\n");
    let cases: [(&[&str], &[&str]); 7] = [
        (&["--kernel", "mine"], &[]),
        (&["--kernel", "outer.cl"], &[]),
        (&["view", "mine"], &[]),
        (&["replay", "mine"], &["--", "true"]),
        (&["replay", "outer.cl"], &["--", "./mine"]),
        (&["watch"], &["--", "./mine"]),
        (&["watch"], &["--", "cat", "mine"]),
    ];
    for (command, program) in cases {
        let outcome = machine.clreport(&[command, &["-o", "./mine"], program].concat()).outcome();
        assert!(outcome.code != Some(0) && outcome.stderr.contains("would replace it"), "{outcome:?}");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "my only copy");
    }
}
