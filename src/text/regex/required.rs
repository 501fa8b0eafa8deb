//! AND and OR of literals.

use std::cmp::Reverse;

use crate::text::tokens::Pins;

/// What every match holds. A value that holds it may still not match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Required {
    Literal { bytes: Vec<u8>, pins: Pins, ignore_case: bool },
    All(Vec<Required>),
    Any(Vec<Required>),
}

impl Required {
    /// Nothing if there are no parts.
    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let flat = parts.into_iter().flat_map(|part| if let Self::All(inner) = part { inner } else { vec![part] });
        Self::joined(flat.collect(), Self::All)
    }

    /// Nothing if one of the alternatives requires nothing.
    pub(super) fn any(alternatives: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let parts = alternatives.into_iter().collect::<Option<Vec<_>>>()?;
        let flat = parts.into_iter().flat_map(|part| if let Self::Any(inner) = part { inner } else { vec![part] });
        Self::joined(flat.collect(), Self::Any)
    }

    fn joined(mut parts: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Option<Self> {
        parts.dedup();
        if parts.len() > 1 { Some(join(parts)) } else { parts.pop() }
    }

    /// The strongest parts that have at most `budget` literals in all, each with `ignore_case`.
    pub(super) fn within(self, budget: usize, ignore_case: bool) -> Option<Self> {
        match self {
            Self::Literal { bytes, pins, .. } => (budget > 0).then_some(Self::Literal { bytes, pins, ignore_case }),
            Self::Any(parts) => {
                let mut spare = budget.checked_sub(parts.iter().map(Self::fewest_literals).sum())?;
                let (mut left, mut kept) = (parts.len(), Vec::new());
                for part in parts {
                    let allowed = part.fewest_literals() + spare / left;
                    let (least, part) = (part.fewest_literals(), part.within(allowed, ignore_case)?);
                    (spare, left) = (spare + least - part.literals(), left - 1);
                    kept.push(Some(part));
                }
                Self::any(kept)
            }
            Self::All(mut parts) => {
                parts.sort_by_cached_key(|part| Reverse(part.strength()));
                let (mut left, mut kept) = (budget, Vec::new());
                for part in parts {
                    if let Some(part) = part.within(left, ignore_case) {
                        left -= part.literals();
                        kept.push(part);
                    }
                }
                Self::all(kept)
            }
        }
    }

    pub(super) fn literals(&self) -> usize {
        match self {
            Self::Literal { .. } => 1,
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::literals).sum(),
        }
    }

    /// How many literals it takes to require anything.
    fn fewest_literals(&self) -> usize {
        match self {
            Self::Literal { .. } => 1,
            Self::All(parts) => parts.iter().map(Self::fewest_literals).min().unwrap_or(0),
            Self::Any(parts) => parts.iter().map(Self::fewest_literals).sum(),
        }
    }

    /// How many bytes every match is known to hold in a row.
    fn strength(&self) -> usize {
        match self {
            Self::Literal { bytes, .. } => bytes.len(),
            Self::All(parts) => parts.iter().map(Self::strength).max().unwrap_or(0),
            Self::Any(parts) => parts.iter().map(Self::strength).min().unwrap_or(0),
        }
    }
}
