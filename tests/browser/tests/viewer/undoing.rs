//! The undo history.

use clreport_browser_tests::*;

use crate::{controls, old_and_new, plain};

fn one_history_takes_back_each_destructive_action(browser: &Browser) {
    let marks = ".devices [aria-pressed=true]";
    browser.visit(&page_address());
    browser.pick(&[plain("A"), plain("B"), plain("C")]);
    browser.click_in(&controls(1), "works");
    browser.click_in(&controls(2), "Remove column");
    browser.see(".toast", "Removed 1 device from the comparison");
    browser.tab("Devices");
    browser.click("all fail");
    browser.see(".toast", "Marked 3 devices as failing, replacing 1 mark");
    browser.tab("Requirements");
    browser.fill("Requirements", "cl_khr_fp16");
    browser.click("darktable");
    browser.see(".toast", "Replaced the requirements");

    browser.undo();
    browser.see_all(".editor textarea", &["cl_khr_fp16"]);
    browser.see(".toast", "Undone: Replaced the requirements");
    browser.click_in("footer", "Undo");
    browser.see_all(".editor textarea", &[""]);
    browser.tab("Devices");
    browser.undo();
    browser.see_all(marks, &["works"]);
    browser.press_holding(&[keys::CONTROL, keys::SHIFT].concat(), "z");
    browser.see_all(marks, &["fails"; 3]);
    browser.click_in(".toast", "Undo");
    browser.undo();
    browser.reload();
    browser.see_all(marks, &["works"]);
    browser.tab("Compare");
    browser.see_columns(&["A", "B", "C"]);
}

#[test]
fn one_history_takes_back_each_destructive_action_in_chromium() {
    one_history_takes_back_each_destructive_action(&Browser::chromium());
}

#[test]
fn one_history_takes_back_each_destructive_action_in_firefox() {
    one_history_takes_back_each_destructive_action(&Browser::firefox());
}

#[test]
fn while_typing_the_keys_undo_the_typing() {
    let browser = Browser::with(&old_and_new());
    browser.click_in(&controls(2), "Remove column");
    browser.fill("Search", "m");
    browser.undo();
    browser.see_all("input.search", &[""]);
    browser.see_columns(&["Old"]);
}

#[test]
fn a_removed_report_comes_back_in_its_place_with_its_mark() {
    let browser = Browser::with(&[plain("A"), plain("B"), plain("C")]);
    browser.click_in(&controls(2), "works");
    browser.tab("Reports");
    browser.click("Remove B.json");
    browser.tab("Compare");
    browser.see_columns(&["A", "C"]);
    browser.click("Undo");
    browser.reload();
    browser.see_columns(&["A", "B", "C"]);
    browser.see_all(&format!("{} [aria-pressed=true]", controls(2)), &["works"]);
}

#[test]
fn undoing_a_clearing_brings_the_requirements_back_after_a_file_was_added() {
    let browser = Browser::with(&old_and_new());
    browser.tab("Requirements");
    browser.fill("Requirements", "cl_khr_fp16");
    browser.click("Clear all");
    browser.see_count(".welcome", 1);
    browser.pick(&[plain("Later")]);
    browser.see_columns(&["Later"]);
    browser.click("Undo");
    browser.see_columns(&["Old", "New", "Later"]);
    browser.tab("Requirements");
    browser.see_all(".editor textarea", &["cl_khr_fp16"]);
}

#[test]
fn a_double_click_removes_one_report() {
    let browser = Browser::with(&[plain("A"), plain("B"), plain("C")]);
    browser.tab("Reports");
    browser.double_click_in(".reports", "Remove A.json");
    browser.settle();
    browser.see_all(".reports td:first-child button", &["B.json", "C.json"]);
}
