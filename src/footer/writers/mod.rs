//! Writers that are known to put wrong evidence in a file.

mod created_by;
mod table;

use std::ops::Range;

use created_by::{Version, Writer};
use table::FAULTS;

use super::{Chunk, Leaf};

/// What a writer can get wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    Filter,
    ChunkBounds,
    PageBounds,
    /// A chunk's, and so its pages'.
    NullCounts,
    /// The `OffsetIndex`, and so the whole page index.
    PageLocations,
}

struct Fault {
    writer: Writer,
    /// The first version that has it, and the first that does not.
    versions: Range<Version>,
    spoils: &'static [Evidence],
    reaches: fn(Leaf<'_>, &Chunk<'_>) -> bool,
    reason: &'static str,
}

/// The faults of one release of one writer: a bit for each line of the table.
#[derive(Clone, Copy)]
pub(super) struct Faults(u64);

const _: () = assert!(FAULTS.len() <= u64::BITS as usize);

impl Faults {
    /// A version that is missing or does not parse may be any.
    pub(super) fn of_writer(created_by: Option<&str>) -> Self {
        let Some((writer, version)) = created_by::parse(created_by.unwrap_or_default()) else { return Self(0) };
        let applies = |fault: &Fault| fault.writer == writer && version.is_none_or(|it| fault.versions.contains(&it));
        Self(FAULTS.iter().enumerate().map(|(line, fault)| u64::from(applies(fault)) << line).sum())
    }

    /// The first of them that may have spoiled this `evidence` of a `chunk` of `leaf`.
    pub(super) fn find(self, evidence: Evidence, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Option<&'static str> {
        let mut lines = self.0;
        while lines != 0 {
            let fault = &FAULTS[lines.trailing_zeros() as usize];
            if fault.spoils.contains(&evidence) && (fault.reaches)(leaf, chunk) {
                return Some(fault.reason);
            }
            lines &= lines - 1;
        }
        None
    }
}
