//! A map that holds its first entry in place. Every row group has several maps, and most get only one entry.

use std::hash::Hash;

use hashbrown::HashMap;

pub(super) struct SmallMap<K, V> {
    first: Option<(K, V)>,
    others: HashMap<K, V>,
}

impl<K: Copy + Ord + Hash, V> SmallMap<K, V> {
    pub(super) fn new() -> Self {
        Self { first: None, others: HashMap::new() }
    }

    #[inline]
    pub(super) fn get(&self, key: K) -> Option<&V> {
        match &self.first {
            Some((first, value)) if *first == key => Some(value),
            _ => self.others.get(&key),
        }
    }

    #[inline]
    pub(super) fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        if self.first.as_ref().is_none_or(|(first, _)| *first == key) {
            &mut self.first.get_or_insert_with(|| (key, make())).1
        } else {
            self.others.entry(key).or_insert_with(make)
        }
    }

    /// The first entry, and then the others by key, so that the order does not hang on a hash.
    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        let mut others: Vec<_> = self.others.iter_mut().map(|(&key, value)| (key, value)).collect();
        others.sort_unstable_by_key(|&(key, _)| key);
        self.first.iter_mut().map(|(key, value)| (*key, value)).chain(others)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_keeps_its_first_value() {
        let mut map = SmallMap::new();
        for (value, key) in [5, 9, 5, 2, 9].into_iter().enumerate() {
            map.get_or_insert_with(key, || value);
        }
        assert_eq!([2, 5, 9, 7].map(|key| map.get(key).copied()), [Some(3), Some(0), Some(1), None]);
        assert_eq!(Vec::from_iter(map.entries_mut().map(|(key, value)| (key, *value))), [(5, 0), (2, 3), (9, 1)]);
    }
}
