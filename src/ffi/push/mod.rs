//! Decoders, which ask the host for bytes.

pub(super) mod decoder;
pub(super) mod read_options;
