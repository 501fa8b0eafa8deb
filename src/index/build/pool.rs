//! Holds the keys of finished granules until their segment is written, and gives them up when they are too many.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;

use crate::error::ensure;
use crate::index::catalog::{Granule, Section};
use crate::index::coding::{SlotList, Universe};
use crate::index::kind::Content;
use crate::index::write::{KeyInputs, KeyMerge, Layout, Progress};
use crate::text::KeyCollector;
use crate::{Result, limits, memory};

/// The source from which a segment's writer reads back what was spilled.
pub const SCRATCH_SOURCE: u64 = 0;
/// How much a builder may well hold before it spills. A spill takes as much again, for a moment.
pub const SPILL_BYTES: u64 = 96 << 20;
/// What a list takes beside its bits.
const LIST_OVERHEAD_BYTES: u64 = 256;

/// Keys that a builder no longer holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Spill {
    /// Where the host is to put them in its scratch file.
    pub offset: u64,
    /// What it is to put there.
    pub bytes: Bytes,
}

/// Some or all of the keys of a granule.
pub(super) struct PooledList {
    /// Lists with one content and leaf mostly end up in one section.
    pub(super) lane: (Content, usize),
    pub(super) granule: u64,
    pub(super) universe: Universe,
    pub(super) list: SlotList,
}

#[derive(Default)]
pub(crate) struct Pool {
    granules: AtomicU64,
    /// It changes only under the lock.
    held_bytes: AtomicU64,
    state: Mutex<State>,
    /// Empty ones, by whether they gather tokens and substrings. To make one takes as long as a small chunk does.
    collectors: Mutex<Vec<((bool, bool), KeyCollector)>>,
}

#[derive(Default)]
struct State {
    lists: Vec<PooledList>,
    /// With the number of each of their granules.
    spilled: Vec<(Section, Vec<u64>)>,
    scratch_bytes: u64,
    /// Spills that have taken their lists and not yet listed them, or that failed to.
    unfinished_spills: usize,
}

impl Pool {
    /// A number for the lists of a new granule.
    pub(super) fn new_granule(&self) -> u64 {
        self.granules.fetch_add(1, Ordering::Relaxed)
    }

    pub(super) fn take_collector(&self, kinds: (bool, bool)) -> KeyCollector {
        let mut spare = self.collectors.lock().unwrap_or_else(PoisonError::into_inner);
        let found = spare.iter().position(|(spare, _)| *spare == kinds);
        found.map_or_else(|| KeyCollector::new(kinds.0, kinds.1), |found| spare.swap_remove(found).1)
    }

    pub(super) fn return_collector(&self, kinds: (bool, bool), collector: KeyCollector) {
        self.collectors.lock().unwrap_or_else(PoisonError::into_inner).push((kinds, collector));
    }

    pub(super) fn add(&self, list: PooledList) -> Result<()> {
        let mut state = self.state();
        let held_bytes = self.held_bytes.load(Ordering::Relaxed) + list.list.bytes() + LIST_OVERHEAD_BYTES;
        limits::check("the index's size", held_bytes, limits::MAX_INDEX_BYTES)?;
        self.held_bytes.store(held_bytes, Ordering::Relaxed);
        memory::push(&mut state.lists, list)
    }

    /// Merges all that it holds into sections for the scratch file, if that is more than `over_bytes`.
    pub(crate) fn spill(&self, over_bytes: u64) -> Result<Option<Spill>> {
        let is_full = || self.held_bytes.load(Ordering::Relaxed) > over_bytes;
        let Some(mut state) = is_full().then(|| self.state()).filter(|_| is_full()) else { return Ok(None) };
        let mut bytes = memory::with_capacity(self.held_bytes.load(Ordering::Relaxed) as usize)?;
        self.held_bytes.store(0, Ordering::Relaxed);
        state.unfinished_spills += 1;
        let lists = mem::take(&mut state.lists);
        drop(state);

        let mut lanes: BTreeMap<_, (Section, Vec<u64>, KeyInputs)> = BTreeMap::new();
        for PooledList { lane, granule, universe, list } in lists {
            let (section, numbers, inputs) = lanes.entry(lane).or_default();
            inputs.add_list(numbers.len() as u32, list)?;
            memory::push(numbers, granule)?;
            memory::push(&mut section.granules, Granule { universe, ..Granule::default() })?;
        }
        let mut sections = Vec::new();
        for (mut section, numbers, inputs) in lanes.into_values() {
            section.offset = bytes.len() as u64;
            let mut merge = KeyMerge::new(&section, inputs)?;
            while merge.advance(None, &mut section, &mut bytes)? != Progress::Done {}
            sections.push((section, numbers));
        }

        let mut state = self.state();
        let offset = state.scratch_bytes;
        for (section, _) in &mut sections {
            section.offset += offset;
            section.blocks.iter_mut().for_each(|block| block.end += offset);
        }
        state.spilled.extend(sections);
        state.scratch_bytes += bytes.len() as u64;
        state.unfinished_spills -= 1;
        Ok(Some(Spill { offset, bytes: bytes.into() }))
    }

    /// Adds the keys of the parts that `layout` has, and gives the size of the scratch file.
    pub(crate) fn add_to(&self, layout: &mut Layout) -> Result<u64> {
        let state = self.state();
        ensure!(state.unfinished_spills == 0, InvalidState, "keys are missing: a spill failed, or is still under way");
        state.spilled.iter().for_each(|(section, numbers)| layout.add_pooled_section(SCRATCH_SOURCE, section, numbers));
        state.lists.iter().try_for_each(|pooled| layout.add_pooled_list(pooled.granule, &pooled.list))?;
        Ok(state.scratch_bytes)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
