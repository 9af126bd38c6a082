//! `clreport --deep` against `clinfo` with cold kernel caches, on PoCL.

#[cfg(target_os = "linux")]
fn main() {
    use clreport_tests::{Machine, Real, bench};

    let machine = Machine::new().real(Real::Pocl);
    let cold = |command| {
        let _ = std::fs::remove_dir_all(machine.path("cache"));
        command
    };
    let [deep, clinfo] = bench::interleave(
        5,
        [&|| cold(machine.clreport(&["collect", "--deep", "-o", "dump.json"])), &|| cold(machine.clinfo(&[]))],
    );
    bench::print_time("collect --deep / clinfo, cold caches", deep, clinfo, Some(10.0));
}

#[cfg(not(target_os = "linux"))]
fn main() {}
