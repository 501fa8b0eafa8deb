//! The work for one new segment, and what came of it. Both have a plain form, to go to another machine and back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::earlier::Earlier;
use crate::Result;
use crate::error::ensure;
use crate::footer::FileTags;
use crate::index::build::Carried;
use crate::index::catalog::{Catalog, StoredColumn, StoredTags};
use crate::index::frame::{MAX_MANIFEST_BYTES, SegmentFile, new_segment_source};
use crate::index::read::Index;
use crate::index::wanted::{Changes, leaf_rates};
use crate::stored::{self, Format};

/// The source of the sidecar that a task replaces.
pub const SIDECAR_SOURCE: u64 = 1;

/// These pass between the processes of one refresh, and are not kept.
const TASK: Format = Format { name: "index task", magic: *b"PQSKIPTK", version: 1, max_body_bytes: MAX_MANIFEST_BYTES };
const REPORT: Format = Format { name: "index report", magic: *b"PQSKIPRP", ..TASK };

/// A file of a table, as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedFile {
    /// Its path within the table, with `/` between folders.
    pub name: Vec<u8>,
    /// Its size.
    pub size: u64,
    /// Which version of it this is. One with no tags is read again by every refresh.
    #[serde(with = "StoredTags")]
    pub tags: FileTags,
}

/// What is to go into one new segment: files to read, or segments to merge. A [`SegmentBuilder`] runs it.
///
/// [`SegmentBuilder`]: crate::index::SegmentBuilder
#[derive(Clone, Debug)]
pub struct Task(pub(super) Arc<(Plan, Catalog)>);

/// The catalog beside it has the columns, and the segments to merge with their files.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) id: u64,
    pub(super) is_sidecar: bool,
    pub(super) files: Vec<ListedFile>,
    /// For each file.
    pub(super) earlier: Vec<Option<Earlier>>,
}

impl Task {
    pub(super) fn new(files: Vec<(ListedFile, Option<Earlier>)>, catalog: Catalog, is_sidecar: bool) -> Self {
        let (files, earlier) = files.into_iter().unzip();
        Self(Arc::new((Plan { id: new_segment_source(), is_sidecar, files, earlier }, catalog)))
    }

    /// The task that writes a file's sidecar anew, or `None` if that is current or there is nothing to index.
    ///
    /// `earlier` is the sidecar that it has, from [`Index::directory_decoder`]. Its columns stay, and what is current of
    /// them is copied from [`SIDECAR_SOURCE`]. If that proves damaged, start again without it, and with its
    /// [columns](Index::wanted_columns) as [`Changes::inherited`].
    pub fn for_sidecar(file: ListedFile, earlier: Option<&Index>, changes: &Changes) -> Result<Option<Self>> {
        let columns = changes.apply(earlier.map(Index::wanted_columns))?;
        let stored: Vec<StoredColumn> = columns.iter().map(Into::into).collect();
        let Some(indexed) = earlier.and_then(Index::current_file) else {
            let has_work = earlier.is_some() || !columns.is_empty();
            return Ok(has_work
                .then(|| Self::new(vec![(file, None)], Catalog { columns: stored, ..Catalog::default() }, true)));
        };
        let old = &indexed.opened.catalog;
        old.check_is_ours()?;
        let earlier = Earlier::of(&indexed.opened, indexed.number, file.size, &file.tags);
        let has_same_columns = columns == Changes::default().apply(Some(old.wanted_columns()))?;
        if has_same_columns
            && earlier.as_ref().is_some_and(|earlier| earlier.is_current(&leaf_rates(&columns, indexed.schema()).0))
        {
            return Ok(None);
        }
        ensure!(old.files.len() == 1 && old.segments.len() == 1, InvalidArgument, "the earlier index is not a sidecar");
        let mut catalog = Catalog { columns: stored, ..old.clone() };
        catalog.segments[0].source = SIDECAR_SOURCE;
        Ok(Some(Self::new(vec![(file, earlier)], catalog, true)))
    }

    /// The files to read. A merge has none.
    pub fn files(&self) -> &[ListedFile] {
        &self.plan().files
    }

    /// The segments that its writer reads.
    pub fn inputs(&self) -> Vec<SegmentFile> {
        self.catalog().segments.iter().map(|segment| segment.file()).collect()
    }

    /// Its plain form, which the same release reads.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        TASK.frame(|body| self.catalog().append_to(body).and_then(|()| stored::append(body, self.plan())))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (catalog, rest) = Catalog::take(TASK.body(bytes)?)?;
        let (plan, _): (Plan, _) = stored::take(rest)?;
        ensure!(plan.files.len() == plan.earlier.len(), Corrupt, "the index task is not valid");
        Ok(Self(Arc::new((plan, catalog))))
    }

    pub(super) fn plan(&self) -> &Plan {
        &self.0.0
    }

    pub(super) fn catalog(&self) -> &Catalog {
        &self.0.1
    }
}

/// Describes the segment that a task wrote.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) task: u64,
    pub(super) catalog: Catalog,
    /// For each file of the catalog, if the task read it.
    pub(super) carried: Vec<Option<Carried>>,
}

impl Report {
    /// The segment.
    pub fn segment(&self) -> SegmentFile {
        self.catalog.segments[0].file()
    }

    /// Its plain form, which the same release reads.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        REPORT
            .frame(|body| self.catalog.append_to(body).and_then(|()| stored::append(body, &(self.task, &self.carried))))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (catalog, rest) = Catalog::take(REPORT.body(bytes)?)?;
        let ((task, carried), _): ((u64, Vec<_>), _) = stored::take(rest)?;
        let is_valid = catalog.segments.len() == 1 && carried.len() == catalog.files.len();
        ensure!(is_valid, Corrupt, "the index report is not valid");
        Ok(Self { task, catalog, carried })
    }
}
