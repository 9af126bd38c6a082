//! Finds where a source defines arrays and structures with values, without expanding its macros.

use super::tokens::{self, is_in_word};

pub struct Definition<'a> {
    /// What stands in the name's place: a word, or a macro's call.
    pub head: &'a [u8],
    /// Whether a macro may make the type or the name.
    pub is_made_by_macro: bool,
    /// Where its statement ends.
    pub end: usize,
}

/// How much has been read of one name in `TYPE NAME[…] = …, NAME = {…};`.
#[derive(Clone, Copy)]
enum Read {
    Nothing,
    Head,
    /// `NAME[…`, with the number of brackets that are open.
    Size(usize),
    /// `NAME[…]`
    Array,
    /// `NAME =` or `NAME[…] =`, where only the values can show that it is a definition.
    Assigned,
    /// With the number of brackets that are open.
    Values(usize),
}

/// Whatever has another shape is passed over.
pub fn all(source: &[u8]) -> Vec<Definition<'_>> {
    from(source, 0)
}

fn from(source: &[u8], start: usize) -> Vec<Definition<'_>> {
    let (mut found, mut unfinished) = (Vec::new(), Vec::new());
    let (mut read, mut head, mut follows_type) = (Read::Nothing, 0..0, false);
    // For each open parenthesis, the start of the word before it, and whether that follows a type.
    let mut calls: Vec<Option<(usize, bool)>> = Vec::new();
    let (mut braces, mut says_constant) = (0_usize, false);
    let (mut previous, mut previous_end) = (&b""[..], start);
    for place in tokens::places(source, start) {
        let token = source.get(place.clone()).unwrap_or_default();
        let text = source.get(head.clone()).unwrap_or_default();
        let definition = Definition { head: text, is_made_by_macro: !follows_type || text.ends_with(b")"), end: 0 };
        let is_outside_functions = start == 0 && braces == 0 && calls.is_empty();
        read = match (read, token) {
            (Read::Values(_), _) if token.starts_with(b"#include") => read,
            // What follows another directive may belong to another branch than what came before it.
            (_, [b'#', ..]) => {
                // Only at the top, so that no source can nest this call.
                if start == 0 && token.starts_with(b"#define") {
                    let whole_macro = source.get(..place.end).unwrap_or_default();
                    found.extend(from(whole_macro, place.start.saturating_add("#define".len())));
                }
                unfinished.clear();
                Read::Nothing
            }
            (_, b";") => {
                found.extend(unfinished.drain(..).map(|it| Definition { end: previous_end, ..it }));
                says_constant = false;
                Read::Nothing
            }
            (Read::Values(0), b",") => Read::Nothing,
            (Read::Values(open), b"{" | b"(") => Read::Values(open.saturating_add(1)),
            (Read::Values(open), b"}" | b")") => Read::Values(open.saturating_sub(1)),
            (Read::Head | Read::Array, b"[") => Read::Size(1),
            (Read::Size(open), b"[") => Read::Size(open.saturating_add(1)),
            (Read::Size(1), b"]") => Read::Array,
            (Read::Size(open), b"]") => Read::Size(open.saturating_sub(1)),
            (Read::Values(_) | Read::Size(_), _) => read,
            (Read::Array, b"=") if follows_type => {
                unfinished.push(definition);
                Read::Values(0)
            }
            (Read::Head | Read::Array, b"=") => Read::Assigned,
            (Read::Assigned, b"{") => {
                unfinished.push(definition);
                Read::Values(1)
            }
            // The word may be a macro for a list.
            (Read::Assigned, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]) if is_outside_functions || says_constant => {
                unfinished.push(definition);
                Read::Values(0)
            }
            (_, b"{" | b"}") => {
                braces = if token == b"{" { braces.saturating_add(1) } else { braces.saturating_sub(1) };
                says_constant = false;
                Read::Nothing
            }
            (_, b"(") => {
                calls.push(matches!(read, Read::Head).then_some((head.start, follows_type)));
                if matches!(read, Read::Array) { read } else { Read::Nothing }
            }
            (_, b")") => match calls.pop() {
                Some(Some((name, call_follows_type))) => {
                    (head, follows_type) = (name..place.end, call_follows_type);
                    Read::Head
                }
                _ if matches!(read, Read::Array) => read,
                _ => Read::Nothing,
            },
            (Read::Array, b",") => Read::Nothing,
            (Read::Array, _) => read,
            (_, b"else" | b"do" | b"return" | b"if" | b"for" | b"while") => Read::Nothing,
            (_, [first, ..]) if is_in_word(*first) => {
                says_constant |= calls.is_empty() && matches!(token, b"constant" | b"__constant");
                follows_type = matches!(read, Read::Head) || !unfinished.is_empty();
                head = place.clone();
                Read::Head
            }
            _ => Read::Nothing,
        };
        (previous, previous_end) = (token, place.end);
    }
    // A macro often leaves the `;` to its user.
    if let (Read::Values(0), b"}") = (read, previous) {
        found.extend(unfinished.into_iter().map(|it| Definition { end: previous_end, ..it }));
    }
    found
}

/// The name in a text such as `constant int table[100]`.
pub fn name_in(declaration: &[u8]) -> Option<&[u8]> {
    let tokens = tokens::places(declaration, 0).filter_map(|place| declaration.get(place));
    let before_size = tokens.take_while(|&token| token != b"[");
    before_size.filter(|token| token.first().is_some_and(|&first| is_in_word(first))).last()
}
