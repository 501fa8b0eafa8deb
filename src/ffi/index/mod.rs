//! Building an index, and looking into one.

mod chunk_builder;
pub(super) mod file_tags;
pub(super) mod page;
pub(super) mod sidecar;

pub(super) mod builder;

pub(super) mod columns;
mod places;
pub(super) mod table;
