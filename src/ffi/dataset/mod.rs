//! Many files at once.

mod files;

mod columns;
mod drift;
mod notes;
mod verdicts;

mod file_set;
pub(super) mod listing;
mod membership;
