//! Sorts numbers that are spread evenly over a known range, in linear time.

use std::mem;
use std::ops::Range;

use crate::{Result, memory};

/// Insertion puts a bin of up to this many in order.
const SMALL_BIN: usize = 24;

/// Keeps its buffers from one sort to the next.
#[derive(Default)]
pub(crate) struct Sorter {
    ends: Vec<u32>,
    sorted: Vec<u64>,
}

impl Sorter {
    /// Sorts `items`, which lie in `range`, and drops the repeats. Those that differ only in their `low_bits` are
    /// likely to be in order already.
    pub(crate) fn sort(&mut self, items: &mut Vec<u64>, range: Range<u64>, low_bits: u32) -> Result<()> {
        if (SMALL_BIN..=u32::MAX as usize).contains(&items.len()) {
            self.put_in_bins(items, range, low_bits)?;
            insertion_sort(items);
        } else {
            items.sort_unstable();
        }
        items.dedup();
        Ok(())
    }

    fn put_in_bins(&mut self, items: &mut Vec<u64>, range: Range<u64>, low_bits: u32) -> Result<()> {
        let span = range.end - range.start;
        let shift = (span / items.len() as u64).max(1).ilog2().max(low_bits);
        let bin = |item: u64| ((item - range.start) >> shift) as usize;
        self.ends.clear();
        resize(&mut self.ends, bin(range.end - 1) + 1)?;
        resize(&mut self.sorted, items.len())?;
        let (ends, sorted) = (&mut self.ends[..], &mut self.sorted[..]);

        items.iter().for_each(|&item| ends[bin(item)] += 1);
        let (mut start, mut largest) = (0, 0);
        for end in ends.iter_mut() {
            largest = largest.max(*end);
            start += mem::replace(end, start);
        }
        for &item in items.iter() {
            let end = &mut ends[bin(item)];
            sorted[*end as usize] = item;
            *end += 1;
        }
        if largest as usize > SMALL_BIN {
            let mut start = 0;
            for end in ends.iter().map(|&end| end as usize) {
                if end - start > SMALL_BIN {
                    sorted[start..end].sort_unstable();
                }
                start = end;
            }
        }
        mem::swap(items, &mut self.sorted);
        Ok(())
    }
}

fn resize<T: Copy + Default>(items: &mut Vec<T>, length: usize) -> Result<()> {
    memory::reserve(items, length.saturating_sub(items.len()))?;
    items.resize(length, T::default());
    Ok(())
}

/// Most items that are out of place belong one place back, and get there without a branch.
fn insertion_sort(items: &mut [u64]) {
    let (mut second, mut greatest) = (0, items[0]);
    for next in 1..items.len() {
        let item = items[next];
        let lesser = item.min(greatest);
        greatest = item.max(greatest);
        (items[next - 1], items[next]) = (lesser, greatest);
        if item < second {
            let mut place = next - 1;
            while place > 0 && items[place - 1] > item {
                items[place] = items[place - 1];
                place -= 1;
            }
            items[place] = item;
        }
        second = second.max(lesser);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::prelude::*;

    use super::*;

    #[test]
    fn agrees_with_a_tree_however_the_items_are_spread() {
        let (mut rng, mut sorter) = (StdRng::seed_from_u64(1), Sorter::default());
        for _ in 0..300 {
            let range = 1000..1000 + (1 << rng.random_range(0..60));
            let crowded = range.start..range.end.min(range.start + (1 << rng.random_range(0..60)));
            let mut items: Vec<_> = (0..rng.random_range(0..900)).map(|_| rng.random_range(crowded.clone())).collect();
            let expected = Vec::from_iter(BTreeSet::from_iter(items.clone()));
            sorter.sort(&mut items, range, rng.random_range(0..8)).unwrap();
            assert_eq!(items, expected);
        }
    }
}
