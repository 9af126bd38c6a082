//! The empty page: what this is, and how to get the program and a report.

use yew::prelude::*;

use super::controls::{group, heading, paragraph, scroller};
use super::intake;
use crate::state::Dispatch;

const SOURCES: [(&str, &str, &str); 3] = [
    (
        "Get clreport",
        "cargo xtask dist",
        "No release is published yet. Ask whoever sent you here for a copy, or build one with Rust: this command, \
         in its source folder, makes the single file `target/dist/clreport`.",
    ),
    (
        "Make a dump",
        "clreport",
        "Run it on the machine in question. It writes one JSON file, even when a driver crashes, \
         and masks user and host names so that the file is safe to post.",
    ),
    (
        "Or use what you have",
        "clinfo > clinfo.txt",
        "Any `clinfo` output opens, also `--raw`, `--json` and AMD's, as do OpenCLCapsViewer's reports. \
         Paste a whole issue thread to open each report in it.",
    ),
];

const USES: [(&str, &str); 3] = [
    ("What is wrong?", "Each report leads with its faults, the evidence and the fix."),
    ("What differs?", "Devices stand side by side, and you can rank what sets the failing ones apart."),
    ("What can I rely on?", "Check your program's requirements on two devices or on ten thousand."),
];

pub fn welcome(dispatch: &Dispatch) -> Html {
    let source = |(title, command, advice): (&str, &'static str, &str)| {
        group("card", vec![subheading(title), html! { <pre>{ command }</pre> }, paragraph("", advice)])
    };
    let purpose = |(title, answer)| group("", vec![subheading(title), paragraph("", answer)]);
    let parts = vec![
        heading("See what OpenCL can do on a machine, and why it does not work"),
        paragraph("lead", "Open one report to read it, or several to compare them. Nothing is uploaded."),
        group(
            "dropzone",
            vec![
                paragraph("prompt", "Drop reports here, or paste them"),
                paragraph("", "Files, folders, `.zip` and `.gz`"),
                group("choices", vec![intake::choices(dispatch)]),
            ],
        ),
        group("sources", SOURCES.map(source).into()),
        group("uses", USES.map(purpose).into()),
    ];
    scroller("welcome", "Introduction", vec![group("column", parts)])
}

fn subheading(title: &str) -> Html {
    html! { <h3>{ title.to_string() }</h3> }
}
