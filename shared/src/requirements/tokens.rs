//! Splits a requirement into words, quoted text and operators.

use super::SyntaxError;
use super::expression::Comparator::{self, *};

const MAX_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Operator(Operator),
    And,
    Or,
    Not,
    Open,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Compare(Comparator),
    Has,
}

pub(super) struct Tokenised<'a> {
    /// Each token with its spelling, for messages.
    pub tokens: Vec<(Token<'a>, &'a str)>,
    pub code: &'a str,
    pub comment: Option<&'a str>,
}

/// Longer signs come before their prefixes.
const SIGNS: [(&str, Token); 16] = [
    (">=", Token::Operator(Operator::Compare(AtLeast))),
    ("≥", Token::Operator(Operator::Compare(AtLeast))),
    ("<=", Token::Operator(Operator::Compare(AtMost))),
    ("≤", Token::Operator(Operator::Compare(AtMost))),
    ("==", Token::Operator(Operator::Compare(Equal))),
    ("!=", Token::Operator(Operator::Compare(Unequal))),
    (">", Token::Operator(Operator::Compare(Greater))),
    ("<", Token::Operator(Operator::Compare(Less))),
    ("=", Token::Operator(Operator::Compare(Equal))),
    ("~", Token::Operator(Operator::Has)),
    ("&&", Token::And),
    (",", Token::And),
    ("||", Token::Or),
    ("!", Token::Not),
    ("(", Token::Open),
    (")", Token::Close),
];

/// Word processors and chat programs curl quotes.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

pub(super) fn split(text: &str) -> Result<Tokenised<'_>, SyntaxError> {
    if text.len() > MAX_LENGTH {
        return Err(SyntaxError(format!("a requirement is at most {MAX_LENGTH} bytes long; split it")));
    }
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let (token, length) = next(rest)?;
        tokens.push((token, &rest[..length]));
        rest = rest[length..].trim_start();
    }
    let comment = rest.strip_prefix('#').map(str::trim).filter(|comment| !comment.is_empty());
    Ok(Tokenised { tokens, code: &text[..text.len() - rest.len()], comment })
}

fn next(text: &str) -> Result<(Token<'_>, usize), SyntaxError> {
    if let Some((sign, token)) = SIGNS.into_iter().find(|(sign, _)| text.starts_with(sign)) {
        return Ok((token, sign.len()));
    }
    if let Some((open, close)) = QUOTES.into_iter().find(|(open, _)| text.starts_with(*open)) {
        let unclosed = || SyntaxError(format!("the quote in `{text}` is never closed; add {close}"));
        let (quoted, rest) = text[open.len_utf8()..].split_once(close).ok_or_else(unclosed)?;
        return Ok((Token::Quoted(quoted), text.len() - rest.len()));
    }
    let word = &text[..word_length(text)];
    let token = match word.to_ascii_lowercase().as_str() {
        "" => return Err(SyntaxError(format!("cannot read `{text}`; join tests with `and` or `or`, and quote text"))),
        "and" => Token::And,
        "or" => Token::Or,
        "not" => Token::Not,
        "has" | "contains" => Token::Operator(Operator::Has),
        _ => Token::Word(word),
    };
    Ok((token, word.len()))
}

/// A comma between digits stays in the word, so that `65,536` is one number and `1,5` one error.
fn word_length(text: &str) -> usize {
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    for (at, c) in text.char_indices() {
        let is_in_number = c == ',' && is_digit_at(0) && is_digit_at(at + 1);
        if !(c.is_alphanumeric() || "_.*-+/[]°".contains(c) || is_in_number) {
            return at;
        }
    }
    text.len()
}
