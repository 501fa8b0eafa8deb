//! Turns the values that a host decodes into the parts of a segment.

mod arrow;
mod builder;
mod chunk;
mod data_hash;
mod draft;
mod keys;
mod pool;

pub use builder::IndexBuilder;
pub use chunk::ChunkBuilder;
pub(super) use data_hash::DataHashRead;
pub(super) use draft::{BuiltFile, Carried, FileDraft};
pub(super) use pool::Pool;
pub use pool::{SCRATCH_SOURCE, SPILL_BYTES, Spill};
