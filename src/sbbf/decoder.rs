//! The push decoder for a filter.
