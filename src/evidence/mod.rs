//! The kinds of evidence. Each answers one question: of these rows, which may pass this test?
//!
//! To add a kind, add a file that implements [`Evidence`], and give it a place in [`EvidenceKind`].

mod answer;
mod bloom_filters;
mod constants;
mod filter_probe;
mod group;
mod index;
mod kind;
mod page_index;
mod reason;
mod small_map;
mod statistics;

pub(crate) use answer::{Answer, Evidence, Rows};
pub(crate) use bloom_filters::BloomFilters;
pub(crate) use constants::FileConstants;
pub(crate) use group::{Group, PlacedTests};
pub(crate) use index::FileIndex;
pub use kind::EvidenceKind;
pub(crate) use page_index::PageIndex;
pub use reason::Reason;
pub(crate) use reason::Why;
pub(crate) use statistics::Statistics;
