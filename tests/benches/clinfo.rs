//! `clreport clinfo` against clinfo, on the four real drivers with warm caches.

use clreport_tests::{Machine, bench};

fn main() {
    let machine = Machine::four_drivers();
    for (flags, rounds) in [(&["-l"][..], 60), (&[], 20)] {
        let arguments = [&["clinfo"], flags].concat();
        let [ours, peer] = bench::interleave(rounds, [&|| machine.clreport(&arguments), &|| machine.clinfo(flags)]);
        let command = arguments.join(" ");
        bench::print_time(&format!("clreport {command} / {command}"), ours, peer, Some(1.0));
    }
}
