//! Which of a file's statistics can be believed, and what they prove.

mod bounds;
mod chunk;
mod pages;
mod summary;

pub(crate) use chunk::bounds_as_written;
pub(crate) use pages::{PageIndexRanges, PageSummary, page_summaries};
pub(crate) use summary::Summary;
