//! Tells a query engine which Parquet row groups cannot match a predicate.

mod error;
pub mod limits;
mod memory;
pub mod push;
mod stored;
mod thrift;

pub mod values;

pub mod sbbf;
pub mod text;

pub mod footer;

pub mod predicate;

pub mod index;

pub mod prune;

pub mod dataset;

mod ffi;

pub use bytes::Bytes;
pub use error::{Error, ErrorKind, Result};
