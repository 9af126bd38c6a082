//! Self-tests and speeds, in every view that shows them.

use clreport_browser_tests::*;
use serde_json::{Value, json};

fn node(number: usize, reduction: Value, gflops: u32) -> File {
    let mut dump: Value = serde_json::from_slice(&gpu("Card", json!({})).1).unwrap();
    let device = &mut dump["platforms"][0]["devices"][0];
    device["tests"] = json!([reduction, { "name": "fp16-maths", "outcome": "skipped", "reason": "no <b>fp16</b>" }]);
    device["speed"] = json!({ "fp32_gflops": gflops, "launch_latency_us": 4.5 });
    (format!("node-{number}.json"), dump.to_string().into())
}

#[test]
fn a_failed_test_and_a_slow_device_show_in_each_view() {
    let passed = json!({ "name": "local-reduction", "outcome": "passed" });
    let failed = json!({ "name": "local-reduction", "outcome": "failed", "expected": "256", "got": "1" });
    let browser = Browser::with(&[node(1, passed.clone(), 1000), node(2, passed, 400), node(3, failed, 990)]);
    browser.see(".slow", "Card (node-2.json 0:0)");
    browser.see("#section-Self-tests td.differs", "failed: expected 256, got 1");
    browser.click("Fold identical");
    let bars =
        "[...document.querySelectorAll('#section-Speed tr:nth-child(2) rect')].map(bar => bar.getAttribute('width'))";
    browser.see_value(bars, json!(["100%", "40%", "99%"]));
    browser.see_count("#section-Speed .differs", 0);

    browser.tab("Machines");
    browser.see(".slow", "400 GFLOPS, against 990 GFLOPS, the median of 3 such devices");

    browser.tab("Reports");
    browser.click("node-3.json");
    browser.see(".measured", "1 failed, 1 skipped");
    browser.see(".measured .speeds", "990 GFLOPS");
    browser.click("The other tests");
    browser.see(".measured details", "no <b>fp16</b>");

    browser.tab("Coverage");
    browser.see(".self-tests .share", "66%");
    browser.click_in(".self-tests", "1 failed");
    browser.tab("Devices");
    browser.see_devices(&["Card"]);
}
