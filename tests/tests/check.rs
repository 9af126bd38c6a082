//! `clreport check`, run as a user would.

#![cfg(target_os = "linux")]

use clreport_tests::{Machine, Real, Run, fixture};
use serde_json::Value as Json;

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
