//! Borrowed views of values that stay in the host's memory.

mod types;

pub use types::{PhysicalType, TimeUnit};
