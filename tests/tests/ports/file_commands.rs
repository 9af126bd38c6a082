//! The commands that only read files, which must give the same answer on every system.

use std::fs;
use std::process::Command;

use clreport_tests::{Machine, Run, fixture, root};

/// The H100's memory and its largest buffer do not fit in 32 bits.
const COMMANDS: [&str; 14] = [
    "convert h100.json",
    "convert вставка.txt",
    "convert faults.json.gz",
    "diff h100.json вставка.txt 四.json",
    "diff --all --format csv h100.json 四.json",
    "diff --format json h100.json 四.json",
    "doctor faults.json.gz вставка.txt",
    "show h100.json",
    "show --format markdown faults.json.gz",
    "check --app darktable h100.json 四.json",
    "check --require CL_DEVICE_MAX_MEM_ALLOC_SIZE>=16GiB --format json h100.json 四.json",
    "clinfo --raw --from h100.json",
    "explain CL_DEVICE_MAX_WORK_GROUP_SIZE",
    "inspect add.ptx",
];

const PTX: &str =
    ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry add() {\n.shared .b8 tile[4096];\nret;\n}\n";

/// `port` makes a command that starts the other system's build on this machine.
pub fn assert_same_as_native(machine: &Machine, port: impl Fn() -> Command) {
    machine.write("h100.json", fs::read(root().join("static/samples/nvidia-h100-and-pocl-tested.json")).unwrap());
    machine.write("вставка.txt", fs::read(fixture("samples/nvidia-h200.txt")).unwrap());
    machine.write("四.json", fs::read(fixture("viewer/cpu-drivers.json")).unwrap());
    machine.write("faults.json", fs::read(fixture("frozen/v1-faults.json")).unwrap());
    machine.write("add.ptx", PTX);
    machine.command("gzip").arg("faults.json").succeeds();

    for line in COMMANDS {
        let arguments: Vec<_> = line.split(' ').collect();
        let native = machine.clreport(&arguments).outcome();
        assert!(matches!(native.code, Some(0 | 1)) && !native.stdout.is_empty(), "{line}: {native:?}");
        let ported = port().args(&arguments).outcome();
        assert_eq!((ported.code, ported.stdout), (native.code, native.stdout), "{line}: {}", ported.stderr);
    }

    port().args(["view", "h100.json", "四.json", "-o", "страница.html"]).succeeds();
    assert!(fs::read_to_string(machine.home().join("страница.html")).unwrap().contains("</html>"));
    let refusal = port().args(["doctor", "où.json"]).exits(2).stderr;
    assert!(refusal.contains("où.json: cannot be read"), "{refusal}");
}
