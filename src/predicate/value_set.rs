//! The values of an equality or an IN list, bound to a column's type.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Binding, Bounds, Domain, Key, Possible};
use crate::sbbf::Sbbf;
use crate::{Result, memory};

/// A literal that may equal at most this many values is probed for each, as a zero is for both signs.
const MAX_PROBES_PER_LITERAL: i128 = 4;

/// The values that may equal one of a list's literals, hashed once for every row group and file of this type.
#[derive(Debug)]
pub(crate) struct ValueSet {
    /// Sorted.
    points: Vec<Key>,
    /// Runs of values too long to probe for, sorted. Each end is the greatest so far, so the ends are sorted too.
    spans: Vec<(Key, Key)>,
    nan: bool,
    /// The sidecar's hash of each point. But for INT96, a usable filter of the file's own has the same.
    hashes: Vec<u64>,
    int96_hashes: Vec<[u64; 2]>,
    sorted_hashes: OnceLock<Result<Vec<u64>>>,
}

impl ValueSet {
    pub(super) fn new(bindings: impl Iterator<Item = Result<Binding>>, domain: Domain) -> Result<Self> {
        let (mut points, mut spans, mut nan) = (Vec::new(), Vec::new(), false);
        let mut add = |binding| -> Result<()> {
            match binding {
                Binding::Null => {}
                Binding::Several(_) => unreachable!("a reading has no readings of its own"),
                Binding::Nan => nan = true,
                Binding::Exact(key) => memory::push(&mut points, key)?,
                Binding::Inexact(inexact) => match inexact.equal {
                    (first, last) if first > last => {}
                    (Key::Int(first), Key::Int(last)) if last.saturating_sub(first) < MAX_PROBES_PER_LITERAL => {
                        (first..=last).try_for_each(|point| memory::push(&mut points, Key::Int(point)))?;
                    }
                    span => memory::push(&mut spans, span)?,
                },
            }
            Ok(())
        };
        for binding in bindings {
            match binding? {
                Binding::Several(readings) => readings.into_iter().try_for_each(&mut add)?,
                only => add(only)?,
            }
        }

        spans.sort_unstable();
        for index in 1..spans.len() {
            if spans[index].1 < spans[index - 1].1 {
                spans[index].1 = spans[index - 1].1.clone();
            }
        }

        let mut points = sorted_distinct(points);
        let (mut hashes, mut plain) = (memory::with_capacity(points.len())?, Vec::new());
        points.retain(|point| {
            domain.encode(point, &mut plain).map(|()| hashes.push(domain.index_hash(&plain))).is_some()
        });
        let mut int96_hashes = Vec::new();
        for pair in points.iter().map_while(|point| domain.int96_filter_hashes(point)) {
            memory::push(&mut int96_hashes, pair)?;
        }
        Ok(Self { points, spans, nan, hashes, int96_hashes, sorted_hashes: OnceLock::new() })
    }

    /// Whether no value equals any of the literals.
    pub(super) fn is_empty(&self) -> bool {
        self.points.is_empty() && self.spans.is_empty() && !self.nan
    }

    /// Whether every value that passes can be probed for.
    pub(crate) fn has_only_points(&self) -> bool {
        self.spans.is_empty() && !self.nan
    }

    pub(super) fn has_nan(&self) -> bool {
        self.nan
    }

    /// The hashes that a file's own filter would hold for these points.
    pub(crate) fn filter_hashes(&self, points: Range<usize>) -> &[u64] {
        if self.int96_hashes.is_empty() { &self.hashes[points] } else { self.int96_hashes[points].as_flattened() }
    }

    /// The index's hashes of all the points, sorted and distinct. They are sorted once, for every index that asks.
    pub(crate) fn sorted_index_hashes(&self) -> Result<&[u64]> {
        let sorted = self.sorted_hashes.get_or_init(|| memory::copy(&self.hashes).map(sorted_distinct));
        sorted.as_deref().map_err(Clone::clone)
    }

    /// Whether a file's own filter may hold one of the values.
    pub(super) fn may_be_in(&self, filter: &Sbbf) -> bool {
        let hashes = self.filter_hashes(0..self.points.len());
        self.nan || !self.spans.is_empty() || hashes.iter().any(|&hash| filter.check_hash(hash))
    }

    /// The points, if they are text.
    pub(super) fn texts(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.points.iter().map(|point| point.as_bytes().unwrap_or_default())
    }

    pub(super) fn admits(&self, bounds: Option<&Bounds>) -> Possible {
        let (points, in_a_span) = bounds.map_or((0..self.points.len(), !self.spans.is_empty()), |bounds| {
            let span = self.spans.get(self.spans.partition_point(|span| span.1 < bounds.min));
            (bounds.positions(&self.points), span.is_some_and(|span| span.0 <= bounds.max))
        });
        match (in_a_span, points.is_empty()) {
            (true, _) => Possible::Yes,
            (false, true) => Possible::No,
            (false, false) => Possible::IfHolds(points),
        }
    }
}

pub(super) fn sorted_distinct<T: Ord>(mut keys: Vec<T>) -> Vec<T> {
    keys.sort_unstable();
    keys.dedup();
    keys
}
