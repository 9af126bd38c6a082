//! Each limit of a replayed device: what fits it runs, and what is one step beyond does not.

use clreport_tests::{Machine, Real, Run};
use shared::catalogue::{ErrorCode, Key};
use shared::report::{Call, FailedCall, Failure, NamedVersion, Program, Report, Value, Version};

use crate::{gpu_with, pocl, refusals, replay};

/// The program's output, and the refusals.
#[track_caller]
fn run(machine: &Machine, flags: &[&str], command: &[&str]) -> (String, usize) {
    let outcome = machine.clreport(&["replay", "report.json"]).args(flags).arg("--").args(command).outcome();
    (outcome.stdout.trim().into(), refusals(&outcome).len())
}

fn pocl_as(report: &Report) -> Machine {
    let machine = pocl().program("fits");
    machine.write("report.json", report.to_json());
    machine
}

/// Each case has the program's arguments and what it prints. An error comes with exactly one refusal.
#[track_caller]
fn assert_cases(report: &Report, program: &str, cases: &[(&[&str], &str)]) {
    let machine = pocl_as(report);
    for &(arguments, expected) in cases {
        let refusals = usize::from(expected.starts_with("error"));
        assert_eq!(run(&machine, &[], &[&[program], arguments].concat()), (expected.into(), refusals), "{arguments:?}");
    }
}

#[test]
fn launches_memory_and_images_meet_their_limits_exactly() {
    let (rgba, float) = ("0x10B5", "0x10DE");
    let cases: [(&[&str], &str); 12] = [
        (&["group", "96", "1"], "groups of 96"),
        (&["group", "128", "1"], "error -54"),
        // The largest that divides 3,072.
        (&["group", "0", "1"], "groups of 96"),
        (&["local", "16384"], ""),
        (&["local", "16385"], "error -5"),
        (&["constant", "65536"], ""),
        (&["constant", "65537"], "error -5"),
        (&["buffers", "0x4000000", "0x4000000"], ""),
        (&["buffers", "0x4000001"], "error -61"),
        (&["buffers", "0x4000000", "0x4000000", "1"], "error -4"),
        (&["image", rgba, float, "64"], ""),
        (&["image", rgba, float, "65"], "error -40"),
    ];
    assert_cases(&gpu_with(&[(Key::CL_DEVICE_MAX_WORK_GROUP_SIZE, Value::Number(100))]), "./needs", &cases);
}

#[test]
fn the_compiler_lacks_what_the_device_lacks_and_nothing_else() {
    let extensions = Value::Names(vec!["cl_khr_global_int32_base_atomics".into()]);
    let report =
        gpu_with(&[(Key::CL_DEVICE_EXTENSIONS, extensions), (Key::CL_DEVICE_IMAGE_SUPPORT, Value::Bool(false))]);
    let guarded = "#if defined(cl_khr_fp64) || defined(__IMAGE_SUPPORT__) || __LINE__ != 1\n#error\n#endif\n\
                   #define UNUSED double\nkernel void k(global int *a) { a[1] = atom_add(a, 1); }";
    let cases: [(&[&str], &str); 6] = [
        (&["source", guarded, "-Werror"], ""),
        (&["source", "kernel void k(global float2 *a) { *a = convert_float2(convert_double2(*a)); }"], "error -11"),
        (&["source", "kernel void k(global long *a) { atom_add(a, 1L); }"], "error -11"),
        (&["source", "kernel void k(read_only image2d_t a) {}"], "error -11"),
        (&["source", "kernel void k() {}", "-cl-std=CL3.0"], "error -11"),
        (&["image", "0x10B5", "0x10DE", "4"], "error -59"),
    ];
    assert_cases(&report, "./needs", &cases);
}

#[test]
fn queries_give_the_report_s_errors_and_type() {
    let mut report = gpu_with(&[]);
    let device = &mut report.platforms[0].devices[0];
    device.properties.remove(Key::CL_DEVICE_PROFILE);
    device.errors.insert(Key::CL_DEVICE_PROFILE, Failure::Error(ErrorCode::CL_OUT_OF_RESOURCES));
    let machine = pocl_as(&report);
    assert_eq!(run(&machine, &[], &["./needs", "full-profile"]).0, "error -5");
    assert_eq!(run(&machine, &[], &["./needs", "gpu"]).0, "");
}

#[test]
fn limits_only_keeps_the_local_names_and_drops_the_vendor_s_extensions() {
    let extensions = Value::Names(vec!["cl_khr_fp64".into(), "cl_nv_pragma_unroll".into()]);
    let machine = pocl_as(&gpu_with(&[(Key::CL_DEVICE_EXTENSIONS, extensions)]));
    let (whole, _) = run(&machine, &[], &["clinfo", "--raw"]);
    assert!(whole.contains("Small GPU") && whole.contains("cl_nv_") && !whole.contains("pthread-"), "{whole}");
    let (limited, _) = run(&machine, &["--limits-only"], &["clinfo", "--raw"]);
    assert!(!limited.contains("Small") && !limited.contains("cl_nv_") && limited.contains("pthread-"), "{limited}");
    assert_eq!(run(&machine, &["--limits-only"], &["./needs", "local", "16385"]), ("error -5".into(), 1));
}

#[test]
fn it_says_first_what_the_local_driver_cannot_honour() {
    let mut report = gpu_with(&[
        (Key::CL_DEVICE_EXTENSIONS, Value::Names(vec!["cl_khr_fp16".into()])),
        (Key::CL_DEVICE_MAX_WORK_GROUP_SIZE, Value::Number(1 << 20)),
    ]);
    report.platforms[0].devices[0].image_formats = None;
    let said =
        pocl_as(&report).clreport(&["replay", "report.json", "--", "sh", "-c", "echo ran >&2"]).exits(125).stderr;
    let (before, _) = said.split_once("ran\n").unwrap();
    for part in ["poses as Small GPU", "CL_DEVICE_MAX_WORK_GROUP_SIZE (4096", "cl_khr_fp16", "are used: image formats"]
    {
        assert!(before.contains(part), "no {part:?} in {said}");
    }
}

#[test]
fn devices_are_chosen_by_number_or_name_and_a_wrong_choice_lists_them() {
    let mut report = gpu_with(&[]);
    report.platforms.extend(clreport_tests::synthetic_gpu("Large").platforms);
    let machine = pocl_as(&report).real(Real::Oclgrind);
    for flags in [&["-d", "1:0"][..], &["-d", "large"], &["-d", "large", "--on", "oclgrind"]] {
        let (listed, _) = run(&machine, flags, &["clinfo", "-l"]);
        assert_eq!(listed, "Platform #0: Large\n `-- Device #0: Large GPU", "{flags:?}");
    }
    let refused = |machine: &Machine, flags: &[&str]| {
        machine.clreport(&["replay", "report.json"]).args(flags).args(["--", "true"]).exits(2).stderr
    };
    assert!(
        refused(&machine, &["-d", "GPU"]).contains("several devices; choose from 0:0 Small GPU (Small); 1:0 Large")
    );
    assert!(refused(&machine, &["--on", "nvidia"]).contains("matches no device"));
    let bare = Machine::new();
    bare.write("report.json", report.to_json());
    let said = refused(&bare, &[]);
    assert!(said.contains("install PoCL") && said.contains("`OCL_ICD_VENDORS="), "{said}");
    machine.write("report.json", Report::default().to_json());
    assert!(refused(&machine, &[]).contains("report.json: lists no device"));
}

#[test]
fn local_arguments_count_on_a_driver_that_leaves_them_out_of_its_answer() {
    let machine = Machine::new().real(Real::Rusticl).program("needs");
    machine.write("report.json", gpu_with(&[]).to_json());
    assert_eq!(run(&machine, &[], &["./needs", "local", "16385"]), ("error -5".into(), 1));
}

fn gpu_of_version(version: &str, changes: &[(Key, Value)]) -> Report {
    let text = Value::Text(format!("OpenCL {version} old"));
    let mut report = gpu_with(changes);
    let platform = &mut report.platforms[0];
    for key in Key::ALL.iter().filter(|key| key.since.is_some_and(|since| since.short().as_str() > version)) {
        platform.properties.remove(*key);
        platform.devices[0].properties.remove(*key);
    }
    platform.properties.insert(Key::CL_PLATFORM_VERSION, text.clone());
    platform.devices[0].properties.insert(Key::CL_DEVICE_VERSION, text);
    report
}

#[test]
fn an_old_device_refuses_what_came_later_or_is_optional() {
    let profiling_only = (Key::CL_DEVICE_QUEUE_PROPERTIES, Value::Number(2));
    let report = gpu_of_version("1.2", &[(Key::CL_DEVICE_MEM_BASE_ADDR_ALIGN, Value::Number(2048)), profiling_only]);
    let cases: [(&[&str], &str); 8] = [
        (&["sub-buffer", "256"], ""),
        (&["sub-buffer", "128"], "error -13"),
        (&["kept-alive", "2"], ""),
        (&["kept-alive", "3"], "error -4"),
        (&["empty-launch"], "error -63"),
        (&["queue", "2"], ""),
        (&["queue", "3"], "error -35"),
        (&["new-queue", "0"], "error -59"),
    ];
    assert_cases(&report, "./fits", &cases);

    let report = gpu_with(&[(Key::CL_DEVICE_QUEUE_PROPERTIES, Value::Number(2))]);
    let cases: [(&[&str], &str); 3] =
        [(&["empty-launch"], ""), (&["new-queue", "2"], ""), (&["new-queue", "1"], "error -35")];
    assert_cases(&report, "./fits", &cases);
}

#[test]
fn a_device_of_opencl_1_0_builds_sources_that_ask_for_no_version() {
    let cases: [(&[&str], &str); 2] =
        [(&["source", "kernel void k() {}"], ""), (&["source", "kernel void k() {}", "-cl-std=CL1.1"], "error -11")];
    assert_cases(&gpu_of_version("1.0", &[]), "./needs", &cases);
}

#[test]
fn an_image_over_the_largest_allocation_is_refused_for_that_cause() {
    let report = gpu_with(&[(Key::CL_DEVICE_MAX_MEM_ALLOC_SIZE, Value::Number(2048))]);
    replay(&pocl(), &report, &["./needs", "image", "0x10B5", "0x10DE", "32"]).assert_healthy();
    let run = replay(&pocl(), &report, &["./needs", "image", "0x10B5", "0x10DE", "64"]);
    run.assert_only_finding("program-call-fails", &["An image of 4096 bytes", "largest allocation is 2048 bytes"]);
}

#[test]
fn a_program_reads_back_its_own_source_and_options() {
    assert_cases(&gpu_with(&[]), "./fits", &[(&["read-back"], "kernel void k() {} -DX")]);
}

#[test]
fn what_a_program_caches_is_never_taken_for_another_device_s() {
    let no_doubles = (Key::CL_DEVICE_EXTENSIONS, Value::Names(Vec::new()));
    let machine = pocl_as(&gpu_with(&[no_doubles]));
    let plain = |file| machine.command("./fits").args(["cached", file]).outcome().stdout;
    let replayed = |file| {
        let outcome = machine.clreport(&["replay", "report.json", "--limits-only", "./fits", "cached", file]).outcome();
        (outcome.stdout, outcome.code)
    };
    // Without a file's name, the program takes its device's.
    assert_eq!(replayed(""), ("built: 32 bits\n".into(), Some(0)));
    assert_eq!(plain(""), "built: 64 bits\n");
    assert_eq!(replayed(""), ("loaded: 32 bits\n".into(), Some(0)));

    assert_eq!(replayed("one.bin"), ("built: 32 bits\n".into(), Some(0)));
    assert_eq!(plain("one.bin"), "built: 64 bits\n");
    assert_eq!(replayed("one.bin"), ("loaded: 64 bits\n".into(), Some(125)));
}

#[test]
fn pocl_optimises_a_source_with_a_barrier_only_when_asked() {
    let machine = pocl_as(&gpu_with(&[]));
    let with_barrier = ["./fits", "optimised", "barrier(CLK_LOCAL_MEM_FENCE)"];
    assert_eq!(run(&machine, &[], &with_barrier).0, "0");
    assert_eq!(run(&machine, &["--optimise"], &with_barrier).0, "1");
    // Unoptimised, PoCL 3.1 crashes on this.
    let offset = "local struct { int a, b; } both; *out = (local char *)&both.b - (local char *)&both";
    assert_eq!(run(&machine, &[], &["./fits", "optimised", offset]).0, "1");
}

#[test]
fn a_device_without_a_name_has_its_boards() {
    let mut report = gpu_with(&[(Key::CL_DEVICE_BOARD_NAME_AMD, Value::Text("Radeon Board".into()))]);
    report.platforms[0].devices[0].properties.remove(Key::CL_DEVICE_NAME);
    let (listing, _) = run(&pocl_as(&report), &[], &["clinfo", "-l"]);
    assert!(listing.ends_with("Device #0: Radeon Board"), "{listing}");
}

#[test]
fn a_reported_failure_to_list_devices_is_said_to_be_out_of_reach() {
    let mut report = gpu_with(&[]);
    let error = Failure::Error(ErrorCode::CL_OUT_OF_HOST_MEMORY);
    let failed = FailedCall { call: Call::clGetDeviceIDs, error, count: 1, was_last: true, ..FailedCall::default() };
    report.program = Some(Program { failures: vec![failed], exit_status: Some(1), ..Program::default() });
    let said = pocl_as(&report).clreport(&["replay", "report.json", "--", "./fits", "optimised", ""]).exits(0).stderr;
    assert!(said.contains("may not repeat the report's failure: clGetDeviceIDs"), "{said}");
}

#[test]
fn a_constant_array_meets_the_device_s_limit() {
    let source =
        |length| format!("constant int table[{length}] = {{1}};\nkernel void k(global int *a) {{ *a = table[*a]; }}");
    let (machine, report) = (pocl(), gpu_with(&[]));
    replay(&machine, &report, &["./needs", "source", &source(16384), "-Werror"]).assert_healthy();
    let run = replay(&machine, &report, &["./needs", "source", &source(16385)]);
    assert!(refusals(&run.outcome)[0].contains("constant array of more than the 65536 bytes"), "{:?}", run.outcome);
    run.assert_only_finding("program-build-fails", &["`constant` array of more than the 64 KiB"]);
}

#[test]
fn a_constant_array_is_measured_in_an_included_file_and_behind_a_macro() {
    let (machine, report) = (pocl(), gpu_with(&[]));
    machine.write("outer.h", "#pragma once\n#include \"inner.h\"\n");
    machine.write("inner.h", "#define ROM __constant\nROM int table[LENGTH] = {1};\n");
    let definitions = [
        "#include \"outer.h\"\n#include \"outer.h\"",
        "#define TABLE(name, ...) constant int name##le[LENGTH] = {__VA_ARGS__}\nTABLE(tab, 1, 2);",
        "typedef int big[LENGTH]; constant big table = {1};",
        "#define VALUES {1}\ntypedef int big[LENGTH]; constant big table = VALUES;",
        "#define DECLARE(name, count) constant int name##le[count]\nDECLARE(tab, LENGTH) = {1};",
        "#define DECLARE(name) constant int name\n#define VALUES {1}\nDECLARE(table)[LENGTH] = VALUES;",
        "#define JOIN(a, b) a##b\nconstant int JOIN(tab, le)[LENGTH] = {1};",
        "#define WHOLE constant int __attribute__((aligned(16))) table[LENGTH]\nWHOLE = {1};",
        "#define ROM(name, count) constant int name[count]\n#define FILLED(name, count) ROM(name, count) = {1}\n\
         FILLED(small, 2); FILLED(table, LENGTH);",
        "constant int small[] = {1, 2}, table[LENGTH] = {1};",
        "constant struct { int all[LENGTH]; } whole = {{1}};\n#define table whole.all",
    ];
    for definition in definitions {
        // A private array has no such limit.
        let source =
            format!("{definition}\nkernel void k(global int *a) {{ int own[20000] = {{1}}; *a = table[own[*a]]; }}");
        replay(&machine, &report, &["./needs", "source", &source, "-I . -DLENGTH=16384"]).assert_healthy();
        let run = replay(&machine, &report, &["./needs", "source", &source, "-I . -DLENGTH=16385"]);
        run.assert_only_finding("program-build-fails", &["`constant` array of more than the 64 KiB"]);
    }
}

#[test]
fn an_inline_function_builds_beside_a_barrier() {
    for keyword in ["inline", "__inline", "__inline__"] {
        let source = format!(
            "{keyword} int twice(int a) {{ return 2 * a; }}\n\
             kernel void k(global int *a) {{ barrier(CLK_GLOBAL_MEM_FENCE); *a = twice(*a); }}"
        );
        replay(&pocl(), &gpu_with(&[]), &["./needs", "source", &source]).assert_healthy();
    }
}

#[test]
fn oclgrind_quotes_the_program_s_own_line_and_keeps_the_compiler_s_limits() {
    let no_doubles = (Key::CL_DEVICE_EXTENSIONS, Value::Names(Vec::new()));
    let machine = Machine::new().real(Real::Oclgrind).program("faults").program("needs");
    let run = replay(&machine, &gpu_with(&[]), &["./faults", "wild"]);
    let (_, quoted) = run.outcome.stderr.split_once("At line 1 ").expect(&run.outcome.stderr);
    assert!(quoted.lines().nth(1).unwrap().contains("kernel void wild"), "{quoted}");

    let run = replay(&machine, &gpu_with(&[no_doubles]), &["./needs", "source", "kernel void k(global double *a) {}"]);
    assert_eq!(refusals(&run.outcome).len(), 1, "{:?}", run.outcome);
}

#[test]
fn a_program_that_goes_on_without_the_device_fails_the_replay() {
    let processor = gpu_with(&[(Key::CL_DEVICE_TYPE, Value::Number(2))]);
    let machine = pocl().program("faults");
    assert_eq!(replay(&machine, &processor, &["./faults", "gpu-or-plain-c"]).outcome.code, Some(1));
    let listing = replay(&machine, &processor, &["clinfo", "-l"]).outcome;
    assert!(listing.code == Some(0) && listing.stderr.contains("only its queries were replayed"), "{listing:?}");
}

#[test]
fn a_device_promises_neither_more_than_its_platform_nor_under_limits_only_more_than_the_local_one() {
    let mut report = gpu_of_version("1.1", &[]);
    report.platforms[0].devices[0].properties.remove(Key::CL_DEVICE_VERSION);
    let value = |listed: &str, name: &str| listed.lines().find(|line| line.contains(name)).unwrap().to_owned();
    let (listed, _) = run(&pocl_as(&report), &[], &["clinfo", "--raw"]);
    assert!(value(&listed, "CL_DEVICE_VERSION").contains("OpenCL 1.1 "), "{listed}");

    let pipes = NamedVersion { name: "__opencl_c_pipes".into(), version: Version::new(3, 0, 0) };
    let report = gpu_with(&[
        (Key::CL_DEVICE_IL_VERSION, Value::Names(vec!["SPIR-V_1.4".into()])),
        (Key::CL_DEVICE_OPENCL_C_FEATURES, Value::NamedVersions(vec![pipes])),
    ]);
    let machine = pocl_as(&report);
    for (flags, is_listed) in [(&[][..], true), (&["--limits-only"], false)] {
        let (listed, _) = run(&machine, flags, &["clinfo", "--raw"]);
        assert_eq!(["SPIR-V_1.4", "__opencl_c_pipes"].map(|name| listed.contains(name)), [is_listed; 2], "{listed}");
    }
}

#[test]
fn nvidia_s_options_are_taken_only_by_a_device_that_has_them() {
    let arguments = ["source", "kernel void k() { X; }", "-cl-nv-verbose -DX=1 -cl-nv-maxrregcount=32"];
    let nvidia = gpu_with(&[(Key::CL_DEVICE_EXTENSIONS, Value::Names(vec!["cl_nv_compiler_options".into()]))]);
    for (report, printed) in [(nvidia, ""), (gpu_with(&[]), "error -43")] {
        assert_eq!(run(&pocl_as(&report), &[], &[&["./needs"], &arguments[..]].concat()).0, printed);
    }
}

#[test]
fn an_error_inside_a_macro_keeps_the_compiler_s_words() {
    let no_doubles = gpu_with(&[(Key::CL_DEVICE_EXTENSIONS, Value::Names(Vec::new()))]);
    let run = replay(&pocl(), &no_doubles, &["./needs", "source", "kernel void k(global double *a) {}"]);
    run.assert_only_finding("program-build-fails", &["<source>:1:22 <Spelling=<source>:", "double precision"]);
}

#[test]
fn an_error_of_the_local_driver_is_not_put_on_the_replayed_device() {
    let huge = Value::Number(1 << 50);
    let report = gpu_with(&[(Key::CL_DEVICE_MAX_MEM_ALLOC_SIZE, huge.clone()), (Key::CL_DEVICE_GLOBAL_MEM_SIZE, huge)]);
    let run = replay(&pocl(), &report, &["./needs", "buffers", "0x400000000000"]);
    assert!(run.outcome.stderr.contains("the real device may not: clCreateBuffer"), "{}", run.outcome.stderr);
    assert!(run.findings()[0].fix.starts_with("The real device may take it"), "{:?}", run.findings());
}

#[test]
fn a_bad_write_that_oclgrind_finds_fails_the_replay() {
    let machine = Machine::new().real(Real::Oclgrind).program("faults");
    machine.write("report.json", gpu_with(&[]).to_json());
    let outcome = machine.clreport(&["replay", "report.json", "-o", "out.json", "--", "./faults", "overrun"]).exits(1);
    assert!(
        outcome.stderr.contains("\tKernel: overrun") && outcome.stderr.contains("exited with 0, though"),
        "{outcome:?}"
    );
    let verdict = machine.clreport(&["doctor", "out.json"]).outcome().stdout;
    assert!(verdict.contains("Invalid write of size 4") && !verdict.contains("OpenCL works"), "{verdict}");
}
