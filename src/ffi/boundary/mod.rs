//! What every export does at the boundary: catch panics, check pointers, and fill outputs. It has no export itself.

mod handle;
mod input;
mod loan;
mod output;
mod run;
mod slice;
mod status;

pub(crate) use handle::{free, free_unshared, into_handle, unless_broken};
pub(crate) use input::{array, handles, item, path, required, text};
pub(crate) use loan::{Loan, pqskip_release_fn};
pub(crate) use output::{OutArray, set};
pub(crate) use run::{answer, answer_path, answer_property, call, create, unknown_property};
pub(crate) use slice::pqskip_slice;
pub(crate) use status::{PQSKIP_ERROR_CORRUPT, PQSKIP_OK, pqskip_error, pqskip_status};
