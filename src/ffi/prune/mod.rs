//! Pruning one file.

mod chunk_filter;
mod reason;
pub(super) mod verdicts;
