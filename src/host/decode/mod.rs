//! Decodes a chunk's pages, in bounded memory and whatever they claim.
//!
//! The parquet crate decodes most encodings, but it sees no footer, no page header and no compressed byte. So a schema
//! cannot overflow its stack, and nothing is allocated by a number that has not been checked.

mod chunk;
mod codec;
mod file;
mod foreign;
mod header;
mod page;
mod page_reader;
mod runs;
mod values;
mod window;

pub(super) use chunk::{Batch, Visitor};
pub(super) use file::OpenFile;
pub(crate) use foreign::{catching_panics, from_parquet};
pub(crate) use page_reader::page_reader;
