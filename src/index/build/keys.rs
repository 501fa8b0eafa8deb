//! Gathers the keys of a chunk's granules, and gives each granule a universe that suits their number.

use std::sync::Arc;

use super::pool::{Pool, PooledList};
use crate::footer::Chunk;
use crate::index::catalog::Granule;
use crate::index::coding::{SlotList, Sorter, Universe};
use crate::index::hashing::hash_values;
use crate::index::kind::Content;
use crate::index::write::Payload;
use crate::predicate::Domain;
use crate::text::KeyCollector;
use crate::values::{BinaryView, HashBag};
use crate::{Result, memory};

/// A granule with more hashes, or more bytes of text, goes to the pool in pieces. That bounds the memory for a host
/// whose granule is a whole row group.
const PIECE_HASHES: usize = 1 << 21;
const PIECE_TEXT_BYTES: u64 = 64 << 20;

/// The granules of a chunk in one section.
struct Lane {
    content: Content,
    rate: f64,
    granules: Vec<(Granule, Payload)>,
    /// The open granule's number in the pool and its universe, once it has a list there.
    open: Option<(u64, Universe)>,
}

/// What turns keys into lists.
struct Packer {
    pool: Arc<Pool>,
    leaf: usize,
    slots: Vec<u64>,
    sorter: Sorter,
}

pub(super) struct ChunkKeys {
    packer: Packer,
    domain: Domain,
    values: Option<(HashBag, Lane)>,
    text: Option<(KeyCollector, Vec<Lane>)>,
    text_bytes: u64,
    has_unknown_case: bool,
    /// The footer's measures of the chunk, which size a granule whose first piece is all that is known of it.
    chunk_values: u64,
    chunk_bytes: u64,
}

impl ChunkKeys {
    pub(super) fn new(
        pool: Arc<Pool>,
        leaf: usize,
        domain: Domain,
        chunk: &Chunk<'_>,
        rates: &[(Content, f64)],
    ) -> Self {
        let lanes = rates.iter().map(|&(content, rate)| Lane { content, rate, granules: Vec::new(), open: None });
        let text: Vec<_> = lanes.clone().filter(|lane| lane.content.analyzer().is_some()).collect();
        Self {
            text: (!text.is_empty()).then(|| (pool.take_collector(kinds_of(&text)), text)),
            packer: Packer { pool, leaf, slots: Vec::new(), sorter: Sorter::default() },
            domain,
            values: lanes.clone().find(|lane| lane.content == Content::Values).map(|lane| (HashBag::new(), lane)),
            text_bytes: 0,
            has_unknown_case: false,
            chunk_values: chunk.value_count.unwrap_or(0),
            chunk_bytes: chunk.uncompressed_bytes,
        }
    }

    pub(super) fn add(&mut self, plain: &BinaryView<'_>) -> Result<()> {
        if let Some((bag, lane)) = &mut self.values {
            hash_values(plain, self.domain, |hashes| {
                bag.insert_all(hashes)?;
                if bag.as_slice().len() >= PIECE_HASHES {
                    self.packer.pack_values(bag, lane, self.chunk_values)?;
                }
                Ok(())
            })?;
        }
        if let Some((collector, _)) = &mut self.text {
            collector.add_view(plain)?;
            plain.try_for_each_value(|value| {
                self.text_bytes += value.len() as u64;
                Ok(())
            })?;
            if self.text_bytes >= PIECE_TEXT_BYTES {
                self.pack_text((self.chunk_bytes as f64 / self.text_bytes as f64).max(1.0))?;
            }
        }
        Ok(())
    }

    /// Ends the granule that has these rows.
    pub(super) fn end_granule(&mut self, rows: Granule) -> Result<()> {
        if let Some((bag, lane)) = &mut self.values {
            self.packer.pack_values(bag, lane, 0)?;
            lane.end_granule(rows)?;
        }
        self.pack_text(1.0)?;
        let granule = Granule { has_unknown_case: std::mem::take(&mut self.has_unknown_case), ..rows };
        self.text.iter_mut().flat_map(|(_, lanes)| lanes).try_for_each(|lane| lane.end_granule(granule))
    }

    /// Call it after the last granule has ended.
    pub(super) fn into_granules(self) -> impl Iterator<Item = (Content, Vec<(Granule, Payload)>)> {
        let mut lanes = Vec::from_iter(self.values.map(|(_, lane)| lane));
        if let Some((collector, text)) = self.text {
            self.packer.pool.return_collector(kinds_of(&text), collector);
            lanes.extend(text);
        }
        lanes.into_iter().map(|lane| (lane.content, lane.granules))
    }

    /// `growth` is how many times these keys the granule is likely to get.
    fn pack_text(&mut self, growth: f64) -> Result<()> {
        let Some((collector, lanes)) = &mut self.text else { return Ok(()) };
        let granule = collector.finish_granule()?;
        self.has_unknown_case |= granule.has_unknown_case();
        self.text_bytes = 0;
        lanes.iter_mut().try_for_each(|lane| {
            let keys = lane.content.analyzer().map_or(&[][..], |analyzer| granule.keys(analyzer));
            self.packer.reduce(lane, keys, keys.len() as f64 * growth)?;
            self.packer.slots.dedup();
            self.packer.give_to_pool(lane)
        })
    }
}

/// Whether they have tokens, and substrings.
fn kinds_of(text: &[Lane]) -> (bool, bool) {
    let has = |content| text.iter().any(|lane| lane.content == content);
    (has(Content::Tokens), has(Content::Trigrams))
}

impl Packer {
    /// Empties the bag, into a granule that may get `expected` values in all.
    fn pack_values(&mut self, bag: &mut HashBag, lane: &mut Lane, expected: u64) -> Result<()> {
        let universe = self.reduce(lane, bag.as_slice(), bag.estimate_distinct()?.max(expected as f64))?;
        bag.clear();
        self.sorter.sort(&mut self.slots, 0..universe.size(), 0)?;
        self.give_to_pool(lane)
    }

    /// Takes the slots of `keys`. The first keys of a granule fix its universe, as one for `expected` keys.
    fn reduce(&mut self, lane: &mut Lane, keys: &[u64], expected: f64) -> Result<Universe> {
        let (_, universe) = *lane.open.get_or_insert_with(|| {
            let key_bits = lane.content.analyzer().map_or(u64::BITS, |analyzer| analyzer.key_bits());
            (self.pool.new_granule(), Universe::holding(expected, lane.content.key_rate(lane.rate), key_bits))
        });
        self.slots.clear();
        memory::reserve(&mut self.slots, keys.len())?;
        self.slots.extend(keys.iter().map(|&key| universe.slot_of(key)));
        Ok(universe)
    }

    fn give_to_pool(&self, lane: &Lane) -> Result<()> {
        let (granule, universe) = lane.open.expect("the slots are those of the open granule");
        let mut list = SlotList::default();
        list.append(&self.slots)?;
        self.pool.add(PooledList { lane: (lane.content, self.leaf), granule, universe, list })
    }
}

impl Lane {
    fn end_granule(&mut self, granule: Granule) -> Result<()> {
        let (number, universe) = self.open.take().expect("its keys have just been packed");
        memory::push(&mut self.granules, (Granule { universe, ..granule }, Payload::Keys(number)))
    }
}
