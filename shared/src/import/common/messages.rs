//! Tells a program's messages from what people write around a report.

use super::shell;

/// clinfo prints this above the log of a build that failed.
pub const BUILD_LOG_HEADING: &str = "=== CL_PROGRAM_BUILD_LOG ===";

#[rustfmt::skip]
const WORDS_OF_TROUBLE: [&str; 24] = [
    "error", "fail", "cannot", "can't", "could not", "couldn't", "unable", "warning", "fatal", "abort", "fault",
    "not found", "no such", "denied", "unsupported", "no supported", "not support", "invalid", "exception",
    "no version information", "terminate called", "what():", "registered more than once", "_release_ver",
];

const PERSONAL_WORDS: [&str; 7] = ["i", "i'm", "i've", "my", "me", "we", "please"];

/// Whether it stands for lines that somebody left out, as `...` and `[snip]` do.
pub fn is_elision(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| c.is_ascii_punctuation() || c.is_whitespace() || c == '…');
    let has_dots = text.contains("..") || text.contains('…') || text.contains(". .");
    let words = ["snip", "snipped", "cut", "truncated", "omitted", "skipped"];
    (inner.is_empty() && has_dots) || words.iter().any(|word| inner.eq_ignore_ascii_case(word))
}

/// Whether it reads like a program's complaint and not like a person's.
pub fn is_message(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_personal = lower.split(' ').any(|word| PERSONAL_WORDS.contains(&word));
    !is_personal && !text.ends_with([':', '?']) && WORDS_OF_TROUBLE.iter().any(|word| lower.contains(word))
}

/// Whether a line that a program is known to have printed is worth keeping.
pub fn is_worth_keeping(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphabetic() || !c.is_ascii()) && !shell::is_prompt(text)
}
