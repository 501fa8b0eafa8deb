//! The names of the kinds of evidence.

use super::Reason;

/// A kind of evidence. They are asked in this order, so that the cheap ones spare the others their reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EvidenceKind {
    /// Values that the whole file has, such as those of partition folders.
    Constants,
    /// pqskip's own index, of the table or in a sidecar.
    Index,
    /// Each chunk's bounds and counts, in the footer.
    Statistics,
    /// The file's own bloom filters.
    BloomFilters,
    /// Each page's bounds and counts, where the file has them.
    PageIndex,
}

impl EvidenceKind {
    /// Every kind, in order.
    pub const ALL: &[Self] = &[Self::Constants, Self::Index, Self::Statistics, Self::BloomFilters, Self::PageIndex];

    /// The reason of a row group that it rules out.
    pub(crate) fn reason(self) -> Reason {
        match self {
            Self::Constants => Reason::Constants,
            Self::Index => Reason::Index,
            Self::Statistics => Reason::Statistics,
            Self::BloomFilters => Reason::Filter,
            Self::PageIndex => Reason::PageIndex,
        }
    }
}
