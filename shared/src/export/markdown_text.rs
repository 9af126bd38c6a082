//! A report's text as GitHub Markdown that stays text, and the room that an issue has for it.

use crate::display::printable;

/// The most characters in the body of a GitHub issue. Counting bytes is on the safe side.
pub const ISSUE_LIMIT: usize = 65_536;
/// Leaves room for the closing remark, and for the user's own words.
pub(super) const BUDGET: usize = ISSUE_LIMIT - 2000;
const MAX_CELL: usize = 400;

/// An identifier, as code when it is a plain one.
pub(super) fn name(name: &str) -> String {
    let is_plain = (1..MAX_CELL).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain { format!("`{name}`") } else { escape(name) }
}

/// GitHub makes nothing of what is in a code span, so a command can be copied from it as it is.
pub(super) fn code(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'"))
}

/// A finding's words, whole, with its `code` kept as code.
pub(super) fn prose(text: &str) -> String {
    let mut out = String::new();
    for (index, part) in text.split('`').enumerate() {
        let is_code = index % 2 == 1 && !part.trim().is_empty();
        out += &if is_code { code(part) } else { inert(&printable(part)) };
    }
    out
}

/// One line of inert text, shortened if it is very long.
pub(super) fn escape(text: &str) -> String {
    let text = printable(text.trim());
    match text.char_indices().nth(MAX_CELL) {
        Some((end, _)) => inert(&text[..end]) + "…",
        None => inert(&text),
    }
}

fn inert(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_alphanumeric = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let follows =
        |at: usize, word: &str| String::from_iter(&chars[at.saturating_sub(word.len())..at]).eq_ignore_ascii_case(word);
    let mut out = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let is_before_space = chars.get(at + 1).is_none_or(|next| *next == ' ');
        let is_before_digit = chars.get(at + 1).is_some_and(char::is_ascii_digit);
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '|' => out += "&#124;",
            '_' if is_alphanumeric(at.checked_sub(1)) && is_alphanumeric(Some(at + 1)) => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => out.extend(['\\', c]),
            // GitHub makes mentions, links and emoji from text even when it is escaped. A word joiner stops that.
            '@' | '#' if !is_before_space => out += &format!("{c}&#8288;"),
            ':' if !is_before_space && !is_before_digit => out += ":&#8288;",
            '.' if follows(at, "www") => out += "&#8288;.",
            '-' if follows(at, "gh") && is_before_digit => out += "&#8288;-",
            _ => out.push(c),
        }
    }
    out
}
