//! Checks a chunk's page index, as it is written, against its pages.

use crate::Result;
use crate::footer::{ColumnIndex, Leaf, NoPageIndex, PageLocation, RowGroup, Statistics};
use crate::host::decode::OpenFile;
use crate::host::workers::count;
use crate::index::DataPage;
use crate::predicate::{Bounds, Domain};
use crate::statistics::bounds_as_written;
use crate::values::BinaryView;

/// What a page index says of one page, and what the page turned out to hold.
#[derive(Default)]
struct Page {
    bounds: Option<Bounds>,
    is_marked_null: bool,
    null_count: Option<u64>,
    counts_no_nan: bool,
    values: u64,
    nulls: u64,
    has_nan: bool,
    has_value_outside: bool,
}

#[derive(Default)]
pub(super) struct PageIndexAudit {
    locations: Option<Vec<PageLocation>>,
    damage: Option<&'static str>,
    domain: Option<Domain>,
    pages: Vec<Page>,
    current: usize,
}

impl PageIndexAudit {
    pub(super) fn new(data: &OpenFile, group: RowGroup<'_>, leaf: Leaf<'_>) -> Result<Self> {
        let mut audit = Self { domain: Domain::of(leaf.column_type()), ..Self::default() };
        let Some(range) = audit.usable(group.offset_index_range(leaf)) else { return Ok(audit) };
        audit.locations =
            audit.usable(group.page_locations(leaf, &data.read(range)?)).map(|found| found.pages().to_vec());
        let Some(pages) = audit.locations.as_ref().map(Vec::len) else { return Ok(audit) };
        let Some(range) = audit.usable(group.column_index_range(&group.chunk_of(leaf))) else { return Ok(audit) };
        if let Some(index) = audit.usable(ColumnIndex::read(&data.read(range)?, leaf, pages)) {
            audit.pages = (0..pages).map(|page| claims(&index, page, leaf)).collect();
        }
        Ok(audit)
    }

    fn usable<T>(&mut self, part: Result<T, NoPageIndex>) -> Option<T> {
        if let Err(NoPageIndex::Damaged(why)) = part {
            self.damage = Some(why);
        }
        part.ok()
    }

    pub(super) fn add_view(&mut self, values: &BinaryView<'_>) -> Result<()> {
        let Some(page) = self.pages.get_mut(self.current) else { return Ok(()) };
        page.values += values.len() as u64;
        let Some(domain) = self.domain else { return Ok(()) };
        values.try_for_each_value(|value| {
            match (domain.decode(value), &page.bounds) {
                (None, _) => page.has_nan |= domain.is_float(),
                (Some(key), Some(bounds)) => page.has_value_outside |= key < bounds.min || key > bounds.max,
                (Some(_), None) => {}
            }
            Ok(())
        })
    }

    pub(super) fn end_batch(&mut self, nulls: u64, ends_page: bool) {
        if let Some(page) = self.pages.get_mut(self.current) {
            page.nulls += nulls;
        }
        self.current += usize::from(ends_page);
    }

    /// What is wrong, in words. `found` are the chunk's pages, if each starts at a row.
    pub(super) fn finish(self, found: Option<&[DataPage]>) -> Vec<String> {
        if let Some(why) = self.damage {
            return vec![format!("its page index is damaged: {why}")];
        }
        let Some(locations) = &self.locations else { return Vec::new() };
        let listed = locations.iter().map(|page| (&page.bytes, page.rows.end - page.rows.start));
        if !found.is_some_and(|found| found.iter().map(|page| (&page.bytes, page.rows)).eq(listed)) {
            return vec!["its page index does not say where its pages lie, or at which rows they start".into()];
        }
        type Fault = (fn(&Page) -> bool, &'static str);
        let faults: [Fault; 4] = [
            (|page| page.has_value_outside, "has bounds that leave out a value of"),
            (|page| page.is_marked_null && page.values > 0, "says that there are only nulls in"),
            (|page| page.null_count.is_some_and(|written| written != page.nulls), "miscounts the nulls of"),
            (|page| page.counts_no_nan && page.has_nan, "counts no NaN where there is one in"),
        ];
        let describe = |(is_wrong, what): Fault| {
            let first = self.pages.iter().position(is_wrong)?;
            let pages = count(self.pages.iter().filter(|page| is_wrong(page)).count(), "page");
            Some(format!("its page index {what} {pages}, first in page {first}"))
        };
        faults.into_iter().filter_map(describe).collect()
    }
}

fn claims(index: &ColumnIndex<'_>, page: usize, leaf: Leaf<'_>) -> Page {
    let is_marked_null = index.null_pages[page];
    let written = Statistics { min: Some(index.min_values[page]), max: Some(index.max_values[page]), ..<_>::default() };
    // Writers differ on what to count in a list, and a negative count is an unknown one.
    let null_counts = index.null_counts.as_ref().filter(|_| !leaf.is_repeated());
    Page {
        bounds: bounds_as_written(leaf, &written).filter(|_| !is_marked_null),
        is_marked_null,
        null_count: null_counts.and_then(|counts| counts[page].try_into().ok()),
        counts_no_nan: index.nan_counts.as_ref().is_some_and(|counts| counts[page] == 0),
        ..Page::default()
    }
}
