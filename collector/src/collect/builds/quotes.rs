//! Takes the lines of source out of a compiler's messages, so that a dump can be posted without them.

use std::collections::HashSet;

use super::SourceFile;

/// Drops each line that is one of the files' own, and each that a compiler marks as a quotation, which covers
/// included files and shortened lines.
pub fn without_quotes(messages: &str, files: &[SourceFile]) -> String {
    let source_lines: HashSet<&str> = files.iter().flat_map(|file| file.text.lines()).map(str::trim).collect();
    let mut kept = String::new();
    let mut lines = messages.lines().peekable();
    while let Some(line) = lines.next() {
        let is_underlined = lines.peek().is_some_and(|next| is_underline(next));
        if !(is_underlined || is_underline(line) || has_margin(line) || source_lines.contains(line.trim())) {
            kept += line;
            kept.push('\n');
        }
    }
    kept
}

/// Such as `    ~~^~~`.
fn is_underline(line: &str) -> bool {
    line.contains('^') && line.chars().all(|c| matches!(c, '^' | '~' | ' ' | '\t'))
}

/// Such as `   12 | int x;`, as clang quotes since version 17.
fn has_margin(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    after_number.starts_with('|') && after_number.len() < line.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_stay_and_quotations_go() {
        let text = "kernel void f() {\n  secret(1);\n}\n".into();
        let file = SourceFile { name: "f.cl".into(), sha256: "".into(), text, folder: ".".into(), options: "".into() };
        let message = "<kernel>:2:3: error: unknown name\n";
        let quotations = [
            ("a line of the file", "secret(1);\n"),
            ("an included or shortened line", "  ...hidden(2);\n  ~~~^~~\n"),
            ("with a margin", "    2 |   hidden(2);\n      |   ^\n      |   suggestion\n"),
        ];
        for (case, quotation) in quotations {
            let log = format!("{message}{quotation}1 error generated.\n");
            let kept = without_quotes(&log, std::slice::from_ref(&file));
            assert_eq!(kept, format!("{message}1 error generated.\n"), "{case}");
        }
    }
}
