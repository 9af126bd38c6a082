//! Whatever is done to a report, reading it does not panic, and what is read survives as a dump.

use clreport_shared::import;
use clreport_shared::report::Report;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::{clean_reports, config};

const SPLINTERS: &[&str] = &[
    "",
    "\n",
    "\"",
    "{",
    "]",
    "é",
    "…",
    "```",
    "<br>",
    "&#x",
    "\u{1B}[",
    "0x",
    "-",
    "99999999999999999999",
    "^C",
    "\t",
];

#[test]
fn mangled_reports_give_an_error_or_a_sound_dump() {
    let texts = clean_reports();
    let edit = (any::<[Index; 3]>(), 0..200usize, select(SPLINTERS));
    let cases = (any::<Index>(), prop::collection::vec(edit, 1..20));
    let outcome = TestRunner::new(config(200)).run(&cases, |(which, edits)| {
        let mut bytes = which.get(&texts).clone().into_bytes();
        for ([place, donor, from], length, splinter) in edits {
            let (donor, place) = (donor.get(&texts).as_bytes(), place.index(bytes.len() + 1));
            let graft = donor[from.index(donor.len())..].iter().take(length / 2).chain(splinter.as_bytes());
            bytes.splice(place..bytes.len().min(place + length % 16), graft.copied());
        }
        if let Ok(reports) = import::read(&String::from_utf8_lossy(&bytes)) {
            prop_assert!(import::read(&reports.iter().map(Report::to_json).collect::<String>()) == Ok(reports));
        }
        Ok(())
    });
    outcome.unwrap();
}
