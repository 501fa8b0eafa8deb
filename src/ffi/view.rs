//! Views of binary values.
