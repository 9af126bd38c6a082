//! Puts a report's text into a finding, where it must stay text.

use itertools::Itertools;

pub use crate::display::file_name;
use crate::display::{listed_up_to, printable, shortened};
use crate::report::secrets::OWN_NAME;
use crate::report::{Device, Platform, Subject};

const LONGEST_LIST: usize = 5;

/// Text to be read, between backticks. Never use it for part of a command.
pub fn code(text: &str) -> String {
    if text.is_empty() {
        return "`\"\"`".into();
    }
    format!("`{}`", printable(&shortened(text)).replace('`', "'"))
}

/// What a message shows, then the message.
pub fn quoting(shows: &str, line: &str) -> String {
    format!("{shows}: {}.", code(without_time(line)))
}

/// A compiler's line as code, without the folders of its file.
pub fn compiler_error(line: &str) -> String {
    let place = line.split_once("error").or(line.split_once("warning")).map_or("", |(place, _)| place);
    let shortened = without_time(&line[place.rfind(['/', '\\', '|']).map_or(0, |at| at + 1)..]).trim_start();
    // AMD's older compiler quotes the path, whose opening mark has gone with its folders.
    code(&shortened.trim_start_matches('"').replacen("\", line ", ", line ", 1))
}

/// A log's line without the date and the time before it.
pub fn without_time(line: &str) -> &str {
    let is_of_time = |c: char| c.is_ascii_digit() || "[]/-:., ".contains(c);
    let time = &line[..line.find(|c| !is_of_time(c)).unwrap_or(0)];
    // A compiler's `39:79:27: error` is a place, and no time.
    if time.matches(':').count() < 2 || line[time.len()..].starts_with("error") {
        return line;
    }
    let rest = &line[time.rfind([' ', ']']).map_or(0, |at| at + 1)..];
    rest.strip_prefix("AM] ").or(rest.strip_prefix("PM] ")).unwrap_or(rest)
}

/// Such as "`gfx1030` on `AMD Accelerated Parallel Processing`".
pub fn device_name(platform: &Platform, device: &Device) -> String {
    let device = device.name().map_or("A device".into(), code);
    match platform.name() {
        Some(platform) => format!("{device} on {}", code(platform)),
        None => device,
    }
}

pub fn setting(variable: &str, value: &str) -> String {
    code(&format!("{variable}={value}"))
}

/// Such as "`a`, `b` and `c`".
pub fn list(items: &[impl AsRef<str>]) -> String {
    joined(items.iter().map(|item| code(item.as_ref())).collect())
}

/// Such as "1, 2 and 3", for words that are safe as they are.
pub fn joined(words: Vec<String>) -> String {
    listed_up_to(LONGEST_LIST, &words)
}

/// One word of a shell command, which is never taken for an option and never holds a backtick.
pub fn shell(text: &str) -> String {
    // A masked home directory has to be expanded again.
    if let Some(rest) = text.strip_prefix("~/") {
        return format!("~/{}", quote_around_own_name(rest));
    }
    format!("{}{}", if text.starts_with('-') { "./" } else { "" }, quote_around_own_name(text))
}

fn quote_around_own_name(path: &str) -> String {
    if !path.split('/').contains(&OWN_NAME) {
        return quote(path);
    }
    let quoted = |part| match part {
        OWN_NAME => format!("\"{OWN_NAME}\""),
        "" => String::new(),
        _ => quote(part),
    };
    path.split('/').map(quoted).join("/")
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
        if is_bare(byte) {
            quoted.push(byte.into());
        } else {
            quoted += &format!("\\{byte:03o}");
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_no_more_than_they_need() {
        let cases = [
            ("/etc/OpenCL/vendors/a.icd", "/etc/OpenCL/vendors/a.icd"),
            ("~/my drivers/a.icd", "~/'my drivers/a.icd'"),
            ("/scratch/$USER/my lib/$USERS", "/scratch/\"$USER\"/'my lib'/'$USERS'"),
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
