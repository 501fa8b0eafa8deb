//! The file's own bloom filters.

use std::ops::Range;

use super::filter_probe::FilterProbe;
use super::small_map::SmallMap;
use super::{Answer, Evidence, Group, Reason, Rows, Why};
use crate::footer::{FilterStatus, Footer};
use crate::predicate::{LeafTest, Possible};
use crate::push::Inbox;
use crate::{Error, Result};

/// With more tests of one chunk, its filter is read whole, so that nothing has to be noted for each.
const MAX_LISTED_TESTS: usize = 128;
/// From this many keys on, false positives may add up to a sure hit, so the filter is sampled before it is read.
const MANY_KEYS: usize = 256;
/// With this chance of a skip, a filter is read whatever its size.
const FAIR_CHANCE: f64 = 0.02;

pub(crate) struct BloomFilters {
    footer: Footer,
    /// Whether to leave filters unread that would all but surely let a long list through.
    is_thrifty: bool,
    chunks: SmallMap<usize, Chunk>,
}

enum Chunk {
    Absent,
    Unusable(Why),
    Failed(Why),
    Usable(Box<Filter>),
}

struct Filter {
    probe: FilterProbe,
    /// The numbers of the wanted tests, each with its points that lie within the chunk's bounds.
    wanted: Vec<(usize, Range<usize>)>,
    wants_whole: bool,
    /// The most keys that are worth a probe.
    max_keys: Option<usize>,
    is_read: bool,
}

impl BloomFilters {
    pub(crate) fn new(footer: Footer, is_thrifty: bool) -> Self {
        Self { footer, is_thrifty, chunks: SmallMap::new() }
    }

    fn chunk(&mut self, leaf: usize, group: &mut Group) -> &mut Chunk {
        self.chunks.get_or_insert_with(leaf, || match group.filter(&self.footer, leaf) {
            Ok(read) => {
                let max_keys = (!self.is_thrifty).then_some(usize::MAX);
                Chunk::Usable(
                    Filter {
                        probe: FilterProbe::new(read),
                        wanted: Vec::new(),
                        wants_whole: false,
                        max_keys,
                        is_read: false,
                    }
                    .into(),
                )
            }
            Err(FilterStatus::Absent | FilterStatus::Usable) => Chunk::Absent,
            Err(FilterStatus::Ignored(why)) => Chunk::Unusable(Why::of_leaf(Reason::NoFilter, leaf, why)),
            Err(FilterStatus::Distrusted(why)) => Chunk::Unusable(Why::of_leaf(Reason::WriterDistrusted, leaf, why)),
            Err(FilterStatus::Damaged(error)) => failed(&self.footer, leaf, group, &error),
        })
    }

    /// The points of an equality or a list, if the chunk passes it only by holding one of them.
    fn points(&self, test: &LeafTest, group: &mut Group) -> Option<Range<usize>> {
        let bound = test.bound().filter(|bound| bound.value_set().is_some())?;
        match group.summary(&self.footer, test.leaf).admits(&bound.condition) {
            Possible::IfHolds(points) => Some(points),
            Possible::No | Possible::Yes => None,
        }
    }
}

impl Evidence for BloomFilters {
    fn answer(&mut self, test: &LeafTest, group: &mut Group) -> Answer {
        let Some(bound) = test.bound() else { return Answer::Nothing };
        let lacks = |reason, detail| Answer::Lacks(Why::of_leaf(reason, test.leaf, detail));
        let Some(points) = self.points(test, group) else {
            return if bound.has_text_keys() {
                lacks(Reason::NoFilter, bound.what_would_help())
            } else {
                Answer::Nothing
            };
        };
        match (self.chunk(test.leaf, group), hashes(test, points)) {
            (Chunk::Absent, _) => lacks(Reason::NoFilter, bound.what_would_help()),
            (Chunk::Unusable(why), _) => Answer::Lacks(why.clone()),
            (Chunk::Failed(why), _) => Answer::Failed(why.clone()),
            (Chunk::Usable(filter), _) if !filter.is_read => Answer::Unread,
            (Chunk::Usable(filter), hashes) if !filter.is_worth_probing(hashes) => {
                lacks(Reason::NoFilter, "its bloom filter would let so many keys through; a bloom index would help")
            }
            (Chunk::Usable(filter), hashes) => {
                let may_hold = hashes.iter().any(|&hash| filter.probe.may_hold(hash));
                Answer::Probed { may: Rows::all_if(may_hold), must: Rows::None }
            }
        }
    }

    fn want(&mut self, test: &LeafTest, group: &mut Group) {
        if let Some(points) = self.points(test, group)
            && let Chunk::Usable(filter) = self.chunk(test.leaf, group)
            && !filter.wants_whole
        {
            filter.wanted.push((test.number, points));
            if filter.wanted.len() > MAX_LISTED_TESTS {
                (filter.wants_whole, filter.wanted) = (true, Vec::new());
            }
        }
    }

    fn read(&mut self, group: &mut Group, inbox: &mut Inbox) -> bool {
        let mut has_all = true;
        for (leaf, chunk) in self.chunks.entries_mut() {
            if let Chunk::Usable(filter) = chunk
                && !filter.is_read
                && (filter.wants_whole || !filter.wanted.is_empty())
            {
                match filter.read(group, || group.locate(&self.footer, leaf).0.compressed_bytes(), inbox) {
                    Ok(true) => (filter.is_read, filter.wanted) = (true, Vec::new()),
                    Ok(false) => has_all = false,
                    Err(error) => *chunk = failed(&self.footer, leaf, group, &error),
                }
            }
        }
        has_all
    }
}

impl Filter {
    fn read(&mut self, group: &Group, group_bytes: impl Fn() -> u64, inbox: &mut Inbox) -> Result<bool> {
        if self.wants_whole {
            return self.probe.read_whole(inbox);
        }
        let wanted = self
            .wanted
            .iter()
            .filter_map(|(number, points)| group.tests[*number].as_ref().ok().map(|test| hashes(test, points.clone())));
        if self.max_keys.is_none() && wanted.clone().any(|hashes| hashes.len() >= MANY_KEYS) {
            let Some((bytes, rate)) = self.probe.sample(inbox)? else { return Ok(false) };
            self.max_keys = Some(most_keys_that_pay(rate, bytes, group_bytes()));
        }
        let max_keys = self.max_keys.unwrap_or(usize::MAX);
        let mut paying = wanted.filter(move |hashes| hashes.len() <= max_keys).peekable();
        if paying.peek().is_none() { Ok(true) } else { self.probe.read(paying, inbox) }
    }

    fn is_worth_probing(&self, hashes: &[u64]) -> bool {
        self.max_keys.is_none_or(|most| hashes.len() <= most)
    }
}

/// A filter pays while the chance that it rules out every key, times what a skip saves, exceeds its own size.
fn most_keys_that_pay(rate: f64, filter_bytes: u64, group_bytes: u64) -> usize {
    let least_chance = (filter_bytes as f64 / group_bytes.max(1) as f64).min(FAIR_CHANCE);
    ((-least_chance.ln() / rate) as usize).max(MANY_KEYS)
}

fn hashes(test: &LeafTest, points: Range<usize>) -> &[u64] {
    test.bound().and_then(|bound| bound.value_set()).map_or(&[], |set| set.filter_hashes(points))
}

fn failed(footer: &Footer, leaf: usize, group: &mut Group, error: &Error) -> Chunk {
    let (column, index) = (group.locate(footer, leaf).1, group.index);
    group.warn(format!("the filter of {column} in row group {index} is ignored: {error}"));
    Chunk::Failed(Why::explained(Reason::FilterDamaged.unless_read_failed(error), error))
}
