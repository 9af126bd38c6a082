//! `clreport collect` against `clinfo` on the four real drivers, with warm and with cold kernel caches.

#[cfg(target_os = "linux")]
fn main() {
    use clreport_tests::{Machine, bench};

    let machine = Machine::four_drivers();
    for (caches, rounds) in [("warm", 30), ("cold", 5)] {
        let is_warm = caches == "warm";
        let prepared = |command| {
            // PoCL and Mesa keep compiled code there. The libraries stay in the page cache.
            if !is_warm {
                let _ = std::fs::remove_dir_all(machine.path("cache"));
            }
            command
        };
        let [quick, full, clinfo] = bench::interleave(
            rounds,
            [
                &|| prepared(machine.clreport(&["collect", "--quick", "-o", "dump.json"])),
                &|| prepared(machine.clreport(&["collect", "-o", "dump.json"])),
                &|| prepared(machine.clinfo(&[])),
            ],
        );
        bench::print_time(&format!("collect --quick / clinfo, {caches} caches"), quick, clinfo, is_warm.then_some(1.0));
        bench::print_time(&format!("collect / clinfo, {caches} caches"), full, clinfo, is_warm.then_some(1.25));
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {}
