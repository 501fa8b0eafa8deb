//! Checks the values of a chunk against what an index holds of them.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use super::contents::Loaded;
use super::sidecar::{Format, Index};
use crate::Result;
use crate::error::error;
use crate::footer::{ColumnType, Footer};
use crate::index::catalog::Granule;
use crate::index::extent::{Extent, read_summaries};
use crate::index::hashing::hash_values;
use crate::index::kind::{Content, IndexKind};
use crate::predicate::Domain;
use crate::statistics::Summary;
use crate::text::{KeyCollector, Pins, TextNeeds, TextPattern};
use crate::values::BinaryView;

/// Some granules of a section, each with the slots of its keys.
type GranuleSlots<'a> = Vec<(&'a Granule, Vec<u64>)>;

/// Finds the values of one chunk that a prune by the index would lose.
pub(crate) struct KeyAudit<'a> {
    index: &'a Index,
    row_group: usize,
    leaf: usize,
    column: ColumnType,
    domain: Option<Domain>,
    /// The chunk's, in the file.
    chunk_rows: Range<u64>,
    /// The granules of the chunk in each section of keys.
    sections: Vec<(Content, Vec<(&'a Granule, &'a Loaded)>)>,
    summaries: Vec<(Range<u64>, Summary)>,
    /// Where the granules of any section end, in the file.
    ends: Vec<u64>,
    /// The rows that the values being added are among, and the slots of their granules in each section.
    rows: Range<u64>,
    slots: Option<Vec<GranuleSlots<'a>>>,
    text: Option<KeyCollector>,
    extent: Extent,
    /// How many keys or granules are wrong in each kind.
    faults: BTreeMap<IndexKind, u64>,
}

impl<'a> KeyAudit<'a> {
    /// `index` is current for `footer`, and has been read whole.
    pub(crate) fn new(index: &'a Index, footer: &Footer, row_group: usize, leaf: usize) -> Result<Self> {
        let (group, leaf) = (footer.row_group(row_group)?, footer.schema().leaf(leaf)?);
        let rows = group.first_row()..group.first_row() + group.row_count();
        let (mut sections, mut summaries) = (Vec::new(), Vec::new());
        for content in [Content::Values, Content::Bounds].into_iter().chain(Content::TEXT) {
            let mut granules = index.loaded(leaf.index(), content)?.unwrap_or_default();
            granules.retain(|(granule, _)| rows.contains(&granule.first_row));
            match granules.first() {
                Some((granule, Loaded::Record(record))) => summaries = read_summaries(record, granule.rows(), leaf)?,
                Some(_) => sections.push((content, granules)),
                None => {}
            }
        }
        let granule_ends = sections.iter().flat_map(|(_, granules)| granules).map(|(granule, _)| granule.rows().end);
        let mut ends: Vec<_> =
            granule_ends.chain(summaries.iter().map(|(rows, _)| rows.end)).chain([rows.end]).collect();
        ends.sort_unstable();
        ends.dedup();

        let has = |content| sections.iter().any(|&(held, _)| held == content);
        let (tokens, grams) = (has(Content::Tokens), has(Content::Trigrams) || has(Content::Hexagrams));
        Ok(Self {
            index,
            row_group,
            leaf: leaf.index(),
            column: leaf.column_type(),
            domain: Domain::of(leaf.column_type()),
            chunk_rows: rows.clone(),
            sections,
            summaries,
            ends,
            rows,
            slots: None,
            text: (tokens || grams).then(|| KeyCollector::new(tokens, grams)),
            extent: Extent::default(),
            faults: BTreeMap::new(),
        })
    }

    /// The rows, counted from the chunk's first, at which a granule ends.
    pub(crate) fn granule_ends(&self) -> Vec<u64> {
        self.ends.iter().map(|end| end - self.chunk_rows.start).collect()
    }

    /// Says that the values that follow are of the granule with this row of the chunk. Until it is called, they may be
    /// of any.
    pub(crate) fn at_row(&mut self, row: u64) -> Result<()> {
        let place = self.ends.partition_point(|&end| end <= self.chunk_rows.start.saturating_add(row));
        let start = place.checked_sub(1).map_or(self.chunk_rows.start, |before| self.ends[before]);
        let rows = start..self.ends.get(place).copied().unwrap_or(start);
        if rows != self.rows {
            self.check_gathered()?;
            (self.rows, self.slots) = (rows, None);
        }
        Ok(())
    }

    /// Checks values that have the leaf's width.
    pub(crate) fn add_view(&mut self, values: &BinaryView<'_>) -> Result<()> {
        let Some(domain) = self.domain else { return Ok(()) };
        if matches!(self.index.0, Format::First { .. }) {
            return self.check_first_format(values, domain);
        }
        self.add_nulls(values.null_count() as u64);
        self.extent.add(values, self.column, domain)?;
        self.text.as_mut().map_or(Ok(()), |text| text.add_view(values))?;
        if !self.extent.has_nan {
            return hash_values(values, domain, |keys| self.check_keys(Content::Values, keys, false));
        }
        // No index is asked for NaN, so one need not hold it.
        values.try_for_each_value(|value| match domain.decode(value) {
            Some(_) => self.check_keys(Content::Values, &[domain.index_hash(value)], false),
            None => Ok(()),
        })
    }

    /// Counts nulls that were left out of the views.
    pub(crate) fn add_nulls(&mut self, count: u64) {
        self.extent.nulls = self.extent.nulls.saturating_add(count);
    }

    /// What is wrong, in words.
    pub(crate) fn finish(mut self) -> Result<Vec<String>> {
        self.check_gathered()?;
        let describe = |(kind, count)| match (kind, count) {
            (IndexKind::Bloom, 1) => "1 value is missing from the bloom index".to_owned(),
            (IndexKind::Bloom, _) => format!("{count} values are missing from the bloom index"),
            (IndexKind::Bounds, _) => "values lie outside what the bounds index records".to_owned(),
            _ => format!("text is missing from the {kind} index"),
        };
        Ok(self.faults.into_iter().filter(|&(_, count)| count > 0).map(describe).collect())
    }

    /// Checks what is known only of many values together: their text's keys, and their extent.
    fn check_gathered(&mut self) -> Result<()> {
        let extent = mem::take(&mut self.extent);
        let summary =
            self.summaries.iter().find(|(rows, _)| rows.start <= self.rows.start && self.rows.end <= rows.end);
        let is_wrong = summary.is_some_and(|(_, summary)| extent.contradicts(summary));
        *self.faults.entry(IndexKind::Bounds).or_default() += u64::from(is_wrong);

        let Some(mut text) = self.text.take() else { return Ok(()) };
        let granule = text.finish_granule()?;
        for (content, analyzer) in Content::TEXT.into_iter().filter_map(|content| Some((content, content.analyzer()?)))
        {
            self.check_keys(content, granule.keys(analyzer), granule.has_unknown_case())?;
        }
        self.text = Some(text);
        Ok(())
    }

    fn check_keys(&mut self, content: Content, keys: &[u64], has_unknown_case: bool) -> Result<()> {
        let section = self.sections.iter().position(|&(held, _)| held == content);
        let Some((section, kind)) = section.zip(content.kind()).filter(|_| has_unknown_case || !keys.is_empty()) else {
            return Ok(());
        };
        let granules = match &self.slots {
            Some(slots) => &slots[section],
            None => &self.slots.insert(self.unpack()?)[section],
        };
        let is_held = |key: u64| {
            granules.iter().any(|(granule, slots)| slots.binary_search(&granule.universe.slot_of(key)).is_ok())
        };
        let hides_case = has_unknown_case && !granules.iter().any(|(granule, _)| granule.has_unknown_case);
        *self.faults.entry(kind).or_default() +=
            keys.iter().filter(|&&key| !is_held(key)).count() as u64 + u64::from(hides_case);
        Ok(())
    }

    fn unpack(&self) -> Result<Vec<GranuleSlots<'a>>> {
        let unpack = |&(granule, loaded): &(&'a Granule, &'a Loaded)| match loaded {
            Loaded::Keys(list) if granule.first_row < self.rows.end && self.rows.start < granule.rows().end => {
                Some(list.to_vec().map(|slots| (granule, slots)))
            }
            _ => None,
        };
        self.sections.iter().map(|(_, granules)| granules.iter().filter_map(unpack).collect()).collect()
    }

    /// Looks each value up as a prune would.
    fn check_first_format(&mut self, values: &BinaryView<'_>, domain: Domain) -> Result<()> {
        let Format::First { directory, blocks: Some(blocks) } = &self.index.0 else {
            return Err(error!(InvalidState, "only the sidecar's directory has been read"));
        };
        let (row_group, leaf) = (self.row_group, self.leaf);
        let columns = directory.columns();
        let text_kind = columns.iter().find(|column| column.leaf == leaf && column.kind != IndexKind::Bloom);
        values.try_for_each_value(|value| {
            let is_nan = domain.is_float() && domain.decode(value).is_none();
            let is_held = is_nan || directory.may_hold_value(blocks, row_group, leaf, domain.index_hash(value));
            *self.faults.entry(IndexKind::Bloom).or_default() += u64::from(!is_held);
            if let Some(column) = text_kind {
                let needs = TextNeeds::of(&TextPattern::literal(value, Pins { left: true, right: true }), false);
                let is_held = directory.may_hold_text(blocks, row_group, leaf, &needs);
                *self.faults.entry(column.kind).or_default() += u64::from(!is_held);
            }
            Ok(())
        })
    }
}
