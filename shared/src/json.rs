//! JSON that reads well in an issue and in `git diff`.

use std::fmt::Write;

use serde::Serialize;

/// The longest compact text of an array or object that stays on one line.
const SHORT: usize = 100;

/// Indents by two spaces, but keeps short lists of scalars, and all lists of numbers, on one line.
/// Control characters are escaped, so the text is safe to print on a terminal.
pub fn pretty(value: &impl Serialize) -> String {
    let compact = compact(value);
    let bytes = compact.as_bytes();
    let mut out = String::with_capacity(compact.len() * 2);
    let new_line = |out: &mut String, depth: usize| {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", depth));
    };
    let (mut at, mut depth, mut inline) = (0, 0, false);
    while let Some(&byte) = bytes.get(at) {
        if byte == b'"' {
            let end = string_end(bytes, at);
            push_escaped(&mut out, &compact[at..end]);
            at = end;
            continue;
        }
        if matches!(byte, b']' | b'}') && !std::mem::take(&mut inline) {
            depth -= 1;
            new_line(&mut out, depth);
        }
        out.push(char::from(byte));
        match byte {
            b'[' | b'{' if fits_a_line(&bytes[at..]) => inline = true,
            b'[' | b'{' => {
                depth += 1;
                new_line(&mut out, depth);
            }
            b',' if !inline => new_line(&mut out, depth),
            b',' | b':' => out.push(' '),
            _ => {}
        }
        at += 1;
    }
    out.push('\n');
    out
}

pub fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the model has only string keys")
}

/// The index after the string that opens at `start`.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn fits_a_line(container: &[u8]) -> bool {
    let (mut at, mut has_text) = (1, false);
    while !(has_text && at > SHORT) {
        match container[at] {
            b'[' | b'{' => return false,
            b']' | b'}' => return true,
            b'"' => (at, has_text) = (string_end(container, at), true),
            _ => at += 1,
        }
    }
    false
}

/// JSON itself lets DEL and the C1 controls through.
fn push_escaped(out: &mut String, string: &str) {
    if string.bytes().all(|byte| byte < 0x7F) {
        return out.push_str(string);
    }
    for c in string.chars() {
        if c.is_control() {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn short_lists_stay_on_one_line_and_controls_are_escaped() {
        let value =
            json!({ "a": [1, 2], "b": [{ "c": "x\"]\u{9b}" }], "d": {}, "e": ["y".repeat(60), "z".repeat(60)] });
        let expected = format!(
            "{{\n  \"a\": [1, 2],\n  \"b\": [\n    {{\"c\": \"x\\\"]\\u009b\"}}\n  ],\n  \"d\": {{}},\n  \"e\": [\n    \
             \"{}\",\n    \"{}\"\n  ]\n}}\n",
            "y".repeat(60),
            "z".repeat(60)
        );
        assert_eq!(super::pretty(&value), expected);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&expected).unwrap(), value);
    }
}
