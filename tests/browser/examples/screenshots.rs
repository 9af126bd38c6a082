//! Makes the pictures in `docs/images` from the bundled samples and the fixtures.

use std::fs;

use clreport_browser_tests::{Browser, sample};
use clreport_tests::root;

fn main() {
    let folder = root().join("docs/images");
    fs::create_dir_all(&folder).unwrap();
    let browser = Browser::with(&[]);
    let shoot = |name: &str| {
        browser.settle();
        browser.see_count(".toast", 0);
        browser.devtools("Input.dispatchMouseEvent", serde_json::json!({ "type": "mouseMoved", "x": 0, "y": 0 }));
        fs::write(folder.join(format!("{name}.png")), browser.screenshot()).unwrap();
    };
    browser.resize(1500, 1000);
    browser.click("Try the samples");
    browser.see_count(".comparison", 1);
    shoot("compare");

    browser.resize(1440, 680);
    browser.pick(&["nvidia-h100.txt", "nvidia-h200-and-pocl.txt"].map(sample));
    browser.tab("Devices");
    browser.fill("Filter", "vendor has nvidia");
    browser.click("all work");
    browser.fill("Filter", "cpu and not vendor has nvidia");
    browser.click("all fail");
    browser.fill("Filter", "memory >= 1GiB");
    shoot("devices");
    browser.fill("Filter", "");
    browser.tab("Works or fails");
    shoot("works-or-fails");
    browser.tab("Requirements");
    browser.click("chipstar");
    shoot("requirements");
    browser.prefer("dark");
    browser.tab("Coverage");
    shoot("coverage");
    browser.prefer("light");
    browser.tab("Reports");
    browser.click_in("tr:has(.badge.error)", "");
    shoot("report");
}
