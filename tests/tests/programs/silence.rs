//! Programs that exit with 0 though OpenCL failed them.

use std::fs;
use std::process::Command;

use clreport_tests::{Machine, Real, Run};

use crate::{DUMP, Watched, compile, watch};

const CALL_FAILS: &str = "program-call-fails";

fn faults() -> Machine {
    Machine::new().real(Real::Pocl).program("faults")
}

#[test]
fn going_on_without_a_gpu_is_a_finding_with_the_program_s_profile_and_variables() {
    let machine = faults();
    fs::rename(machine.home().join("faults"), machine.home().join("darktable-cli")).unwrap();
    let run =
        watch(&machine, &["env", "PYOPENCL_CTX=1", "OPENCV_OPENCL_DEVICE=:GPU:", "./darktable-cli", "gpu-or-plain-c"]);
    let parts = [
        "`darktable-cli` exited with status 0",
        "type `GPU`",
        "needs `not cpu`",
        "It had `OPENCV_OPENCL_DEVICE=:GPU:`.",
    ];
    run.assert_only_finding("program-goes-without", &parts);
    for part in ["Something fails in the program", "Try the first fix, then run the program"] {
        assert!(run.outcome.stderr.contains(part), "{}", run.outcome.stderr);
    }
}

#[test]
fn a_negative_status_in_an_event_names_its_launch() {
    let run = watch(&faults(), &["./faults", "event"]);
    run.assert_only_finding(CALL_FAILS, &["was accepted", "kernel fine, global size 8, groups of 2"]);
}

#[test]
fn a_failed_launch_counts_once_whether_or_not_the_program_reads_its_event() {
    let machine = faults();
    for (flags, earlier_launches, reads) in
        [("--", "0", "0"), ("--", "0", "2"), ("--", "40", "0"), ("--", "40", "2"), ("--sync", "40", "0")]
    {
        let run =
            Watched::of(&machine, &["watch", "-o", DUMP, flags, "./faults", "unread-event", earlier_launches, reads]);
        run.assert_only_finding(CALL_FAILS, &["was accepted", "kernel fine, global size 8, groups of 2"]);
        assert_eq!((run.outcome.code, run.program().failures[0].count), (Some(0), 1));
    }
}

#[test]
fn launches_whose_status_was_not_read_are_named_as_not_examined() {
    let machine = faults();
    let run = watch(&machine, &["./faults", "burst", "1000"]);
    let unchecked = run.program().unchecked_launches;
    assert!((1..=968).contains(&unchecked), "{unchecked}");
    let said = run.outcome.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(said.contains(&format!("not examined: the status of {unchecked} of its 1000 launches")), "{said}");

    assert_eq!(watch(&machine, &["./faults", "burst", "32"]).program().unchecked_launches, 0);
    let run = Watched::of(&machine, &["watch", "-o", DUMP, "--sync", "./faults", "burst", "1000"]);
    assert_eq!((run.program().finished_launches, run.program().unchecked_launches), (1000, 0));
}

#[test]
fn a_program_behind_the_user_s_own_layer_is_not_seen_to_work() {
    let run = watch(&faults().sabotaged(&[]), &["./faults", "burst", "1"]);
    let said = &run.outcome.stderr;
    assert!(said.contains("not examined   Program") && said.contains("the layers in OPENCL_LAYERS"), "{said}");
}

#[test]
fn extension_functions_are_named_as_unseen() {
    for machine in [faults(), faults().without_layers()] {
        let run = watch(&machine, &["./faults", "looks-up"]);
        assert_eq!(run.outcome.stdout, machine.command("./faults").arg("looks-up").succeeds());
        assert_eq!(run.program().extension_functions, ["clSetContentSizeBufferPoCL"]);
        assert!(run.outcome.stderr.contains("any to clSetContentSizeBufferPoCL"), "{}", run.outcome.stderr);
    }
}

#[test]
fn what_a_driver_tells_a_context_is_recorded_and_still_reaches_the_program() {
    let run = watch(&Machine::new().real(Real::Oclgrind).program("faults"), &["./faults", "told"]);
    assert_eq!(run.outcome.stdout, "told\n");
    run.assert_only_finding(CALL_FAILS, &["0 bytes", "The driver said: `Oclgrind"]);
}

#[test]
fn only_a_like_success_after_the_last_failure_is_a_recovery() {
    let machine = faults();
    watch(&machine, &["./faults", "huge"]).assert_only_finding(CALL_FAILS, &["64 TiB"]);
    watch(&machine, &["./faults", "relapse"]).assert_only_finding(CALL_FAILS, &["`fine`", "101 times"]);
    watch(&machine, &["./faults", "tuner"]).assert_only_finding(CALL_FAILS, &["`tidy`", "groups of 131,072"]);
}

#[test]
fn a_driver_that_clashes_with_the_program_s_libraries_gets_the_linker_s_error() {
    let machine = Machine::new().real(Real::Pocl);
    machine.write("old.c", "void old(void) {}");
    machine.write("old.map", "GLIBCXX_3.4 { old; };");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "old.c", "-o", "libstdc++.so.6", "-Wl,-soname,libstdc++.so.6,--version-script=old.map"]);
    cc.current_dir(machine.home()).succeeds();
    compile(&machine, "needs.c", &["-lOpenCL", "-Wl,--no-as-needed,-rpath,$ORIGIN", "./libstdc++.so.6"]);

    let run = watch(&machine, &["./built"]);
    assert_eq!(run.program().platforms, Some(Vec::new()));
    run.assert_only_finding("program-driver-does-not-load", &["libpocl", "~/libstdc++.so.6: version", "not found"]);
}
