//! Sorting through one compiled sort. The standard library compiles one for each type and
//! comparison, and for each collected B-tree, which adds up in the page's download.

use std::cmp::Ordering;

/// A stable sort.
pub fn sorted_by<T>(items: impl IntoIterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let order = indices(items.len(), &|a, b| match (&items[a], &items[b]) {
        (Some(a), Some(b)) => compare(a, b),
        _ => Ordering::Equal,
    });
    order.into_iter().filter_map(|index| items[index].take()).collect()
}

/// In ascending order, each once.
pub fn set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = sorted_by(items, T::cmp);
    items.dedup();
    items
}

/// The indices below `count`, in the order that `compare` gives them; equal ones keep theirs.
#[inline(never)]
pub fn indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}
