//! `clreport diff`, run as a user would.

#![cfg(target_os = "linux")]

use clreport_tests::{Machine, Run, fixture, synthetic_gpu};
use serde_json::Value as Json;
use shared::catalogue::Key;
use shared::report::{Report, Value};

/// One platform for each name, whose device has that much memory.
fn dump(devices: &[(&str, u64)]) -> String {
    let platforms = devices.iter().flat_map(|&(name, gibibytes)| {
        let mut platforms = synthetic_gpu(name).platforms;
        platforms[0].devices[0].properties.insert(Key::CL_DEVICE_GLOBAL_MEM_SIZE, Value::Number(gibibytes << 30));
        platforms
    });
    Report { platforms: platforms.collect(), ..Report::default() }.to_json()
}

fn machine_with(files: &[(&str, &[(&str, u64)])]) -> Machine {
    let machine = Machine::new();
    for (name, devices) in files {
        let path = machine.home().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, dump(devices)).unwrap();
    }
    machine
}

fn json(machine: &Machine, arguments: &[&str], status: i32) -> Json {
    serde_json::from_str(&machine.clreport(&["diff", "--format", "json"]).args(arguments).exits(status).stdout).unwrap()
}

fn each<'a>(list: &'a Json, member: &str) -> Vec<&'a Json> {
    list.as_array().unwrap().iter().map(|item| &item[member]).collect()
}

#[test]
fn every_format_shows_what_differs_and_the_status_says_so() {
    let machine = machine_with(&[("a", &[("one", 4)]), ("b", &[("one", 8)])]);
    for format in ["text", "markdown", "csv", "json", "html"] {
        let diff = |files: &[&str]| {
            let mut command = machine.clreport(&["diff", "--format", format]);
            command.args(files);
            command
        };
        let differences = diff(&["a", "b"]).exits(1).stdout;
        assert!(
            differences.contains("CL_DEVICE_GLOBAL_MEM_SIZE") && !differences.contains("CL_DEVICE_VENDOR"),
            "{differences}"
        );
        assert!(!differences.contains('\u{1b}'));
        assert!(diff(&["a", "b", "--all"]).exits(1).stdout.contains("CL_DEVICE_VENDOR"));
        assert!(!diff(&["a", "a"]).succeeds().contains("CL_DEVICE_GLOBAL_MEM_SIZE"));
    }
    assert!(
        machine.clreport(&["diff", "a", "b"]).env("CLICOLOR_FORCE", "1").exits(1).stdout.contains("\u{1b}[33m* 8 GiB")
    );
}

#[test]
fn reports_of_the_same_devices_are_compared_device_by_device() {
    let machine = machine_with(&[("old", &[("one", 4), ("two", 2)]), ("new", &[("two", 1), ("one", 4)])]);
    assert_eq!(json(&machine, &["old", "old"], 0)["differences"], 0);
    let comparison = json(&machine, &["old", "new"], 1);
    assert_eq!(each(&comparison["rows"], "name"), ["CL_DEVICE_GLOBAL_MEM_SIZE"]);
    assert_eq!(each(&comparison["rows"][0]["cells"], "differs"), [false, false, false, true]);
}

#[test]
fn devices_are_picked_by_position_or_name() {
    let machine = machine_with(&[("both", &[("one", 4), ("two", 2)]), ("single", &[("two", 2)])]);
    assert_eq!(each(&json(&machine, &["both", "single", "-d", "TWO"], 0)["columns"], "position"), ["1:0", "0:0"]);
    assert_eq!(json(&machine, &["both", "single", "-d", "1:0"], 1)["columns"][1]["device"], "No device");
    assert!(machine.clreport(&["diff", "both", "-d", "three"]).exits(2).stderr.contains("no device matches `three`"));
}

#[test]
fn a_folder_is_read_and_identical_devices_fold() {
    let machine = machine_with(&[("in/a", &[("one", 4)]), ("in/deep/b", &[("one", 4)]), ("in/c", &[("one", 8)])]);
    std::fs::write(machine.home().join("in/notes.txt"), "nothing here").unwrap();
    let columns = &json(&machine, &["in", "--fold"], 1)["columns"];
    assert_eq!(
        (each(columns, "report"), each(columns, "count")),
        (vec![&"a".into(), &"c".into()], vec![&2.into(), &1.into()])
    );
    assert!(machine.clreport(&["diff", "in"]).exits(1).stderr.starts_with("skipped in/notes.txt: "));
}

#[test]
fn columns_keep_only_the_folders_that_tell_them_apart() {
    let machine = machine_with(&[("bugs/17/dump", &[("one", 4)]), ("bugs/18/dump", &[("one", 8)])]);
    let absolute = machine.home().join("bugs/18/dump");
    let comparison = json(&machine, &["bugs/17/dump", absolute.to_str().unwrap()], 1);
    assert_eq!(each(&comparison["columns"], "report"), ["17/dump", "18/dump"]);
}

#[test]
fn unreadable_input_is_named_with_status_2() {
    let machine = machine_with(&[("a", &[("one", 4)])]);
    for (file, cause) in
        [("absent.json", "absent.json: cannot be read"), ("/dev/zero", "/dev/zero: larger than 64 MiB")]
    {
        let outcome = machine.clreport(&["diff", "a", file]).exits(2);
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains(cause), "{outcome:?}");
    }
}

#[test]
fn two_real_gpus_differ_in_memory_but_not_in_extensions() {
    let mut command = Machine::new().clreport(&["diff", "--format", "csv"]);
    let files = ["samples/nvidia-h100.txt", "samples/nvidia-h200.json"].map(fixture);
    let csv = command.current_dir("/").args(files).exits(1).stdout;
    assert!(
        csv.contains("CL_DEVICE_GLOBAL_MEM_SIZE,Global memory,bytes,yes,85017493504,") && !csv.contains("cl_khr"),
        "{csv}"
    );
}

#[test]
fn a_paste_with_lines_that_were_not_read_is_named() {
    let (machine, paste) = (Machine::new(), std::fs::read_to_string(fixture("samples/nvidia-h100.txt")).unwrap());
    machine.write("whole.txt", &paste);
    machine.write("odd.txt", paste.replace("Max clock frequency", "Max clock frequencx"));
    let said = machine.clreport(&["diff", "whole.txt", "odd.txt"]).exits(0).stderr;
    assert!(said.contains("Some lines were not read in odd.txt."), "{said}");
}
