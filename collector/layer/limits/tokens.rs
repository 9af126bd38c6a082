//! Splits OpenCL C into tokens, without expanding its macros.

use std::ops::Range;

/// Where each token from `start` on stands. An `__attribute__((…))` may stand anywhere, and is left out.
pub fn places(source: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut open: Option<usize> = None;
    Tokens { source, at: start }.filter(move |place| {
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

pub fn is_in_word(byte: u8) -> bool {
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
