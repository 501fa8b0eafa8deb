//! The split-block bloom filter of the Parquet format.

mod bitset;
mod block;
mod columns;
mod decoder;
mod filter;
pub(crate) mod header;
mod kernels;
mod probe;
mod sizing;
mod value;

pub(crate) use block::{BLOCK_BYTES, block_contains, block_index, hash};
pub(crate) use columns::hash_view;
pub(crate) use decoder::FilterRead;
pub use filter::Sbbf;
#[cfg(all(test, unix))]
pub(crate) use kernels::Fenced;
pub use kernels::Kernel;
pub(crate) use kernels::{Isa, hash_i32s, hash_i64s};
