//! `clreport check`, run as a user would.

#![cfg(target_os = "linux")]

use std::fs;

use clreport_tests::{Call, Effect, FakeDriver, Machine, Real, Run, fixture};
use serde_json::{Value as Json, json};
use shared::catalogue::Key;
use shared::report::{Report, Value};

const H100: &str = "samples/nvidia-h100.txt";

#[test]
fn the_shipped_profiles_judge_a_real_gpu() {
    let machine = Machine::new();
    let cases = [
        ("darktable", 0, "1 of 1 device meets"),
        ("hashcat", 0, "1 of 1 device meets"),
        ("opencv", 0, "1 of 1 device meets"),
        ("gromacs", 1, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV is 9"),
        ("llama.cpp", 1, "CL_DEVICE_NAME is NVIDIA H100 80GB HBM3"),
        ("chipstar", 1, "needs CL_DEVICE_IL_VERSION has SPIR-V"),
        ("adaptivecpp", 1, "cl_intel_unified_shared_memory is missing"),
    ];
    for (app, status, words) in cases {
        let text = machine.clreport(&["check", "--app", app]).arg(fixture(H100)).exits(status).stdout;
        assert!(text.contains(words) && text.contains("as of 20"), "{app}: {text}");
    }
}

#[test]
fn a_device_must_meet_flags_and_files_together() {
    let machine = Machine::new();
    let utf16: Vec<u8> =
        "\u{feff}name: Mine\r\nmemory >= 64GiB\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let file = machine.write("mine.txt", utf16);
    let check = |requirement: &str, status| {
        let mut command = machine.clreport(&["check", "--format", "json", "--require", requirement, "--requirements"]);
        serde_json::from_str::<Json>(&command.arg(&file).arg(fixture(H100)).exits(status).stdout).unwrap()["devices"][0]
            .take()
    };
    assert_eq!(check("cl_khr_fp64", 0)["verdict"], "meets");
    assert_eq!(
        check("memory >= 80GiB", 1)["unmet"][0]["actual"],
        "CL_DEVICE_GLOBAL_MEM_SIZE is 79.18 GiB (85017493504 bytes)"
    );
}

#[test]
fn a_report_that_does_not_say_is_unknown_and_no_pass() {
    let machine = Machine::new();
    let text = machine
        .clreport(&["check", "--require", "cl_khr_fp64"])
        .arg(fixture("samples/four-cpu-drivers.list.txt"))
        .exits(1)
        .stdout;
    assert!(text.starts_with("unknown") && !text.contains("fails"), "{text}");
}

#[test]
fn without_a_file_it_checks_this_machine() {
    assert!(Machine::new().real(Real::Pocl).clreport(&["check", "--require", "cpu"]).succeeds().starts_with("meets"));
    assert!(Machine::new().clreport(&["check", "--require", "cpu"]).exits(1).stdout.contains("has no device"));
}

/// A dump of a node with this many GPUs.
fn node(gpus: usize) -> String {
    let gpu = json!({ "properties": { "CL_DEVICE_NAME": "GPU", "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"] } });
    json!({ "format": "clreport", "version": 1, "platforms": [{ "devices": vec![gpu; gpus] }] }).to_string()
}

#[test]
fn every_node_must_have_enough_devices() {
    let machine = Machine::new();
    fs::create_dir(machine.home().join("nodes")).unwrap();
    let full = machine.write("nodes/full.json", node(4));
    machine.write("nodes/short.json", node(3));
    let check = |flags: &[&str], status| {
        machine.clreport(&["check", "--require", "gpu"]).arg(full.parent().unwrap()).args(flags).exits(status).stdout
    };
    assert!(check(&["--every"], 0).contains("2 of 2 reports have a suitable device."));
    let text = check(&["--every", "--min-devices", "4"], 1);
    assert!(text.contains("short.json has 3 suitable devices, and needs 4."), "{text}");
    assert!(text.contains("1 of 2 reports has 4 suitable devices.") && !text.contains("full.json has"), "{text}");
    assert_eq!(check(&["--min-devices", "4"], 1), text);
    check(&["--min-devices", "0"], 2);

    machine.write("nodes/list.txt", "Platform #0: NVIDIA CUDA\n `-- Device #0: NVIDIA H100\n");
    let text = check(&["--min-devices", "4"], 1);
    assert!(text.contains("list.txt shows 0 suitable devices, and needs 4."), "{text}");
}

#[test]
fn a_dead_node_and_a_skipped_file_are_counted() {
    let machine = Machine::new();
    fs::create_dir(machine.home().join("nodes")).unwrap();
    let good = machine.write("nodes/good.json", node(2));
    let check = |flags: &[&str], status| {
        machine.clreport(&["check", "--require", "gpu"]).arg(good.parent().unwrap()).args(flags).exits(status).stdout
    };
    machine.write("nodes/cut.zip", b"PK\x03\x04");
    assert!(check(&["--every"], 1).contains("cut.zip was skipped"));
    machine.write("nodes/dead.json", node(0));
    let text = check(&[], 0);
    let summary = "2 of 2 devices meet the requirements; 1 report has no device; 1 file was skipped.";
    assert!(text.contains(summary) && text.contains("dead.json has no device"), "{text}");
    let json: Json = serde_json::from_str(&check(&["--every", "--format", "json"], 1)).unwrap();
    let counts: Vec<_> = json["reports"].as_array().unwrap().iter().map(|report| &report["suitable"]).collect();
    assert_eq!(counts, [0, 2]);
    assert!(json["skipped"][0]["file"].as_str().unwrap().ends_with("cut.zip"));
}

#[test]
fn a_device_that_cannot_compile_fails() {
    let machine = Machine::new().fake(FakeDriver::gpu("broken").fault(Call::clBuildProgram, Effect::Error(-11)));
    let text = machine.clreport(&["check", "--require", "gpu"]).exits(1).stdout;
    assert!(text.starts_with("fails") && text.contains("cannot compile a kernel: CL_BUILD_PROGRAM_FAILURE"), "{text}");
}

#[test]
fn this_machine_is_judged_unmasked() {
    let uuid = "00112233-4455-6677-8899-aabbccddeeff";
    let h100 = Machine::new().clreport(&["convert"]).arg(fixture(H100)).succeeds();
    let mut report: Report = serde_json::from_str(&h100).unwrap();
    report.platforms[0].devices[0].properties.insert(Key::CL_DEVICE_UUID, Value::from_hex(uuid).unwrap());
    let machine = Machine::new().fake(FakeDriver::new("h100", report));
    machine.clreport(&["check", "--require", &format!("CL_DEVICE_UUID == \"{uuid}\"")]).succeeds();
}

#[test]
fn a_typo_that_passes_is_pointed_out() {
    let outcome = Machine::new().clreport(&["check", "--require", "not cl_khr_f64"]).arg(fixture(H100)).exits(0);
    assert!(outcome.stderr.contains("did you mean `cl_khr_fp64`?"), "{}", outcome.stderr);
}

#[test]
fn mistakes_exit_with_2_and_a_suggestion() {
    let machine = Machine::new();
    let cases = [
        (["--require", "CL_DEVICE_GLOBAL_MEMSIZE > 1"], "`CL_DEVICE_GLOBAL_MEM_SIZE`"),
        (["--app", "hashkat"], "`hashcat`"),
        (["--format", "json"], "--require"),
    ];
    for (arguments, advice) in cases {
        let message = machine.clreport(&["check"]).args(arguments).exits(2).stderr;
        assert!(message.contains(advice), "{message}");
    }
}

#[test]
fn a_file_in_the_home_folder_is_named_with_a_tilde() {
    let machine = Machine::new();
    let file = machine.write("node.json", clreport_tests::synthetic_gpu("node").to_json());
    let text = machine.clreport(&["check", "--require", "gpu", file.to_str().unwrap()]).succeeds();
    assert!(text.contains("(~/node.json 0:0)"), "{text}");
}
