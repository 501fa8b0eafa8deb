//! Writes a segment from what a builder gathered and from other segments, in bounded memory.

mod keys;
mod layout;
mod writer;

pub(super) use keys::{KeyInputs, KeyMerge, Progress};
pub(super) use layout::{Layout, NewPart, Payload};
pub(super) use writer::SegmentWriter;
