//! What a shell prints: its prompts, and how a program ended.

use crate::report::Failure;

/// No command line that somebody typed is longer.
const LONGEST_COMMAND: usize = 300;

/// What shells print when a signal ends a program, and that signal.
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

/// Whether it is a command line that runs clinfo.
pub fn runs_clinfo(text: &str) -> bool {
    let Some((before, after)) = text.rsplit_once("clinfo") else { return false };
    if text.len() > LONGEST_COMMAND || ending(text).is_some() {
        return false;
    }
    let arguments = after.trim_start_matches(".exe").trim_end_matches(':');
    let has_only_options = arguments.is_empty() || [" -", " |", " 2>"].iter().any(|start| arguments.starts_with(start));

    let is_in_path = |c: char| !c.is_whitespace() && !"$#>%".contains(c);
    let before_path = before.trim_end_matches(is_in_path).trim_end();
    let previous_word = before_path.rsplit(' ').next().unwrap_or_default();
    let is_command = before_path.is_empty()
        || previous_word == "sudo"
        || previous_word.starts_with('~')
        || previous_word.contains('=')
        || previous_word.ends_with(['$', '#', '>', '%', '❯']);
    has_only_options && is_command
}

/// Whether it is plainly a shell's prompt, with any command.
pub fn runs_command(text: &str) -> bool {
    // Python's and conda's environments put their name first, in brackets.
    let mut words = text.split(' ').skip_while(|word| word.starts_with('(')).take(3);
    let first = words.next().unwrap_or_default();
    let ends_prompt = |word: &str| word.ends_with(['$', '#', '%']);
    let names_a_user = first.contains('@') && !first.contains('"') && (ends_prompt(first) || words.any(ends_prompt));
    names_a_user || ["$", "❯"].contains(&first) || text.starts_with("PS C:")
}

/// Whether it is a prompt, or something that is either a prompt or a comment.
pub fn is_prompt(text: &str) -> bool {
    runs_command(text) || text.starts_with("# ") || text.starts_with("% ") || text.ends_with(" $")
}

/// How the program ended, if the line says so. An interrupt means that somebody tired of waiting.
pub fn ending(text: &str) -> Option<Failure> {
    if text.starts_with("^C") {
        return Some(Failure::Timeout);
    }
    for (words, signal) in SIGNALS {
        let is_zsh = text.starts_with(['[', 'z']);
        let words = if is_zsh && words == "Aborted" { "abort " } else { words };
        // Shells may put their name, or a job number and a process id, first.
        let after_number = text.rsplit_once(|c: char| c.is_ascii_digit()).map(|(_, rest)| rest);
        let places = [Some(text), text.strip_prefix("zsh:"), after_number];
        if places.iter().flatten().any(|place| starts_with_ignoring_case(place.trim_start(), words)) {
            return Some(Failure::Crash(signal.into()));
        }
    }
    text.ends_with("(core dumped)").then(|| Failure::Crash("core dumped".into()))
}

fn starts_with_ignoring_case(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start))
}

/// Where a shell's word of a crash starts, at the end of a line that the crash cut short.
pub fn glued_crash(text: &str) -> Option<usize> {
    let text = text.trim_end_matches(" (core dumped)");
    let mut endings = SIGNALS.iter().map(|&(words, _)| words).chain(["^C"]);
    endings.find_map(|words| text.strip_suffix(words)).map(str::len)
}
