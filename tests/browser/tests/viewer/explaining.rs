use clreport_browser_tests::*;
use serde_json::json;

use crate::{assert_readable, old_and_new};

const FP64: &str = "document.querySelector('#section-Extensions a[data-explain=cl_khr_fp64]')";

#[track_caller]
fn see_panel_and_close_it(browser: &Browser, name: &str, words: &str) {
    browser.see_all("dialog[open] h2 code", &[name]);
    browser.see("dialog[open]", words);
    browser.click_in("dialog", "Close");
    browser.see_count("dialog[open]", 0);
}

fn the_keyboard_opens_follows_and_closes_the_panel(browser: &Browser) {
    browser.visit(&page_address());
    browser.pick(&old_and_new());
    browser.see("#section-Extensions", "cl_khr_fp64");
    browser.run(&format!("{FP64}.focus()"), json!(null));
    browser.press(keys::ENTER);
    browser.see("dialog[open]", "double precision");
    browser.see("dialog[open]", "It became part of OpenCL 1.2");
    browser.see_count("dialog a[href$='/cl_khr_fp64.html']", 1);
    browser.see_all("dialog .answer :is(h4, li)", &["Yes", "Old Old.json", "No", "New New.json"]);
    browser.see_value("document.activeElement.ariaLabel", "Close");

    browser.press(&format!("{}{}", keys::TAB, keys::ENTER));
    browser.see_all("dialog[open] h2 code", &["cl_amd_fp64"]);
    browser.see_value("document.activeElement.ariaLabel", "Close");

    browser.press(keys::ESCAPE);
    browser.see_count("dialog[open]", 0);
    browser.see_value(&format!("document.activeElement === {FP64}"), true);
}

#[test]
fn the_keyboard_opens_follows_and_closes_the_panel_in_chromium() {
    the_keyboard_opens_follows_and_closes_the_panel(&Browser::chromium());
}

#[test]
fn the_keyboard_opens_follows_and_closes_the_panel_in_firefox() {
    the_keyboard_opens_follows_and_closes_the_panel(&Browser::firefox());
}

#[test]
fn a_name_opens_the_panel_wherever_it_stands() {
    let [old, _] = old_and_new();
    let acme = gpu("Acme", json!({ "CL_DEVICE_EXTENSIONS": ["cl_acme_rocket"] }));
    let browser = Browser::with(&[old, acme, broken_machine()]);
    browser.click_in("#section-Summary", "cl_acme_rocket");
    see_panel_and_close_it(&browser, "cl_acme_rocket", "no source");
    browser.click_in("#section-Memory", "Global memory");
    see_panel_and_close_it(&browser, "CL_DEVICE_GLOBAL_MEM_SIZE", "It is given in bytes");

    browser.click_in("#section-Findings", "icd-library-missing");
    see_panel_and_close_it(&browser, "icd-library-missing", "Fix: ");

    browser.tab("Coverage");
    browser.click_in(".shares", "cl_khr_icd");
    see_panel_and_close_it(&browser, "cl_khr_icd", "through the loader");

    browser.tab("Requirements");
    browser.fill("Requirements", "cl_khr_fp16");
    browser.click_in(".why", "cl_khr_fp16");
    see_panel_and_close_it(&browser, "cl_khr_fp16", "half precision");

    browser.tab("Reports");
    browser.click("broken.json");
    browser.click_in(".rule", "icd-library-missing");
    see_panel_and_close_it(&browser, "icd-library-missing", "No device broken.json");
}

#[test]
fn an_error_code_opens_the_panel_from_a_cell_and_from_a_finding() {
    let errors = json!({ "CL_DEVICE_LOCAL_MEM_SIZE": "CL_OUT_OF_RESOURCES" });
    let device = json!({ "properties": { "CL_DEVICE_NAME": "Faulty" }, "errors": errors });
    let dump = json!({ "format": "clreport", "version": 1, "platforms": [{ "properties": {}, "devices": [device] }] });
    let browser = Browser::with(&[("faulty.json".into(), dump.to_string().into())]);
    browser.click_in("#section-Memory", "CL_OUT_OF_RESOURCES");
    see_panel_and_close_it(&browser, "CL_OUT_OF_RESOURCES", "Its number is -5");
    browser.tab("Reports");
    browser.click_in(".rule", "CL_OUT_OF_RESOURCES");
    see_panel_and_close_it(&browser, "CL_OUT_OF_RESOURCES", "Usually: ");
    browser.click_in(".rule", "CL_DEVICE_LOCAL_MEM_SIZE");
    see_panel_and_close_it(&browser, "CL_DEVICE_LOCAL_MEM_SIZE", "The query fails");
}

#[test]
fn on_a_phone_the_panel_sums_up_many_devices_and_lists_them() {
    let device = |number: usize| {
        let name = format!("Model {}", (number % 10).min(7));
        let extensions = if number < 50 { ["cl_khr_fp64"] } else { ["cl_amd_fp64"] };
        gpu(&format!("node{number}"), json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_EXTENSIONS": extensions }))
    };
    let browser = Browser::with(&[zip("fleet.zip", &Vec::from_iter((0..52).map(device)))]);
    browser.resize(375, 667);
    browser.tab("Coverage");
    browser.click_in(".shares", "cl_khr_fp64");
    browser.see_all("dialog .answer .row", &["YesList (50)", "No, but partly in cl_amd_fp64List (2)"]);
    browser.see("dialog .answer li:first-child", "Model 7 ×15");
    browser.see("dialog .answer", "and 2 other models");
    assert_readable(&browser, "dialog .answer");
    browser.see_value("document.querySelector('dialog').scrollWidth <= innerWidth", true);
    browser.click_in("dialog", "List (2)");
    browser.see_count("dialog[open]", 0);
    browser.see_devices(&["Model 0", "Model 1"]);
}

#[test]
fn a_search_for_what_it_does_finds_an_extension_and_its_substitute() {
    let browser =
        Browser::with(&[gpu("Old", json!({ "CL_DEVICE_EXTENSIONS": ["cl_amd_fp64"] })), gpu("New", json!({}))]);
    browser.fill("Search", "double precision");
    browser.see_all(
        "#section-Extensions tr:has(a[data-explain=cl_khr_fp64]) td",
        &["no, but partly in cl_amd_fp64", "yes"],
    );
    browser.see_count("#section-Extensions [data-explain=cl_khr_icd]", 0);
    browser.tab("Coverage");
    browser.fill("Search", "half precision");
    browser.see_all("div.share code", &["cl_khr_fp16"]);
    browser.see("div.share", "0%");
}

#[test]
fn the_empty_page_says_how_to_get_the_program() {
    let browser = Browser::with(&[]);
    browser.see(".sources .card:first-child", "Get clreport");
    browser.see(".sources .card:first-child", "cargo xtask dist");
    browser.see_count(".welcome a", 0);
}
