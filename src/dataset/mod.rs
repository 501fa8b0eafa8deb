//! Many files as one table.
//!
//! A [`FileSet`] prunes them, and reads only the footers that it needs. A [`Dataset`] reads every footer, and so has
//! row numbers, a union schema and notes. Both can keep their footers in a cache.
//!
//! In every decoder here, file `i` of the listing is source `2 * i`, and its sidecar is source `2 * i + 1`.

mod answer;
mod cache;
mod columns;
mod drift;
mod file_prunes;
mod file_set;
mod folder_columns;
mod listing;
mod membership;
mod notes;
mod opened;
mod prune;
mod queue;
mod read_footers;
mod readers;
mod whole_prune;

pub use answer::{FileAnswer, FileVerdicts};
pub(crate) use cache::recognize_cache;
pub use columns::UnionColumn;
pub use drift::{Difference, DifferenceKind, DriftGroup};
pub use file_set::FileSet;
pub use listing::{FileEntry, Source};
pub use membership::{Membership, TableFormat, starts_as_parquet};
pub use notes::{Note, NoteKind};
use opened::readable;
pub use opened::{Dataset, File, RowLocation};
pub use readers::Readers;
pub use whole_prune::SidecarCheck;
