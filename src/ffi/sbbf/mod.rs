//! Split-block bloom filters.

pub(super) mod filter;
mod value;

mod batch;
mod columns;
