//! The split-block bloom filter.
