//! Summaries as one comment in GitHub's Markdown.

use itertools::Itertools;

use super::advice::{folded, folded_notes};
use super::devices::{Description, FIELDS, Run, Runs};
use super::suitability::Suitability;
use super::{MOST_ITEMS, Summary, Topic};
use crate::diagnose::Severity;
use crate::diagnose::verdict::Verdict;
use crate::display::machine::{Fact, facts};
use crate::display::{counted, first_few};
use crate::export::markdown_text::{BUDGET, code, escape, name};
use crate::report::{Report, SourceFormat, Subject};
use crate::requirements::Unmet;

const LEFT_OUT: &str = "Some of this is left out to fit a comment. `clreport view` shows it all.\n";

/// It fits a comment: the appendices give way first, and then the end. `download` is where to get clreport.
pub fn summaries_as_markdown(summaries: &[Summary], mut download: Option<&str>) -> String {
    // A request for evidence is needless beside evidence, and one is enough.
    let mut shown: Vec<&Summary> = summaries.iter().filter(|summary| !summary.has_only_words()).collect();
    if shown.is_empty() {
        shown.extend(summaries.first());
    }
    let has_problem = shown.iter().any(|summary| summary.has_problem());
    let mut room = Room { bytes: BUDGET, ran_out: false };
    let mut sections = Vec::new();
    for (index, summary) in shown.iter().enumerate() {
        let mut blocks = Vec::new();
        if shown.len() > 1 {
            blocks.push(format!("### Report {}: {}\n", index + 1, escape(&summary.source())));
        }
        if summary.is_of_later_comment() {
            blocks.push("This is about a later comment in the thread, and not about the opening post.\n".into());
        }
        if summary.has_problem() || summary.is_dump() || (index == 0 && !has_problem) {
            blocks.extend(summary.cause_and_next_step());
        }
        if !summary.is_dump() && blocks.iter().any(|block| block.contains("`clreport")) {
            blocks.extend(download.take().map(where_to_get));
        }
        blocks.extend(description(summary));
        if summary.leaves_problems_out {
            blocks.push("Another part of the text shows a different error, which this does not answer.\n".into());
        }
        sections.push(room.take(blocks));
    }
    for (section, summary) in sections.iter_mut().zip(shown).filter(|(_, summary)| summary.is_dump()) {
        section.extend(room.take(appendices(summary)));
    }
    let mut blocks = sections.concat();
    if room.ran_out {
        blocks.push(LEFT_OUT.into());
    }
    blocks.join("\n")
}

impl Summary<'_> {
    /// Those of one file's reports that a reply should tell of. Somebody who pastes several runs has one problem.
    pub fn worth_answering(mut of_one_file: Vec<Self>) -> Vec<Self> {
        let is_paste = |summary: &Self| !summary.is_dump() && summary.suitability.is_none();
        match of_one_file.iter().position(|summary| summary.has_problem() || summary.has_open_complaint()) {
            Some(first) if of_one_file.iter().all(is_paste) => {
                let mut answered = of_one_file.swap_remove(first);
                let mut of_others = of_one_file.iter().flat_map(Self::error_ids);
                answered.leaves_problems_out = of_others.any(|id| !answered.error_ids().contains(&id));
                vec![answered]
            }
            _ => of_one_file,
        }
    }

    fn error_ids(&self) -> impl Iterator<Item = &'static str> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error).map(|finding| finding.id)
    }
}

struct Room {
    bytes: usize,
    ran_out: bool,
}

impl Room {
    /// The blocks up to the first that does not fit, each with the empty line after it.
    fn take(&mut self, blocks: Vec<String>) -> Vec<String> {
        let mut taken = Vec::new();
        for block in blocks {
            self.ran_out |= block.len() >= self.bytes;
            if self.ran_out {
                break;
            }
            self.bytes -= block.len() + 1;
            taken.push(block);
        }
        taken
    }
}

fn where_to_get(address: &str) -> String {
    format!("You can get clreport at <{address}>.\n")
}

/// What the machine is. Whoever pasted a report has just shown all of it, so a paste gets only its devices.
fn description(summary: &Summary) -> Vec<String> {
    let mut blocks = Vec::new();
    if summary.report.source.format != SourceFormat::Messages {
        blocks.extend(summary.suitability.as_ref().map(verdict));
    }
    // Such a post is answered on its trouble, and its writer knows the devices.
    let has_trouble = !summary.is_dump()
        && (summary.has_open_complaint() || summary.report.program.is_some() || summary.has_problem());
    if !summary.devices.shown.is_empty() && !has_trouble {
        blocks.push(device_table(&summary.devices));
    }
    if !summary.is_dump() {
        return blocks;
    }
    let mut items: String = summary.machine.iter().map(|topic| item(topic.label, &topic.lines)).collect();
    for run in &summary.devices.shown {
        for Topic { label, lines } in &run.common.trials {
            items += &item(&format!("{label} on {}", run.positions()), lines);
        }
    }
    if let [ending, facts @ ..] = &summary.program[..] {
        items += &format!("- **Program:** {}\n", escape(ending));
        // Each starts with a label of ours, so none can start a heading or a list.
        items.extend(facts.iter().map(|fact| format!("  - {}\n", escape(fact))));
    }
    if !items.is_empty() {
        blocks.push(items);
    }
    blocks.push(parts(&summary.verdict()));
    blocks
}

fn parts(verdict: &Verdict) -> String {
    let lines =
        verdict.lines().into_iter().map(|line| format!("- **{}** – {}\n", line.state, escape(&line.to_string())));
    format!("What was examined:\n{}", String::from_iter(lines))
}

fn item(label: &str, lines: &[String]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| escape(line)).collect();
    format!("- **{label}:** {}\n", lines.join("; "))
}

fn verdict(suitability: &Suitability) -> String {
    let mut block = format!("**Verdict:** {}\n", escape(&suitability.answer));
    for run @ Run { common: device, .. } in &suitability.devices.shown {
        block += &format!("- {} {}: **{}**\n", run.positions(), escape(&device.name), device.verdict.outcome);
        for reason in first_few(device.verdict.unmet.iter().map(reason), MOST_ITEMS) {
            block += &format!("  - {reason}\n");
        }
    }
    if suitability.devices.left_out > 0 {
        block += &format!("- and {}\n", counted(suitability.devices.left_out, "more device"));
    }
    if !suitability.notes.is_empty() {
        block += &item("Remarks", &suitability.notes);
    }
    block
}

fn reason(unmet: &Unmet) -> String {
    let why = unmet.reason.as_ref().map(|reason| format!(" ({})", escape(reason))).unwrap_or_default();
    format!("needs {}{why}, but {}", code(&unmet.requirement), escape(&unmet.actual))
}

/// Without the columns that the report leaves empty.
fn device_table(devices: &Runs<Description>) -> String {
    let is_recorded = |&column: &usize| devices.shown.iter().any(|run| run.common.values[column].is_some());
    let columns: Vec<usize> = (0..FIELDS.len()).filter(is_recorded).collect();
    let titles: String = columns.iter().map(|&column| format!(" {} |", FIELDS[column].title())).collect();
    let mut table = format!("| | Device |{titles}\n|---|---|{}\n", "---|".repeat(columns.len()));
    for run @ Run { common: device, .. } in &devices.shown {
        table += &format!("| {} | {} |", run.positions(), escape(&device.name));
        for &column in &columns {
            table += &format!(" {} |", device.values[column].as_deref().map_or("–".into(), escape));
        }
        table.push('\n');
    }
    if devices.left_out > 0 {
        table += &format!("| | and {} |\n", counted(devices.left_out, "more device"));
    }
    table
}

fn appendices(summary: &Summary) -> Vec<String> {
    let (_, notes) = summary.leading_and_other_findings();
    [folded_notes(notes), all_about_the_machine(&summary.report), extensions(&summary.report)]
        .into_iter()
        .flatten()
        .collect()
}

fn all_about_the_machine(report: &Report) -> Option<String> {
    // Without a host, there is nothing that has not been said.
    report.host.as_ref()?;
    let line = |fact: Fact| Some(item(fact.label, &fact.lines.filter(|lines| !lines.is_empty())?));
    let lines: String = facts(report).into_iter().filter_map(line).collect();
    (!lines.is_empty()).then(|| folded("More about the machine", &lines))
}

fn extensions(report: &Report) -> Option<String> {
    let lists = report.devices().map(|at| {
        let names = at.device.extensions().map(|extensions| extensions.names().map(name).collect::<Vec<_>>());
        (at.position, names.unwrap_or_default())
    });
    let mut lines = String::new();
    for run in Runs::of(lists).shown.iter().filter(|run| !run.common.is_empty()) {
        lines += &format!("- **{}:** {}\n", run.positions(), run.common.join(" "));
    }
    (!lines.is_empty()).then(|| folded("Extensions", &lines))
}
