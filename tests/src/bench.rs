//! Measures programs against each other, in turns, so that a change in the machine's load hits them all.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, mem};

/// The medians of one program's runs.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall: Duration,
    /// Includes the processes that it waited for.
    pub cpu: Duration,
    /// The largest resident size of any one of those processes.
    pub peak_bytes: u64,
}

/// Runs each command once to warm up, then `rounds` times in turn. A closure that makes a command may
/// prepare the run, by emptying a cache for example; that is not timed. Output is discarded.
pub fn interleave<const N: usize>(rounds: usize, commands: [&dyn Fn() -> Command; N]) -> [Cost; N] {
    let mut runs: Vec<[Cost; N]> = (0..=rounds).map(|_| commands.map(|make| measure(make()))).collect();
    runs.remove(0);
    std::array::from_fn(|index| Cost {
        wall: median(runs.iter().map(|run| run[index].wall)),
        cpu: median(runs.iter().map(|run| run[index].cpu)),
        peak_bytes: median(runs.iter().map(|run| run[index].peak_bytes)),
    })
}

/// Prints our wall time as a ratio to the peer's, against the highest ratio that is wanted.
pub fn print_time(what: &str, ours: Cost, peer: Cost, target: Option<f64>) {
    let milliseconds = |cost: Cost| cost.wall.as_secs_f64() * 1e3;
    print_ratio(what, milliseconds(ours), milliseconds(peer), "ms", target);
}

/// The same for peak memory.
pub fn print_memory(what: &str, ours: Cost, peer: Cost, target: Option<f64>) {
    let mebibytes = |cost: Cost| cost.peak_bytes as f64 / f64::from(1 << 20);
    print_ratio(what, mebibytes(ours), mebibytes(peer), "MiB", target);
}

pub fn print_ratio(what: &str, ours: f64, peer: f64, unit: &str, target: Option<f64>) {
    let ratio = ours / peer;
    let verdict = target.map(|most| format!("target {most:.2}×: {}", if ratio <= most { "met" } else { "MISSED" }));
    println!("{what:<52} {ours:>8.1} / {peer:>8.1} {unit:<3} = {ratio:>5.2}×  {}", verdict.unwrap_or_default());
}

#[expect(clippy::zombie_processes, reason = "`wait4` reaps it")]
fn measure(mut command: Command) -> Cost {
    // A child's peak starts at its parent's, so ours is reset to what we still use.
    #[cfg(target_env = "gnu")]
    // SAFETY: it only hands back memory that is already free.
    unsafe {
        libc::malloc_trim(0);
    }
    fs::write("/proc/self/clear_refs", "5").ok();
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and the child is ours.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let wall = start.elapsed();
    // Status 1 is a negative answer, such as differences found.
    assert!(libc::WIFEXITED(status) && libc::WEXITSTATUS(status) <= 1, "{command:?} failed ({status:#x})");
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Cost { wall, cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_bytes: usage.ru_maxrss as u64 * 1024 }
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}
