//! What has been built of one file so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::data_hash::{groups_with_rows, leaf_hash};
use super::pool::Pool;
use crate::footer::{FileTags, Footer, Schema};
use crate::index::catalog::{Catalog, FileRecord, Granule, ReadLeaf};
use crate::index::data_pages::RowGroupPages;
use crate::index::kind::Content;
use crate::index::wanted::LeafRates;
use crate::index::write::{Layout, NewPart, Payload};
use crate::{Error, Result};

pub(crate) struct FileDraft {
    pub(crate) footer: Footer,
    pub(super) tags: FileTags,
    pub(super) pool: Arc<Pool>,
    pub(super) carried: Carried,
    /// Why some of the columns that were wanted are not built.
    pub(super) notes: Vec<Error>,
    state: Mutex<DraftState>,
}

/// What an earlier index has of a file, and stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Carried {
    /// By leaf.
    pub(crate) parts: BTreeSet<(usize, Content)>,
    pub(crate) leaves: Vec<ReadLeaf>,
    /// Whether the file's tags had changed, and it was known again by its bytes.
    pub(crate) is_rebound: bool,
}

#[derive(Default)]
pub(super) struct DraftState {
    pub(super) rates: LeafRates,
    /// By leaf, content and row group.
    pub(super) chunks: BTreeMap<(usize, Content, usize), Vec<(Granule, Payload)>>,
    /// These two are by leaf and row group.
    pub(super) hashes: BTreeMap<(usize, usize), u64>,
    pub(super) wrong_statistics: BTreeSet<(usize, usize)>,
    /// The hashes of leaves that were copied from a sidecar.
    pub(super) copied_hashes: BTreeMap<usize, [u8; 8]>,
    /// By row group.
    pub(super) pages: BTreeMap<usize, RowGroupPages>,
}

/// A finished draft. It no longer holds the footer, which may be large.
pub(crate) struct BuiltFile {
    record: FileRecord,
    schema: Arc<Schema>,
    parts: Vec<NewPart>,
    pub(crate) carried: Carried,
}

impl FileDraft {
    pub(crate) fn new(footer: &Footer, tags: FileTags, pool: Arc<Pool>) -> Self {
        let (carried, notes, state) = Default::default();
        Self { footer: footer.clone(), tags, pool, carried, notes, state }
    }

    /// Has it build `rates`, beside what is `carried`.
    pub(crate) fn planned(self, rates: LeafRates, carried: Carried, notes: Vec<Error>) -> Self {
        Self { carried, notes, state: Mutex::new(DraftState { rates, ..DraftState::default() }), ..self }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, DraftState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn has_earlier_pages(&self) -> bool {
        self.carried.parts.contains(&(0, Content::Pages))
    }

    /// What has been closed so far. With `was_asked_for_pages`, that the host gave none is recorded too.
    pub(crate) fn built(&self, name: &[u8], was_asked_for_pages: bool) -> Result<BuiltFile> {
        let (state, footer, mut parts) = (self.state(), &self.footer, Vec::new());
        for (&(leaf, kind), &rate) in &state.rates {
            let path: Vec<String> = footer.schema().leaf(leaf)?.column_path().into_iter().map(Into::into).collect();
            for &content in kind.contents() {
                let chunks = state.chunks.range((leaf, content, 0)..=(leaf, content, usize::MAX));
                let granules = chunks.flat_map(|(_, granules)| granules).cloned().collect();
                parts.push(NewPart { content, leaf, path: path.clone(), rate, granules });
            }
        }

        let mut granules = Vec::new();
        for (&row_group, pages) in &state.pages {
            let (group, record) = (footer.row_group(row_group)?, pages.encode()?);
            if !record.is_empty() {
                granules.push((Granule::of_rows(group.first_row(), group.row_count()), Payload::Record(record.into())));
            }
        }
        if !self.has_earlier_pages() && (was_asked_for_pages || !granules.is_empty()) {
            parts.push(NewPart { content: Content::Pages, leaf: 0, path: Vec::new(), rate: 0.0, granules });
        }

        let record = FileRecord {
            name: name.to_vec(),
            size: footer.file_size(),
            tags: self.tags.clone(),
            footer_hash: footer.hash().to_le_bytes(),
            schema: 0,
            row_counts: footer.row_groups().map(|group| group.row_count()).collect(),
            leaves: self.read_leaves(&state),
        };
        Ok(BuiltFile { record, schema: footer.shared_schema().clone(), parts, carried: self.carried.clone() })
    }

    fn read_leaves(&self, state: &DraftState) -> Vec<ReadLeaf> {
        let mut leaves: BTreeMap<_, _> =
            self.carried.leaves.iter().map(|read| (read.leaf as usize, read.clone())).collect();
        for &(leaf, _) in state.rates.keys() {
            let read = leaves.entry(leaf).or_insert_with(|| ReadLeaf { leaf: leaf as u32, ..ReadLeaf::default() });
            let hashes = groups_with_rows(&self.footer).map(|group| state.hashes.get(&(leaf, group.index())).copied());
            read.data_hash = read.data_hash.or(state.copied_hashes.get(&leaf).copied()).or(leaf_hash(hashes));
            let wrong = state.wrong_statistics.range((leaf, 0)..(leaf + 1, 0));
            read.wrong_statistics.extend(wrong.map(|&(_, row_group)| row_group as u32));
            read.wrong_statistics.sort_unstable();
            read.wrong_statistics.dedup();
        }
        leaves.into_values().collect()
    }
}

impl BuiltFile {
    /// Puts it in a new segment, and gives its number there.
    pub(crate) fn add_to(&self, head: &mut Catalog, layout: &mut Layout) -> Result<u32> {
        let file = head.append_files(std::slice::from_ref(&self.schema), std::slice::from_ref(&self.record));
        self.parts.iter().try_for_each(|part| layout.add_part(file, part)).map(|()| file)
    }
}
