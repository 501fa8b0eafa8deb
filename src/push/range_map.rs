//! Disjoint ranges of bytes across sources, each with a value.

use std::collections::BTreeMap;

use super::Range;

/// A range's source and offset.
type Start = (u64, u64);

#[derive(Clone, Debug)]
pub(super) struct RangeMap<T> {
    /// From a range's start to its end and value.
    entries: BTreeMap<Start, (u64, T)>,
    bytes: u64,
}

impl<T> Default for RangeMap<T> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), bytes: 0 }
    }
}

impl<T: Clone> RangeMap<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// By source and then by offset.
    pub(super) fn ranges(&self) -> impl Iterator<Item = Range> {
        self.entries.iter().map(|(&(source, offset), &(end, _))| Range::between(source, offset, end))
    }

    /// Whether any range is of one of these sources.
    pub(super) fn has_any_of(&self, sources: std::ops::RangeInclusive<u64>) -> bool {
        self.last_entry_by((*sources.end(), u64::MAX)).is_some_and(|((source, _), _)| sources.contains(source))
    }

    /// The last entry that shares a byte with `range`, which is not empty.
    pub(super) fn last_overlapping(&self, range: Range) -> Option<(Range, &T)> {
        self.last_starting_by(range.source, range.end() - 1).filter(|(found, _)| found.end() > range.offset)
    }

    /// The entry that holds all of `range`, which is not empty.
    pub(super) fn holding(&self, range: Range) -> Option<(Range, &T)> {
        self.last_starting_by(range.source, range.offset).filter(|(found, _)| found.end() >= range.end())
    }

    /// Gives the bytes of `range`, which is not empty, this value in place of any other.
    pub(super) fn insert(&mut self, range: Range, value: T) {
        self.remove(range);
        self.put(range, value);
    }

    /// Takes out the bytes of `range`, which is not empty, and says whether it had any. What is left of an entry keeps
    /// its value.
    pub(super) fn remove(&mut self, range: Range) -> bool {
        let mut had_any = false;
        while let Some((cut, _)) = self.last_overlapping(range) {
            had_any = true;
            let value = self.take(cut);
            if cut.end() > range.end() {
                self.put(Range::between(cut.source, range.end(), cut.end()), value.clone());
            }
            if cut.offset < range.offset {
                self.put(Range::between(cut.source, cut.offset, range.offset), value);
            }
            if cut.offset <= range.offset {
                break;
            }
        }
        had_any
    }

    pub(super) fn remove_source(&mut self, source: u64) {
        for ((_, offset), (end, _)) in self.entries.extract_if((source, 0)..=(source, u64::MAX), |_, _| true) {
            self.bytes = self.bytes.saturating_sub(end - offset);
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(u64, &T) -> bool) {
        self.entries.retain(|&(source, offset), (end, value)| {
            let is_kept = keep(source, value);
            self.bytes = self.bytes.saturating_sub(if is_kept { 0 } else { *end - offset });
            is_kept
        });
    }

    fn last_starting_by(&self, source: u64, offset: u64) -> Option<(Range, &T)> {
        let (&(found, start), (end, value)) = self.last_entry_by((source, offset))?;
        (found == source).then(|| (Range::between(source, start, *end), value))
    }

    /// Ranges mostly come in order, and then this needs no search.
    fn last_entry_by(&self, key: Start) -> Option<(&Start, &(u64, T))> {
        let last = self.entries.last_key_value()?;
        if *last.0 <= key { Some(last) } else { self.entries.range(..=key).next_back() }
    }

    fn put(&mut self, range: Range, value: T) {
        self.entries.insert((range.source, range.offset), (range.end(), value));
        self.bytes = self.bytes.saturating_add(range.length);
    }

    fn take(&mut self, range: Range) -> T {
        self.bytes = self.bytes.saturating_sub(range.length);
        self.entries.remove(&(range.source, range.offset)).expect("the range is an entry's").1
    }
}

impl RangeMap<()> {
    /// Adds `range`, joining it with every range that is at most `gap` bytes away.
    pub(super) fn join(&mut self, mut range: Range, gap: u64) {
        while let Some((near, ())) = self.last_starting_by(range.source, range.end().saturating_add(gap))
            && near.end().saturating_add(gap) >= range.offset
        {
            if near.offset <= range.offset && near.end() >= range.end() {
                return;
            }
            self.take(near);
            range = Range::between(range.source, range.offset.min(near.offset), range.end().max(near.end()));
        }
        self.put(range, ());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans<T: Clone>(map: &RangeMap<T>) -> Vec<(u64, u64, u64)> {
        map.ranges().map(|range| (range.source, range.offset, range.end())).collect()
    }

    #[test]
    fn joins_across_small_gaps_within_one_source() {
        let mut set = RangeMap::default();
        for (source, offset, end) in [(0, 0, 10), (0, 30, 40), (1, 12, 14), (0, 46, 50), (0, 15, 25), (0, 3, 4)] {
            set.join(Range::between(source, offset, end), 5);
        }
        assert_eq!(spans(&set), [(0, 0, 40), (0, 46, 50), (1, 12, 14)]);
        assert_eq!(set.bytes(), 46);
    }

    #[test]
    fn inserting_and_removing_split_and_trim() {
        let mut map = RangeMap::default();
        map.insert(Range::between(0, 0, 40), 'a');
        map.insert(Range::between(0, 10, 20), 'b');
        assert_eq!(spans(&map), [(0, 0, 10), (0, 10, 20), (0, 20, 40)]);
        assert!(map.remove(Range::between(0, 5, 25)) && !map.remove(Range::between(0, 5, 25)));
        assert!(map.has_any_of(0..=3) && !map.has_any_of(1..=3));
        assert_eq!((spans(&map), map.bytes()), (vec![(0, 0, 5), (0, 25, 40)], 20));
        assert_eq!(map.holding(Range::between(0, 30, 40)), Some((Range::between(0, 25, 40), &'a')));
        assert_eq!(map.holding(Range::between(0, 4, 6)), None);
    }
}
