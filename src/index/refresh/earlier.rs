//! What an index has of a file before a refresh, and how much of that can stay.

use serde::{Deserialize, Serialize};

use crate::footer::{FileTags, Footer};
use crate::index::build::Carried;
use crate::index::catalog::ReadLeaf;
use crate::index::kind::{Content, IndexKind};
use crate::index::read::Opened;
use crate::index::wanted::LeafRates;

/// A file that has the size that it was indexed with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Earlier {
    /// Whether its tags prove that it has not changed.
    pub(super) is_same_version: bool,
    footer_hash: [u8; 8],
    pub(super) leaves: Vec<ReadLeaf>,
    /// The leaf, content and rate of each part that covers every row.
    complete: Vec<(usize, Content, f64)>,
    has_pages: bool,
}

impl Earlier {
    pub(super) fn of(opened: &Opened, file: usize, size: u64, tags: &FileTags) -> Option<Self> {
        let record = Some(&opened.catalog.files[file]).filter(|record| record.size == size)?;
        let complete = opened.parts_of(file).iter().filter(|part| opened.unindexed_chunks(file, part) == 0);
        let is_weaker = tags.etag.as_ref().is_some_and(|etag| !etag.is_empty()) && record.tags.etag.is_none();
        Some(Self {
            is_same_version: record.tags.same_version(tags) == Some(true) && !is_weaker,
            footer_hash: record.footer_hash,
            leaves: record.leaves.clone(),
            complete: complete.map(|part| (part.leaf, part.content, opened.section(part.section).rate)).collect(),
            has_pages: opened.part(file, 0, Content::Pages).is_some(),
        })
    }

    pub(super) fn has_footer(&self, footer: &Footer) -> bool {
        self.footer_hash == footer.hash().to_le_bytes()
    }

    /// Whether nothing has to be read for the file to have `wanted`.
    pub(super) fn is_current(&self, wanted: &LeafRates) -> bool {
        let has_all = wanted.iter().all(|(&(leaf, kind), &rate)| self.has(leaf, kind, rate));
        self.is_same_version && self.has_pages && has_all
    }

    /// Whether it has one of a leaf's `wanted` kinds.
    pub(super) fn has_any_of(&self, leaf: usize, wanted: &LeafRates) -> bool {
        IndexKind::ALL.into_iter().any(|kind| wanted.get(&(leaf, kind)).is_some_and(|&rate| self.has(leaf, kind, rate)))
    }

    /// Takes out of `wanted` what can stay, given the leaves whose bytes are known to be `unchanged`.
    pub(super) fn carry(&self, wanted: &mut LeafRates, unchanged: Vec<ReadLeaf>) -> Carried {
        let mut carried = Carried::default();
        wanted.retain(|&(leaf, kind), &mut rate| {
            let stays = self.has(leaf, kind, rate) && unchanged.iter().any(|read| read.leaf as usize == leaf);
            carried.parts.extend(kind.contents().iter().filter(|_| stays).map(|&content| (leaf, content)));
            !stays
        });
        let has_changed = |&(leaf, kind): &(usize, IndexKind)| self.has(leaf, kind, wanted[&(leaf, kind)]);
        carried.is_rebound = !self.is_same_version && !carried.parts.is_empty() && !wanted.keys().any(has_changed);
        // No hash vouches for the pages of the other leaves, so a copy's are found again.
        carried.parts.extend((self.is_same_version && self.has_pages).then_some((0, Content::Pages)));
        Carried { leaves: unchanged, ..carried }
    }

    fn has(&self, leaf: usize, kind: IndexKind, rate: f64) -> bool {
        kind.contents().iter().all(|&content| self.complete.contains(&(leaf, content, rate)))
    }
}
