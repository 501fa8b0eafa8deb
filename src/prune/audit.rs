//! Checks a chunk's stored values against everything that a prune would believe of them.

use crate::Result;
use crate::footer::{ColumnType, Footer};
use crate::index::{Index, KeyAudit};
use crate::predicate::{Bounds, Domain, Key};
use crate::sbbf::{self, Sbbf};
use crate::statistics::{Summary, bounds_as_written};
use crate::values::BinaryView;

/// Finds the evidence that would make a reader lose a row of one column chunk.
///
/// It checks what a prune believes, and also the bounds and the count of nulls that a prune sets aside, since other
/// readers may believe those.
pub struct ChunkAudit<'a> {
    column: ColumnType,
    domain: Option<Domain>,
    rows: u64,
    /// The count as written, unless the leaf is repeated: there writers differ on what to count.
    null_count: Option<u64>,
    is_null_count_unused: bool,
    evidence: Summary,
    /// Bounds as written, where `evidence` has none.
    unused_bounds: Option<Bounds>,
    filter: Option<Sbbf>,
    index: Option<KeyAudit<'a>>,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    nulls: u64,
    nans: u64,
    others: u64,
    out_of_bounds: u64,
    not_in_filter: u64,
}

impl<'a> ChunkAudit<'a> {
    /// Starts the audit of a chunk, with its own `filter` and with the `index` from [`Index::decoder`].
    pub fn new(
        footer: &Footer,
        row_group: usize,
        leaf: usize,
        filter: Option<Sbbf>,
        index: Option<&'a Index>,
    ) -> Result<Self> {
        index.map_or(Ok(()), |index| index.check_current(footer, None))?;
        let (group, column) = (footer.row_group(row_group)?, footer.schema().leaf(leaf)?);
        let chunk = group.chunk_of(column);
        let evidence = Summary::of_chunk(group, column, &chunk);
        Ok(Self {
            column: column.column_type(),
            domain: Domain::of(column.column_type()),
            rows: group.row_count(),
            null_count: chunk.statistics.null_count.filter(|_| !column.is_repeated()),
            is_null_count_unused: group.set_aside(leaf)?.null_count.is_some(),
            unused_bounds: bounds_as_written(column, &chunk.statistics).filter(|_| evidence.bounds.is_none()),
            evidence,
            filter,
            index: index.map(|index| KeyAudit::new(index, footer, row_group, leaf)).transpose()?,
            seen: Seen::default(),
        })
    }

    /// Checks values as the file stores them: PLAIN bytes, with a BOOLEAN as one byte.
    pub fn add_view(&mut self, values: &BinaryView<'_>) -> Result<()> {
        self.column.check_width(values)?;
        self.seen.nulls = self.seen.nulls.saturating_add(values.null_count() as u64);
        let mut plain = Vec::new();
        // Row by row, so that a dictionary's entry counts as often as it is used.
        for row in 0..values.len() {
            let Some(value) = values.get(row)? else { continue };
            match self.domain.map(|domain| (domain, domain.decode(value))) {
                Some((domain, None)) if domain.is_float() => self.seen.nans += 1,
                Some((domain, Some(key))) => self.check(domain, key, &mut plain),
                _ => self.seen.others += 1,
            }
        }
        self.index.as_mut().map_or(Ok(()), |index| index.add_view(values))
    }

    /// Counts nulls that were left out of the views.
    pub fn add_nulls(&mut self, count: u64) {
        self.seen.nulls = self.seen.nulls.saturating_add(count);
        self.index.iter_mut().for_each(|index| index.add_nulls(count));
    }

    /// What is wrong, in words. Nothing if the chunk is sound.
    pub fn finish(self) -> Vec<String> {
        let Self { seen, evidence, .. } = &self;
        let counts = [
            (
                seen.out_of_bounds,
                if self.unused_bounds.is_some() {
                    "outside the statistics' bounds, which pqskip ignores but other readers may not"
                } else {
                    "outside the statistics' bounds"
                },
            ),
            (seen.not_in_filter, "missing from the file's bloom filter"),
            (seen.nulls * u64::from(evidence.no_nulls), "null, where the statistics count none"),
            (seen.nans * u64::from(evidence.no_nan), "NaN, where the statistics count none"),
            (seen.others * u64::from(evidence.only_nan), "not NaN, where the statistics count only NaN"),
            (
                (seen.others + seen.nans) * u64::from(evidence.only_nulls),
                "not null, where the statistics count only nulls",
            ),
        ];
        let describe = |(count, what)| format!("{count} {} {what}", if count == 1 { "value is" } else { "values are" });
        let mut problems: Vec<_> = counts.into_iter().filter(|&(count, _)| count > 0).map(describe).collect();
        problems.extend(self.miscounted_nulls());

        problems.extend(
            self.index.into_iter().flat_map(|index| index.finish().unwrap_or_else(|error| vec![error.to_string()])),
        );
        problems
    }

    /// A wrong count that is not already reported as one that a prune would lose rows by.
    fn miscounted_nulls(&self) -> Option<String> {
        let Seen { nulls, nans, others, .. } = self.seen;
        let is_whole = nulls.saturating_add(nans + others) == self.rows;
        let is_reported = self.evidence.no_nulls || self.evidence.only_nulls;
        let written = self.null_count.filter(|&written| is_whole && !is_reported && written != nulls)?;
        let remark = if self.is_null_count_unused { ", which pqskip ignores but other readers may not" } else { "" };
        let are = if nulls == 1 { "value is" } else { "values are" };
        Some(format!("{nulls} {are} null, where the statistics count {written}{remark}"))
    }

    /// Goes from the key back to bytes, as a literal does, so that it is the prune's own probe that is checked.
    fn check(&mut self, domain: Domain, key: Key, plain: &mut Vec<u8>) {
        self.seen.others += 1;
        let bounds = self.evidence.bounds.as_ref().or(self.unused_bounds.as_ref());
        let is_outside = bounds.is_some_and(|bounds| key < bounds.min || key > bounds.max);
        self.seen.out_of_bounds += u64::from(is_outside);

        let mut in_filter = self.filter.is_none();
        let (low, high) = domain.with_both_zeros(key.clone(), key);
        for key in [low, high] {
            if in_filter || domain.encode(&key, plain).is_none() {
                break;
            }
            let hashes = domain.int96_filter_hashes(&key).unwrap_or_else(|| [sbbf::hash(plain); 2]);
            in_filter |= self.filter.as_ref().is_some_and(|filter| hashes.iter().any(|&hash| filter.check_hash(hash)));
        }
        self.seen.not_in_filter += u64::from(!in_filter);
    }
}
