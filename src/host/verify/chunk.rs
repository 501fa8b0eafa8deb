//! Checks one chunk.

use super::indexes::Loaded;
use super::page_index::PageIndexAudit;
use crate::footer::FilterStatus;
use crate::host::decode::{Batch, OpenFile, Visitor};
use crate::host::workers::Share;
use crate::index::KeyAudit;
use crate::prune::ChunkAudit;
use crate::sbbf::Sbbf;
use crate::values::BinaryView;
use crate::{ErrorKind, Result};

/// What the check of one chunk found.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) faults: Vec<String>,
    /// What could not be checked, through no fault of the file.
    pub(super) unchecked: Vec<String>,
}

/// What the checks of one file's chunks share.
pub(super) struct Verifier<'a> {
    pub(super) data: &'a OpenFile,
    pub(super) indexes: &'a [Loaded],
    pub(super) share: &'a Share<'a>,
}

impl Verifier<'_> {
    pub(super) fn check(&self, row_group: usize, leaf: usize) -> Result<Findings> {
        let (mut findings, footer) = (Findings::default(), self.data.footer());
        let (group, column) = (footer.row_group(row_group)?, footer.schema().leaf(leaf)?);
        let filter = self.filter(row_group, leaf).unwrap_or_else(|error| {
            match error.kind() {
                ErrorKind::Unsupported => findings.unchecked.push(format!("its filter is not checked: {error}")),
                _ => findings.faults.push(format!("its filter cannot be read: {error}")),
            }
            None
        });
        let keys = self.indexes.iter().map(|loaded| KeyAudit::new(&loaded.index, footer, row_group, leaf));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let mut granule_ends: Vec<_> = keys.iter().flat_map(KeyAudit::granule_ends).collect();
        granule_ends.sort_unstable();
        let mut audits = Audits {
            chunk: ChunkAudit::new(footer, row_group, leaf, filter, None)?,
            pages: PageIndexAudit::new(self.data, group, column)?,
            keys,
            granule_ends,
            row: 0,
            rows: group.row_count(),
            share: self.share,
            steps: footer.row_count().saturating_mul(footer.schema().leaf_count() as u64),
        };
        audits.start_batch()?;

        match self.data.decode(row_group, leaf, &mut audits) {
            Ok(pages) => {
                findings.faults.extend(audits.chunk.finish());
                findings.faults.extend(audits.pages.finish(pages.as_deref()));
                for (keys, loaded) in audits.keys.into_iter().zip(self.indexes) {
                    findings.faults.extend(keys.finish()?);
                    if loaded.pages_of(row_group, leaf).is_some_and(|recorded| Some(recorded) != pages.as_deref()) {
                        findings.faults.push("its pages are not where the index says".into());
                    }
                }
            }
            Err(error) => match error.kind() {
                ErrorKind::ReadFailed => return Err(error),
                ErrorKind::Encrypted | ErrorKind::Unsupported => {
                    findings.unchecked.push(format!("it is not checked: {error}"));
                }
                _ => findings.faults.push(error.to_string()),
            },
        }
        Ok(findings)
    }

    /// The chunk's own filter, even if it is empty or its writer is distrusted: other readers may believe it.
    fn filter(&self, row_group: usize, leaf: usize) -> Result<Option<Sbbf>> {
        let footer = self.data.footer();
        let group = footer.row_group(row_group)?;
        match group.filter_status(leaf)? {
            FilterStatus::Usable | FilterStatus::Distrusted(_) => {
                let chunk = group.chunk(leaf)?;
                self.data.run(Sbbf::decoder(footer.file_size(), chunk.filter_offset, chunk.filter_length)?)
            }
            FilterStatus::Damaged(error) => Err(error),
            _ => Ok(None),
        }
    }
}

/// Shows a chunk's rows to each audit, in batches that stay within one granule of every index.
struct Audits<'a> {
    chunk: ChunkAudit<'a>,
    pages: PageIndexAudit,
    keys: Vec<KeyAudit<'a>>,
    granule_ends: Vec<u64>,
    /// The first of the current batch, of the chunk's `rows`.
    row: u64,
    rows: u64,
    share: &'a Share<'a>,
    /// The rows of all the file's chunks.
    steps: u64,
}

impl Audits<'_> {
    fn start_batch(&mut self) -> Result<()> {
        if self.row < self.rows { self.keys.iter_mut().try_for_each(|keys| keys.at_row(self.row)) } else { Ok(()) }
    }
}

impl Visitor for Audits<'_> {
    fn values(&mut self, values: &BinaryView<'_>) -> Result<()> {
        self.chunk.add_view(values)?;
        self.pages.add_view(values)?;
        self.keys.iter_mut().try_for_each(|keys| keys.add_view(values))
    }

    fn end_batch(&mut self, batch: Batch) -> Result<()> {
        self.chunk.add_nulls(batch.nulls);
        self.pages.end_batch(batch.nulls, batch.ends_page);
        self.keys.iter_mut().for_each(|keys| keys.add_nulls(batch.nulls));
        self.row += batch.rows;
        self.start_batch()?;
        self.share.advance(batch.rows, self.steps)
    }

    fn batch_limit(&self) -> u64 {
        let next_end = self.granule_ends.get(self.granule_ends.partition_point(|&end| end <= self.row));
        next_end.map_or(u64::MAX, |end| end - self.row)
    }
}
