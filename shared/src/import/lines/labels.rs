//! Finds the label that starts a line, whatever became of the spaces in it.

use std::collections::HashMap;

/// Labels and what each stands for.
pub struct Labels<T> {
    /// Also holds each label's first words, with no meaning, so that a search knows when to stop.
    by_words: HashMap<String, Option<T>>,
}

impl<T: Copy> Labels<T> {
    pub fn new(labels: Vec<(&str, T)>) -> Self {
        let mut by_words = HashMap::new();
        for (label, meaning) in labels {
            let label = label.trim();
            for (end, _) in label.match_indices(' ') {
                by_words.entry(label[..end].to_owned()).or_insert(None);
            }
            by_words.insert(label.to_owned(), Some(meaning));
        }
        Self { by_words }
    }

    /// The meaning of the longest label that starts the text, and the text after it.
    pub fn find<'a>(&self, text: &'a str) -> Option<(T, &'a str)> {
        let (mut words, mut rest, mut longest) = (String::with_capacity(64), text, None);
        loop {
            rest = rest.trim_start();
            let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            words.push_str(word);
            let Some(meaning) = self.by_words.get(&words) else { return longest };
            longest = meaning.map(|meaning| (meaning, after)).or(longest);
            words.push(' ');
            rest = after;
        }
    }
}
