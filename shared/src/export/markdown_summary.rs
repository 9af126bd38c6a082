//! One report's summary as GitHub Markdown: findings, devices, the machine and extensions.

use super::markdown_text::{BUDGET, escape, name};
use crate::diagnose::{Finding, findings};
use crate::display::printable;
use crate::evidence::{Fact, facts};
use crate::fleet::Field;
use crate::measured::{SpeedBar, speed_bars, test_tally};
use crate::report::{DeviceRef, Report, Subject};

const FIELDS: [Field; 8] = [
    Field::Name,
    Field::Platform,
    Field::Type,
    Field::Architecture,
    Field::Opencl,
    Field::Driver,
    Field::Memory,
    Field::ComputeUnits,
];

pub fn markdown_summary(title: &str, report: &Report) -> String {
    let cut = if report.source.incomplete { ", cut off before its end" } else { "" };
    let mut blocks = vec![format!("### {}\n\nFrom {}{cut}.\n\n", escape(title), escape(report.source.format.title()))];
    let findings = findings(report);
    blocks.extend(findings.iter().map(|finding| {
        let (evidence, fix) = (prose(&finding.evidence), prose(&finding.fix));
        format!("- **{}** `{}`: {evidence}\n  Fix: {fix}\n", finding.severity.word(), finding.id)
    }));
    blocks.extend(findings.iter().filter_map(reproducer));
    blocks.push(match report.devices().next() {
        Some(_) => format!(
            "\n| |{}\n|{}\n",
            FIELDS.map(|field| format!(" {} |", field.title())).concat(),
            "---|".repeat(FIELDS.len() + 1)
        ),
        None => "\nNo device is listed.\n".into(),
    });
    blocks.extend(report.devices().map(device_line));
    blocks.extend(report.devices().zip(speed_bars(report)).filter_map(|(at, bars)| measurements(at, &bars)));
    blocks.extend(machine(report));
    blocks.extend(report.devices().filter_map(extensions));
    let mut out = String::new();
    for block in blocks {
        if out.len() + block.len() > BUDGET {
            return out + "\nThe rest is left out to fit an issue; attach the dump.\n";
        }
        out += &block;
    }
    out
}

/// As an indented block, which no line of the source can end.
fn reproducer(finding: &Finding) -> Option<String> {
    let lines = finding.reproducer.as_ref()?.lines().map(|line| format!("    {}\n", printable(line)));
    Some(folded(&format!("Reproducer for {}", finding.id), &lines.collect::<String>()))
}

/// A finding's words, with its `code` kept as code.
fn prose(text: &str) -> String {
    let mut out = String::new();
    for (index, part) in text.split('`').enumerate() {
        let is_code = index % 2 == 1 && !part.trim().is_empty();
        if is_code {
            out += &format!("<code>{}</code>", escape(part));
            continue;
        }
        // Escaping trims the spaces that set the code apart.
        let before = if part.starts_with(' ') { " " } else { "" };
        let after = if part.len() > 1 && part.ends_with(' ') { " " } else { "" };
        out += &format!("{before}{}{after}", escape(part));
    }
    out
}

fn device_line(at: DeviceRef) -> String {
    let cells = FIELDS.map(|field| format!(" {} |", field.text(at).map_or("–".into(), |text| escape(&text))));
    format!("| {} |{}\n", at.position, cells.concat())
}

fn measurements(at: DeviceRef, bars: &[SpeedBar]) -> Option<String> {
    let mut lines = String::new();
    if let Some(tally) = test_tally(at.device) {
        lines += &format!("- Self-tests: {tally}\n");
    }
    for bar in bars {
        lines += &format!("- {}: {}\n", bar.measure.label(), escape(&bar.text));
    }
    (!lines.is_empty()).then(|| format!("\n**Measured on device {}**\n\n{lines}", at.position))
}

fn machine(report: &Report) -> Option<String> {
    let line = |fact: Fact| {
        let lines: Vec<_> = fact.lines.filter(|lines| !lines.is_empty())?.iter().map(|line| escape(line)).collect();
        Some(format!("- {}: {}\n", fact.label, lines.join("; ")))
    };
    let lines: String = facts(report).into_iter().filter_map(line).collect();
    (!lines.is_empty()).then(|| folded("Machine", &lines))
}

fn extensions(at: DeviceRef) -> Option<String> {
    let names: Vec<_> = at.device.extensions()?.names().map(name).collect();
    Some(folded(&format!("Extensions of device {} ({})", at.position, names.len()), &(names.join(" ") + "\n")))
}

fn folded(title: &str, content: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n\n{content}\n</details>\n")
}
