//! The largest inputs that pqskip accepts, each set above what real files bring.
//!
//! Past a limit, a call fails at once with [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded).

use crate::Result;
use crate::error::ensure;

/// Bytes in a file's footer.
pub const MAX_FOOTER_BYTES: u64 = 1 << 30;
/// Levels of nesting in a schema, the leaf included.
pub const MAX_SCHEMA_DEPTH: u64 = 256;
/// Fields in a schema, groups included.
pub const MAX_SCHEMA_FIELDS: u64 = 1_000_000;
/// Bytes in the dot-joined paths of a schema's leaves, all together.
pub const MAX_SCHEMA_PATH_BYTES: u64 = 128 << 20;
/// Row groups in a file.
pub const MAX_ROW_GROUPS: u64 = 1_000_000;
/// Bytes in the bitset of one filter, of either kind.
pub const MAX_FILTER_BYTES: u64 = 1 << 30;
/// Bytes in the header of a bloom filter.
pub const MAX_FILTER_HEADER_BYTES: u64 = 1 << 16;
/// Levels of nesting in a predicate. A chain of ANDs, or of ORs, is one level however it was built.
pub const MAX_PREDICATE_DEPTH: u64 = 256;
/// Nodes in a predicate. A shared node counts once for each use.
pub const MAX_PREDICATE_NODES: u64 = 1_000_000;
/// Values in one IN list.
pub const MAX_LIST_VALUES: u64 = 50_000_000;
/// Digits in a decimal, and the size of its scale.
pub const MAX_DECIMAL_DIGITS: u64 = 1_000;
/// Bytes in a sidecar index.
pub const MAX_INDEX_BYTES: u64 = 16 << 30;
/// Bytes in the directory at the head of a sidecar index.
pub const MAX_INDEX_DIRECTORY_BYTES: u64 = 256 << 20;
/// Files in a dataset.
pub const MAX_DATASET_FILES: u64 = 10_000_000;
/// Rows in one file of a dataset.
pub const MAX_DATASET_FILE_ROWS: u64 = 500_000_000_000;
/// Bytes in the name of a dataset's file.
pub const MAX_FILE_NAME_BYTES: u64 = 16 << 10;
/// Bytes in a footer cache.
pub const MAX_CACHE_BYTES: u64 = 16 << 30;

/// Refuses an `amount` of `what` that is past `limit`.
pub(crate) fn check(what: &str, amount: u64, limit: u64) -> Result<()> {
    ensure!(amount <= limit, LimitExceeded, "{what} is {amount}, past the limit of {limit}");
    Ok(())
}
