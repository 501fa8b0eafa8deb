//! What a Parquet file says about itself.

pub(super) mod file;
pub(super) mod leaf;
mod row_group;
pub(super) mod schema;
