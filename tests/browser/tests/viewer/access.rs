use std::{env, fs};

use clreport_browser_tests::*;
use serde_json::json;

use crate::{controls, old_and_new};

/// Fails on any serious violation, and on a page that is wider than its window.
#[track_caller]
fn audit(browser: &Browser, place: &str) {
    if browser.run("return !window.axe", json!(null)) == true {
        let path = env::var_os("AXE_CORE").expect("AXE_CORE names axe.min.js; `cargo xtask test` sets it");
        browser.devtools("Runtime.evaluate", json!({ "expression": fs::read_to_string(path).unwrap() }));
    }
    let violations = "const { violations } = await axe.run({ preload: false, resultTypes: ['violations'] }); \
        return violations.filter(({ impact }) => ['serious', 'critical'].includes(impact)) \
            .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)";
    assert_eq!(browser.run(violations, json!(null)), json!([]), "{place}");
    assert_eq!(browser.run("return document.documentElement.scrollWidth <= innerWidth", json!(null)), true, "{place}");
}

fn audit_every_view(scheme: &str, width: u32) {
    let browser = Browser::with(&[]);
    browser.prefer(scheme);
    browser.resize(width, 900);
    audit(&browser, "the empty page");
    let [old, new] = old_and_new();
    browser.pick(&[old, new, broken_machine(), ("bad.txt".into(), b"?\n".into())]);
    browser.click_in(&controls(1), "works");
    browser.click_in(&controls(2), "fails");
    browser.tab("Requirements");
    browser.click("darktable");
    for tab in ["Requirements", "Compare", "Machines", "Devices", "Works or fails", "Coverage", "Reports"] {
        browser.tab(tab);
        audit(&browser, tab);
    }
    browser.tab("Coverage");
    browser.click_in(".shares", "cl_khr_fp64");
    browser.see("dialog .answer", "Yes");
    audit(&browser, "the panel");
    browser.click("Close");
    browser.tab("Reports");
    browser.click("broken.json");
    browser.click("Share");
    audit(&browser, "a report, under the menu");
    browser.click("Make a link");
    browser.see("dialog textarea", "#share=");
    audit(&browser, "a dialog");
}

#[test]
fn no_serious_violation_in_the_light_on_a_desktop() {
    audit_every_view("light", 1440);
}

#[test]
fn no_serious_violation_in_the_dark_on_a_phone() {
    audit_every_view("dark", 375);
}

#[test]
fn the_keyboard_alone_works_the_comparison() {
    let browser = Browser::with(&old_and_new());
    let tab_to = |label: &str| {
        let focused = "const at = document.activeElement; return at.ariaLabel ?? (at.labels?.[0] ?? at).textContent";
        let found = (0..150).any(|_| {
            browser.press(keys::TAB);
            browser.run(focused, json!(null)).as_str().unwrap().starts_with(label)
        });
        assert!(found, "Tab never reaches {label}");
    };
    tab_to("Differences only");
    browser.press(" ");
    browser.see_count("#section-Compute", 0);
    tab_to("Rename");
    browser.press(keys::ENTER);
    browser.see_count("dialog[open]", 1);
    browser.press(keys::ESCAPE);
    browser.see_count("dialog[open]", 0);
    browser.press(keys::ENTER);
    browser.see_count("dialog[open]", 1);
    browser.press(&format!("Mine{}", keys::ENTER));
    browser.see_columns(&["Mine", "New"]);
}
