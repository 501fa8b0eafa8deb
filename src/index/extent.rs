//! The true bounds and null count of some values: what a bounds index stores, and what statistics are checked against.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::footer::{ColumnType, Leaf, LogicalType};
use crate::predicate::{Bounds, Domain, Key};
use crate::statistics::Summary;
use crate::values::{BinaryView, PhysicalType};
use crate::{Result, memory, stored};

/// Longer bounds of text are stored cut short.
const BOUND_BYTES: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Extent {
    pub(super) nulls: u64,
    pub(super) has_nan: bool,
    /// Whether some value that is not NaN has no known place in the order.
    pub(super) has_unordered: bool,
    /// The least and the greatest of the other values.
    range: Option<(Key, Key)>,
}

/// One granule in a record of bounds. This is a stored format.
#[derive(Serialize, Deserialize)]
struct StoredExtent<'a> {
    rows: u64,
    nulls: u64,
    has_nan: bool,
    has_others: bool,
    /// PLAIN bytes, and whether neither was cut short.
    #[serde(borrow)]
    bounds: Option<(&'a [u8], &'a [u8], bool)>,
}

impl Extent {
    /// Takes in the values that are not null, which have the width of `column`.
    pub(super) fn add(&mut self, values: &BinaryView<'_>, column: ColumnType, domain: Domain) -> Result<()> {
        let flip = |sign: u64| if domain.is_signed_integer() { sign } else { 0 };
        match column.physical {
            PhysicalType::Int32 => self.add_integers::<4>(values, domain, flip(1 << 31)),
            PhysicalType::Int64 => self.add_integers::<8>(values, domain, flip(1 << 63)),
            _ if matches!(domain.decode(&[]), Some(Key::Bytes(_))) => self.add_text(values),
            _ => values.try_for_each_value(|value| {
                match domain.decode(value) {
                    Some(key) => self.include(key),
                    None if domain.is_float() => self.has_nan = true,
                    None => self.has_unordered = true,
                }
                Ok(())
            }),
        }
    }

    /// With the bits of `flip` inverted, the integers are in unsigned order.
    fn add_integers<const N: usize>(&mut self, values: &BinaryView<'_>, domain: Domain, flip: u64) -> Result<()> {
        let (mut least, mut greatest) = (u64::MAX, 0);
        let mut note = |value: &[u8]| {
            let mut word = [0; 8];
            word[..N].copy_from_slice(value);
            let rank = u64::from_le_bytes(word) ^ flip;
            (least, greatest) = (least.min(rank), greatest.max(rank));
            Ok(())
        };
        match values.as_fixed().filter(|&(_, width)| width == N) {
            Some((data, _)) => data.as_chunks::<N>().0.iter().try_for_each(|value| note(value)),
            None => values.try_for_each_value(note),
        }?;
        let ends = [least, greatest].into_iter().filter(|_| least <= greatest);
        ends.filter_map(|rank| domain.decode(&(rank ^ flip).to_le_bytes()[..N])).for_each(|key| self.include(key));
        Ok(())
    }

    fn add_text(&mut self, values: &BinaryView<'_>) -> Result<()> {
        // Most values are seen to lie between the two by their first 8 bytes.
        let start_of = |value: &[u8]| match value.first_chunk() {
            Some(&start) => u64::from_be_bytes(start),
            None => value.iter().zip((0..8).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum(),
        };
        let (mut ends, mut starts): (Option<(&[u8], &[u8])>, _) = (None, (u64::MAX, 0));
        values.try_for_each_value(|value| {
            let start = start_of(value);
            if start <= starts.0 || start >= starts.1 {
                let (least, greatest) = ends.get_or_insert((value, value));
                if start <= starts.0 && value <= *least {
                    (*least, starts.0) = (value, start);
                }
                if start >= starts.1 && value >= *greatest {
                    (*greatest, starts.1) = (value, start);
                }
            }
            Ok(())
        })?;
        for end in ends.into_iter().flat_map(<[_; 2]>::from) {
            self.include(Key::Bytes(memory::copy(end)?.into()));
        }
        Ok(())
    }

    fn include(&mut self, key: Key) {
        match &mut self.range {
            None => self.range = Some((key.clone(), key)),
            Some((least, _)) if key < *least => *least = key,
            Some((_, greatest)) if key > *greatest => *greatest = key,
            Some(_) => {}
        }
    }

    fn has_others(&self) -> bool {
        self.has_unordered || self.range.is_some()
    }

    pub(super) fn has_values(&self) -> bool {
        self.has_nan || self.has_others()
    }

    /// Whether these values could be lost to a prune that believes `claims` of them.
    pub(super) fn contradicts(&self, claims: &Summary) -> bool {
        let ends = self.range.as_ref().zip(claims.bounds.as_ref());
        claims.no_nulls && self.nulls > 0
            || claims.only_nulls && self.has_values()
            || claims.no_nan && self.has_nan
            || claims.only_nan && self.has_others()
            || ends.is_some_and(|((least, greatest), bounds)| *least < bounds.min || *greatest > bounds.max)
    }

    /// Appends it to a record, as the extent of the next `rows`.
    pub(super) fn append_to(&self, record: &mut Vec<u8>, rows: u64, column: ColumnType, domain: Domain) -> Result<()> {
        let bounds = self.plain_bounds(column, domain);
        let bounds = bounds.as_ref().map(|(min, max, exact)| (&min[..], &max[..], *exact));
        let Self { nulls, has_nan, .. } = *self;
        stored::append(record, &StoredExtent { rows, nulls, has_nan, has_others: self.has_others(), bounds })
    }

    fn plain_bounds(&self, column: ColumnType, domain: Domain) -> Option<(Vec<u8>, Vec<u8>, bool)> {
        match (self.range.as_ref().filter(|_| !self.has_unordered)?, column.logical) {
            ((Key::Bytes(min), Key::Bytes(max)), _) => {
                let start = |bound: &[u8]| bound[..bound.len().min(BOUND_BYTES)].to_vec();
                let mut above = start(max);
                if max.len() > BOUND_BYTES {
                    above.truncate(above.iter().rposition(|&byte| byte < u8::MAX)? + 1);
                    *above.last_mut()? += 1;
                }
                Some((start(min), above, min.len().max(max.len()) <= BOUND_BYTES))
            }
            // Readers differ on what a value too wide for its annotation means.
            ((Key::Int(min), Key::Int(max)), LogicalType::Integer { bits, signed })
                if ![min, max].iter().all(|&end| matches!(end >> (bits - u8::from(signed)), -1 | 0)) =>
            {
                None
            }
            ((min, max), _) => {
                let (mut low, mut high) = (Vec::new(), Vec::new());
                domain.encode(min, &mut low).and(domain.encode(max, &mut high)).map(|()| (low, high, true))
            }
        }
    }
}

/// The rows of each granule in the record of a chunk that has `rows`, and what is known of them.
pub(super) fn read_summaries(
    mut record: &[u8],
    rows: std::ops::Range<u64>,
    leaf: Leaf<'_>,
) -> Result<Vec<(std::ops::Range<u64>, Summary)>> {
    let (domain, mut summaries, mut end) = (Domain::of(leaf.column_type()), Vec::new(), rows.start);
    while !record.is_empty() {
        let extent: StoredExtent<'_>;
        (extent, record) = stored::take(record)?;
        let bounds = extent.bounds.zip(domain).and_then(|((min, max, exact), domain)| {
            let (min, max) = domain.with_both_zeros(domain.decode(min)?, domain.decode(max)?);
            (min <= max).then_some(Bounds { min, max, exact })
        });
        let summary = Summary {
            no_nulls: extent.nulls == 0 && !leaf.is_repeated(),
            only_nulls: !extent.has_nan && !extent.has_others,
            no_nan: !extent.has_nan,
            only_nan: extent.has_nan && !extent.has_others,
            bounds,
            ..Summary::default()
        };
        let start = end;
        end = end.saturating_add(extent.rows);
        memory::push(&mut summaries, (start..end, summary))?;
    }
    ensure!(end == rows.end, Corrupt, "the index's bounds do not have the rows of their row group");
    Ok(summaries)
}
