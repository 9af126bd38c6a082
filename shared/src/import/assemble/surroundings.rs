//! Keeps what was printed just before and after a report: drivers' messages, and a shell's word of a crash.

use crate::import::common::line::PastedLine;
use crate::import::common::{messages, shell};
use crate::report::{Call, Failure, Incident, Loader, Report, Source, SourceFormat};

/// How far from a report its messages are looked for, in lines.
const REACH: usize = 100;

/// Keeps the messages that precede a report. After a prompt, every line is the program's.
pub fn keep_leading(report: &mut Report, lines: &[PastedLine], prompted: bool) {
    let is_kept = if prompted { messages::is_worth_keeping } else { messages::is_message };
    let near = &lines[lines.len().saturating_sub(REACH)..];
    let kept = near.iter().map(PastedLine::trimmed).filter(|text| is_kept(text));
    report.output.splice(..0, kept.map(String::from));
}

/// Keeps the messages that follow a report, and returns how the program ended if they say so.
pub fn keep_trailing(report: &mut Report, lines: &[PastedLine]) -> Option<Failure> {
    for text in lines.iter().take(REACH).map(PastedLine::trimmed) {
        if shell::is_prompt(text) {
            break;
        }
        if let Some(ending) = shell::ending(text)
            && !text.contains(" I ")
        {
            report.output.push(text.into());
            return Some(ending);
        }
        if messages::is_message(text) {
            report.output.push(text.into());
        }
    }
    None
}

/// The report of a clinfo that crashed, hung or found no loader before it printed anything.
pub fn failed_start(lines: &[PastedLine]) -> Option<Report> {
    let source = Source { format: SourceFormat::Clinfo, incomplete: true, ..Source::default() };
    let mut report = Report { source, ..Report::default() };
    if let Some(failure) = keep_trailing(&mut report, lines) {
        report.incidents.push(Incident { call: Call::clGetPlatformIDs, failure, ..Incident::default() });
    }
    if let Some(error) = report.output.iter().find_map(|text| missing_loader(text)) {
        report.loader = Some(Loader { error: Some(error.into()), ..Loader::default() });
    }
    report.source.warnings.push("clinfo stopped before it listed any platform.".into());
    (report.loader.is_some() || !report.incidents.is_empty()).then_some(report)
}

/// The system's words for a loader that it cannot find, if the line has them.
fn missing_loader(text: &str) -> Option<&str> {
    let (_, error) = text.split_once("error while loading shared libraries: ")?;
    error.starts_with("libOpenCL").then_some(error)
}
