//! How `clreport diff` scales with the number of reports, and with the number of devices in one report.

use std::fs;

use clreport_tests::{Machine, bench, root};
use shared::catalogue::Key;
use shared::import;
use shared::report::{PciAddress, Report, Value};

const ROUNDS: usize = 7;

/// The reports or devices in the smaller of two inputs.
const SMALL: usize = 200;

/// An H100 node with that many cards. Every `variant` has its own driver version, so it differs from all others.
fn node(sample: &Report, cards: usize, variant: usize) -> String {
    let mut report = sample.clone();
    let mut card = report.platforms[0].devices.remove(0);
    card.properties.insert(Key::CL_DRIVER_VERSION, Value::Text(format!("580.{variant}")));
    for index in 0..cards as u32 {
        let address = PciAddress { domain: Some(index / 256), bus: index % 256, device: 0, function: 0 };
        card.properties.insert(Key::CL_DEVICE_PCI_BUS_INFO_KHR, Value::Pci(address));
        report.platforms[0].devices.push(card.clone());
    }
    report.to_json()
}

fn main() {
    let sample = fs::read_to_string(root().join("static/samples/nvidia-h100.json")).unwrap();
    let sample = import::read(&sample).unwrap().remove(0);
    let machine = Machine::new();
    for (size, count) in [("small", SMALL), ("large", 10 * SMALL)] {
        for folder in ["reports", "devices"] {
            fs::create_dir(machine.home().join(format!("{size}-{folder}"))).unwrap();
        }
        for variant in 0..count {
            machine.write(&format!("{size}-reports/{variant}"), node(&sample, 1, variant));
        }
        machine.write(&format!("{size}-one"), node(&sample, count, 0));
        for variant in 0..2 {
            machine.write(&format!("{size}-devices/{variant}"), node(&sample, count - variant, variant));
        }
    }
    let inputs = [("reports", "reports"), ("one", "devices in one report"), ("devices", "devices, before and after")];
    for (input, what) in inputs {
        for flags in [&[][..], &["--fold"]] {
            let diff = |size: &str| machine.clreport(&[&["diff", &format!("{size}-{input}")], flags].concat());
            let [large, small] = bench::interleave(ROUNDS, [&|| diff("large"), &|| diff("small")]);
            let command = [&["diff"], flags].concat().join(" ");
            bench::print_time(&format!("{command}: {} / {SMALL} {what}", 10 * SMALL), large, small, Some(12.0));
        }
    }
}
