use clreport_browser_tests::*;
use serde_json::json;

use crate::{controls, old_and_new};

/// `GPU 0` upwards, with 1 GiB more memory each. The odd ones have the newer driver and fp16.
fn fleet(size: u64) -> File {
    let device = |number: u64| {
        let (driver, extension) = if number % 2 == 1 { ("2.0", "cl_khr_fp16") } else { ("1.0", "cl_khr_icd") };
        let changes = json!({
            "CL_DEVICE_GLOBAL_MEM_SIZE": (number + 1) << 30,
            "CL_DRIVER_VERSION": driver,
            "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64", extension],
        });
        gpu(&format!("GPU {number}"), changes)
    };
    zip("fleet.zip", &Vec::from_iter((0..size).map(device)))
}

#[test]
fn the_list_filters_sorts_and_picks_the_columns() {
    let browser = Browser::with(&[fleet(12)]);
    browser.tab("Devices");
    browser.fill("Filter", "CL_DEVICE_GLOBAL_MEM_SIZ > 1");
    browser.see(".status .failed", "CL_DEVICE_GLOBAL_MEM_SIZE");
    browser.fill("Filter", "cl_khr_fp16 and CL_DEVICE_GLOBAL_MEM_SIZE >= 8GiB");
    browser.see_devices(&["GPU 7", "GPU 9", "GPU 11"]);
    browser.click_in("thead", "Memory");
    browser.click_in("thead", "Memory");
    browser.see_devices(&["GPU 11", "GPU 9", "GPU 7"]);
    browser.click("Compare those listed");
    browser.see_columns(&["GPU 11", "GPU 9", "GPU 7"]);
}

#[test]
fn a_thousand_devices_draw_few_elements_and_every_one_can_be_reached() {
    let browser = Browser::with(&[fleet(1000)]);
    let elements = || browser.run("return document.querySelectorAll('*').length", json!(null)).as_u64().unwrap();
    browser.see(".status", "1000 of 1000 devices");
    browser.run("document.querySelector('.devices').scrollTop = 1e6", json!(null));
    browser.see(".devices td.name", "GPU 999");
    assert!(elements() < 2000);
    browser.click("Compare those listed");
    browser.see_count("thead .title", 10);
    browser.click("Next columns");
    browser.see(".pager", "10–18 of 999");
    assert_eq!(browser.texts("thead .title")[..2], ["GPU 0", "GPU 10"]);
    assert!(elements() < 20_000);
}

#[test]
fn marks_rank_what_the_failing_devices_share() {
    let browser = Browser::with(&[fleet(24)]);
    browser.fill("Filter", "cl_khr_fp16");
    browser.see(".status", "12 of 24");
    browser.click("all fail");
    browser.tab("Works or fails");
    browser.click("Mark the rest as working");
    let best = browser.see(".clues tbody tr:first-child", "2.0");
    assert!(best.ends_with("12 of 120 of 12strong"), "{best}");
    browser.see(".clues tr", "Has cl_khr_fp16");
    browser.click("12 working");
    browser.see(".devices td.name", "GPU 0");
}

#[test]
fn two_marked_devices_prove_nothing_and_the_page_says_so() {
    let browser = Browser::with(&old_and_new());
    browser.click_in(&controls(1), "works");
    browser.click_in(&controls(2), "fails");
    browser.tab("Works or fails");
    browser.see(".caution", "could be chance");
}

#[test]
fn coverage_gives_shares_and_each_bar_lists_its_devices() {
    let browser = Browser::with(&[fleet(4)]);
    browser.tab("Coverage");
    browser.see("div.share", "cl_khr_fp64100%");
    browser.see("div.share", "cl_khr_fp1650%");
    browser.click("2 GiB – 3 GiB");
    browser.see_devices(&["GPU 1", "GPU 2"]);
    browser.go("back");
    browser.click_in("div.share:has([href*=fp16])", "2 without");
    browser.see_devices(&["GPU 0", "GPU 2"]);
    browser.click("Lacks cl_khr_fp16");
    browser.see_count(".devices td.name", 4);
}

#[test]
fn verdicts_come_from_typed_lines_a_file_or_a_profile() {
    let [old, new] = old_and_new();
    let browser = Browser::with(&[old, new, ("list.txt".into(), b"Platform #0: Acme\n `-- Device #0: Vague\n".into())]);
    browser.tab("Requirements");
    browser.fill("Requirements", "CL_DEVICE_GLOBAL_MEM_SIZE >= 6GiB");
    browser.see_all(".verdicts .badge", &["fails", "meets", "unknown"]);
    browser.see(".verdicts td", "4 GiB");
    browser.fill("Requirements", "CL_DEVICE_IMAGE_SUPORT");
    browser.see(".editor .failed", "CL_DEVICE_IMAGE_SUPPORT");
    browser.pick_in(".editor input", &[("needs.txt".into(), b"name: Mine\r\ncl_khr_fp64 # for doubles\r\n".into())]);
    browser.see_all(".verdicts .badge", &["meets", "fails", "unknown"]);
    browser.tab("Compare");
    browser.see(".reasons", "for doubles");
    browser.tab("Requirements");
    browser.click("chipstar");
    browser.see_all(".verdicts .badge", &["fails", "fails", "unknown"]);
}
