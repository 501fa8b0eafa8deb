//! Batches of values in the host's memory.

pub(super) mod view;
