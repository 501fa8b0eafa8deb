//! The footer, the predicates and the pruner, on files that the parquet crate writes.

mod sample;
