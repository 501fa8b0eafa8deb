//! A test bound to a column's type: which stored values may pass it.

use std::ops::{Bound, RangeBounds};

use super::{Bounds, Domain, Key, Possible, ValueSet};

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

impl Condition {
    pub(super) fn any_of(set: ValueSet) -> Self {
        if set.is_empty() { Self::Never } else { Self::AnyOf(set) }
    }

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
            Self::AnyOf(set) => set.has_nan(),
            Self::Always | Self::NoneOf(_) | Self::LacksPrefix(_) => true,
        }
    }

    /// Whether [`admits`](Self::admits) leaves any chance.
    pub(super) fn may_admit(&self, bounds: Option<&Bounds>) -> bool {
        self.admits(bounds) != Possible::No
    }

    /// Whether a value within `bounds`, or any value if they are not known, may pass.
    pub(crate) fn admits(&self, bounds: Option<&Bounds>) -> Possible {
        let admits = match (self, bounds) {
            (Self::Never, _) => false,
            (Self::AnyOf(set), _) => return set.admits(bounds),
            (Self::Always, _) | (_, None) => true,
            (Self::Within { range, .. }, Some(bounds)) => overlaps(range, &bounds.min, &bounds.max),
            (Self::NoneOf(points), Some(bounds)) => !bounds.may_be_filled_by(bounds.positions(points).len()),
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
