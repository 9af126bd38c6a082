//! Has the compiler measure the `constant` arrays that a source defines, since no driver reports their size.
//!
//! A macro may stand for `constant`, so every array or structure with values gets an assertion, and the compiler
//! knows its address space. That goes right after the definition, where it is subject to the same `#if`.

use std::ops::Range;

use crate::protocol::settings::LARGE_CONSTANT;

/// Goes before a source with assertions. Only the size of what these return is used.
pub const PRELUDE: &str = "\
char __attribute__((overloadable)) clreport_space(__constant const volatile void *);
short __attribute__((overloadable)) clreport_space(__global const volatile void *);
short __attribute__((overloadable)) clreport_space(__private const volatile void *);
";

pub fn shows_excess(log: &str) -> bool {
    log.lines().any(|line| line.contains("error:") && line.contains(LARGE_CONSTANT))
}

pub fn assertion(name: &str, limit: u64) -> String {
    format!("; _Static_assert(sizeof({name}) <= {limit}u || sizeof(clreport_space(&{name})) > 1, \"{LARGE_CONSTANT}\")")
}

pub fn with_assertions(source: &[u8], limit: u64) -> Vec<u8> {
    let mut checked = Vec::new();
    let mut copied = 0;
    for (name, end) in definitions(source, 0) {
        checked.extend(source.get(copied..end).unwrap_or_default());
        checked.extend(assertion(&String::from_utf8_lossy(name), limit).bytes());
        copied = end;
    }
    checked.extend(source.get(copied..).unwrap_or_default());
    checked
}

/// How much has been read of one name in `TYPE NAME[…] = …, NAME = {…};`.
#[derive(Clone, Copy)]
enum Read<'a> {
    Nothing,
    Name(&'a [u8]),
    /// `NAME[…]`, after a type or a comma.
    Array(&'a [u8]),
    /// `NAME =`, which a list in braces makes a definition.
    Assigned(&'a [u8]),
    /// With the number of brackets that are open.
    Values(usize),
}

/// Each name from `start` on, with the place where its statement ends. Whatever has another shape is passed over.
fn definitions(source: &[u8], start: usize) -> Vec<(&[u8], usize)> {
    let (mut found, mut names) = (Vec::new(), Vec::new());
    let (mut read, mut follows_type) = (Read::Nothing, false);
    let (mut previous, mut previous_end) = (&b""[..], start);
    for place in without_attributes(Tokens { source, at: start }) {
        let token = source.get(place.clone()).unwrap_or_default();
        read = match (read, token) {
            (Read::Values(_), _) if token.starts_with(b"#include") => read,
            // What follows another directive may belong to another branch than what came before it.
            (_, [b'#', ..]) => {
                // Only at the top, so that no source can nest this call.
                if start == 0 && token.starts_with(b"#define") {
                    let whole_macro = source.get(..place.end).unwrap_or_default();
                    found.extend(definitions(whole_macro, place.start.saturating_add("#define".len())));
                }
                names.clear();
                Read::Nothing
            }
            (_, b";") => {
                found.extend(names.drain(..).map(|name| (name, previous_end)));
                Read::Nothing
            }
            (Read::Values(0), b",") => Read::Nothing,
            (Read::Values(open), b"{" | b"(") => Read::Values(open.saturating_add(1)),
            (Read::Values(open), b"}" | b")") => Read::Values(open.saturating_sub(1)),
            (Read::Values(_), _) => read,
            (Read::Name(name), b"[") if follows_type => Read::Array(name),
            (Read::Name(name), b"=") => Read::Assigned(name),
            (Read::Assigned(name), b"{") => {
                names.push(name);
                Read::Values(1)
            }
            (Read::Array(name), b"=") => {
                names.push(name);
                Read::Values(0)
            }
            (Read::Array(_), b"," | b"{") => Read::Nothing,
            (Read::Array(_), _) => read,
            (_, b"else" | b"do" | b"return") => Read::Nothing,
            (_, [first, ..]) if is_in_word(*first) => {
                follows_type = matches!(read, Read::Name(_)) || !names.is_empty();
                Read::Name(token)
            }
            _ => Read::Nothing,
        };
        (previous, previous_end) = (token, place.end);
    }
    // A macro often leaves the `;` to its user.
    if let (Read::Values(0), b"}") = (read, previous) {
        found.extend(names.into_iter().map(|name| (name, previous_end)));
    }
    found
}

/// An `__attribute__((…))` may stand anywhere in a definition.
fn without_attributes(tokens: Tokens<'_>) -> impl Iterator<Item = Range<usize>> {
    let source = tokens.source;
    let mut open: Option<usize> = None;
    tokens.filter(move |place| {
        let is_outside = open.is_none();
        open = match (open, source.get(place.clone()).unwrap_or_default()) {
            (None, b"__attribute__") => Some(0),
            (Some(count), b"(") => Some(count.saturating_add(1)),
            (Some(count), b")") => count.checked_sub(1).filter(|&left| left > 0),
            _ => open,
        };
        is_outside && open.is_none()
    })
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A macro may join a name from parts, as in `name##_table`.
fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_in_word(byte) || byte == b'#').count()
}

/// The places of words, literals, whole directives and single signs, without spaces and comments.
struct Tokens<'a> {
    source: &'a [u8],
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let rest = self.source.get(self.at..)?;
            let (length, is_token) = match rest {
                [] => return None,
                [b'/', b'/', ..] => (length_up_to(rest, b'\n'), false),
                [b'/', b'*', inside @ ..] => {
                    let end = inside.windows(2).position(|pair| pair == b"*/")?;
                    (end.saturating_add("/**/".len()), false)
                }
                [b'#', ..] => (length_up_to(rest, b'\n'), true),
                [quote @ (b'"' | b'\''), ..] => (length_up_to(rest, *quote), true),
                [first, ..] if is_in_word(*first) => (word_length(rest), true),
                [first, ..] => (1, !first.is_ascii_whitespace() && *first != b'\\'),
            };
            let start = self.at;
            self.at = start.saturating_add(length);
            if is_token {
                return Some(start..self.at);
            }
        }
    }
}

/// With the closing byte or the line's end, whichever comes first without a backslash before it.
fn length_up_to(text: &[u8], closing: u8) -> usize {
    let mut is_escaped = false;
    for (place, &byte) in text.iter().enumerate().skip(1) {
        if !is_escaped && (byte == closing || byte == b'\n') {
            return place.saturating_add(1);
        }
        is_escaped = if is_escaped { byte == b'\r' } else { byte == b'\\' };
    }
    text.len()
}
