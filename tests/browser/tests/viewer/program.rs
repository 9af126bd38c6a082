use clreport_browser_tests::*;
use serde_json::{Value, json};

/// A GPU on which `blur` made nine builds. Where its kernel's limit is below 1024, a launch and a build failed.
fn watched(name: &str, limit: u64) -> File {
    let (file, content) = gpu(name, json!({}));
    let mut dump: Value = serde_json::from_slice(&content).unwrap();
    let works = limit >= 1024;
    let limits = json!({ "CL_KERNEL_WORK_GROUP_SIZE": limit });
    let kernels = json!([{ "name": "blur", "properties": limits }]);
    let build =
        |number| json!({ "source": format!("source {number}"), "options": "-DN=4", "built": true, "kernels": kernels });
    let mut builds: Vec<Value> = (1..9).map(build).collect();
    builds
        .push(json!({ "source": "source 9", "built": works, "log": if works { "" } else { "2:3: error: <b>no</b>" } }));
    let mut platforms = dump["platforms"].clone();
    platforms[0]["devices"][0]["builds"] = builds.into();

    let place = json!({ "platform": 0, "device": 0 });
    let launch = json!({ "kernel": "blur", "global_size": [4096], "local_size": [1024], "kernel_properties": limits });
    let failures = [
        json!({ "call": "clGetDeviceInfo(CL_DEVICE_HALF_FP_CONFIG)", "error": "CL_INVALID_VALUE", "count": 1 }),
        json!({ "call": "clEnqueueNDRangeKernel", "error": "CL_INVALID_WORK_GROUP_SIZE", "count": 3, "device": place, "arguments": launch }),
        json!({ "call": "clWaitForEvents", "error": "CL_INVALID_EVENT", "count": 3 }),
    ];
    dump["program"] = json!({
        "name": "blur", "loader": "/usr/lib/libOpenCL.so.1", "exit_status": u8::from(!works), "platforms": platforms,
        "chosen": [place], "failures": failures[..if works { 1 } else { 3 }], "peak_allocation": 3 << 20,
    });
    (file, dump.to_string().into())
}

#[test]
fn a_report_shows_what_its_program_met() {
    let browser = Browser::with(&[watched("Small", 256)]);
    browser.tab("Reports");
    browser.see(".finding.error", "was launched with groups of 1024, but allows 256 here");
    browser.see(".report dl", "Peak allocation3 MiB");
    browser.see(".calls li", "global size 4096, groups of 1024, kernel's limit 256 · on Small · 3 times");
    browser.see(".calls li", "after clEnqueueNDRangeKernel had failed");
    browser.see(".build[open] .log", "error: <b>no</b>");
    browser.click("1 routine attempt");
    browser.see(".folded[open] .calls", "CL_DEVICE_HALF_FP_CONFIG");
    browser.click("8 more builds");
    browser.click_in(".folded .build", "buildssource 1 -DN=4");
    browser.see(".build[open] .kernel", "Largest work-group256");
    browser.resize(390, 800);
    crate::assert_readable(&browser, ".calls");
}

#[test]
fn a_run_that_works_is_compared_with_one_that_fails() {
    let browser = Browser::with(&[watched("Large", 1024), watched("Small", 256)]);
    browser.see("#section-Program", "exited with status 1");
    browser.see("#section-Program", "no failureCL_INVALID_WORK_GROUP_SIZE");
    browser.see("#section-Program", "does not build: 2:3: error: <b>no</b>");
}
