//! Borrowed views of values that stay in the host's memory.

mod arrow;
mod bag;
mod bitmap;
mod distinct;
mod layout;
mod types;
mod view;

pub use arrow::{ArrowArray, ArrowColumn, ArrowSchema, ArrowType};
pub(crate) use bag::HashBag;
pub(crate) use distinct::insert_distinct;
pub use types::{PhysicalType, TimeUnit};
pub use view::BinaryView;
