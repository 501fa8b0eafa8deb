//! Reads the buckets of one section that some tests' keys select.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::HashMap;

use super::hits::Hits;
use crate::index::asked::values_of;
use crate::index::catalog::Section;
use crate::index::coding::{Class, Interest, bucket_of, positions_of, read_bucket};
use crate::predicate::BoundTest;
use crate::push::Inbox;
use crate::{Result, memory};

/// A longer list of values is walked where it lies, and not copied for each section.
const SHORT_LIST: usize = 64;

/// How a set of granules follows from its keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holds {
    AnyKey,
    EveryKey,
}

/// The sets of granules that tests need of a section. A set is known by its number.
#[derive(Default)]
pub(super) struct KeyProbe {
    sets: Vec<(Holds, Hits)>,
    /// Tests that ask the same share a set.
    by_keys: HashMap<(Holds, Vec<u64>), usize>,
    /// Each with its set. They are sorted once reading starts.
    keys: Vec<(u64, usize)>,
    long_lists: Vec<(Arc<BoundTest>, usize)>,
    /// The section's classes and the buckets that are left, once reading has started.
    reading: Option<(Vec<Class>, Vec<usize>)>,
}

impl KeyProbe {
    /// The set for a test that has [values](values_of).
    pub(super) fn want_values(&mut self, test: &Arc<BoundTest>, keys: &[u64]) -> usize {
        if keys.len() <= SHORT_LIST {
            return self.want(Holds::AnyKey, keys.to_vec());
        }
        self.long_lists.push((test.clone(), self.sets.len()));
        self.sets.push((Holds::AnyKey, Hits::NONE));
        self.sets.len() - 1
    }

    pub(super) fn want(&mut self, holds: Holds, keys: Vec<u64>) -> usize {
        *self.by_keys.entry((holds, keys)).or_insert_with_key(|(_, keys)| {
            self.keys.extend(keys.iter().map(|&key| (key, self.sets.len())));
            self.sets.push((holds, if holds == Holds::AnyKey { Hits::NONE } else { Hits::Every }));
            self.sets.len() - 1
        })
    }

    pub(super) fn hits(&self, set: usize) -> &Hits {
        &self.sets[set].1
    }

    /// Reads what it can, and says whether that was all. A set that would take more than the `room` that is left, in
    /// bytes, keeps every granule.
    pub(super) fn advance(
        &mut self,
        inbox: &mut Inbox,
        source: u64,
        section: &Section,
        room: &mut usize,
    ) -> Result<bool> {
        let (classes, buckets) = self.reading.take().unwrap_or_else(|| (section.classes(), self.buckets(section)));
        let mut left = Vec::new();
        for bucket in buckets {
            match section.block(source, bucket).fetch(inbox)? {
                Some(bytes) => {
                    self.search(&Bucket { bytes: &bytes, number: bucket, classes: &classes, section }, room)?
                }
                None => left.push(bucket),
            }
        }
        if left.is_empty() {
            self.sets.iter_mut().for_each(|(_, hits)| hits.settle());
            (self.keys, self.long_lists) = Default::default();
            return Ok(true);
        }
        self.reading = Some((classes, left));
        Ok(false)
    }

    fn buckets(&mut self, section: &Section) -> Vec<usize> {
        self.by_keys = HashMap::new();
        self.keys.sort_unstable();
        let bits = section.bucket_bits();
        let mut buckets: BTreeSet<_> = self.keys.iter().map(|&(key, _)| bucket_of(key, bits)).collect();
        for mut keys in self.long_lists.iter().filter_map(|(test, _)| values_of(test)) {
            while let Some(bucket) = keys.first().map(|&key| bucket_of(key, bits)) {
                buckets.insert(bucket);
                keys = &keys[keys.partition_point(|&key| bucket_of(key, bits) == bucket)..];
            }
        }
        buckets.into_iter().collect()
    }

    fn search(&mut self, bucket: &Bucket<'_>, room: &mut usize) -> Result<()> {
        let count = bucket.section.granules.len();
        let mut update = |hits: &mut Hits, change: &mut dyn FnMut(&mut Hits) -> Result<()>| {
            *room += hits.bytes();
            change(hits)?;
            if hits.bytes() > *room {
                *hits = Hits::Every;
            }
            *room -= hits.bytes();
            Ok::<_, crate::Error>(())
        };
        for (test, set) in &self.long_lists {
            let keys = bucket.share_of(values_of(test).unwrap_or_default(), |&key| key);
            update(&mut self.sets[*set].1, &mut |hits| bucket.find(keys, |_, granule| hits.add(granule, count)))?;
        }

        let wanted = bucket.share_of(&self.keys, |&(key, _)| key);
        let by_key: Vec<_> = wanted.chunk_by(|a, b| a.0 == b.0).collect();
        let keys: Vec<_> = by_key.iter().map(|sets| sets[0].0).collect();
        let mut found = vec![Vec::new(); keys.len()];
        bucket.find(&keys, |key, granule| memory::push(&mut found[key], granule))?;
        for (sets, granules) in by_key.into_iter().zip(found) {
            for &(_, set) in sets {
                let (holds, hits) = &mut self.sets[set];
                update(hits, &mut |hits| {
                    let earlier = (*holds == Holds::EveryKey).then(|| std::mem::replace(hits, Hits::NONE));
                    let passes = |&&granule: &&u32| earlier.as_ref().is_none_or(|hits| hits.contains(granule as usize));
                    granules.iter().filter(passes).try_for_each(|&granule| hits.add(granule, count))?;
                    earlier.inspect(|_| hits.settle());
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}

struct Bucket<'a> {
    bytes: &'a [u8],
    number: usize,
    classes: &'a [Class],
    section: &'a Section,
}

impl Bucket<'_> {
    /// Those of the sorted `items` whose keys are in it.
    fn share_of<'a, T>(&self, items: &'a [T], key: impl Fn(&T) -> u64) -> &'a [T] {
        let bits = self.section.bucket_bits();
        let before = |bucket: usize| items.partition_point(|item| bucket_of(key(item), bits) < bucket);
        &items[before(self.number)..before(self.number + 1)]
    }

    /// Gives `found` the place of each of the sorted `keys`, with each granule that may hold it.
    fn find(&self, keys: &[u64], mut found: impl FnMut(usize, u32) -> Result<()>) -> Result<()> {
        let Some(&first) = keys.first() else { return Ok(()) };
        read_bucket(self.bytes, self.classes, &positions_of(self.number, self.section.bucket_bits()), |class, bits| {
            let Class { universe, granules } = &self.classes[class];
            // The first key that is not behind the slots, and its slot.
            let (next, mut wanted) = (std::cell::Cell::new(0), universe.slot_of(first));
            let interest = |slot: u64| {
                if wanted < slot {
                    next.set(next.get() + keys[next.get()..].partition_point(|&key| universe.slot_of(key) < slot));
                    let Some(&key) = keys.get(next.get()) else { return Interest::NoMore };
                    wanted = universe.slot_of(key);
                }
                if wanted == slot { Interest::Members } else { Interest::Nothing }
            };
            bits.read(interest, |slot, member| {
                let mut places = (next.get()..keys.len()).take_while(|&place| universe.slot_of(keys[place]) == slot);
                places.try_for_each(|place| found(place, granules[member]))
            })
        })
    }
}
