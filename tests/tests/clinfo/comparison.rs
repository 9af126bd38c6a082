//! Runs both programs on one machine and holds our output against clinfo's.

use std::sync::LazyLock;

use clreport_tests::{Machine, Run};
use serde_json::Value as Json;

use crate::ours;

/// Each flag, and the combinations that change one another.
pub const FLAGS: &[&[&str]] = &[
    &[],
    &["--human", "-a"],
    &["-A"],
    &["--raw"],
    &["--raw", "-a"],
    &["--raw", "-A"],
    &["--json"],
    &["--json", "-a"],
    &["--json", "-A"],
    &["-l"],
    &["-l", "--raw"],
    &["-l", "--offline"],
    &["-l", "--offline", "--raw"],
    &["-l", "--null-platform"],
    &["--offline"],
    &["--null-platform"],
    &["--null-platform", "--raw"],
    &["-d", "0:0"],
    &["-d0:0", "--raw"],
    &["--device", "0:0", "--json"],
    &["--prop", "name"],
    &["--prop", "mem-size", "-A"],
    &["--prop", "CL_DEVICE_MAX_WORK", "--json"],
    &["--prop", "multiple", "-d", "0:0"],
    &["--prop", "name", "-l"],
];

/// Marks the lines and JSON members of a deliberate difference.
pub type Marks = &'static [&'static str];

/// Those that any device can show.
const ALWAYS: Marks = &[
    // Leftover memory.
    "  Device LUID  ",
    "CL_DEVICE_LUID_KHR",
    // The symbols of 3.0.25 are wrong.
    "_FP_ATOMIC_CAPABILITIES_EXT",
    // Under `--null-platform`, clinfo asks for a context on a platform of zero.
    "create context : error -32",
];

static HAS_OUR_ROW_NUMBERS: LazyLock<bool> =
    LazyLock::new(|| Machine::new().clinfo(&["-v"]).succeeds().contains("3.0.23"));

/// Returns how many of clinfo's lines or values were compared.
#[track_caller]
pub fn compare(machine: &Machine, name: &str, flags: &[&str], differences: Marks) -> usize {
    let case = format!("{name} {flags:?}");
    let mut outputs = [machine.clinfo(flags).succeeds(), ours(machine, flags).succeeds()];
    if !*HAS_OUR_ROW_NUMBERS {
        outputs = outputs.map(|output| without_row_numbers(&output));
    }
    let [theirs, ours] = outputs;
    let (total, missing) =
        if flags.contains(&"--json") { unequal_values(&theirs, &ours) } else { missing_lines(&theirs, &ours) };
    let is_deliberate = |line: &str| ALWAYS.iter().chain(differences).any(|mark| line.contains(mark));
    let unexplained: Vec<_> = missing.iter().filter(|line| !is_deliberate(line)).collect();
    assert!(unexplained.is_empty(), "{case}: ours lacks {unexplained:#?}\n{ours}");
    // These three garbled lines of 3.0.25 are alone 2% of a device's raw output.
    let counted = missing.iter().filter(|line| !line.contains("CL_UNKNOWN_FP_ATOMIC_BIT")).count();
    assert!(counted * 50 <= total, "{case}: over 2% of {total} differ: {missing:#?}");
    if !missing.is_empty() {
        println!("{case}: {} of {total} differ", missing.len());
    }
    total
}

/// clinfo's lines that ours does not have in the same order.
fn missing_lines(theirs: &str, ours: &str) -> (usize, Vec<String>) {
    let lines = |text| -> Vec<&str> { str::lines(text).filter(|line| !line.is_empty()).collect() };
    let (theirs, ours) = (without_repeated_atomics(&lines(theirs)), lines(ours));
    let mut common = vec![vec![0; ours.len() + 1]; theirs.len() + 1];
    for (t, o) in (0..theirs.len()).rev().flat_map(|t| (0..ours.len()).rev().map(move |o| (t, o))) {
        common[t][o] =
            if theirs[t] == ours[o] { common[t + 1][o + 1] + 1 } else { common[t + 1][o].max(common[t][o + 1]) };
    }
    let (mut missing, mut o) = (Vec::new(), 0);
    for (t, line) in theirs.iter().enumerate() {
        while o < ours.len() && *line != ours[o] && common[t][o + 1] > common[t + 1][o] {
            o += 1;
        }
        if ours.get(o) == Some(line) { o += 1 } else { missing.push(line.to_string()) }
    }
    (theirs.len(), missing)
}

/// 3.0.25 prints its three lines for global floating-point atomics twice.
fn without_repeated_atomics<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let repeats =
        |index: usize| lines[index].starts_with("    Global ") && index >= 3 && lines[index - 3] == lines[index];
    (0..lines.len()).filter(|&index| !repeats(index)).map(|index| lines[index]).collect()
}

fn unequal_values(theirs: &str, ours: &str) -> (usize, Vec<String>) {
    // clinfo forgets to quote the error of a device's last property.
    let theirs = theirs.replace(" : <print", r#" : "<print"#).replace("-30> }", r#"-30>" }"#);
    let [theirs, ours] = [&theirs, ours]
        .map(|text| serde_json::from_str::<Json>(text).unwrap_or_else(|error| panic!("{error} in:\n{text}")));
    let mut leaves = Vec::new();
    collect_leaves(&theirs, String::new(), &mut leaves);
    let unequal = leaves.iter().filter(|&&(ref path, value)| ours.pointer(path) != Some(value));
    (leaves.len(), unequal.map(|(path, value)| format!("{path} = {value}")).collect())
}

/// A property is compared whole, so that ours cannot have more in it either.
fn collect_leaves<'a>(json: &'a Json, path: String, leaves: &mut Vec<(String, &'a Json)>) {
    let children: Vec<(String, &Json)> = match json {
        _ if path.contains("/CL_") => vec![],
        Json::Object(members) => members.iter().map(|(name, value)| (name.clone(), value)).collect(),
        Json::Array(elements) => elements.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect(),
        _ => vec![],
    };
    if children.is_empty() {
        return leaves.push((path, json));
    }
    children.into_iter().for_each(|(name, child)| collect_leaves(child, format!("{path}/{name}"), leaves));
}

/// An error names a row of clinfo's own table, which moves from one release to the next.
fn without_row_numbers(output: &str) -> String {
    let parts = output.split("<printDeviceInfo:").map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.collect::<Vec<_>>().join("<printDeviceInfo:")
}
