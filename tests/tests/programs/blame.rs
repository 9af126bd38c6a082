//! Crashes and hangs name the process, the thread and the kernel that they belong to.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use clreport_tests::{Machine, Real, Run};
use shared::report::CrashedThread;

use crate::{DUMP, Watched, watch};

const CRASHED: &str = "program-crashed";

fn faults() -> Machine {
    Machine::new().real(Real::Pocl).program("faults")
}

fn unfinished(run: &Watched) -> Vec<&str> {
    run.program().unfinished_launches.iter().map(|launch| launch.kernel.as_str()).collect()
}

#[test]
fn a_crash_in_a_kernel_lists_the_launches_that_had_not_finished() {
    for machine in [faults(), faults().without_layers()] {
        let run = watch(&machine, &["./faults", "wild", "held"]);
        assert_eq!((run.outcome.code, unfinished(&run)), (Some(139), vec!["wild", "tidy"]));
        assert_eq!(run.program().finished_launches, 1);
        run.assert_only_finding(
            CRASHED,
            &["`wild` (global size 64, groups of 16, `local` argument 1 of 1 KiB, queued"],
        );
    }
}

#[test]
fn with_sync_it_names_the_one_and_a_user_event_is_no_deadlock() {
    let machine = faults();
    let synchronous =
        |arguments: &[&str]| Watched::of(&machine, &[&["watch", "--sync", "-o", DUMP, "./faults"], arguments].concat());
    assert_eq!(unfinished(&synchronous(&["wild"])), ["wild"]);
    synchronous(&["wild", "held"]).assert_only_finding(CRASHED, &["The launch that had not finished is `wild`"]);
    assert_eq!(synchronous(&["event"]).outcome.code, Some(0));
}

#[test]
fn a_hang_in_a_kernel_lists_them_too() {
    let machine = faults();
    let mut command = machine.clreport(&["watch", "-o", DUMP, "sh", "-c", "./faults spin held; true"]);
    let mut child = command.foreground_job().stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    // SAFETY: the group is this test's.
    unsafe { libc::kill(-child.id().cast_signed(), libc::SIGTERM) };
    child.wait().unwrap();

    let run = Watched::unseen(&machine);
    assert_eq!((run.program().name.as_str(), unfinished(&run)), ("faults", vec!["spin", "tidy"]));
    run.assert_only_finding(
        "program-interrupted",
        &["`faults` ran under `sh`, which was interrupted", "first: `spin`"],
    );
}

#[test]
fn a_child_s_crash_is_found_though_its_shell_succeeds() {
    let run = watch(&faults(), &["sh", "-c", "./faults wild held; true"]);
    assert_eq!((run.outcome.code, run.program().started_by.as_deref()), (Some(0), Some("sh")));
    run.assert_only_finding(CRASHED, &["`faults` crashed with `SIGSEGV`", "`wild`"]);
}

#[test]
fn a_child_s_abort_is_found_though_llvm_handles_that_signal() {
    let run = watch(&faults(), &["sh", "-c", "./faults abort; test $? = 134"]);
    assert_eq!(run.outcome.code, Some(0));
    run.assert_only_finding(CRASHED, &["`faults` crashed with `SIGABRT`"]);
}

#[test]
fn a_wrapper_that_passes_its_child_s_signal_on_is_not_said_to_crash() {
    let run = watch(&faults(), &["timeout", "100", "./faults", "wild", "held"]);
    run.assert_only_finding(CRASHED, &["`faults` crashed with `SIGSEGV`", "`wild`"]);
}

#[test]
fn a_crash_in_its_own_code_is_not_put_on_the_calls_of_others() {
    let run = watch(&faults(), &["./faults", "own-crash"]);
    assert_eq!(run.program().sudden_end.as_ref().unwrap().thread, Some(CrashedThread::Own));
    run.assert_only_finding(CRASHED, &["in one of its own threads, outside any OpenCL call"]);
}
