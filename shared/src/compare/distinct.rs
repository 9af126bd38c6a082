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
}

impl<T: Clone + Eq + Hash> FromIterator<T> for Distinct<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut known = HashMap::new();
        let mut values: Vec<T> = Vec::new();
        let mut indices: Vec<usize> = Vec::new();
        for item in items {
            let index = match indices.last() {
                // Neighbours are mostly equal, and comparing is quicker than hashing.
                Some(&previous) if values[previous] == item => previous,
                _ => *known.entry(item).or_insert_with_key(|item| {
                    values.push(item.clone());
                    values.len() - 1
                }),
            };
            indices.push(index);
        }
        Self { values, indices }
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
