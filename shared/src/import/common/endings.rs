//! The lines with which a shell or a debugger says that a program crashed or was interrupted.

use super::signals::SIGNALS;
use crate::report::Failure;

/// No such line is longer.
const LONGEST_ENDING: usize = 300;

/// What debuggers and fish print before a signal's name.
const BEFORE_SIGNAL_NAME: [&str; 5] = [
    "received signal ",
    "terminated with signal ",
    "terminated by signal ",
    "stop reason = signal ",
    "Process terminating with default action of signal ",
];

pub struct Ending<'a> {
    pub failure: Failure,
    /// The command that ended, if the line names it.
    pub command: Option<&'a str>,
}

impl Ending<'_> {
    pub fn names_clinfo(&self) -> bool {
        self.command.is_some_and(|command| command.contains("clinfo"))
    }

    pub fn may_be_of_clinfo(&self) -> bool {
        self.command.is_none() || self.names_clinfo()
    }
}

/// How a program ended, if the line says so. An interrupt or a `kill` means that somebody tired of waiting.
pub fn ending(text: &str) -> Option<Ending<'_>> {
    if text.starts_with("^C") || text == "Terminated" {
        return Some(Ending { failure: Failure::Timeout, command: None });
    }
    if text.len() > LONGEST_ENDING {
        return None;
    }
    by_signal_name(text).or_else(|| by_words(text))
}

/// As in `fish: Job 1, 'clinfo' terminated by signal SIGSEGV` and `Thread 1 "clinfo" received signal SIGSEGV`.
fn by_signal_name(text: &str) -> Option<Ending<'_>> {
    // fish translates its sentence, but not the signal's name.
    if !text.contains("SIG") || !(text.starts_with("fish:") || BEFORE_SIGNAL_NAME.iter().any(|it| text.contains(it))) {
        return None;
    }
    let failure = match SIGNALS.iter().find(|signal| text.contains(signal.name)) {
        Some(signal) => Failure::Crash(signal.name.into()),
        None if text.contains("SIGINT") => Failure::Timeout,
        None => return None,
    };
    Some(Ending { failure, command: text.split(['\'', '"', '“', '”', '„']).nth(1) })
}

/// As in `Segmentation fault (core dumped)`, `zsh: abort  clinfo` and `run.sh: line 3: 4711 Aborted  clinfo`.
fn by_words(text: &str) -> Option<Ending<'_>> {
    let message = without_shell_prefix(text);
    let has_prefix = message.len() < text.len();
    for signal in &SIGNALS {
        for words in signal.words {
            if let Some(rest) = strip_prefix_ignoring_case(message, words)
                && let Some(command) = command_after_words(rest, has_prefix)
            {
                let command = Some(command).filter(|command| !command.is_empty());
                return Some(Ending { failure: Failure::Crash(signal.name.into()), command });
            }
        }
    }
    // Bash leaves these words in English in many languages.
    let is_short = message.split(' ').count() <= 5;
    (is_short && text.ends_with("(core dumped)"))
        .then(|| Ending { failure: Failure::Crash("core dumped".into()), command: None })
}

/// Drops a shell's or script's name, a job number and a process id.
fn without_shell_prefix(text: &str) -> &str {
    if let Some(rest) = text.strip_prefix("zsh:") {
        return rest.trim_start();
    }
    let mut rest = text;
    if text.starts_with('[') {
        rest = text.split_once(']').map_or(text, |(_, after_job)| after_job);
    } else if let Some((script, after)) = text.split_once(": line ")
        && !script.contains(' ')
    {
        rest = after;
    }
    rest.trim_start_matches(|c: char| c.is_ascii_digit() || " \t+-:".contains(c))
}

/// The command after a signal's words, which may be empty. `None` if the words turn out to start a sentence.
fn command_after_words(rest: &str, has_prefix: bool) -> Option<&str> {
    // macOS adds the signal's number, and most shells a remark in brackets on the core dump.
    let mut command = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c.is_whitespace());
    while command.starts_with(['(', '（']) {
        command = command.rsplit_once([')', '）'])?.1.trim_start();
    }
    if command.is_empty() || command == "." {
        return Some("");
    }
    let before_command = &rest[..rest.len() - command.len()];
    let is_set_apart = before_command.contains("  ") || before_command.contains([')', '）', '\t']);
    let starts_with_clinfo = command.split(' ').next().is_some_and(|program| program.ends_with("clinfo"));
    let is_command = !before_command.is_empty() && (has_prefix || is_set_apart || starts_with_clinfo);
    is_command.then_some(command)
}

fn strip_prefix_ignoring_case<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (found, rest) = text.split_at_checked(start.len())?;
    found.eq_ignore_ascii_case(start).then_some(rest)
}

/// Where a shell's word of a crash starts, at the end of a line that the crash cut short.
pub fn glued_crash(text: &str) -> Option<usize> {
    let before_remark = match text.rsplit_once(['(', '（']) {
        Some((before, _)) if text.ends_with([')', '）']) => before.trim_end(),
        _ => text,
    };
    let mut all_words = SIGNALS.iter().flat_map(|signal| signal.words).chain(&["^C"]);
    // A value may well end in a lower-case word such as `abort`.
    let words = all_words.find(|words| before_remark.ends_with(**words) && !words.starts_with(char::is_lowercase))?;
    Some(before_remark.len() - words.len())
}
