//! Finds what is equal among many items, so that it is worked out or shown once.

use std::collections::HashMap;
use std::hash::Hash;

/// A sequence in which each value is stored once.
#[derive(Clone, Debug)]
pub(super) struct Distinct<T> {
    /// In the order in which they first occur.
    pub values: Vec<T>,
    /// For each item of the sequence, its index in `values`.
    pub indices: Vec<usize>,
    index_of_value: HashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub fn new() -> Self {
        Self { values: Vec::new(), indices: Vec::new(), index_of_value: HashMap::new() }
    }

    pub fn push(&mut self, item: T) {
        let index = match self.indices.last() {
            // Neighbours are mostly equal, and comparing is quicker than hashing.
            Some(&previous) if self.values[previous] == item => previous,
            _ => *self.index_of_value.entry(item).or_insert_with_key(|item| {
                self.values.push(item.clone());
                self.values.len() - 1
            }),
        };
        self.indices.push(index);
    }
}

impl<T: Clone + Eq + Hash> FromIterator<T> for Distinct<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut distinct = Self::new();
        for item in items {
            distinct.push(item);
        }
        distinct
    }
}

/// The items with equal keys together. The groups are never empty, and all keeps the order of its first occurrence.
pub(crate) fn group_by<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    mut key: impl FnMut(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}
