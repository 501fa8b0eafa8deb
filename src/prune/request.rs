//! What to prune, by which evidence, and in which part of a file.

use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::evidence::EvidenceKind;
use crate::footer::{Footer, RowGroup};
use crate::index::{IndexedFile, Sidecar};
use crate::predicate::{Constants, Predicate};
use crate::rows::RowSet;

/// A prune, as a host asks for it. It is cheap to clone, and threads may share it.
///
/// By default it covers the whole file, with every kind of evidence. The calls that narrow it add up: a row is in scope
/// if each of them includes it. Nothing is read for the other rows, and a row group with none in scope is skipped
/// as [`OutOfScope`](super::Reason::OutOfScope).
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) predicate: Predicate,
    kinds: Arc<[EvidenceKind]>,
    pub(crate) constants: Constants,
    pub(crate) sidecar: Option<Sidecar>,
    pub(super) index: Option<IndexedFile>,
    pub(crate) ignores_tags: bool,
    /// Whether to leave filters unread that would all but surely let a long list through.
    pub(super) is_thrifty: bool,
    /// Sorted.
    row_groups: Option<Arc<[usize]>>,
    split: Option<Range<u64>>,
    rows: Option<Arc<RowSet>>,
}

impl Request {
    /// Asks which rows may match `predicate`.
    pub fn new(predicate: &Predicate) -> Self {
        Self {
            predicate: predicate.clone(),
            kinds: EvidenceKind::ALL.into(),
            constants: Constants::default(),
            sidecar: None,
            index: None,
            ignores_tags: false,
            is_thrifty: true,
            row_groups: None,
            split: None,
            rows: None,
        }
    }

    /// Asks which row groups may match, by every filter that could tell, and reads no page index.
    pub(crate) fn for_row_groups(predicate: &Predicate) -> Self {
        let kinds = EvidenceKind::ALL.iter().copied().filter(|&kind| kind != EvidenceKind::PageIndex);
        Self { is_thrifty: false, ..Self::new(predicate).evidence(kinds) }
    }

    /// Covers only these row groups. One that the file does not have fails the decoder.
    #[must_use]
    pub fn row_groups(self, row_groups: impl IntoIterator<Item = usize>) -> Self {
        let mut row_groups: Vec<_> = row_groups.into_iter().collect();
        row_groups.sort_unstable();
        Self { row_groups: Some(row_groups.into()), ..self }
    }

    /// Covers only the row groups whose middle byte lies within `bytes`, so that splits which tile a file share its
    /// row groups out. An engine that shares them out by its own rule names them with [`row_groups`](Self::row_groups).
    #[must_use]
    pub fn split(self, bytes: Range<u64>) -> Self {
        Self { split: Some(bytes), ..self }
    }

    /// Covers only these rows of the file, such as those that an earlier prune kept.
    #[must_use]
    pub fn rows(self, rows: RowSet) -> Self {
        Self { rows: Some(Arc::new(rows)), ..self }
    }

    /// Uses only these kinds of evidence, so that an engine can leave out what it does itself.
    #[must_use]
    pub fn evidence(self, kinds: impl IntoIterator<Item = EvidenceKind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Gives the values that every row of the file has.
    #[must_use]
    pub fn constants(self, constants: Constants) -> Self {
        Self { constants, ..self }
    }

    /// Says that the file has a sidecar, which is source 1.
    #[must_use]
    pub fn sidecar(self, sidecar: Sidecar) -> Self {
        Self { sidecar: Some(sidecar), ..self }
    }

    /// Gives the file's part of an index that is already open. Its segments are sources too, which
    /// [`segment_name`](crate::index::segment_name) names.
    #[must_use]
    pub fn index(self, index: IndexedFile) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Binds each sidecar to its file by size and footer alone, for data that was copied along with its sidecars.
    #[must_use]
    pub fn ignoring_tags(self) -> Self {
        Self { ignores_tags: true, ..self }
    }

    pub(crate) fn uses(&self, kind: EvidenceKind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether it uses any evidence that the file itself holds.
    pub(crate) fn needs_footer(&self) -> bool {
        self.kinds.iter().any(|kind| !matches!(kind, EvidenceKind::Constants | EvidenceKind::Index))
    }

    /// Whether it says something that only one file could be meant by.
    pub(crate) fn is_of_one_file(&self) -> bool {
        self.row_groups.is_some()
            || self.split.is_some()
            || self.rows.is_some()
            || self.sidecar.is_some()
            || self.index.is_some()
    }

    /// Refuses a scope that names what the file does not have, since it was then made for another.
    pub(super) fn check_scope(&self, footer: &Footer) -> Result<()> {
        let last = self.row_groups.as_ref().and_then(|row_groups| row_groups.last());
        last.map_or(Ok(()), |&last| footer.row_group(last).map(drop))
    }

    /// Those of a row group's `rows` that are in scope, or `None` if the row group is left out.
    pub(super) fn scope(&self, row_group: usize, rows: Range<u64>, footer: Option<&Footer>) -> Option<RowSet> {
        let is_named = self.row_groups.as_ref().is_none_or(|named| named.binary_search(&row_group).is_ok());
        let is_in_split = |(split, footer): (&Range<u64>, &Footer)| {
            footer.row_group(row_group).is_ok_and(|group| split.contains(&middle(group, footer.file_size())))
        };
        if !is_named || !self.split.as_ref().zip(footer).is_none_or(is_in_split) {
            return None;
        }
        match &self.rows {
            Some(wanted) => Some(wanted.within(rows)).filter(|rows| !rows.is_empty()),
            None => Some(rows.into()),
        }
    }
}

/// It lies within the file whatever the footer claims, so that some split has it.
fn middle(group: RowGroup<'_>, file_size: u64) -> u64 {
    group.offset().saturating_add(group.compressed_bytes() / 2).min(file_size - 1)
}
