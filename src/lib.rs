//! Tells a query engine which Parquet row groups cannot match a predicate.
//!
//! A row group that holds a match is never skipped: any doubt, unknown or failure means "keep". The library does no
//! I/O. A [`Decoder`](push::Decoder) asks for byte ranges, and the host reads them.
//!
//! ```
//! use std::io::{Read, Seek, SeekFrom};
//!
//! use pqskip::footer::Footer;
//! use pqskip::predicate::{Comparison, Predicate};
//! use pqskip::push::{Range, ReadOptions};
//!
//! let file = std::fs::File::open("samples/logs.parquet")?;
//! let read = |range: Range| {
//!     let mut bytes = vec![0; range.length as usize];
//!     (&file).seek(SeekFrom::Start(range.offset))?;
//!     (&file).read_exact(&mut bytes).map(|()| bytes)
//! };
//! let options = ReadOptions::default();
//! let footer = Footer::decoder(file.metadata()?.len(), &options).run(read)?;
//!
//! let predicate = Predicate::compare("user_id", Comparison::Equal, 424_242);
//! let verdicts = pqskip::prune::decoder(&footer, &predicate, None, &options).run(read)?;
//! assert_eq!(verdicts.kept().collect::<Vec<_>>(), [2, 6]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A few internals serve only the host. The default build finds those that serve nothing.
#![cfg_attr(not(feature = "host"), allow(dead_code, unused_imports))]

mod error;
pub mod limits;
mod memory;
pub mod push;
pub mod rows;
mod stored;
mod thrift;

pub mod values;

pub mod sbbf;
pub mod text;

pub mod footer;

pub mod predicate;

mod statistics;

pub mod index;

mod evidence;
pub mod prune;

pub mod dataset;

mod ffi;

#[cfg(feature = "host")]
pub mod host;

pub use bytes::Bytes;
pub use error::{Error, ErrorKind, Result};
