//! The builds of `--kernel` in comparisons, rankings, charts and requirements.

use clreport_shared::compare::DiffLine::{Added, Removed, Same, Skipped};
use clreport_shared::compare::{Comparison, Options, code_diff, code_versions};
use clreport_shared::report::Report;
use clreport_shared::requirements::{Outcome, Requirement};
use clreport_shared::triage::{charts, rank};
use serde_json::{Value as Json, json};

use crate::{columns, comparison, first, gpu};

fn with(builds: Json) -> Report {
    let mut report = gpu(json!({ "CL_DEVICE_LOCAL_MEM_SIZE": 32768 }));
    report.platforms[0].devices[0].builds = serde_json::from_value(builds).unwrap();
    report
}

fn built(local_memory: u64, code: &str, milliseconds: u64) -> Report {
    with(json!([{
        "source": "blur.cl", "options": "-DN=4", "built": true, "milliseconds": milliseconds, "log": format!("{milliseconds}"),
        "kernels": [{ "name": "blur", "properties": { "CL_KERNEL_LOCAL_MEM_SIZE": local_memory } }],
        "binary": { "format": "ptx", "size": 1, "code": code },
    }]))
}

fn failed() -> Report {
    with(json!([{ "source": "blur.cl", "options": "-DN=4", "built": false }]))
}

#[test]
fn outcomes_figures_and_code_are_differences_but_times_and_logs_are_not() {
    let cases = [
        (built(1024, "a", 99), vec![]),
        (with(json!([])), vec![]),
        (built(1025, "a", 1), vec!["Local memory (blur in blur.cl -DN=4)"]),
        (built(1024, "b", 1), vec!["Code (blur.cl -DN=4)"]),
        (failed(), vec!["Result (blur.cl -DN=4)"]),
    ];
    for (other, expected) in cases {
        let has_builds = !other.platforms[0].devices[0].builds.is_empty();
        let reports = [built(1024, "a", 1), other];
        let comparison = comparison(&reports);
        let section = comparison.sections.iter().find(|section| section.title == "Builds").unwrap();
        let differing: Vec<_> = section.rows.iter().filter(|row| row.differs).map(|row| row.full_label()).collect();
        assert_eq!(differing, expected);
        let folded = Comparison::arranged(&columns(&reports), Options { fold: true, ..Options::default() });
        assert_eq!(folded.layout.headings.len() == 1, has_builds && expected.is_empty(), "{expected:?}");
    }
}

#[test]
fn whatever_a_driver_says_of_a_kernel_is_compared() {
    let report = |kernel: Json| with(json!([{ "source": "a.cl", "built": true, "kernels": [kernel] }]));
    let plain = json!({ "name": "a", "properties": { "CL_KERNEL_WORK_GROUP_SIZE": 64 } });
    let required = json!({ "CL_KERNEL_WORK_GROUP_SIZE": 64, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE": [8, 8, 1] });
    let refused = json!({ "name": "a", "errors": { "CL_KERNEL_WORK_GROUP_SIZE": "CL_OUT_OF_RESOURCES" } });
    let cases = [
        (json!({ "name": "a", "properties": required }), "Required work-group (a in a.cl)"),
        (refused.clone(), "Failed queries (a in a.cl)"),
        (json!({ "name": "b" }), "Kernels (a.cl)"),
    ];
    for (kernel, expected) in cases {
        let comparison = comparison(&[report(plain.clone()), report(kernel)]);
        let differing: Vec<_> = comparison.rows().filter(|row| row.differs).map(|row| row.full_label()).collect();
        assert_eq!(differing, [expected]);
    }
    assert_eq!(Requirement::parse("builds").unwrap().outcome(first(&report(refused))), Outcome::Unknown);
}

#[test]
fn a_file_builds_though_its_binary_is_not_ready_in_time() {
    for (call, expected) in [("clGetProgramInfo", Outcome::Meets), ("clCreateKernelsInProgram", Outcome::Fails)] {
        let report = with(json!([{ "source": "a.cl", "built": true, "failed_call": call, "error": "timeout" }]));
        assert_eq!(Requirement::parse("builds").unwrap().outcome(first(&report)), expected);
    }
}

#[test]
fn a_call_that_fails_after_a_build_is_a_difference_and_leaves_its_fit_unknown() {
    let failed = json!({ "source": "a.cl", "built": true, "failed_call": "clGetProgramInfo", "error": "error -9999" });
    let reports = [with(json!([{ "source": "a.cl", "built": true }])), with(json!([failed]))];
    assert_eq!(comparison(&reports).differences(), 1);
    assert_eq!(Requirement::parse("builds").unwrap().outcome(first(&reports[1])), Outcome::Unknown);
}

#[test]
fn other_options_for_one_file_are_a_difference() {
    let report = |options| with(json!([{ "source": "a.cl", "options": options, "built": true }]));
    let comparison = comparison(&[report("-DN=4"), report("-DN=64")]);
    let differing: Vec<_> = comparison.rows().filter(|row| row.differs).map(|row| row.full_label()).collect();
    assert_eq!(differing, ["Options (a.cl)"]);
}

#[test]
fn devices_with_the_same_code_share_a_version() {
    assert_eq!(code_versions(&columns(&[built(0, "a", 1), built(0, "a", 2), failed()])), []);
    let files = code_versions(&columns(&[built(0, "a", 1), built(0, "a", 1), built(0, "b", 1)]));
    let origins: Vec<_> = files[0].versions.iter().map(|version| version.origin.as_str()).collect();
    assert_eq!(origins, ["Test GPU, driver 535.54.03 (r0)", "Test GPU, driver 535.54.03 (r2)"]);
}

#[test]
fn a_diff_shows_changes_in_their_context() {
    let code = |middle: &str| format!("a\nb\nc\nd\ne\n{middle}\nf\ng\nh\ni\n");
    let [c, d, e, f, g, h] = ["c", "d", "e", "f", "g", "h"].map(|line| Same(line.into()));
    let expected = [Skipped(2), c, d, e, Removed("x".into()), Added("y".into()), f, g, h, Skipped(1)];
    assert_eq!(code_diff(&code("x"), &code("y"), false), expected);
    assert_eq!(code_diff(&code("x"), &code("x"), false), []);
}

#[test]
fn only_the_numbers_of_registers_and_labels_can_be_ignored() {
    let cases = [
        ("@%p1 ld.f32 %f2, [%rd3+4];", "@%p7 ld.f32 %f12, [%rd5+4];", true),
        ("bra $L__BB0_2;", "bra $L__BB0_3;", true),
        ("%12 = OpLoad %3 %9", "%13 = OpLoad %3 %10", true),
        ("v_add_f32 v1, -v2, s[4:5]", "v_add_f32 v7, -v3, s[8:9]", true),
        ("ld.f32 %f2, [%rd3+4];", "ld.f32 %f2, [%rd3+8];", false),
        ("v_add_f32 v1, 1.0", "v_add_f16 v1, 1.0", false),
        ("v_add_f32 v1, v2", "v_add_f32 v1, s2", false),
    ];
    for (from, to, is_the_same) in cases {
        assert_eq!(code_diff(from, to, true).is_empty(), is_the_same, "{from}");
        assert!(!code_diff(from, to, false).is_empty());
    }
}

#[test]
fn outcomes_and_figures_are_ranked_and_counted() {
    let (small, large, failed, unbuilt) = (built(1024, "a", 1), built(2048, "a", 1), failed(), with(json!([])));
    let has_clue = |failing: &Report, words: &str| {
        rank(&[first(failing); 3], &[first(&small); 3]).clues.iter().any(|clue| clue.text.contains(words))
    };
    assert!(has_clue(&failed, "Has a problem with blur.cl -DN=4"));
    assert!(has_clue(&large, "Local memory of blur in blur.cl -DN=4"));
    assert!(!has_clue(&unbuilt, "blur"));

    let charts = charts(&[&small, &failed, &unbuilt, &large].map(first));
    let chart = charts.iter().find(|chart| chart.title == "Building blur.cl -DN=4").unwrap();
    let bars: Vec<_> = chart.bars.iter().map(|bar| (bar.label.as_str(), bar.devices.clone())).collect();
    assert_eq!(bars, [("builds", vec![0, 3]), ("does not build", vec![1])]);
    assert_eq!(chart.unknown, [2]);
}

#[test]
fn a_requirement_can_ask_that_a_file_builds() {
    let two = with(json!([{ "source": "a.cl", "built": true }, { "source": "b.cl", "built": false }]));
    let cases = [
        ("builds", built(1024, "", 1), Outcome::Meets),
        ("builds", built(32769, "", 1), Outcome::Fails),
        ("builds", with(json!([])), Outcome::Unknown),
        ("builds has 'blur.cl -DN=4'", failed(), Outcome::Fails),
        ("builds", two.clone(), Outcome::Fails),
        ("builds has a.cl", two.clone(), Outcome::Meets),
        ("builds has c.cl", two, Outcome::Unknown),
    ];
    for (text, report, expected) in cases {
        assert_eq!(Requirement::parse(text).unwrap().outcome(first(&report)), expected, "{text}");
    }
    assert!(Requirement::parse("builds != a.cl").unwrap_err().to_string().contains("builds has blur.cl"));
}

#[test]
fn no_number_of_files_kernels_or_tests_hides_a_difference() {
    let last_differs = |count: usize, item: &dyn Fn(usize, u64) -> Json| {
        [0, 1]
            .map(|last| Json::from_iter((1..=count).map(|number| item(number, if number == count { last } else { 0 }))))
    };
    let files = last_differs(3000, &|number, odd| json!({ "source": format!("{number:04}.cl"), "built": odd == 0 }));
    let kernels = last_differs(
        3000,
        &|number, odd| json!({ "name": format!("k{number:04}"), "properties": { "CL_KERNEL_LOCAL_MEM_SIZE": odd } }),
    );
    let namesakes =
        [true, false].map(|built| json!([{ "source": "a.cl", "built": built }, { "source": "a.cl", "built": true }]));
    let hashes = ["aa", "bb"].map(|hash| {
        json!([{ "source": "a.cl", "built": true, "binary": { "format": "ptx", "size": 1, "code_sha256": hash } }])
    });
    let tests = last_differs(
        600,
        &|number, odd| json!({ "name": format!("t{number}"), "outcome": if odd == 0 { "passed" } else { "skipped" } }),
    );
    let tested = |tests| {
        let mut report = with(json!([]));
        report.platforms[0].devices[0].tests = serde_json::from_value(tests).unwrap();
        report
    };
    let cases = [
        (files.map(with), "Result (3000.cl)"),
        (
            kernels.map(|all| with(json!([{ "source": "a.cl", "built": true, "kernels": all }]))),
            "Local memory (k3000 in a.cl)",
        ),
        (namesakes.map(with), "Result (a.cl)"),
        (hashes.map(with), "Code hash (a.cl)"),
        (tests.map(tested), "t600"),
    ];
    for (reports, expected) in cases {
        for fold in [false, true] {
            let comparison = Comparison::arranged(&columns(&reports), Options { fold, ..Options::default() });
            assert!(comparison.rows().any(|row| row.differs && row.full_label() == expected), "{expected}, {fold}");
        }
    }
}

#[test]
fn another_first_error_is_a_difference_and_another_temporary_file_is_not() {
    let failing = |log: &str| with(json!([{ "source": "blur.cl", "built": false, "log": log }]));
    let baseline = failing("/tmp/a1/input:3:1: error: expected ';'");
    for (log, differences) in [("/tmp/b2/input:3:1: error: expected ';'", 0), ("error: cannot open file", 1)] {
        assert_eq!(comparison(&[baseline.clone(), failing(log)]).differences(), differences, "{log}");
    }
}
