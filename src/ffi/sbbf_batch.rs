//! Batch inserts and checks of a split-block bloom filter.
