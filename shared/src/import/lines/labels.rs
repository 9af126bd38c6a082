//! Finds the label that starts a line, whatever became of the spaces in it.

use std::collections::HashMap;

/// No word of a label is longer.
const LONGEST_WORD: usize = 32;

/// Labels and what each stands for.
pub struct Labels<T> {
    index: Index,
    meanings: Vec<T>,
}

impl<T: Copy> Labels<T> {
    pub fn new(labels: Vec<(&str, T)>) -> Self {
        let mut index = Index::default();
        labels.iter().enumerate().for_each(|(place, label)| index.insert(label.0.trim(), place));
        Self { index, meanings: labels.iter().map(|label| label.1).collect() }
    }

    /// The meaning of the longest label that starts the text, and the text after it.
    pub fn find<'a>(&self, text: &'a str) -> Option<(T, &'a str)> {
        self.index.find(text).map(|(place, rest)| (self.meanings[place], rest))
    }
}

/// Also holds each label's first words, with no place, so that a search knows when to stop.
#[derive(Default)]
struct Index(HashMap<String, Option<usize>>);

impl Index {
    fn insert(&mut self, label: &str, place: usize) {
        for (end, _) in label.match_indices(' ') {
            self.0.entry(label[..end].into()).or_insert(None);
        }
        self.0.insert(label.into(), Some(place));
    }

    fn find<'a>(&self, mut rest: &'a str) -> Option<(usize, &'a str)> {
        let (mut words, mut longest) = (String::with_capacity(64), None);
        loop {
            rest = rest.trim_start();
            let length = rest.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_graphic).count();
            let (word, after) = rest.split_at(length);
            words.push_str(word);
            let is_whole = after.is_empty() || after.starts_with(char::is_whitespace);
            let Some(place) = self.0.get(&words).filter(|_| is_whole) else { return longest };
            longest = place.map(|place| (place, after)).or(longest);
            words.push(' ');
            rest = after;
        }
    }
}
