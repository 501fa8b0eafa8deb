//! Decides which of a chunk's statistics can be believed.

use super::{Summary, bounds};
use crate::Result;
use crate::footer::{Chunk, Evidence, Leaf, LogicalType, Order, RowGroup, SetAside, Statistics};
use crate::predicate::{Bounds, Domain};
use crate::values::PhysicalType;

/// What is believed, or why what is written is not. `Ok(None)` where nothing is written.
type Believed<T> = Result<Option<T>, &'static str>;

impl Summary {
    pub(crate) fn of_chunk(group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Self {
        let domain = Domain::of(leaf.column_type());
        let mut summary = Self { no_nan: domain.is_some_and(|domain| !domain.is_float()), ..Self::default() };
        if chunk.why_unusable().is_some() {
            return summary;
        }
        let (values, nulls) = (value_count(group, leaf, chunk), null_count(group, leaf, chunk).ok().flatten());
        // Under a list, writers differ on which nulls they count.
        summary.no_nulls = nulls == Some(0) && !leaf.is_repeated();
        summary.only_nulls = nulls.is_some() && nulls == values;
        if !summary.no_nan
            && let Some(nans) = chunk.statistics.nan_count
        {
            summary.no_nan = nans == 0 && !has_nan_bound(chunk, domain);
            summary.only_nan =
                nans > 0 && values.is_some() && nulls.and_then(|nulls| nulls.checked_add(nans)) == values;
        }
        match chunk_bounds(group, leaf, chunk) {
            Ok(bounds) => summary.bounds = bounds,
            Err(_) => summary.fault = group.fault(Evidence::ChunkBounds, leaf, chunk),
        }
        summary
    }
}

impl RowGroup<'_> {
    /// Which of the statistics in the chunk of `leaf` are not believed, and why.
    pub fn set_aside(self, leaf: usize) -> Result<SetAside> {
        let leaf = self.footer().schema().leaf(leaf)?;
        let chunk = self.chunk_of(leaf);
        Ok(SetAside {
            bounds: chunk_bounds(self, leaf, &chunk).err(),
            null_count: null_count(self, leaf, &chunk).err(),
        })
    }
}

fn value_count(group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Option<u64> {
    let rows = group.row_count();
    chunk.value_count.filter(|&values| if leaf.is_repeated() { values >= rows } else { values == rows })
}

pub(super) fn null_count(group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Believed<u64> {
    let Some(nulls) = chunk.statistics.null_count else { return Ok((!leaf.is_nullable()).then_some(0)) };
    if let Some(reason) = chunk.why_unusable().or_else(|| group.fault(Evidence::NullCounts, leaf, chunk)) {
        Err(reason)
    } else if Some(nulls) > value_count(group, leaf, chunk) {
        Err("the chunk's counts contradict each other")
    } else if nulls > 0 && !leaf.is_nullable() {
        Err("the column is required")
    } else {
        Ok(Some(nulls))
    }
}

fn has_nan_bound(chunk: &Chunk<'_>, domain: Option<Domain>) -> bool {
    let mut written = [chunk.statistics.min, chunk.statistics.max].into_iter().flatten();
    domain.is_none_or(|domain| written.any(|bound| domain.decode(bound).is_none()))
}

fn chunk_bounds(group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Believed<Bounds> {
    let (column, statistics) = (leaf.column_type(), &chunk.statistics);
    let (current, legacy) = (statistics.min.zip(statistics.max), statistics.legacy_min.zip(statistics.legacy_max));
    if current.or(legacy).is_none() {
        return Ok(None);
    }
    if let Some(reason) = chunk.why_unusable().or_else(|| group.fault(Evidence::ChunkBounds, leaf, chunk)) {
        return Err(reason);
    }
    let domain = Domain::of(column).ok_or("values of this type are not compared")?;
    let (min, max) = (current.filter(|_| bounds::has_fitting_order(leaf, domain)))
        .or(legacy.filter(|_| legacy_bounds_fit(leaf, domain)))
        .ok_or("the file does not say that they follow the order of the column's type")?;

    // Plain bytes may be truncated and still bound the values. A number cut short is another number.
    let flags = [statistics.min_is_exact, statistics.max_is_exact];
    if flags.contains(&Some(false)) && column.physical == PhysicalType::ByteArray && column.is_decimal() {
        return Err("a decimal bound is truncated");
    }
    let mut bounds = bounds::decode(column, domain, min, max).map_err(bounds::Flaw::describe)?;
    bounds.exact |= flags == [Some(true); 2];
    Ok(Some(bounds))
}

/// The legacy fields were computed by signed comparison, byte arrays included.
fn legacy_bounds_fit(leaf: Leaf<'_>, domain: Domain) -> bool {
    let column = leaf.column_type();
    (bounds::has_fitting_order(leaf, domain) || leaf.order() == Order::Undeclared)
        && !column.is_byte_array()
        && column.physical != PhysicalType::Int96
        && !matches!(column.logical, LogicalType::Integer { signed: false, .. })
}

/// The bounds that a reader would take who trusts every writer, and asks for no column order. They may be inverted.
pub(crate) fn bounds_as_written(leaf: Leaf<'_>, statistics: &Statistics<'_>) -> Option<Bounds> {
    let domain = Domain::of(leaf.column_type())?;
    let is_assumed = leaf.order() == Order::Undeclared && leaf.column_type().physical != PhysicalType::Int96;
    let current = statistics.min.zip(statistics.max).filter(|_| is_assumed || bounds::has_fitting_order(leaf, domain));
    let legacy = statistics.legacy_min.zip(statistics.legacy_max).filter(|_| legacy_bounds_fit(leaf, domain));
    let (min, max) = current.or(legacy)?;
    let (min, max) = domain.with_both_zeros(domain.decode(min)?, domain.decode(max)?);
    Some(Bounds { min, max, exact: false })
}
