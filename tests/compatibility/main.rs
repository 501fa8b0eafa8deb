//! What release 1.0 stored. Every later release must pass these tests, and their files, unchanged.

mod cache;
mod sidecar;
mod token_filter;
