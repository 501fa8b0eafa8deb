//! Building an index, and looking into one.

mod chunk_builder;
pub(super) mod file_tags;
mod sidecar;

mod builder;
