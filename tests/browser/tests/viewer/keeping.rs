use std::fs;

use clreport_browser_tests::*;
use clreport_tests::fixture;
use serde_json::Value;

use crate::{controls, old_and_new, plain};

/// Runs a request on the page's store of records, which the script finds in `records`.
fn in_storage(browser: &Browser, request: &str, given: Value) -> Value {
    let script = format!(
        "const answer = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result)); \
         const records = (await answer(indexedDB.open('clreport'))).transaction('records', 'readwrite').objectStore('records'); \
         const result = await answer({request}); \
         await new Promise((resolve) => records.transaction.oncomplete = resolve); return result"
    );
    browser.run(&script, given)
}

#[test]
fn a_reload_keeps_everything_and_one_click_clears_it() {
    let browser = Browser::with(&old_and_new());
    browser.click_in(&controls(2), "fails");
    browser.click_in(&controls(2), "Move left");
    browser.reload();
    browser.see_columns(&["New", "Old"]);
    browser.see_all(&format!("{} [aria-pressed=true]", controls(1)), &["fails"]);
    browser.click("Clear all");
    browser.see_count(".welcome", 1);
    browser.settle();
    assert_eq!(in_storage(&browser, "records.count()", Value::Null), 0);
    browser.reload();
    browser.see_count(".welcome", 1);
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
fn back_and_forward_retrace_the_tabs_and_reports() {
    let browser = Browser::with(&old_and_new());
    browser.tab("Reports");
    browser.click("New.json");
    browser.see(".report h2", "New.json");
    browser.go("back");
    browser.see_count(".reports", 1);
    browser.go("back");
    browser.see_columns(&["Old", "New"]);
    browser.go("forward");
    browser.see_count(".reports", 1);
}

#[test]
fn what_version_1_saved_still_opens() {
    let check = |browser: &Browser| {
        browser.see_columns(&["After", "Old"]);
        browser.see("thead th:nth-child(3)", "baseline");
        browser.see_all(".controls [aria-pressed=true]", &["fails", "works"]);
    };
    let frozen = |name: &str| fs::read_to_string(fixture(&format!("workspace/{name}"))).unwrap();
    let browser = Browser::with(&[]);
    let records = serde_json::from_str(&frozen("v1.storage.json")).unwrap();
    in_storage(&browser, "given.map(([key, text]) => records.put(text, key)).pop()", records);
    browser.reload();
    check(&browser);
    browser.click("Clear all");
    browser.settle();
    browser.visit(&(page_address() + frozen("v1.link.txt").trim()));
    check(&browser);
    browser.visit(&page_address());
    browser.pick(&[("saved.html".into(), frozen("v1.page.html").into())]);
    check(&browser);
}
