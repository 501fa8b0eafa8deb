//! From evidence to verdicts: which rows of a file may match, and which bytes hold them.
//!
//! A [`Request`] names the predicate, the evidence and the part of the file. Each kind of evidence reads only for the
//! row groups and the tests that the kinds before it left in doubt.

mod audit;
mod decoder;
mod file;
mod finding;
mod group;
mod groups;
mod pages;
mod placement;
mod request;
mod subject;
mod verdict;
mod weighing;

pub use audit::ChunkAudit;
pub use decoder::decoder;
pub(crate) use file::FilePrune;
pub use pages::{ChunkPages, Page, page_decoder};
pub(crate) use placement::Placement;
pub use request::Request;
pub(crate) use subject::{Outline, Subject};
pub use verdict::{Verdict, Verdicts};

pub use crate::evidence::{EvidenceKind, Reason};
