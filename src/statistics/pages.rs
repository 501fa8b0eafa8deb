//! Decides what can be believed of a chunk's page index.

use std::ops::Range;

use super::bounds::{self, Flaw};
use super::{Summary, chunk};
use crate::footer::{Chunk, ColumnIndex, Evidence, Leaf, NoPageIndex, Order, PageLocation, RowGroup};
use crate::memory;
use crate::predicate::{Bounds, Domain, Key};
use crate::values::PhysicalType;

/// The bytes of the file that [`page_summaries`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PageIndexRanges {
    pub(crate) column_index: Range<u64>,
    pub(crate) offset_index: Range<u64>,
}

impl PageIndexRanges {
    /// Where the page index of a leaf's chunk lies, unless the footer shows that it would prove nothing.
    pub(crate) fn of(group: RowGroup<'_>, leaf: Leaf<'_>) -> Result<Self, NoPageIndex> {
        let chunk = group.chunk_of(leaf);
        let column_index = group.column_index_range(&chunk)?;
        let offset_index = group.usable_offset_index(leaf, &chunk)?;
        // Null counts can tell pages apart only where the chunk has some nulls.
        if leaf.is_repeated() || !matches!(chunk::null_count(group, leaf, &chunk), Ok(Some(1..))) {
            domain_of_bounds(group, leaf, &chunk)?;
        }
        Ok(Self { column_index, offset_index })
    }
}

/// What is known of one data page.
#[derive(Debug)]
pub(crate) struct PageSummary {
    /// Counted from the file's first row.
    pub(crate) rows: Range<u64>,
    pub(crate) summary: Summary,
}

/// The pages of a leaf's chunk, in order, from the bytes at its [`PageIndexRanges`].
pub(crate) fn page_summaries(
    group: RowGroup<'_>,
    leaf: Leaf<'_>,
    column_index: &[u8],
    offset_index: &[u8],
) -> Result<Vec<PageSummary>, NoPageIndex> {
    let (chunk, locations) = (group.chunk_of(leaf), group.page_locations(leaf, offset_index)?);
    let locations = locations.pages();
    let index = ColumnIndex::read(column_index, leaf, locations.len())?;
    let chunk_nulls = chunk::null_count(group, leaf, &chunk).ok().flatten();
    let pages = Pages {
        leaf,
        locations,
        index: &index,
        of_chunk: Summary::of_chunk(group, leaf, &chunk),
        domain: domain_of_bounds(group, leaf, &chunk).ok(),
        null_counts: index.null_counts.as_deref().filter(|counts| adds_up(counts, chunk_nulls, leaf, locations)),
        nan_counts: (index.nan_counts.as_deref())
            .filter(|counts| adds_up(counts, chunk.statistics.nan_count, leaf, locations)),
    };
    let mut summaries = memory::with_capacity(locations.len())?;
    for (page, location) in locations.iter().enumerate() {
        summaries.push(PageSummary { rows: location.rows.clone(), summary: pages.summary(page)? });
    }
    pages.check_against_chunk(&chunk, &summaries)?;
    for page in &mut summaries {
        page.summary.bounds.take_if(|bounds| has_doubtful_max(bounds));
    }
    Ok(summaries)
}

/// Some writers leave a maximum empty where they have none, and cut short one of 0xFF bytes that cannot be raised.
fn has_doubtful_max(bounds: &Bounds) -> bool {
    matches!(&bounds.max, Key::Bytes(max) if max.iter().all(|&byte| byte == 0xff))
}

/// How to read the pages' bounds, or why they are not believed.
fn domain_of_bounds(group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Result<Domain, NoPageIndex> {
    let column = leaf.column_type();
    let domain = Domain::of(column)
        .filter(|&domain| bounds::has_fitting_order(leaf, domain))
        .ok_or(NoPageIndex::Ignored("the file does not say that its bounds follow the order of the column's type"))?;
    if column.physical == PhysicalType::ByteArray && column.is_decimal() {
        return Err(NoPageIndex::Ignored("nothing shows whether a BYTE_ARRAY decimal's bound is truncated"));
    }
    group.fault(Evidence::PageBounds, leaf, chunk).map_or(Ok(domain), |fault| Err(NoPageIndex::Distrusted(fault)))
}

/// Whether each page's count fits in its rows, and all come to the chunk's. Under a list neither says anything.
fn adds_up(counts: &[i64], of_chunk: Option<u64>, leaf: Leaf<'_>, locations: &[PageLocation]) -> bool {
    let fitting = |(&count, page)| u64::try_from(count).ok().filter(|&count| count <= row_count(page));
    !leaf.is_repeated()
        && of_chunk.is_some()
        && counts.iter().zip(locations).map(fitting).sum::<Option<u64>>() == of_chunk
}

fn row_count(page: &PageLocation) -> u64 {
    page.rows.end - page.rows.start
}

/// A page index, with those of its parts that can be believed.
struct Pages<'a> {
    leaf: Leaf<'a>,
    locations: &'a [PageLocation],
    index: &'a ColumnIndex<'a>,
    of_chunk: Summary,
    domain: Option<Domain>,
    null_counts: Option<&'a [i64]>,
    nan_counts: Option<&'a [i64]>,
}

impl Pages<'_> {
    fn summary(&self, page: usize) -> Result<Summary, NoPageIndex> {
        let rows = row_count(&self.locations[page]);
        let [nulls, nans] = [self.null_counts, self.nan_counts].map(|counts| Some(counts?[page] as u64));
        // Optimized, `== Some(0)` also compares the unused half of a `None`, which valgrind reports to a host.
        let is_zero = |counts: Option<&[i64]>| counts.is_some_and(|counts| counts[page] == 0);
        let mut summary = Summary {
            no_nulls: is_zero(self.null_counts) || self.index.null_counts.is_none() && self.of_chunk.no_nulls,
            no_nan: is_zero(self.nan_counts) || self.index.nan_counts.is_none() && self.of_chunk.no_nan,
            ..Summary::default()
        };
        if self.index.null_pages[page] {
            // Writers also use the mark for a page that has no statistics.
            NoPageIndex::unless(nulls == Some(rows), "a page is marked as all null, but its counts do not confirm it")?;
            summary.only_nulls = true;
            return Ok(summary);
        }
        // A page of nulls that lacks the mark has made-up bounds, or else a wrong count.
        let Some(domain) = self.domain.filter(|_| nulls != Some(rows)) else { return Ok(summary) };

        let (column, min, max) = (self.leaf.column_type(), self.index.min_values[page], self.index.max_values[page]);
        match bounds::decode(column, domain, min, max) {
            Ok(bounds) => summary.bounds = Some(bounds),
            Err(Flaw::Nan) => {
                summary.no_nan = false;
                summary.only_nan = self.leaf.order() == Order::Ieee754Total
                    && [min, max].iter().all(|bound| bounds::is_nan(column, domain, bound))
                    && nans.zip(nulls).is_none_or(|(nans, nulls)| nans + nulls == rows);
            }
            Err(flaw) => return Err(NoPageIndex::Damaged(flaw.describe())),
        }
        Ok(summary)
    }

    /// Catches bounds that are well formed, but were never computed from the pages' values.
    fn check_against_chunk(&self, chunk: &Chunk<'_>, pages: &[PageSummary]) -> Result<(), NoPageIndex> {
        let written =
            || pages.iter().enumerate().filter_map(|(page, known)| Some((page, known.summary.bounds.as_ref()?)));
        if written().next().is_none() {
            return Ok(());
        }
        let Some(Bounds { min, max, exact }) = &self.of_chunk.bounds else {
            let is_blank = |page: usize| {
                self.index.min_values[page].iter().chain(self.index.max_values[page]).all(|&byte| byte == 0)
            };
            return NoPageIndex::unless(!written().all(|(page, _)| is_blank(page)), "all its bounds are zero or empty");
        };
        // A page whose bound is NaN may hold any value.
        let may_hold_any = |Summary { bounds, only_nulls, only_nan, no_nan, .. }: &Summary| {
            bounds.is_none() && !only_nulls && !only_nan && !no_nan
        };
        let is_exact = |flag: Option<bool>| *exact || flag == Some(true);
        let reaches_min = !is_exact(chunk.statistics.min_is_exact) || written().any(|(_, page)| page.min <= *min);
        let reaches_max = !is_exact(chunk.statistics.max_is_exact) || written().any(|(_, page)| page.max >= *max);
        NoPageIndex::unless(
            reaches_min && reaches_max || pages.iter().any(|page| may_hold_any(&page.summary)),
            "no page reaches the chunk's own bounds",
        )
    }
}
