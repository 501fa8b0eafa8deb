//! From verdicts to rows: the rows of a table that match a clause, as Arrow's batches, in the table's order.
//!
//! A [`Search`] prunes the table and joins its files' columns. Its [`Rows`] then read the kept pages on several
//! threads, a row group on each, and test every row exactly.

mod advice;
mod chunk_bytes;
mod columns;
mod conform;
pub mod export;
mod folders;
mod locate;
mod piece;
mod reader;
mod rows;
mod scan;
mod search;
mod stored;
mod types;
mod workers;

pub use piece::Unreadable;
pub use rows::{Found, Rows};
pub use search::{Options, Search};
