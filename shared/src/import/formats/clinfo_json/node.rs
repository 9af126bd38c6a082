//! One value of clinfo's JSON, which serde cannot read: it repeats names, and leaves words and addresses unquoted.

use std::borrow::Cow;

/// Queue families, the deepest values, take four levels.
const MAX_DEPTH: usize = 5;

pub enum Node<'a> {
    /// A string, a number or a bare word.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<(Cow<'a, str>, Node<'a>)>),
}

impl<'a> Node<'a> {
    /// The value that starts the text, and what follows it.
    pub fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let mut rest = text;
        Some((value(&mut rest, 0)?, rest))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text.trim()) } else { None }
    }

    pub fn items(&self) -> Option<Vec<&str>> {
        if let Self::List(items) = self { items.iter().map(Self::text).collect() } else { None }
    }

    pub fn members(&self) -> Option<&[(Cow<'a, str>, Self)]> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        self.members()?.iter().find(|(found, _)| found.trim() == name).map(|(_, node)| node)
    }

    /// The number that clinfo gives beside its own reading of it.
    pub fn raw(&self) -> Option<u64> {
        self.member("raw")?.text()?.parse().ok()
    }
}

fn value<'a>(rest: &mut &'a str, depth: usize) -> Option<Node<'a>> {
    if depth > MAX_DEPTH {
        return None;
    }
    if take(rest, '[') {
        return sequence(rest, ']', |rest| value(rest, depth + 1)).map(Node::List);
    }
    if take(rest, '{') {
        return sequence(rest, '}', |rest| member(rest, depth + 1)).map(Node::Object);
    }
    if rest.starts_with('"') {
        return string(rest).map(Node::Text);
    }
    // Only what follows a bare word shows that it is whole.
    let (word, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-()".contains(c))?);
    *rest = after;
    (!word.is_empty() && after.trim_start().starts_with([',', ']', '}'])).then_some(Node::Text(word.into()))
}

fn member<'a>(rest: &mut &'a str, depth: usize) -> Option<(Cow<'a, str>, Node<'a>)> {
    let name = string(rest)?;
    if !take(rest, ':') {
        return None;
    }
    Some((name, value(rest, depth)?))
}

fn sequence<'a, T>(
    rest: &mut &'a str,
    closer: char,
    mut item: impl FnMut(&mut &'a str) -> Option<T>,
) -> Option<Vec<T>> {
    let mut items = Vec::new();
    while !take(rest, closer) {
        items.push(item(rest)?);
        take(rest, ',');
    }
    Some(items)
}

/// clinfo escapes only quotes and backslashes, but `jq` may have been at the text since.
fn string<'a>(rest: &mut &'a str) -> Option<Cow<'a, str>> {
    let text = rest.trim_start();
    let (quoted, after) = text.split_at(string_length(text)?);
    *rest = after;
    let bare = &quoted[1..quoted.len() - 1];
    if bare.contains('\\') {
        return serde_json::from_str::<String>(quoted).ok().map(Cow::Owned);
    }
    Some(bare.into())
}

/// With its quotes. `None` if no string starts the text, or if it does not end on its line.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (offset, c) in text.strip_prefix('"')?.char_indices() {
        match c {
            '\n' => return None,
            '"' if !is_escaped => return Some(offset + 2),
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    None
}

/// Skips spaces, and then that character if it is next. Returns whether it was.
fn take(rest: &mut &str, c: char) -> bool {
    *rest = rest.trim_start();
    let Some(after) = rest.strip_prefix(c) else { return false };
    *rest = after;
    true
}
