//! The token filter and its builder.
