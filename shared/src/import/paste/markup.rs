//! Removes what Markdown, HTML, BBCode and terminals add to a line.
//!
//! Tags go only from a line's ends, so that markup in a value stays part of the value.

use std::borrow::Cow;

use super::Line;

/// Tags that enclose a whole paste.
const BLOCK_TAGS: [&str; 10] =
    ["pre", "details", "summary", "blockquote", "quote", "spoiler", "noformat", "highlight", "endhighlight", "code"];
const INLINE_TAGS: [&str; 9] = ["p", "br", "div", "span", "tt", "b", "font", "samp", "li"];
const LONGEST_TAG: usize = 200;

/// What escaping produces. HTML's whole table would add 13 KB to the page.
const ENTITIES: [(&str, char); 9] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("reg", '®'),
    ("trade", '™'),
    ("hellip", '…'),
];

/// A page's source may hold a whole report on one line.
pub fn split_at_breaks(line: &str) -> impl Iterator<Item = &str> {
    let is_one_of_many = |tag: &&str| line.matches(tag).nth(2).is_some();
    let holds_tags = line.contains('<') && !line.contains("\":");
    let tag = ["<br>", "<br/>", "<br />"].into_iter().filter(|_| holds_tags).find(is_one_of_many);
    tag.into_iter().flat_map(|tag| line.split(tag)).chain(tag.is_none().then_some(line))
}

/// Resolves escapes, and drops colours and characters that take no room.
pub fn decode(line: &str) -> Cow<'_, str> {
    if !line.bytes().any(|byte| matches!(byte, b'&' | b'\\' | 0 | 0x1B | 0x80..)) {
        return line.into();
    }

    let mut text = String::with_capacity(line.len());
    let mut chars = without_entities(line).peekable();
    while let Some(c) = chars.next() {
        match c {
            '\u{1B}' if chars.next_if_eq(&'[').is_some() => drop(chars.find(char::is_ascii_alphabetic)),
            '\\' if chars.next_if_eq(&'\\').is_some() => text.push_str("\\\\"),
            '\\' if chars.peek() == Some(&'_') => {}
            '\0' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
            _ if c.is_whitespace() && c != '\t' => text.push(' '),
            _ => text.push(c),
        }
    }
    text.into()
}

fn without_entities(mut text: &str) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let (c, length) = entity(text).unwrap_or((first, first.len_utf8()));
        text = &text[length..];
        Some(c)
    })
}

/// The character that an entity at the start stands for, and the entity's length.
fn entity(text: &str) -> Option<(char, usize)> {
    let end = text.strip_prefix('&')?.bytes().take(10).position(|byte| byte == b';')? + 1;
    let name = &text[1..end];
    let c = match name.strip_prefix('#') {
        Some(number) => char::from_u32(
            number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?,
        )?,
        None => ENTITIES.iter().find(|entity| entity.0 == name)?.1,
    };
    Some((c, end + 1))
}

/// Removes markup from both ends of each line, and the lines that hold nothing else.
pub fn peel(lines: &mut Vec<Line>) {
    let mut after_fence = false;
    lines.retain_mut(|line| {
        let whole = line.text.trim_end();
        let (rest, fence_before) = without_opening(whole);
        let start = whole.len() - rest.len();
        let (kept, fence_after) = without_closing(rest, line.text[..start].contains('`'));
        let (end, is_blank) = (start + kept.len(), kept.trim_start().is_empty());
        line.open &= kept.len() == rest.len();
        // Markup is added after wrapping, but a log's prefix, which goes before the second peeling, may come before it.
        if line.width == 0 {
            line.width = super::columns(kept);
        }
        line.narrow(start, end);
        line.after_fence |= after_fence || fence_before;
        after_fence = fence_after || (is_blank && line.after_fence);
        !is_blank
    });
}

fn without_opening(mut text: &str) -> (&str, bool) {
    let mut is_fence = false;
    loop {
        let start = text.trim_start();
        text = if let Some(quoted) = start.strip_prefix('>') {
            quoted.strip_prefix(' ').unwrap_or(quoted)
        } else if start.starts_with("```") || start.starts_with("~~~") {
            is_fence = true;
            let rest = start.trim_start_matches(['`', '~']);
            let names_a_language = rest.trim().chars().all(|c| c.is_ascii_alphanumeric() || "-_+".contains(c));
            if names_a_language { &rest[rest.len()..] } else { rest }
        } else if let Some(code) = start.strip_prefix('`') {
            code
        } else if let Some(tag) = Tag::at_start(start) {
            is_fence |= tag.is_block;
            &start[tag.length..]
        } else {
            return (text, is_fence);
        };
    }
}

fn without_closing(mut text: &str, in_backticks: bool) -> (&str, bool) {
    let mut is_fence = false;
    // More than this is no paste, and would take long to peel.
    for _ in 0..8 {
        text = text.trim_end();
        let bare = text.trim_end_matches('`');
        if bare.len() < text.len() && (in_backticks || !bare.contains('`')) {
            is_fence |= text.len() - bare.len() >= 3;
            text = bare;
        } else if let Some(tag) = Tag::at_end(text) {
            is_fence |= tag.is_block;
            text = &text[..text.len() - tag.length];
        } else {
            break;
        }
    }
    (text, is_fence)
}

/// Such as `<pre lang="text">`, `[/code]`, `{noformat}` or `{% highlight shell %}`.
struct Tag<'a> {
    name: &'a str,
    length: usize,
    is_block: bool,
}

impl<'a> Tag<'a> {
    fn at_start(text: &'a str) -> Option<Self> {
        let closer = match text.bytes().next()? {
            b'<' => b'>',
            b'[' => b']',
            b'{' => b'}',
            _ => return None,
        };
        let length = text.bytes().take(LONGEST_TAG).position(|byte| byte == closer)? + 1;
        let name =
            text[1..length].trim_start_matches(['/', '%', ' ']).split([' ', '=', ':', '/', '>', ']', '}']).next()?;
        let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let is_inline = is_among(&INLINE_TAGS) || (closer == b'>' && name == "code");
        (is_inline || is_among(&BLOCK_TAGS)).then_some(Self { name, length, is_block: !is_inline })
    }

    /// Not one that closes an element of the value.
    fn at_end(text: &'a str) -> Option<Self> {
        let opener = ['<', '[', '{'][['>', ']', '}'].iter().position(|&closer| text.ends_with(closer))?];
        let (before, last) = text.split_at(text.rfind(opener)?);
        let tag = Self::at_start(last).filter(|tag| tag.length == last.len())?;
        (!before.split(opener).skip(1).any(|element| element.starts_with(tag.name))).then_some(tag)
    }
}
