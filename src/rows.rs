//! Sets of rows, held as ranges.

use std::ops::Range;

/// Some rows of a file, as half-open ranges that are sorted, and neither touch nor are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RowSet(Vec<Range<u64>>);

impl RowSet {
    /// No rows.
    pub const EMPTY: Self = Self(Vec::new());

    /// The ranges, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many rows it has.
    pub fn row_count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// Whether it has this row.
    pub fn contains(&self, row: u64) -> bool {
        self.ending_after(row).first().is_some_and(|range| range.start <= row)
    }

    /// Whether it has any of these rows.
    pub fn overlaps(&self, rows: Range<u64>) -> bool {
        !rows.is_empty() && self.ending_after(rows.start).first().is_some_and(|range| range.start < rows.end)
    }

    /// Whether it has every row of `other`.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|rows| {
            self.ending_after(rows.start)
                .first()
                .is_some_and(|range| range.start <= rows.start && rows.end <= range.end)
        })
    }

    /// Those of its rows that lie within `rows`.
    #[must_use]
    pub fn within(&self, rows: Range<u64>) -> Self {
        self.parts_within(rows).collect()
    }

    /// The rows that both have.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        Self(other.0.iter().flat_map(|rows| self.parts_within(rows.clone())).collect())
    }

    /// The rows that either has.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    /// The ranges that end after `row`.
    fn ending_after(&self, row: u64) -> &[Range<u64>] {
        &self.0[self.0.partition_point(|range| range.end <= row)..]
    }

    fn parts_within(&self, rows: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let reached = self.ending_after(rows.start).iter().take_while(move |range| range.start < rows.end);
        reached.map(move |range| range.start.max(rows.start)..range.end.min(rows.end))
    }
}

impl From<Range<u64>> for RowSet {
    fn from(rows: Range<u64>) -> Self {
        if rows.is_empty() { Self::EMPTY } else { Self(vec![rows]) }
    }
}

/// The ranges may come in any order, overlap, or be empty.
impl FromIterator<Range<u64>> for RowSet {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, earlier| {
            let touches = next.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: u64 = 6;

    fn set_of(bits: u64) -> RowSet {
        (0..ROWS).rev().filter(|row| bits >> row & 1 == 1).map(|row| row..row + 1).collect()
    }

    #[test]
    fn every_operation_agrees_with_bit_masks() {
        for (a, b) in (0..1 << ROWS).flat_map(|a| (0..1 << ROWS).map(move |b| (a, b))) {
            assert_eq!(set_of(a).intersection(&set_of(b)), set_of(a & b));
            assert_eq!(set_of(a).union(&set_of(b)), set_of(a | b));
            assert_eq!(set_of(a).covers(&set_of(b)), a & b == b);
            assert_eq!(set_of(a).row_count(), u64::from(a.count_ones()));
            assert_eq!(set_of(a).ranges().len() as u32, (a & !(a << 1)).count_ones());

            let (start, end) = (b % 8, b / 8);
            let window = (start..end).fold(0, |mask, row| mask | 1 << row);
            assert_eq!(set_of(a).within(start..end), set_of(a & window));
            assert_eq!(set_of(a).overlaps(start..end), a & window != 0);
            assert_eq!(set_of(a).contains(start), a >> start & 1 == 1);
        }
    }
}
