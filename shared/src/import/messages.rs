//! The lines around and within a report that are not part of it: prompts, drivers' messages and crashes.

use super::paste::Line;
use crate::report::{Call, Failure, Incident, Loader, Report, Source, SourceFormat};

pub const BUILD_LOG_HEADING: &str = "=== CL_PROGRAM_BUILD_LOG ===";

/// How far from a report its messages are looked for, in lines.
const REACH: usize = 100;

/// What shells print when a signal ends a program.
const SIGNALS: [(&str, &str); 8] = [
    ("Segmentation fault", "SIGSEGV"),
    ("Aborted", "SIGABRT"),
    ("Abort trap", "SIGABRT"),
    ("IOT instruction", "SIGABRT"),
    ("Bus error", "SIGBUS"),
    ("Illegal instruction", "SIGILL"),
    ("Floating point exception", "SIGFPE"),
    ("Trace/breakpoint trap", "SIGTRAP"),
];

#[rustfmt::skip]
const TROUBLE: [&str; 24] = [
    "error", "fail", "cannot", "can't", "could not", "couldn't", "unable", "warning", "fatal", "abort", "fault",
    "not found", "no such", "denied", "unsupported", "no supported", "not support", "invalid", "exception",
    "no version information", "terminate called", "what():", "registered more than once", "_release_ver",
];

/// Whether it is a command line that runs clinfo.
pub fn runs_clinfo(text: &str) -> bool {
    let Some(at) = text.rfind("clinfo").filter(|_| text.len() <= 300 && ending(text).is_none()) else { return false };
    let arguments = text[at + "clinfo".len()..].trim_start_matches(".exe").trim_end_matches(':');
    let takes_options = arguments.is_empty() || [" -", " |", " 2>"].iter().any(|start| arguments.starts_with(start));
    let before = text[..at].trim_end_matches(|c: char| !c.is_whitespace() && !"$#>%".contains(c)).trim_end();
    let word = before.rsplit(' ').next().unwrap_or_default();
    takes_options
        && (before.is_empty()
            || word == "sudo"
            || word.starts_with('~')
            || word.contains('=')
            || word.ends_with(['$', '#', '>', '%', '❯']))
}

/// Whether it is plainly a shell's prompt, with any command.
pub fn runs_command(text: &str) -> bool {
    let mut words = text.split(' ').skip_while(|word| word.starts_with('(')).take(3);
    let first = words.next().unwrap_or_default();
    let ends_prompt = |word: &str| word.ends_with(['$', '#', '%']);
    let names_a_user = first.contains('@') && !first.contains('"') && (ends_prompt(first) || words.any(ends_prompt));
    names_a_user || ["$", "❯"].contains(&first) || text.starts_with("PS C:")
}

/// Also what may be a comment.
pub fn is_prompt(text: &str) -> bool {
    runs_command(text) || text.starts_with("# ") || text.starts_with("% ") || text.ends_with(" $")
}

/// Whether it stands for lines that somebody left out.
pub fn is_elision(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| c.is_ascii_punctuation() || c.is_whitespace() || c == '…');
    let is_marked = text.contains("..") || text.contains('…') || text.contains(". .");
    let words = ["snip", "snipped", "cut", "truncated", "omitted", "skipped"];
    (inner.is_empty() && is_marked) || words.iter().any(|word| inner.eq_ignore_ascii_case(word))
}

/// Whether it reads like a program's complaint and not like a person's.
pub fn is_message(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_personal = lower.split(' ').any(|word| ["i", "i'm", "i've", "my", "me", "we", "please"].contains(&word));
    !is_personal && !text.ends_with([':', '?']) && TROUBLE.iter().any(|word| lower.contains(word))
}

/// How the program ended, if the line says so. An interrupt means that somebody tired of waiting.
pub fn ending(text: &str) -> Option<Failure> {
    if text.starts_with("^C") {
        return Some(Failure::Timeout);
    }
    // Shells put a job number and a process id first.
    let after_id = text.split_once(|c: char| c.is_ascii_digit()).map(|_| text.rsplit(|c: char| c.is_ascii_digit()));
    let places = [Some(text), text.strip_prefix("zsh:"), after_id.and_then(|mut parts| parts.next())];
    let says = |words: &str| {
        let words = if text.starts_with(['[', 'z']) && words == "Aborted" { "abort " } else { words };
        let starts =
            |place: &&str| place.trim_start().get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words));
        places.iter().flatten().any(starts)
    };
    let signal = SIGNALS.iter().find(|(words, _)| says(words)).map(|&(_, signal)| signal);
    signal
        .or_else(|| text.ends_with("(core dumped)").then_some("core dumped"))
        .map(|cause| Failure::Crash(cause.into()))
}

/// Where a shell's word of a crash starts, at the end of a line that the crash cut short.
pub fn glued_crash(text: &str) -> Option<usize> {
    let text = text.trim_end_matches(" (core dumped)");
    SIGNALS.iter().map(|signal| signal.0).chain(["^C"]).find_map(|words| text.strip_suffix(words)).map(str::len)
}

/// Keeps the messages that precede a report. After a prompt, every line is the program's.
pub fn keep_leading(report: &mut Report, lines: &[Line], prompted: bool) {
    let near = lines.iter().rev().take(REACH).map(Line::trimmed);
    let kept = near.filter(|text| if prompted { is_worth_keeping(text) } else { is_message(text) });
    let mut kept: Vec<String> = kept.map(Into::into).collect();
    kept.reverse();
    report.output.splice(..0, kept);
}

/// Keeps the messages that follow a report, and returns how the program ended if they say so.
pub fn keep_trailing(report: &mut Report, lines: &[Line]) -> Option<Failure> {
    for text in lines.iter().take(REACH).map(Line::trimmed).take_while(|text| !is_prompt(text)) {
        let ending = ending(text).filter(|_| !text.contains(" I "));
        if ending.is_some() || is_message(text) {
            report.output.push(text.into());
        }
        if ending.is_some() {
            return ending;
        }
    }
    None
}

/// Whether a line within a report is worth keeping.
pub fn is_worth_keeping(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphabetic() || !c.is_ascii()) && !is_prompt(text)
}

/// The report of a clinfo that crashed, hung or found no loader before it printed anything.
pub fn failed_start(lines: &[Line]) -> Option<Report> {
    let source = Source { format: SourceFormat::Clinfo, incomplete: true, ..Source::default() };
    let mut report = Report { source, ..Report::default() };
    let failure = keep_trailing(&mut report, lines);
    report.incidents.extend(failure.map(|failure| Incident {
        call: Call::clGetPlatformIDs,
        failure,
        ..Incident::default()
    }));
    let errors = report.output.iter().filter_map(|text| text.split_once("error while loading shared libraries: "));
    let error = errors.map(|(_, error)| error).find(|error| error.starts_with("libOpenCL"));
    report.loader = error.map(|error| Loader { error: Some(error.into()), ..Loader::default() });
    report.source.warnings.push("clinfo stopped before it listed any platform.".into());
    (report.loader.is_some() || !report.incidents.is_empty()).then_some(report)
}
