//! A complete host of the library, and the only code with I/O. It needs the `host` feature.
//!
//! It uses the same calls as any engine. It prints nothing and never exits: results are returned, and warnings and
//! progress go to an [`Observer`].

mod error;
mod observer;

pub mod store;

pub mod sql;

pub mod filter;

mod table;

mod decode;
mod workers;

pub mod find;
pub mod indexing;
pub mod verify;

pub use error::Failure;
pub use observer::{Observer, Quiet};
pub use table::{DataFile, IndexSite, Pruned, Root, RootKind, Settings, Table, Unlisted};
pub use workers::Problem;
