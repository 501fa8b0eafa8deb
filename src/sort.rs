//! One sort for the small jobs. The standard library compiles 7 KB of sorting for each type and key that it meets.

/// A stable sort, in which only the keys and their places are compared and moved.
pub(crate) fn by_number<T>(items: &mut [T], key: impl FnMut(&T) -> usize) {
    items.sort_by_cached_key(key);
}
