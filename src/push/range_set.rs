//! A set of bytes across sources, held as disjoint ranges.

use std::collections::BTreeMap;

use super::Range;

/// The last entry of `source` that starts at or before `offset`. Ranges mostly come in order, and then need no search.
pub(super) fn last_at_or_before<T>(map: &BTreeMap<(u64, u64), T>, source: u64, offset: u64) -> Option<(u64, &T)> {
    let last = map.last_key_value().filter(|&(&key, _)| key <= (source, offset));
    let (&(found, start), value) = last.or_else(|| map.range(..=(source, offset)).next_back())?;
    (found == source).then_some((start, value))
}

#[derive(Clone, Debug, Default)]
pub(super) struct RangeSet {
    /// From a range's source and offset to its end.
    ends: BTreeMap<(u64, u64), u64>,
    bytes: u64,
}

impl RangeSet {
    pub(super) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The ranges, by source and then by offset.
    pub(super) fn iter(&self) -> impl Iterator<Item = Range> {
        self.ends.iter().map(|(&(source, offset), &end)| Range::between(source, offset, end))
    }

    /// Whether one range of the set holds all of `range`.
    pub(super) fn holds(&self, range: Range) -> bool {
        self.last_within(range.source, range.offset).is_some_and(|held| held.end() >= range.end())
    }

    /// Adds `range`, joining it with every range that is at most `gap` bytes away.
    pub(super) fn insert(&mut self, mut range: Range, gap: u64) {
        while let Some(near) = self.last_within(range.source, range.end().saturating_add(gap))
            && near.end().saturating_add(gap) >= range.offset
        {
            self.take(near);
            range = Range::between(range.source, range.offset.min(near.offset), range.end().max(near.end()));
        }
        self.put(range);
    }

    /// Takes out the first range if it is `range`, as it is for a host that answers in order.
    pub(super) fn remove_if_first(&mut self, range: Range) -> bool {
        let first = self.ends.first_entry();
        let first = first.filter(|first| (*first.key(), *first.get()) == ((range.source, range.offset), range.end()));
        first.map(|first| first.remove()).inspect(|_| self.bytes = self.bytes.saturating_sub(range.length)).is_some()
    }

    /// Takes the bytes of `range`, which is not empty, out of the set.
    pub(super) fn remove(&mut self, range: Range) {
        while let Some(cut) = self.last_within(range.source, range.end() - 1)
            && cut.end() > range.offset
        {
            self.take(cut);
            if cut.offset < range.offset {
                self.put(Range::between(cut.source, cut.offset, range.offset));
            }
            if cut.end() > range.end() {
                self.put(Range::between(cut.source, range.end(), cut.end()));
            }
        }
    }

    /// The last range of `source` that starts at or before `offset`.
    fn last_within(&self, source: u64, offset: u64) -> Option<Range> {
        let (start, &end) = last_at_or_before(&self.ends, source, offset)?;
        Some(Range::between(source, start, end))
    }

    fn put(&mut self, range: Range) {
        self.ends.insert((range.source, range.offset), range.end());
        self.bytes = self.bytes.saturating_add(range.length);
    }

    fn take(&mut self, range: Range) {
        self.ends.remove(&(range.source, range.offset));
        self.bytes = self.bytes.saturating_sub(range.length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(set: &RangeSet) -> Vec<(u64, u64, u64)> {
        set.iter().map(|range| (range.source, range.offset, range.end())).collect()
    }

    #[test]
    fn joins_across_small_gaps_within_one_source() {
        let mut set = RangeSet::default();
        for (source, offset, end) in [(0, 0, 10), (0, 30, 40), (1, 12, 14), (0, 46, 50), (0, 15, 25)] {
            set.insert(Range::between(source, offset, end), 5);
        }
        assert_eq!(spans(&set), [(0, 0, 40), (0, 46, 50), (1, 12, 14)]);
        assert_eq!(set.bytes(), 46);
    }

    #[test]
    fn removing_splits_and_trims() {
        let mut set = RangeSet::default();
        set.insert(Range::between(0, 0, 40), 0);
        set.remove(Range::between(0, 10, 20));
        assert_eq!(spans(&set), [(0, 0, 10), (0, 20, 40)]);
        set.remove(Range::between(0, 5, 25));
        assert_eq!(spans(&set), [(0, 0, 5), (0, 25, 40)]);
        assert!(set.holds(Range::between(0, 25, 40)) && !set.holds(Range::between(0, 4, 6)));
    }
}
