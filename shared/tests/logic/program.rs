use clreport_shared::compare::{Comparison, Options};
use clreport_shared::export;
use clreport_shared::report::Report;
use serde_json::{Value as Json, json};

use crate::{columns, comparison, gpu};

/// A run in which `blur` has that limit and is launched with groups of 1024. `changes` replaces members.
fn run(limit: u64, changes: Json) -> Report {
    let kernel = |name, limit| json!({ "name": name, "properties": { "CL_KERNEL_WORK_GROUP_SIZE": limit } });
    let builds =
        json!([{ "source": "source 1", "built": true, "kernels": [kernel("blur", limit), kernel("copy", 64)] }]);
    let device = json!({ "properties": { "CL_DEVICE_NAME": "Test GPU" }, "builds": builds });
    let mut program = json!({
        "name": "blur", "loader": "/lib/libOpenCL.so.1", "exit_status": 0, "peak_allocation": 1024,
        "platforms": [{ "properties": { "CL_PLATFORM_NAME": "Test platform" }, "devices": [device] }],
        "chosen": [{ "platform": 0, "device": 0 }],
    });
    if limit < 1024 {
        let arguments = json!({ "kernel": "blur", "local_size": [1024] });
        program["exit_status"] = json!(1);
        program["failures"] = json!([
            { "call": "clEnqueueNDRangeKernel", "error": "CL_INVALID_WORK_GROUP_SIZE", "count": 1, "arguments": arguments },
        ]);
    }
    program.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Report { program: Some(serde_json::from_value(program).unwrap()), ..gpu(json!({})) }
}

fn differences(comparison: &Comparison) -> Vec<String> {
    let rows =
        comparison.sections.iter().filter(|section| section.title == "Program").flat_map(|section| &section.rows);
    let line = |row: &clreport_shared::compare::Row| {
        let cells: Vec<_> = row.cells.iter().map(|cell| cell.content.text()).collect();
        format!("{}: {}", row.full_label(), cells.join(" | "))
    };
    rows.filter(|row| row.differs).map(line).collect()
}

#[test]
fn a_run_that_works_is_set_against_one_that_fails() {
    let expected = [
        "Ending: exited with status 0 | exited with status 1",
        "clEnqueueNDRangeKernel (blur): no failure | CL_INVALID_WORK_GROUP_SIZE: kernel blur, groups of 1024",
        "Largest work-group (blur): 1024 | 256",
    ];
    let mut reports = [run(1024, json!({})), run(256, json!({}))];
    let compared = comparison(&reports);
    assert_eq!(differences(&compared), expected);
    assert!(compared.rows().all(|row| row.qualifier.as_deref() != Some("copy")));
    assert!(export::markdown(&compared, &Default::default()).contains("groups of 1024"));

    for report in &mut reports {
        report.platforms.clear();
    }
    assert_eq!(differences(&comparison(&reports)), expected);
}

#[test]
fn what_was_not_seen_is_no_difference() {
    let unwatched = json!({ "unwatched": "no-layers", "exit_status": 1, "platforms": null, "peak_allocation": null });
    let expected = ["Run: watched | not watched: its loader does not support layers"];
    assert_eq!(differences(&comparison(&[run(256, json!({})), run(1024, unwatched)])), expected);
    assert_eq!(differences(&comparison(&[run(256, json!({})), gpu(json!({}))])), [""; 0]);
    assert!(comparison(&[gpu(json!({}))]).sections.iter().all(|section| section.title != "Program"));
}

#[test]
fn only_machines_whose_programs_met_the_same_are_folded() {
    let reports = [run(1024, json!({})), run(2048, json!({})), run(1024, json!({})), gpu(json!({}))];
    let folded = Comparison::arranged(&columns(&reports), Options { fold: true, ..Default::default() });
    let sizes: Vec<_> = folded.layout.groups.iter().map(|group| group.files.len()).collect();
    assert_eq!(sizes, [2, 1, 1]);
    assert_eq!(differences(&folded), ["Largest work-group (blur): 1024 | 2048 | not recorded"]);
}

#[test]
fn the_one_failed_build_among_hundreds_gets_a_row() {
    let with_builds = |failing: usize| {
        let build =
            |number| json!({ "source": format!("source {number:03}"), "built": number != failing, "log": "error: no" });
        let builds: Vec<_> = (0..500).map(build).collect();
        run(1024, json!({ "platforms": [{ "devices": [{ "builds": builds }] }] }))
    };
    let compared = comparison(&[with_builds(500), with_builds(499)]);
    let expected = [
        "Builds: 500 builds, none failed | 500 builds, 1 failed",
        "Build (source 499): builds | does not build: error: no",
    ];
    assert_eq!(differences(&compared), expected);
}

#[test]
fn one_more_failure_among_thousands_gets_a_row_and_a_sentence() {
    let with_failures = |count: usize| {
        let failure = |number| {
            let arguments = json!({ "kernel": format!("k{number:04}") });
            json!({ "call": "clEnqueueNDRangeKernel", "error": "CL_OUT_OF_RESOURCES", "count": 1, "arguments": arguments })
        };
        run(1024, json!({ "failures": Json::from_iter((0..count).map(failure)) }))
    };
    let expected = ["clEnqueueNDRangeKernel (k1100): no failure | CL_OUT_OF_RESOURCES"];
    assert_eq!(differences(&comparison(&[with_failures(1100), with_failures(1101)])), expected);
    let layout = comparison(&[with_failures(0), with_failures(1)]).layout;
    let expected = ["Only in B, the program fails at clEnqueueNDRangeKernel of k0000 (CL_OUT_OF_RESOURCES)."];
    assert_eq!(layout.program_sentences(1, ("A", Some("B"))), expected);
}

#[test]
fn what_could_not_be_compared_is_said_beside_no_differences() {
    let overflowed = || run(1024, json!({ "overflowed": true }));
    let capture = json!({ "launches": [{ "kernel": "blur", "device": "GPU", "input": "1", "output": "2" }] });
    let captured = || Report { capture: serde_json::from_value(capture.clone()).unwrap(), ..run(1024, json!({})) };
    let cases = [
        ([run(1024, json!({})), overflowed()], "overflowed"),
        ([overflowed(), run(1024, json!({}))], "overflowed"),
        ([overflowed(), overflowed()], "overflowed"),
        ([captured(), captured()], "Only the captured launches"),
    ];
    for (reports, words) in cases {
        for fold in [false, true] {
            let compared = Comparison::arranged(&columns(&reports), Options { fold, ..Options::default() });
            let text = export::text(&compared, &Default::default(), 200);
            assert!(text.contains(words), "{text}");
        }
    }
}
