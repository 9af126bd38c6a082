use clreport_shared::compare::{Comparison, Filter, Mark};
use clreport_shared::export::{self, Options, Summary};
use clreport_shared::report::Report;
use clreport_shared::requirements::{Requirement, verdict};
use serde_json::{Value as Json, json};

use crate::{columns, comparison, gpu};

const HOSTILE: &str =
    "=cmd|' /C calc'!A0;@x <script>alert(1)</script> [a](http://e.example) `x` @user #12 \u{1b}[2J\u{9b}\u{202e}\nnext";

fn differences() -> Options {
    Options { filter: Filter { differences_only: true, search: String::new() }, exact_values: false }
}

fn two_sizes() -> Comparison {
    comparison(&[gpu(json!({})), gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": 8u64 << 30 }))])
}

fn hostile() -> Report {
    gpu(json!({ "CL_DEVICE_NAME": HOSTILE, "CL_DEVICE_EXTENSIONS": [HOSTILE], HOSTILE: 1 }))
}

fn without_colours(text: &str) -> String {
    ["\u{1b}[0m", "\u{1b}[1m", "\u{1b}[2m", "\u{1b}[33m"].iter().fold(text.into(), |text, code| text.replace(code, ""))
}

#[test]
fn each_format_shows_the_difference() {
    let (comparison, options) = (two_sizes(), differences());
    let cases = [
        (
            export::markdown(&comparison, &options),
            "| Global memory `CL_DEVICE_GLOBAL_MEM_SIZE` | 4 GiB | **8 GiB (×2)** |\n",
        ),
        (
            export::csv(&comparison, &options),
            "\nMemory,CL_DEVICE_GLOBAL_MEM_SIZE,Global memory,bytes,yes,4294967296,8589934592\n",
        ),
        (export::html(&comparison, &options), "<td class=\"differs\" title=\"8589934592 bytes\">8 GiB (×2)</td>"),
        (
            without_colours(&export::text(&comparison, &options, 80)),
            "\nCL_DEVICE_GLOBAL_MEM_SIZE   4 GiB         * 8 GiB (×2)\n",
        ),
    ];
    for (output, expected) in cases {
        assert!(output.contains(expected) && !output.contains("CL_DEVICE_VENDOR"), "{output}");
    }
    let document: Json = serde_json::from_str(&export::json(&comparison, &options)).unwrap();
    assert_eq!(document["differences"], 1);
    assert_eq!(
        document["rows"][0]["cells"][1],
        json!({ "state": "value", "value": 8u64 << 30, "text": "8 GiB", "differs": true })
    );
}

#[test]
fn csv_names_the_baseline() {
    let csv = export::csv(&two_sizes(), &differences());
    assert!(csv.contains("\nColumns,,Held against,,no,baseline,Test GPU (r0)\n"), "{csv}");
}

#[test]
fn csv_quotes_commas_and_quotes() {
    let csv = export::csv(&comparison(&[gpu(json!({ "CL_DEVICE_VENDOR": "A, \"B\"" }))]), &Options::default());
    assert!(csv.contains(",no,\"A, \"\"B\"\"\"\n"), "{csv}");
}

#[test]
fn a_difference_that_rounding_hides_is_given_exactly() {
    let reports = [1, 2].map(|extra| gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": (4u64 << 30) + extra })));
    assert!(export::markdown(&comparison(&reports), &differences()).contains("**4.00 GiB (4294967298 bytes)**"));
    let reports = [0, 1].map(|less| gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": (1 << 20) - less })));
    assert!(export::markdown(&comparison(&reports), &differences()).contains("(1048575 bytes)**"));
}

#[test]
fn a_report_s_text_stays_text() {
    let (comparison, options) = (comparison(&[gpu(json!({})), hostile()]), Options::default());
    let markdown = export::markdown(&comparison, &options)
        + &export::summaries_as_markdown(&[Summary::new(HOSTILE, &hostile(), &[])], None);
    let (csv, html) = (export::csv(&comparison, &options), export::html(&comparison, &options));
    let text = without_colours(&export::text(&comparison, &options, 100));
    for output in [&markdown, &csv, &html, &text] {
        assert!(
            output.contains("calc") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !output.contains("\nnext"),
            "{output}"
        );
    }
    assert!(!export::json(&comparison, &options).contains(['\u{1b}', '\u{9b}']));
    for live in ["<script", "[a](", "http://", "cmd|", " `x`", "@user", "#12 "] {
        assert!(!markdown.contains(live), "{live} in {markdown}");
    }
    assert!(!html.contains("<script"));
    assert!(csv.split([',', ';', '\n']).all(|field| !field.trim_start_matches('"').starts_with(['=', '@'])), "{csv}");
}

#[test]
fn text_fits_the_terminal() {
    let reports: Vec<_> =
        (0..4).map(|index| gpu(json!({ "CL_DEVICE_NAME": "a long name ".repeat(index * 5) }))).collect();
    for width in [40, 60, 80, 100, 200] {
        let text = without_colours(&export::text(&comparison(&reports), &Options::default(), width));
        assert!(text.lines().all(|line| line.chars().count() <= width), "{width}:\n{text}");
    }
}

#[test]
fn markdown_fits_an_issue_and_says_what_it_leaves_out() {
    let with_extensions = |device: usize| {
        let names: Vec<_> = (0..3000).map(|index| format!("cl_test_{index}_{}", device % 2)).collect();
        gpu(json!({ "CL_DEVICE_NAME": "<".repeat(100_000), "CL_DEVICE_EXTENSIONS": names }))
    };
    let reports: Vec<_> = (0..20).map(with_extensions).collect();
    let markdown = export::markdown(&comparison(&reports), &Options::default());
    assert!(
        markdown.len() <= export::ISSUE_LIMIT && markdown.contains("4 more columns left out"),
        "{}",
        markdown.len()
    );
    let mut crowded = reports[0].clone();
    crowded.platforms = vec![crowded.platforms[0].clone(); 100];
    let summary = export::summaries_as_markdown(&[Summary::new("crowded", &crowded, &[])], None);
    assert!(summary.len() <= export::ISSUE_LIMIT && summary.contains("left out"));
}

#[test]
fn markdown_keeps_the_baseline_and_a_column_for_each_difference() {
    let with_driver = |index: usize| {
        gpu(json!({ "CL_DRIVER_VERSION": format!("535.{index}"), "CL_DEVICE_ERROR_CORRECTION_SUPPORT": index == 25 }))
    };
    let reports: Vec<_> = (0..30).map(with_driver).collect();
    let markdown = export::markdown(&Comparison::new(&columns(&reports), 29), &differences());
    for kept in ["| Test GPU (r25) | Test GPU (r29), baseline |", "| **yes** | no |", "14 more columns left out"] {
        assert!(markdown.contains(kept), "{kept} in {markdown}");
    }
}

#[test]
fn exports_carry_files_marks_and_verdicts() {
    let reports = [gpu(json!({})), gpu(json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_icd"] }))];
    let needs = [Requirement::parse("cl_khr_fp64").unwrap()];
    let mut columns = columns(&reports);
    for (column, mark) in columns.iter_mut().zip([Mark::Works, Mark::Fails]) {
        column.mark = Some(mark);
        column.verdict = Some(verdict(&needs, column.device().unwrap()));
    }
    columns[0].label = Some("Mine".into());
    let comparison = Comparison::new(&columns, 0);
    let markdown = export::markdown(&comparison, &differences());
    for line in
        ["| Files | r0 | r1 |", "| Marked as | works | fails |", "| Requirements | meets | fails: needs cl_khr_fp64"]
    {
        assert!(markdown.contains(line), "{line} in {markdown}");
    }
    let csv = export::csv(&comparison, &differences());
    for line in
        [",Files,,no,r0,r1\n", ",Marked as,,no,works,fails\n", ",Requirements,,no,meets,fails: needs cl_khr_fp64"]
    {
        assert!(csv.contains(line), "{line} in {csv}");
    }
}

#[test]
fn exports_follow_the_exact_values_setting() {
    let exact = Options { exact_values: true, ..Options::default() };
    let markdown = export::markdown(&two_sizes(), &exact);
    assert!(markdown.contains("| 4 GiB (4294967296 bytes) | **8 GiB (8589934592 bytes, ×2)** |"), "{markdown}");
    assert!(export::csv(&two_sizes(), &exact).contains(",CL_DEVICE_TYPE_GPU (0x4),"));
    assert!(export::csv(&two_sizes(), &Options::default()).contains(",GPU,GPU\n"));
}

#[test]
fn a_finding_of_many_machines_is_told_once() {
    let mut reports = vec![gpu(json!({ "CL_DEVICE_AVAILABLE": false })); 10];
    reports.insert(0, gpu(json!({})));
    let text = without_colours(&export::text(&comparison(&reports), &differences(), 200));
    assert_eq!(text.matches("Finding: ").count(), 1, "{text}");
    assert!(text.contains("10 reports against r0\n  Reports: r1, r2, r3, r4, r5, r6, r7, r8, r9, r10\n"), "{text}");
}
