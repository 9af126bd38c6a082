//! `clreport clinfo`, beside the real clinfo and on its own.

#![cfg(target_os = "linux")]

mod command;
mod comparison;
mod corrections;
mod parity;
mod vendors;

use std::process::Command;

use clreport_tests::Machine;

fn ours(machine: &Machine, flags: &[&str]) -> Command {
    let mut command = machine.clreport(&["clinfo"]);
    command.args(flags);
    command
}

/// The value on the first line that has this label.
#[track_caller]
fn value_of<'a>(output: &'a str, label: &str) -> &'a str {
    let value = output.lines().find_map(|line| line.split_once(&format!("{label}  ")));
    value.unwrap_or_else(|| panic!("no line for {label} in:\n{output}")).1.trim()
}
