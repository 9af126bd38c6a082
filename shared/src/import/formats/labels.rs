//! Finds the label that starts a line, whatever became of the spaces in it.

use std::collections::HashMap;

/// No word of a label is longer.
const LONGEST_WORD: usize = 32;

/// Labels and what each stands for.
pub struct Labels<T> {
    /// Also holds each label's first words, with no meaning, so that a search knows when to stop.
    meanings: HashMap<String, Option<T>>,
}

impl<T: Copy> Labels<T> {
    pub fn new(labels: Vec<(&str, T)>) -> Self {
        let mut meanings = HashMap::new();
        for (label, meaning) in labels {
            let label = label.trim();
            for (end, _) in label.match_indices(' ') {
                meanings.entry(label[..end].to_owned()).or_insert(None);
            }
            meanings.insert(label.to_owned(), Some(meaning));
        }
        Self { meanings }
    }

    /// The meaning of the longest label that starts the text, and the text after it.
    pub fn find<'a>(&self, mut rest: &'a str) -> Option<(T, &'a str)> {
        let mut words = String::with_capacity(64);
        let mut longest = None;
        loop {
            rest = rest.trim_start();
            let length = rest.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_graphic).count();
            let (word, after) = rest.split_at(length);
            if !after.is_empty() && !after.starts_with(char::is_whitespace) {
                return longest;
            }
            words.push_str(word);
            match self.meanings.get(&words) {
                Some(Some(meaning)) => longest = Some((*meaning, after)),
                Some(None) => {}
                None => return longest,
            }
            words.push(' ');
            rest = after;
        }
    }
}
