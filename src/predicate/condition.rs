//! A test bound to a column's type: which stored values may pass it.

use std::ops::{Bound, Range, RangeBounds};

use super::{Binding, Domain, Key};
use crate::sbbf::Sbbf;
use crate::text::TextPattern;
use crate::{Result, memory};

/// A literal that may equal at most this many values is probed for each, as a zero is for both signs.
const MAX_PROBES_PER_LITERAL: i128 = 4;

/// What the statistics prove of a chunk's values, leaving out nulls and NaN.
#[derive(Debug)]
pub(crate) struct Bounds {
    pub(crate) min: Key,
    pub(crate) max: Key,
    /// Whether neither can have been truncated.
    pub(crate) exact: bool,
}

#[derive(Debug)]
pub(crate) enum Condition {
    /// No value passes.
    Never,
    /// Any value may.
    Always,
    /// `nan` says whether NaN may: an engine may put it above or below everything, but not between.
    Within {
        range: (Bound<Key>, Bound<Key>),
        nan: bool,
    },
    AnyOf(ValueSet),
    /// Any value may but these, which are sorted.
    NoneOf(Vec<Key>),
    LacksPrefix(Box<[u8]>),
}

/// Whether a chunk may hold a value that passes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Possible {
    No,
    /// Only if it holds one of these points of the [`ValueSet`].
    IfHolds(Range<usize>),
    Yes,
}

impl Condition {
    pub(super) fn within(range: (Bound<Key>, Bound<Key>), nan: bool, domain: Domain) -> Self {
        let is_empty = match &range {
            (Bound::Included(low), Bound::Included(high)) => low > high,
            _ => false,
        };
        let out_of_range = domain.range().is_some_and(|(least, greatest)| !overlaps(&range, &least, &greatest));
        if (is_empty || out_of_range) && !(nan && domain.is_float()) {
            Self::Never
        } else {
            Self::Within { range, nan }
        }
    }

    pub(super) fn has_prefix(prefix: &[u8], domain: Domain) -> Self {
        // The first string past all that have the prefix.
        let end = prefix.iter().rposition(|&byte| byte != 0xff).map_or(Bound::Unbounded, |last| {
            Bound::Excluded(Key::Bytes([&prefix[..last], &[prefix[last] + 1]].concat().into()))
        });
        Self::within((Bound::Included(prefix.into()), end), false, domain)
    }

    pub(crate) fn admits_nan(&self) -> bool {
        match self {
            Self::Never => false,
            Self::Within { nan, .. } => *nan,
            Self::AnyOf(set) => set.nan,
            Self::Always | Self::NoneOf(_) | Self::LacksPrefix(_) => true,
        }
    }

    /// Whether a value within `bounds`, or any value if they are not known, may pass.
    pub(crate) fn admits(&self, bounds: Option<&Bounds>) -> Possible {
        let admits = match (self, bounds) {
            (Self::Never, _) => false,
            (Self::AnyOf(set), _) => return set.admits(bounds),
            (Self::Always, _) | (_, None) => true,
            (Self::Within { range, .. }, Some(bounds)) => overlaps(range, &bounds.min, &bounds.max),
            (Self::NoneOf(points), Some(bounds)) => !bounds.exact || !fills(points, bounds),
            (Self::LacksPrefix(prefix), Some(Bounds { min, max, .. })) => {
                ![min, max].iter().all(|bound| bound.as_bytes().is_some_and(|bytes| bytes.starts_with(prefix)))
            }
        };
        if admits { Possible::Yes } else { Possible::No }
    }
}

fn overlaps((low, high): &(Bound<Key>, Bound<Key>), min: &Key, max: &Key) -> bool {
    (low.as_ref(), Bound::Unbounded).contains(max) && (Bound::Unbounded, high.as_ref()).contains(min)
}

fn positions_within(points: &[Key], bounds: &Bounds) -> Range<usize> {
    points.partition_point(|point| *point < bounds.min)..points.partition_point(|point| *point <= bounds.max)
}

/// Whether every value within `bounds` is one of `points`.
fn fills(points: &[Key], bounds: &Bounds) -> bool {
    let found = positions_within(points, bounds).len();
    match bounds.min.as_i128().zip(bounds.max.as_i128()) {
        Some((min, max)) => found as u128 > max.abs_diff(min),
        None => found == 1 && bounds.min == bounds.max,
    }
}

pub(super) fn sorted_distinct(mut keys: Vec<Key>) -> Vec<Key> {
    keys.sort_unstable();
    keys.dedup();
    keys
}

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
}

impl ValueSet {
    pub(super) fn new(bindings: impl Iterator<Item = Result<Binding>>, domain: Domain) -> Result<Self> {
        let (mut points, mut spans, mut nan) = (Vec::new(), Vec::new(), false);
        for binding in bindings {
            match binding? {
                Binding::Null => {}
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
        Ok(Self { points, spans, nan, hashes, int96_hashes })
    }

    pub(super) fn into_condition(self) -> Condition {
        if self.points.is_empty() && self.spans.is_empty() && !self.nan {
            Condition::Never
        } else {
            Condition::AnyOf(self)
        }
    }

    /// The hashes that a file's own filter would hold for these points.
    pub(crate) fn filter_hashes(&self, points: Range<usize>) -> &[u64] {
        if self.int96_hashes.is_empty() { &self.hashes[points] } else { self.int96_hashes[points].as_flattened() }
    }

    /// The hashes that a sidecar would hold for them.
    pub(crate) fn index_hashes(&self, points: Range<usize>) -> &[u64] {
        &self.hashes[points]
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

    fn admits(&self, bounds: Option<&Bounds>) -> Possible {
        let (points, in_a_span) = bounds.map_or((0..self.points.len(), !self.spans.is_empty()), |bounds| {
            let span = self.spans.get(self.spans.partition_point(|span| span.1 < bounds.min));
            (positions_within(&self.points, bounds), span.is_some_and(|span| span.0 <= bounds.max))
        });
        match (in_a_span, points.is_empty()) {
            (true, _) => Possible::Yes,
            (false, true) => Possible::No,
            (false, false) => Possible::IfHolds(points),
        }
    }
}

/// The hashes that a sidecar's text sections must all hold for a chunk to match a pattern.
#[derive(Debug)]
pub(crate) struct TextNeeds {
    pub(crate) tokens: Vec<u64>,
    pub(crate) trigrams: Vec<u64>,
    pub(crate) octagrams: Vec<u64>,
    /// Whether the match folds Unicode case, so that a non-ASCII letter may stand for an ASCII one.
    pub(crate) ignore_case: bool,
}

impl TextNeeds {
    pub(super) fn of(pattern: &TextPattern, ignore_case: bool) -> Self {
        Self {
            tokens: pattern.token_hashes(),
            trigrams: pattern.trigram_hashes(),
            octagrams: pattern.octagram_hashes(),
            ignore_case,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tokens.is_empty() && self.trigrams.is_empty()
    }
}
