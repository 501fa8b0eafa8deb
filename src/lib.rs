//! Tells a query engine which Parquet row groups cannot match a predicate.

mod error;
pub mod limits;
mod memory;
pub mod push;
mod thrift;

pub mod values;

pub mod sbbf;
pub mod text;

mod ffi;

pub use bytes::Bytes;
pub use error::{Error, ErrorKind, Result};
