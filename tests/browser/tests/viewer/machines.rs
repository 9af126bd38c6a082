//! Whole machines: before and after, and fleets.

use std::fs;
use std::process::Command;

use clreport_browser_tests::*;
use clreport_tests::binary;
use serde_json::{Value, json};

use crate::{controls, old_and_new, plain};

fn edited(name: &str, (_, dump): File, edit: impl FnOnce(&mut Vec<Value>)) -> File {
    let mut dump: Value = serde_json::from_slice(&dump).unwrap();
    edit(dump["platforms"].as_array_mut().unwrap());
    (name.into(), dump.to_string().into())
}

fn with_newer_llvm() -> File {
    let dump = String::from_utf8(cpu_drivers().1).unwrap();
    assert!(dump.contains("llvmpipe (LLVM 15.0.6"));
    ("newer.json".into(), dump.replace("llvmpipe (LLVM 15.0.6", "llvmpipe (LLVM 16.0.1").into())
}

fn without_pocl() -> File {
    edited("lost.json", cpu_drivers(), |platforms| {
        platforms.retain(|platform| platform["properties"]["CL_PLATFORM_NAME"] != "Portable Computing Language")
    })
}

fn node(number: usize, cards: usize, driver: &str) -> File {
    edited(&format!("node-{number}.json"), gpu("Card", json!({ "CL_DRIVER_VERSION": driver })), |platforms| {
        platforms[0]["devices"] = vec![platforms[0]["devices"][0].clone(); cards].into();
    })
}

/// Fifty nodes of four cards. The first three have an old driver, and node 17 has lost a card.
fn nodes() -> Vec<File> {
    (1..=50)
        .map(|number| node(number, if number == 17 { 3 } else { 4 }, if number <= 3 { "1.0" } else { "2.0" }))
        .collect()
}

#[test]
fn devices_are_held_against_their_counterparts() {
    let browser = Browser::with(&[cpu_drivers(), with_newer_llvm()]);
    browser.see(".options", "Differences only (1)");
    browser.see(".changes", "Renamed llvmpipe (LLVM 15.0.6");
    let platforms = |names: [&str; 4]| browser.see_all("thead .detail .clipped", &names);
    let pocl = "Portable Computing Language";
    platforms([pocl, pocl, "rusticl", "rusticl"]);
    browser.click_in(&controls(2), "Move right");
    platforms(["rusticl", "rusticl", pocl, pocl]);
    browser.see(".options", "Differences only (1)");
    browser.click("Pair devices");
    browser.see_count("thead .accent", 1);
}

#[test]
fn lost_and_added_devices_are_named() {
    let browser = Browser::with(&[cpu_drivers(), without_pocl()]);
    assert!(browser.see(".changes", "Lost pthread").ends_with("lost.json"));
    browser.see("thead th", "no counterpart");
    browser.click_in(&controls(3), "Use as baseline");
    browser.see(".changes", "Added pthread");
}

#[test]
fn a_fleet_opens_on_its_groups_and_names_every_odd_machine() {
    let browser = Browser::with(&[zip("nodes.zip", &nodes())]);
    browser.see(".machines h2", "50 machines in 3 groups");
    browser.see_all(".group h3", &["46 machines", "3 machines", "1 machine"]);
    browser.see_all(".group > .members button", &["node-1.json", "node-2.json", "node-3.json", "node-17.json"]);
    browser.see(".differences", "Driver version: 2.0 → 1.0");
    browser.see(".differences", "Lost Card");
    browser.click("Compare with the baseline");
    browser.see_all("thead .title", &["Card×184", "Card×12"]);
    browser.see_all("thead th:has(.accent) .title", &["Card×184"]);
    browser.click("+2 more");
    browser.see(".status", "12 of 199 devices");
}

#[test]
fn the_viewer_counts_what_the_command_counts() {
    let reversed = edited("reversed.json", cpu_drivers(), |platforms| platforms.reverse());
    let cases = [
        vec![cpu_drivers(), with_newer_llvm(), without_pocl(), reversed],
        vec![sample("nvidia-h100.txt"), sample("nvidia-h200-and-pocl.txt"), cpu_drivers(), broken_machine()],
        [plain("Other")].into_iter().chain(old_and_new()).collect(),
        nodes(),
    ];
    for files in cases {
        let browser = Browser::with(&files);
        browser.tab("Devices");
        browser.click("Compare those listed");
        for flags in [&["--fold"][..], &[]] {
            let paths = files.iter().map(|(name, content)| {
                let path = browser.folder().join(name);
                fs::write(&path, content).unwrap();
                path
            });
            let diff =
                Command::new(binary()).args(["diff", "--format", "json"]).args(flags).args(paths).output().unwrap();
            let diff: Value = serde_json::from_slice(&diff.stdout).unwrap();
            let columns = diff["columns"].as_array().unwrap().len();
            browser.see_count(&format!("table[aria-colcount='{}']", columns + 1), 1);
            browser.see(".options", &format!("Differences only ({})", diff["differences"]));
            browser.click("Fold identical");
        }
    }
}
