//! Tells a person's sentence from a program's line, and finds what such a sentence says that a program printed.

use itertools::Itertools;

use crate::catalogue::known_messages::starts_with_message;

/// Words that programs do not use in their errors.
#[rustfmt::skip]
const HUMAN_WORDS: [&str; 39] = [
    "i", "i'm", "i've", "i’m", "i’ve", "im", "my", "me", "we", "our", "someone", "somebody", "anyone", "people",
    "mention", "mentions", "mentioned", "appear", "appears", "anywhere", "nowhere", "seems", "usually", "means",
    "unlike", "shows", "says", "prints", "gives", "anymore", "never", "gone", "grep", "faq", "readme", "docs",
    "reports", "tried", "trying",
];

#[rustfmt::skip]
const FIRST_WORDS: [&str; 20] = [
    "the", "this", "that", "there", "there's", "it", "it's", "but", "and", "when", "if", "after", "also", "then", "so",
    "however", "neither", "without", "before", "getting",
];

/// Sentences are full of these, and error messages seldom have more than one.
#[rustfmt::skip]
const EVERYDAY_WORDS: [&str; 24] = [
    "the", "a", "an", "and", "but", "with", "until", "when", "than", "on", "in", "it", "its", "is", "are", "this",
    "that", "after", "because", "which", "has", "have", "from", "while",
];

/// These make the rest of their clause a supposition, or somebody else's story.
#[rustfmt::skip]
const SUPPOSING_WORDS: [&str; 23] = [
    "neither", "nor", "unlike", "instead", "if", "unless", "whether", "would", "should", "may", "might", "maybe",
    "used", "someone", "somebody", "people", "others", "faq", "readme", "docs", "you", "your", "title",
];

/// After a negation, these deny that a message was seen.
#[rustfmt::skip]
const SEEING_WORDS: [&str; 14] = [
    "get", "getting", "got", "see", "seeing", "seen", "saw", "have", "show", "shows", "print", "prints", "say", "return",
];

/// These take back what their sentence quotes.
const RETRACTING_WORDS: [&str; 4] = ["gone", "anymore", "disappeared", "nowhere"];

/// With these, somebody who does not speak of themselves explains an error.
const EXPLAINING_WORDS: [&str; 4] = ["corresponds", "indicate", "indicates", "means"];

const QUOTES: [char; 4] = ['"', '`', '“', '”'];

pub fn is_sentence(text: &str) -> bool {
    let mut all = words(text);
    let first = all.next().unwrap_or_default();
    let denies_quotation = first.eq_ignore_ascii_case("no") && all.next().is_some_and(|word| word.starts_with(QUOTES));
    (is_among(first, &FIRST_WORDS) && !starts_with_message(text))
        || denies_quotation
        || text.ends_with('?')
        || text.contains(" with `")
        || words(text).any(|word| is_among(word, &HUMAN_WORDS))
}

/// Whether a person may have written it, so that it is not to be taken or quoted as a whole.
pub fn may_be_written(text: &str) -> bool {
    let is_placed_error = text.contains(": error") && text.split(' ').next().is_some_and(|first| first.contains(':'));
    if is_placed_error || starts_with_message(text) {
        return false;
    }
    let is_everyday = |word: &&str| is_among(word.trim_end_matches(is_punctuation), &EVERYDAY_WORDS);
    // Programs start a line with a label or the time.
    let has_label = text.split(' ').take_while(|word| !is_everyday(word)).any(|word| word.contains(':'));
    let is_wordy = text.split(' ').filter(is_everyday).count() > 1;
    is_sentence(text) || (!has_label && (is_wordy || text.matches('`').count() > 1))
}

/// The sentences of a line, without open questions, explanations, and those that take something back.
pub fn statements(text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    let (mut start, mut is_in_quotes) = (0, false);
    for (at, c) in text.char_indices() {
        is_in_quotes ^= QUOTES.contains(&c);
        let end = at + c.len_utf8();
        let is_stop = ".!?;".contains(c) || (QUOTES.contains(&c) && text[..at].ends_with('.'));
        if !is_in_quotes && is_stop && text[end..].starts_with(' ') {
            all.push(text[start..end].trim());
            start = end;
        }
    }
    all.push(text[start..].trim());
    all.retain(|sentence| {
        let has = |list: &[&str]| words(sentence).any(|word| is_among(word, list));
        let only_explains = has(&EXPLAINING_WORDS) && !has(&["i", "my"]);
        !is_open_question(sentence) && !has(&RETRACTING_WORDS) && !only_explains
    });
    all
}

/// Whether its writer says that it happens to them.
pub fn is_of_own_case(sentence: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 16] = [
        "i", "i'm", "i've", "i’m", "i’ve", "im", "my", "me", "we", "our", "same", "too", "here", "get", "getting", "got",
    ];
    words(sentence).any(|word| is_among(word, &WORDS))
}

/// Whoever asks why something happens has seen it happen.
fn is_open_question(sentence: &str) -> bool {
    sentence.ends_with('?') && !words(sentence).next().is_some_and(|first| is_among(first, &["why", "i"]))
}

/// What a sentence has in quotation marks or after a colon, unless it casts doubt on that.
pub fn quotations(sentence: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut read = 0;
    while let Some((at, mark)) = sentence[read..].match_indices(QUOTES).next() {
        let opening = read + at;
        let closing: &[char] = if mark == "`" { &['`'] } else { &['"', '”'] };
        let rest = sentence[opening..].trim_start_matches(QUOTES);
        let inner = rest.split(closing).next().unwrap_or(rest);
        // That is what stands between two quotations inside another.
        let is_fragment = inner.starts_with([',', ')']);
        if !is_fragment && !is_doubted(&sentence[..opening]) {
            found.push(inner.trim());
        }
        read = sentence.len() - rest[inner.len()..].trim_start_matches(QUOTES).len();
    }
    if let Some((before, after)) = sentence.split_once(": ")
        && !is_doubted(before)
        && !sentence.contains(QUOTES)
        && !may_be_written(after)
    {
        found.push(after.trim());
    }
    found
}

/// The fewest of a sentence's words that still pass the test, unless the words before them cast doubt on them.
pub fn shortest_claim(sentence: &str, passes: impl Fn(&str) -> bool) -> Option<&str> {
    let starts = sentence.rmatch_indices(' ').map(|(at, _)| at + 1);
    let start = starts.chain([0]).find(|&start| passes(&sentence[start..]))?;
    let rest = &sentence[start..];
    let end = rest.match_indices(' ').map(|(at, _)| at).find(|&end| passes(&rest[..end]));
    let claim = &rest[..end.unwrap_or(rest.len())];
    let bare = claim.trim_matches(|c| is_punctuation(c) || QUOTES.contains(&c));
    (!is_doubted(&sentence[..start])).then(|| if passes(bare) { bare } else { claim })
}

/// As hashcat warns on most machines with NVIDIA's driver: `This may cause "CL_OUT_OF_RESOURCES"`.
pub fn foretells_error(text: &str) -> bool {
    let foretells = |pair: (&str, &str)| {
        is_among(pair.0, &["may", "might", "can", "could"]) && is_among(pair.1, &["cause", "lead", "result"])
    };
    text.find("CL_").is_some_and(|at| words(&text[..at]).tuple_windows().any(foretells))
}

/// Whether what follows these words is denied or only supposed.
fn is_doubted(before: &str) -> bool {
    let lower = before.to_ascii_lowercase().replace("n't", " not").replace("n’t", " not").replace("if i ", "");
    let all: Vec<&str> = lower.split_whitespace().collect();
    let ends_clause = |word: &&str| word.ends_with([',', ';']) || ["but", "and", "because"].contains(word);
    let clause = &all[all.iter().rposition(ends_clause).map_or(0, |last| last + 1)..];
    let denies_seeing =
        |pair: &[&str]| ["not", "never", "longer"].contains(&pair[0]) && SEEING_WORDS.contains(&pair[1]);
    matches!(clause, [.., "no" | "not" | "without" | "when"] | [.., "no" | "without", _])
        || clause.windows(2).any(denies_seeing)
        || clause.iter().any(|word| SUPPOSING_WORDS.contains(word))
}

/// Whether it is a line of somebody's source code, which names errors that may never happen.
pub fn is_source_code(text: &str) -> bool {
    const STARTS: [&str; 13] = [
        "#define", "case ", "if (", "if(", "return ", "//", "raise ", "throw ", "except ", "printf(", "print(", "/*",
        "THROW",
    ];
    let ends_statement = text.ends_with(");") || text.ends_with('{') || (text.ends_with(';') && text.contains('"'));
    ends_statement || STARTS.iter().any(|start| text.starts_with(start))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| word.trim_end_matches(is_punctuation))
}

fn is_punctuation(c: char) -> bool {
    ",.;:!?".contains(c)
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_gives_only_what_its_writer_got() {
        let cases = [
            ("I get \"kfd: PCI rejects atomics\" at boot.", Some("kfd: PCI rejects atomics")),
            ("It doesn't start, and dmesg says: PCI rejects atomics", Some("PCI rejects atomics")),
            ("When I render it fails with CL_OUT_OF_RESOURCES", Some("CL_OUT_OF_RESOURCES")),
            ("I checked dmesg: there is no \"PCI rejects atomics\" line anywhere.", None),
            ("I don't get the error \"PCI rejects atomics\".", None),
            ("I get no \"PCI rejects atomics\".", None),
            ("No \"PCI rejects atomics\" in the log.", None),
            ("dmesg shows no PCI rejects atomics line", None),
            ("The FAQ says \"PCI rejects atomics\" is about the slot.", None),
            ("If you get `CL_OUT_OF_RESOURCES`, lower the size.", None),
            ("Could it be PCI rejects atomics?", None),
            ("The code -5 corresponds to CL_OUT_OF_RESOURCES.", None),
            ("I get -5, which corresponds to CL_OUT_OF_RESOURCES.", Some("CL_OUT_OF_RESOURCES")),
            ("Why do I get PCI rejects atomics?", Some("PCI rejects atomics")),
            ("My cards get \"PCI rejects atomics\"; what is wrong?", Some("PCI rejects atomics")),
            ("I used to get \"PCI rejects atomics\".", None),
            ("The error \"PCI rejects atomics\" is gone.", None),
            ("It does not work with PCI rejects atomics in the log. Why?", Some("PCI rejects atomics")),
            ("I get `PCI rejects atomics.` Is that bad?", Some("PCI rejects atomics.")),
            ("If I boot, it logs PCI rejects atomics, and stops.", Some("PCI rejects atomics")),
        ];
        for (text, expected) in cases {
            let is_message = |part: &str| part.contains("PCI rejects atomics") || part.contains("CL_OUT_OF_RESOURCES");
            let told = statements(text).into_iter().find_map(|sentence| {
                let quoted = quotations(sentence).into_iter().find(|part| is_message(part));
                quoted.or_else(|| shortest_claim(sentence, is_message))
            });
            assert!(may_be_written(text), "{text}");
            assert_eq!(told, expected, "{text}");
        }
    }
}
