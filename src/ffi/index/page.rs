//! One page of a chunk, as an index takes it and a prune gives it.

/// One data page of a column chunk.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_page {
    /// Where its header starts in the file.
    pub offset: u64,
    /// Its stored size, with the header.
    pub length: u64,
    /// Its first row, counted from the file's first.
    pub first_row: u64,
    /// How many rows it has.
    pub row_count: u64,
    /// 0 only if it is known to decode without its chunk's dictionary.
    pub needs_dictionary: u8,
    /// 1 if it holds one of the rows that were asked for.
    pub is_wanted: u8,
}
