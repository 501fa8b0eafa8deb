//! The index: which granules of which files hold a value, a word or a substring.
//!
//! A granule is a run of rows in one row group, usually a page's. A segment covers the granules of one file or of
//! many, and finds a key in one small read.
//!
//! - A sidecar is the segment of one file. An [`IndexBuilder`] makes one from the values that a host decodes, and a
//!   prune reads it when given a [`Sidecar`].
//! - A table's index is segments and a manifest. A [`Refresh`] keeps it current, by [`Task`]s that a host runs with a
//!   [`SegmentBuilder`]. A [`TableIndex`] opens it, and gives the [`IndexedFile`] that a prune needs.

mod asked;
mod block;
mod build;
mod catalog;
mod coding;
mod data_pages;
mod extent;
mod frame;
mod hashing;
mod kind;
mod legacy;
mod lists;
mod lookup;
mod places;
mod read;
mod refresh;
mod wanted;
mod write;

pub use build::{ChunkBuilder, IndexBuilder, SCRATCH_SOURCE, SPILL_BYTES, Spill};
pub use data_pages::DataPage;
pub(crate) use data_pages::RowGroupPages;
pub use frame::{FIRST_SEGMENT_SOURCE, MANIFEST_NAME, MAX_MANIFEST_BYTES, SegmentFile, recognize, segment_name};
pub use kind::{DEFAULT_RATE, IndexKind, IndexedColumn};
pub(crate) use lookup::{Answer, Lookup};
pub use places::{IndexPlace, index_candidates, index_place, sidecar_path};
pub use read::{Index, IndexedFile, Sidecar, TableColumn, TableIndex};
pub(crate) use read::{KeyAudit, SidecarRead};
pub use refresh::{ListedFile, Refresh, RefreshCounts, Report, SIDECAR_SOURCE, SegmentBuilder, Task, Written};
pub use wanted::{Changes, WantedColumn};
