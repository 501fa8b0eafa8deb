//! How keys become bits. `docs/index-format.md` describes what is stored.

mod bits;
mod bucket;
mod classes;
mod list;
mod sort;

pub(super) use bucket::{BucketWriter, Interest, read_bucket};
pub(super) use classes::{Class, MAX_BUCKET_BITS, Universe, bucket_of, classes_of, positions_of};
pub(super) use list::{ListCursor, SlotList};
pub(super) use sort::Sorter;
