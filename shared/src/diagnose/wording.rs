//! Puts a report's text into a finding, where it must stay text.

use std::fmt::Write;

use crate::display::printable;

const LONGEST_QUOTE: usize = 300;
const LONGEST_LIST: usize = 5;

/// Text to be read, between backticks. Never use it for part of a command.
pub fn code(text: &str) -> String {
    let cut = text.char_indices().nth(LONGEST_QUOTE).map(|(at, _)| &text[..at]);
    let shown = printable(cut.unwrap_or(text)).replace('`', "'");
    format!("`{}{}`", if shown.is_empty() { "\"\"" } else { &shown }, if cut.is_some() { "…" } else { "" })
}

pub fn setting(variable: &str, value: &str) -> String {
    code(&format!("{variable}={value}"))
}

/// Such as "`a`, `b` and `c`".
pub fn list(items: &[&str]) -> String {
    let mut words: Vec<_> = items.iter().take(LONGEST_LIST).map(|item| code(item)).collect();
    if items.len() > LONGEST_LIST {
        words.push(format!("{} more", items.len() - LONGEST_LIST));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}

/// One word of a shell command, which is never taken for an option and never holds a backtick.
pub fn shell(text: &str) -> String {
    // A masked home directory has to be expanded again.
    if let Some(rest) = text.strip_prefix("~/") {
        return format!("~/{}", quote(rest));
    }
    format!("{}{}", if text.starts_with('-') { "./" } else { "" }, quote(text))
}

fn quote(text: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-+:,@".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_bare) {
        return text.into();
    }
    if !text.contains(['\'', '\\', '`']) && printable(text) == text {
        return format!("'{text}'");
    }
    // With every quote and backslash spelled as a number, a shell without `$'…'` still sees one inert word.
    let mut quoted = String::from("$'");
    for byte in text.bytes() {
        let _ = if is_bare(byte) { quoted.write_char(byte.into()) } else { write!(quoted, "\\{byte:03o}") };
    }
    quoted + "'"
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_no_more_than_they_need() {
        let cases = [
            ("/etc/OpenCL/vendors/a.icd", "/etc/OpenCL/vendors/a.icd"),
            ("~/my drivers/a.icd", "~/'my drivers/a.icd'"),
            ("$(reboot);", "'$(reboot);'"),
            ("a'`b`\n", r"$'a\047\140b\140\012'"),
            ("--force", "./--force"),
            ("", "''"),
        ];
        for (text, quoted) in cases {
            assert_eq!(shell(text), quoted);
        }
    }

    #[test]
    fn code_is_one_short_span() {
        assert_eq!(code("version `X' \u{1b}"), r"`version 'X' \u{1b}`");
        assert_eq!(code(&"é".repeat(400)), format!("`{}…`", "é".repeat(300)));
        assert_eq!(list(&["a", "b", "c", "d", "e", "f", "g"]), "`a`, `b`, `c`, `d`, `e` and 2 more");
    }
}
