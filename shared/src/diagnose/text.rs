//! Findings for a terminal.

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Finding, Severity};
use crate::display::printable;
use crate::report::Report;

const INDENT: &str = "  ";
/// Prose is hard to read in longer lines.
const WIDEST: usize = 100;

/// Each finding with an empty line after it, in colour, and wrapped when there is a width.
pub fn text(findings: &[Finding], width: Option<usize>) -> String {
    let width = width.map_or(usize::MAX, |width| width.min(WIDEST));
    let bold = Style::new().bold();
    let block = |Finding { id, severity, evidence, fix }: &Finding| {
        let colour = match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Blue,
        };
        let (style, word) = (colour.on_default().bold(), severity.word());
        let fix = paragraph(&format!("Fix: {fix}"), width).replacen("Fix:", &format!("{bold}Fix:{bold:#}"), 1);
        format!("{style}{word}{style:#}{bold}: {id}{bold:#}\n{}{fix}\n", paragraph(evidence, width))
    };
    findings.iter().map(block).collect()
}

/// The same, but with the notes only named.
pub fn brief(findings: &[Finding], width: Option<usize>) -> String {
    let (grave, notes) = findings.split_at(findings.partition_point(|finding| finding.severity != Severity::Note));
    let mut ids: Vec<_> = notes.iter().map(|note| note.id).collect();
    ids.dedup();
    let dim = Style::new().dimmed();
    let line = format!("{dim}`clreport doctor` explains these notes: {}{dim:#}\n", ids.join(", "));
    text(grave, width) + if notes.is_empty() { "" } else { &line }
}

/// Code between backticks is never broken, so that a command can be copied whole.
fn paragraph(text: &str, width: usize) -> String {
    let text = printable(text);
    let mut in_code = false;
    let words = text.split(|c| {
        in_code ^= c == '`';
        c == ' ' && !in_code
    });
    let code = AnsiColor::Cyan.on_default();
    let (mut out, mut column) = (String::from(INDENT), INDENT.len());
    for (index, word) in words.enumerate() {
        if index > 0 && column + 1 + word.width() > width {
            out = out + "\n" + INDENT;
            column = INDENT.len();
        } else if index > 0 {
            out.push(' ');
            column += 1;
        }
        column += word.width();
        for (index, part) in word.split('`').enumerate() {
            out += &if index % 2 == 1 { format!("`{code}{part}{code:#}`") } else { part.into() };
        }
    }
    out + "\n"
}

/// One line that counts the findings, and says how far a clean result can be trusted.
pub fn summary(report: &Report, findings: &[Finding]) -> String {
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let tally = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, severity.word()))
    });
    let tally = if findings.is_empty() { "No problems found".into() } else { tally.collect::<Vec<_>>().join(", ") };
    let mut devices = count(report.devices().count(), "device") + " listed";
    let alone = report.drivers.iter().flatten().filter(|driver| driver.only_alone);
    let hidden: BTreeSet<_> = alone.flat_map(|driver| &driver.platforms).collect();
    match report.devices().filter(|found| hidden.contains(&found.position.platform)).count() {
        0 => {}
        number => devices += &format!(" ({number} hidden from other programs)"),
    }
    let passed = report.devices().filter(|found| found.device.probe.as_ref().is_some_and(|probe| probe.verified));
    match passed.count() {
        _ if report.host.is_none() => format!("{tally}. {devices}; a dump from `clreport` would tell more."),
        0 => format!("{tally}. {devices}."),
        passed => format!("{tally}. {devices}; {passed} ran the test kernel correctly."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_wraps_but_commands_and_controls_stay_whole() {
        let wrapped = paragraph("Run `sudo apt install x` and then \u{1b}[2J log in.", 20);
        let expected = "  Run\n  `\u{1b}[36msudo apt install x\u{1b}[0m`\n  and then \\u{1b}[2J\n  log in.\n";
        assert_eq!(wrapped, expected);
    }
}
