//! Ranges of rows, on their way in and out.

use std::mem::MaybeUninit;

use crate::Result;
use crate::error::ensure;
use crate::ffi::boundary::{array, call, pqskip_error, pqskip_status, required, set};
use crate::rows::RowSet;

/// Some rows of a file, counted from its first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_row_range {
    /// The first of them.
    pub start: u64,
    /// The one after the last.
    pub end: u64,
}

static EVERY_ROW: pqskip_row_range = pqskip_row_range { start: 0, end: u64::MAX };

pub(crate) fn row_ranges(rows: &RowSet) -> impl Iterator<Item = pqskip_row_range> {
    rows.ranges().iter().map(|rows| pqskip_row_range { start: rows.start, end: rows.end })
}

/// # Safety
/// As for [`array`].
pub(crate) unsafe fn row_set(ranges: *const pqskip_row_range, count: usize) -> Result<RowSet> {
    // SAFETY: the caller's promise.
    let ranges = unsafe { array(ranges, count, "ranges") }?;
    ensure!(ranges.iter().all(|rows| rows.start <= rows.end), InvalidArgument, "a range of rows ends before it starts");
    Ok(ranges.iter().map(|rows| rows.start..rows.end).collect())
}

/// Runs an export that gives rows. If it fails, it gives one range that has every row.
pub(crate) fn answer_rows<'a>(
    mut ranges: Option<&mut MaybeUninit<*const pqskip_row_range>>,
    mut count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<&'a [pqskip_row_range]>,
) -> pqskip_status {
    call(error, || {
        set(&mut ranges, &raw const EVERY_ROW);
        set(&mut count, 1);
        let (ranges, count, rows) = (required(ranges, "ranges")?, required(count, "count")?, body()?);
        ranges.write(rows.as_ptr());
        count.write(rows.len());
        Ok(())
    })
}
