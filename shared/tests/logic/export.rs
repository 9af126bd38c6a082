use clreport_shared::compare::{Comparison, Filter};
use clreport_shared::export;
use clreport_shared::report::Report;
use serde_json::{Value as Json, json};

use crate::{comparison, gpu};

const HOSTILE: &str =
    "=cmd|' /C calc'!A0;@x <script>alert(1)</script> [a](http://e.example) `x` @user #12 \u{1b}[2J\u{9b}\u{202e}\nnext";

fn differences() -> Filter {
    Filter { differences_only: true, search: String::new() }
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
    let (comparison, filter) = (two_sizes(), differences());
    let cases = [
        (
            export::markdown(&comparison, &filter),
            "| Global memory `CL_DEVICE_GLOBAL_MEM_SIZE` | 4 GiB | **8 GiB (×2)** |\n",
        ),
        (
            export::csv(&comparison, &filter),
            "\nMemory,CL_DEVICE_GLOBAL_MEM_SIZE,Global memory,bytes,yes,4294967296,8589934592\n",
        ),
        (export::html(&comparison, &filter, None), "<td class=\"differs\" title=\"8589934592 bytes\">8 GiB (×2)</td>"),
        (
            without_colours(&export::text(&comparison, &filter, 80)),
            "\nCL_DEVICE_GLOBAL_MEM_SIZE   4 GiB         * 8 GiB (×2)\n",
        ),
    ];
    for (output, expected) in cases {
        assert!(output.contains(expected) && !output.contains("CL_DEVICE_VENDOR"), "{output}");
    }
    let document: Json = serde_json::from_str(&export::json(&comparison, &filter)).unwrap();
    assert_eq!(document["differences"], 1);
    assert_eq!(
        document["rows"][0]["cells"][1],
        json!({ "state": "value", "value": 8u64 << 30, "text": "8 GiB", "differs": true })
    );
}

#[test]
fn csv_quotes_commas_and_quotes() {
    let csv = export::csv(&comparison(&[gpu(json!({ "CL_DEVICE_VENDOR": "A, \"B\"" }))]), &Filter::default());
    assert!(csv.contains(",no,\"A, \"\"B\"\"\"\n"), "{csv}");
}

#[test]
fn a_difference_that_rounding_hides_is_given_exactly() {
    let reports = [1, 2].map(|extra| gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": (4u64 << 30) + extra })));
    assert!(export::markdown(&comparison(&reports), &differences()).contains("**4.00 GiB (4294967298 bytes)**"));
}

#[test]
fn a_report_s_text_stays_text() {
    let (comparison, filter) = (comparison(&[gpu(json!({})), hostile()]), Filter::default());
    let markdown = export::markdown(&comparison, &filter) + &export::markdown_summary(HOSTILE, &hostile());
    let (csv, html) = (export::csv(&comparison, &filter), export::html(&comparison, &filter, Some(HOSTILE)));
    let text = without_colours(&export::text(&comparison, &filter, 100));
    for output in [&markdown, &csv, &html, &text] {
        assert!(
            output.contains("calc") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !output.contains("\nnext"),
            "{output}"
        );
    }
    assert!(!export::json(&comparison, &filter).contains(['\u{1b}', '\u{9b}']));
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
        let text = without_colours(&export::text(&comparison(&reports), &Filter::default(), width));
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
    let markdown = export::markdown(&comparison(&reports), &Filter::default());
    assert!(
        markdown.len() <= export::ISSUE_LIMIT && markdown.contains("4 more columns left out"),
        "{}",
        markdown.len()
    );
    let mut crowded = reports[0].clone();
    crowded.platforms = vec![crowded.platforms[0].clone(); 100];
    let summary = export::markdown_summary("crowded", &crowded);
    assert!(summary.len() <= export::ISSUE_LIMIT && summary.contains("left out"));
}
