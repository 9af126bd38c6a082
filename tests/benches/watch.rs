//! What the layer costs a program that does nothing but tiny launches, on PoCL.

#[cfg(target_os = "linux")]
fn main() {
    use clreport_tests::{Machine, Real, Run, bench};

    // One round varies by a fifth, so it takes many to see a difference of 5%.
    const ROUNDS: usize = 101;
    let machine = Machine::new().real(Real::Pocl).program("habits");
    // The program measures itself, since `watch` goes on to collect the machine. It prints seconds, then KiB.
    let measure = |is_watched: bool, habit: &str, count: &str| -> Vec<f64> {
        let mut command = match is_watched {
            true => machine.clreport(&["watch", "-o", "dump.json", "--", "./habits"]),
            false => machine.command("./habits"),
        };
        command.args([habit, count]).succeeds().split_whitespace().map(|number| number.parse().unwrap()).collect()
    };
    measure(false, "launches", "1");

    let (mut watched, mut plain) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        watched.push(measure(true, "launches", "100000")[0] * 1e3);
        plain.push(measure(false, "launches", "100000")[0] * 1e3);
    }
    let [watched, plain] = [watched, plain].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    bench::print_ratio("100,000 tiny launches: watched / plain", watched, plain, "ms", Some(1.05));

    for (is_watched, what) in [(true, "watched"), (false, "plain")] {
        let [many, few] = ["500000", "50000"].map(|count| measure(is_watched, "churn", count)[1] / 1024.0);
        bench::print_ratio(&format!("memory, {what}: 10× the calls / 1×"), many, few, "MiB", None);
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {}
