//! The one policy for keeping an index current: what to read, rebind, forget, merge and delete.

mod earlier;
mod merges;
mod segment_builder;
mod table;
mod task;

pub use segment_builder::{SegmentBuilder, Written};
pub use table::{Refresh, RefreshCounts};
pub use task::{ListedFile, Report, SIDECAR_SOURCE, Task};
