//! Pruning one file.

mod chunk_filter;
mod reason;
pub(super) mod request;
pub(super) mod rows;
pub(super) mod verdicts;

mod pages;
