//! Spots short values that a granule has had before, as a log's fixed messages are. They have no new keys.

use xxhash_rust::xxh3::xxh3_64;

const LONGEST: usize = 123;
const SIGHTINGS: usize = 1 << 13;
const COPIES: usize = 1 << 10;

#[derive(Debug)]
pub(super) struct Repeats {
    /// A part of each recent value's hash. Most values never come again, and cost no more than this.
    sightings: Vec<u16>,
    /// For each copy, a part of its hash. An unused one has 0.
    marks: Vec<u16>,
    /// Values that came twice, each with its length. Only their bytes are believed, never a hash.
    copies: Vec<(u8, [u8; LONGEST])>,
}

impl Repeats {
    pub(super) fn new() -> Self {
        Self { sightings: vec![0; SIGHTINGS], marks: vec![0; COPIES], copies: vec![(0, [0; LONGEST]); COPIES] }
    }

    /// Notes a value. True means that it has been noted before; false proves nothing.
    #[inline]
    pub(super) fn is_repeat(&mut self, value: &[u8]) -> bool {
        if value.len() > LONGEST {
            return false;
        }
        let hash = xxh3_64(value) as usize;
        let (mark, place) = ((hash >> 16) as u16 | 1, hash % COPIES);
        let (length, bytes) = &mut self.copies[place];
        if self.marks[place] == mark && bytes[..usize::from(*length)] == *value {
            return true;
        }
        if std::mem::replace(&mut self.sightings[hash % SIGHTINGS], mark) == mark {
            (self.marks[place], *length) = (mark, value.len() as u8);
            bytes[..value.len()].copy_from_slice(value);
        }
        false
    }

    pub(super) fn forget(&mut self) {
        self.marks.fill(0);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::prelude::*;

    use super::*;

    #[test]
    fn it_spots_most_repeats_and_nothing_else() {
        let (mut rng, mut repeats) = (StdRng::seed_from_u64(1), Repeats::new());
        for _ in 0..3 {
            let (mut noted, mut spotted) = (HashSet::new(), 0);
            for round in 0..20_000 {
                let number = rng.random_range(0..if round % 2 == 0 { 50 } else { u32::MAX });
                let value = format!("{number:0width$}", width = number as usize % 130);
                let is_repeat = repeats.is_repeat(value.as_bytes());
                assert!(!(noted.insert(value) && is_repeat));
                spotted += usize::from(is_repeat);
            }
            assert!(spotted > 9000, "{spotted} of about 10,000");
            repeats.forget();
        }
    }
}
