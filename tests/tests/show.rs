//! `clreport show`, and `clreport FILE`.

use std::fs;

use clreport_tests::{Call, Effect, FakeDriver, Machine, Run, fixture};

#[test]
fn a_pattern_that_no_shell_expanded_names_the_files_that_match() {
    let machine = Machine::new();
    for name in ["a[1].txt", "a[2].txt", "b.txt"] {
        machine.write(name, "Platform #0: Clover\n `-- Device #0: Oland\n");
    }
    let shown = machine.clreport(&["a[?].*"]).succeeds();
    assert!(shown.contains("a[1].txt") && shown.contains("a[2].txt") && !shown.contains("b.txt"), "{shown}");
}

#[test]
fn a_file_alone_is_shown_however_the_command_is_put() {
    let machine = Machine::new();
    let paste = fs::read(fixture("samples/nvidia-h100.txt")).unwrap();
    machine.write("theirs", &paste);
    let screen = machine.clreport(&["show", "theirs"]).succeeds();
    assert!(screen.contains("0:0 NVIDIA H100 80GB HBM3") && screen.lines().count() <= 24, "{screen}");
    assert_eq!(machine.clreport(&["theirs"]).succeeds(), screen);
    assert_eq!(machine.clreport(&["-"]).input(&paste).succeeds(), screen.replace("theirs", "standard input"));

    let reply = machine.clreport(&["show", "theirs", "--format", "markdown"]).succeeds();
    for arguments in [&["theirs", "--format", "markdown"][..], &["--format=markdown", "theirs"]] {
        assert_eq!(machine.clreport(arguments).succeeds(), reply, "{arguments:?}");
    }
}

#[test]
fn a_mistyped_command_gets_a_suggestion_and_a_mistyped_file_is_named() {
    let machine = Machine::new();
    let cases: [(&[&str], &str); 5] = [
        (&["docter"], "'doctor'"),
        (&["shwo", "a.json"], "'show'"),
        (&["absent.json"], "absent.json: cannot be read"),
        (&["show"], "<FILE>"),
        (&["show", "a.json", "--app", "darktabel"], "did you mean `darktable`?"),
    ];
    for (arguments, expected) in cases {
        let message = machine.clreport(arguments).exits(2).stderr;
        assert!(message.contains(expected), "{arguments:?}: {message}");
    }
}

#[test]
fn a_file_with_the_name_of_a_command_does_not_hide_it() {
    let machine = Machine::new();
    for name in ["explain", "help"] {
        machine.write(name, "");
    }
    assert!(machine.clreport(&["explain", "-5"]).succeeds().contains("CL_OUT_OF_RESOURCES"));
    assert!(machine.clreport(&["help"]).succeeds().contains("Examples:"));
}

#[test]
fn the_reply_to_a_broken_machine_has_the_fix_and_the_verdict_and_no_folder() {
    let machine = Machine::new().fake(FakeDriver::gpu("bad").fault(Call::clBuildProgram, Effect::Crash));
    let dump = machine.home().join("dump.json.gz");
    machine.clreport(&["-o"]).arg(&dump).succeeds();
    machine.write("needs.txt", "name: Tracer\ngpu\n");
    let reply = machine.clreport(&["show", "--format", "markdown", "--requirements", "needs.txt"]).arg(dump).succeeds();
    assert!(reply.starts_with("The driver ") && !reply.contains("dump.json.gz"), "{reply}");
    for part in
        ["<!-- driver-crashed -->", "**Next step:**", "No device meets the requirements of Tracer.", "| bad GPU |"]
    {
        assert!(reply.contains(part), "{part} in {reply}");
    }
}

#[test]
fn a_reply_says_that_it_leaves_another_writer_s_error_out() {
    let opening =
        "ann commented on Mar 3, 2024\n\n$ clinfo\nNumber of platforms   0\n\nbo commented on Mar 4, 2024\n\n";
    for (comment, is_said) in
        [("LLVM ERROR: inconsistency in registered CommandLine options\n", true), ("Me too.\n", false)]
    {
        let reply = Machine::new()
            .clreport(&["show", "-", "--format", "markdown"])
            .input(format!("{opening}{comment}"))
            .succeeds();
        assert_eq!(reply.contains("shows a different error"), is_said, "{reply}");
    }
}

#[test]
fn no_command_spells_out_the_home_folder_in_a_file_s_name() {
    let machine = Machine::new();
    std::fs::create_dir(machine.home().join("old")).unwrap();
    machine.write("old/empty.txt", "");
    for file in ["a.json", "old/a.json"] {
        machine.write(file, clreport_tests::synthetic_gpu(file).to_json());
    }
    let [new, old, missing] =
        ["a.json", "old", "gone.json"].map(|name| machine.home().join(name).display().to_string());
    let home = machine.home().file_name().unwrap().to_string_lossy().into_owned() + "/";
    for command in [["diff", &new, &old], ["show", &new, &old], ["doctor", &new, &old], ["show", &new, &missing]] {
        let outcome = machine.clreport(&command).outcome();
        let said = outcome.stdout + &outcome.stderr;
        assert!(said.contains("~/") && !said.contains(&home), "{said}");
    }
}
