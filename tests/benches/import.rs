//! How `clreport convert` scales with its input, and how it compares with `jq .` on a large dump.

use std::fs;

use clreport_tests::{Machine, bench, fixture};
use shared::import;

const ROUNDS: usize = 7;

/// The smaller of two inputs is about this large.
const SMALL: usize = 4 << 20;

fn read(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn repeated(text: &str, bytes: usize) -> String {
    text.repeat(bytes / text.len())
}

/// One dump with as many devices as fill that many bytes.
fn large_dump(bytes: usize) -> String {
    let mut report = import::read(&read("samples/nvidia-h100.json")).unwrap().remove(0);
    let copies = bytes / report.to_json().len();
    let devices = &mut report.platforms[0].devices;
    devices.resize(copies, devices[0].clone());
    report.to_json()
}

fn quoted_thread(bytes: usize) -> String {
    let quoted: String = read("samples/four-cpu-drivers.txt").lines().map(|line| format!("> {line}\r\n")).collect();
    repeated(&format!("Same here:\n```\n{quoted}```\n"), bytes)
}

fn main() {
    let machine = Machine::new();
    let inputs: [(&str, &dyn Fn(usize) -> String); 6] = [
        ("dump", &large_dump),
        ("clinfo, quoted in a thread", &quoted_thread),
        ("clinfo --raw", &|bytes| repeated(&read("samples/four-cpu-drivers.raw.txt"), bytes)),
        ("clinfo --json", &|bytes| repeated(&read("samples/four-cpu-drivers.json"), bytes)),
        ("AMD's clinfo", &|bytes| repeated(&read("import/nvidia-h100.amd.txt"), bytes)),
        ("OpenCLCapsViewer", &|bytes| repeated(&read("import/nvidia-h100.caps.json"), bytes)),
    ];
    let convert = |file| machine.clreport(&["convert", file]);
    for (name, input) in inputs {
        machine.write("small", input(SMALL));
        machine.write("large", input(10 * SMALL));
        let [large, small] = bench::interleave(ROUNDS, [&|| convert("large"), &|| convert("small")]);
        bench::print_time(&format!("convert 40 / 4 MiB: {name}"), large, small, Some(12.0));
        bench::print_memory(&format!("convert 40 / 4 MiB: {name}"), large, small, Some(12.0));
    }
    machine.write("large", large_dump(10 * SMALL));
    let jq = || {
        let mut command = machine.command("jq");
        command.args([".", "large"]);
        command
    };
    let [ours, peer] = bench::interleave(ROUNDS, [&|| convert("large"), &jq]);
    bench::print_time("convert / jq . of a large dump", ours, peer, Some(0.5));
    bench::print_memory("convert / jq . of a large dump", ours, peer, None);
}
