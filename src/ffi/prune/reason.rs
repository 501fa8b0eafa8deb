//! Why a row group is skipped or kept.

use std::mem::MaybeUninit;

use crate::error::error;
use crate::ffi::boundary::{answer, pqskip_error, pqskip_slice, pqskip_status};
use crate::prune::Reason;

/// Why a row group is skipped or kept: one of the `PQSKIP_REASON_` constants. Later releases may add some, so ask
/// `pqskip_verdicts_keeps` what to read.
pub type pqskip_reason = i32;
/// Kept: all the evidence allows a match.
pub const PQSKIP_REASON_MAY_MATCH: pqskip_reason = 0;
/// Kept: a filter or an index might have ruled it out, but it has none that serves.
pub const PQSKIP_REASON_NO_FILTER: pqskip_reason = 1;
/// Kept: the predicate cannot be applied to this file.
pub const PQSKIP_REASON_PREDICATE_NOT_USABLE: pqskip_reason = 2;
/// Kept: its writer is known to get this evidence wrong.
pub const PQSKIP_REASON_WRITER_DISTRUSTED: pqskip_reason = 3;
/// Kept: the sidecar index is stale, damaged or of a newer format.
pub const PQSKIP_REASON_INDEX_IGNORED: pqskip_reason = 4;
/// Kept: its filter is damaged, or of an unknown kind.
pub const PQSKIP_REASON_FILTER_DAMAGED: pqskip_reason = 5;
/// Kept: you failed a range.
pub const PQSKIP_REASON_READ_FAILED: pqskip_reason = 6;
/// Skipped: it has no rows.
pub const PQSKIP_REASON_NO_ROWS: pqskip_reason = 7;
/// Skipped: no value of the column's type can match, as in x = NULL.
pub const PQSKIP_REASON_NEVER_TRUE: pqskip_reason = 8;
/// Skipped by its bounds or its counts of nulls and NaN.
pub const PQSKIP_REASON_STATISTICS: pqskip_reason = 9;
/// Skipped by the sidecar index.
pub const PQSKIP_REASON_INDEX: pqskip_reason = 10;
/// Skipped by the file's own bloom filter.
pub const PQSKIP_REASON_FILTER: pqskip_reason = 11;
/// Skipped by a value that the whole file has, such as that of a partition folder.
pub const PQSKIP_REASON_CONSTANTS: pqskip_reason = 12;
/// Skipped by the bounds and counts of its pages.
pub const PQSKIP_REASON_PAGE_INDEX: pqskip_reason = 13;
/// Skipped: the request leaves it out.
pub const PQSKIP_REASON_OUT_OF_SCOPE: pqskip_reason = 14;

/// Defines the mapping once, and the compiler checks that it leaves out no reason.
macro_rules! reasons {
    ($($reason:ident => $code:ident,)*) => {
        pub(crate) fn reason_code(reason: Reason) -> pqskip_reason {
            match reason { $(Reason::$reason => $code,)* }
        }

        fn reason_of(code: pqskip_reason) -> Option<Reason> {
            match code { $($code => Some(Reason::$reason),)* _ => None }
        }
    };
}

reasons! {
    MayMatch => PQSKIP_REASON_MAY_MATCH,
    NoFilter => PQSKIP_REASON_NO_FILTER,
    PredicateNotUsable => PQSKIP_REASON_PREDICATE_NOT_USABLE,
    WriterDistrusted => PQSKIP_REASON_WRITER_DISTRUSTED,
    IndexIgnored => PQSKIP_REASON_INDEX_IGNORED,
    FilterDamaged => PQSKIP_REASON_FILTER_DAMAGED,
    ReadFailed => PQSKIP_REASON_READ_FAILED,
    NoRows => PQSKIP_REASON_NO_ROWS,
    NeverTrue => PQSKIP_REASON_NEVER_TRUE,
    Statistics => PQSKIP_REASON_STATISTICS,
    Index => PQSKIP_REASON_INDEX,
    Filter => PQSKIP_REASON_FILTER,
    Constants => PQSKIP_REASON_CONSTANTS,
    PageIndex => PQSKIP_REASON_PAGE_INDEX,
    OutOfScope => PQSKIP_REASON_OUT_OF_SCOPE,
}

/// A reason's name, such as "no_filter", as the command's JSON has it. It lasts as long as the library is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_reason_name(
    reason: pqskip_reason,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || {
        let known = reason_of(reason).ok_or_else(|| error!(InvalidArgument, "{reason} is not a reason"))?;
        Ok(pqskip_slice::of(known.name()))
    })
}
