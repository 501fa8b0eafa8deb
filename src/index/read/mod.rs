//! Opens sidecars and manifests, and tells what they know of each file.

mod audit;
mod contents;
mod file;
mod opened;
mod sidecar;
mod table;

pub(crate) use audit::KeyAudit;
pub(super) use contents::Loaded;
pub use file::IndexedFile;
pub(super) use opened::{Opened, PartPlace, SectionId};
pub(crate) use sidecar::SidecarRead;
pub use sidecar::{Index, Sidecar};
pub use table::{TableColumn, TableIndex};
