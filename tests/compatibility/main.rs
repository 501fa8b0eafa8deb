//! What earlier releases stored. Every later release must pass these tests, and their files, unchanged.

mod cache;
mod cache_2;
mod index_2;
mod program;
mod sidecar;
mod token_filter;
