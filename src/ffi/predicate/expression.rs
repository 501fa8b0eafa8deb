//! Building a predicate.

use std::mem::MaybeUninit;

use super::column::{column_of, pqskip_column};
use super::scalar::{pqskip_scalar, scalar_of};
use super::scalar_list::{pqskip_scalar_list, scalar_list_of};
use crate::Result;
use crate::error::error;
use crate::ffi::boundary::{create, free, handles, pqskip_error, pqskip_status, required};
use crate::predicate::{Comparison, Predicate};

/// A condition on rows, in SQL's three-valued logic: a row matches where it is true. Threads may share it.
///
/// It keeps what it needs of the columns, values and predicates that it is made from, so free those when you like.
/// It remembers how its literals were bound and hashed, so use one for all the files of a query.
pub struct pqskip_predicate(pub(crate) Predicate);

/// One of the `PQSKIP_COMPARE_` constants.
pub type pqskip_comparison = i32;
pub const PQSKIP_COMPARE_EQUAL: pqskip_comparison = 0;
pub const PQSKIP_COMPARE_NOT_EQUAL: pqskip_comparison = 1;
pub const PQSKIP_COMPARE_LESS: pqskip_comparison = 2;
pub const PQSKIP_COMPARE_LESS_OR_EQUAL: pqskip_comparison = 3;
pub const PQSKIP_COMPARE_GREATER: pqskip_comparison = 4;
pub const PQSKIP_COMPARE_GREATER_OR_EQUAL: pqskip_comparison = 5;

fn comparison(code: pqskip_comparison) -> Result<Comparison> {
    match code {
        PQSKIP_COMPARE_EQUAL => Ok(Comparison::Equal),
        PQSKIP_COMPARE_NOT_EQUAL => Ok(Comparison::NotEqual),
        PQSKIP_COMPARE_LESS => Ok(Comparison::Less),
        PQSKIP_COMPARE_LESS_OR_EQUAL => Ok(Comparison::LessOrEqual),
        PQSKIP_COMPARE_GREATER => Ok(Comparison::Greater),
        PQSKIP_COMPARE_GREATER_OR_EQUAL => Ok(Comparison::GreaterOrEqual),
        _ => Err(error!(InvalidArgument, "{code} is not a comparison")),
    }
}

pub(crate) fn make(
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<Predicate>,
) -> pqskip_status {
    create(out, error, || body().map(pqskip_predicate))
}

/// # Safety
/// As for [`handles`].
unsafe fn operands(list: *const *const pqskip_predicate, count: usize) -> Result<impl Iterator<Item = Predicate>> {
    // SAFETY: the caller's promise.
    Ok(unsafe { handles(list, count, "children") }?.into_iter().map(|child| child.0.clone()))
}

/// `column op value`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_compare(
    column: Option<&pqskip_column>,
    op: pqskip_comparison,
    value: Option<&pqskip_scalar>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::compare(column_of(column)?, comparison(op)?, scalar_of(value, "value")?)))
}

/// `column BETWEEN low AND high`, both ends included.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_between(
    column: Option<&pqskip_column>,
    low: Option<&pqskip_scalar>,
    high: Option<&pqskip_scalar>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::between(column_of(column)?, scalar_of(low, "low")?, scalar_of(high, "high")?)))
}

/// `column IN (values)`. Values that are added to the list later do not count.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_in(
    column: Option<&pqskip_column>,
    values: Option<&pqskip_scalar_list>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::is_in(column_of(column)?, scalar_list_of(values)?)))
}

/// `column NOT IN (values)`. As in SQL, it is never true if the list holds a NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_not_in(
    column: Option<&pqskip_column>,
    values: Option<&pqskip_scalar_list>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::is_not_in(column_of(column)?, scalar_list_of(values)?)))
}

/// `column IS NULL`. The column may be a struct or a list.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_is_null(
    column: Option<&pqskip_column>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || column_of(column).map(Predicate::is_null))
}

/// `column IS NOT NULL`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_is_not_null(
    column: Option<&pqskip_column>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || column_of(column).map(Predicate::is_not_null))
}

/// The list `column` has an element equal to `value`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_list_contains(
    column: Option<&pqskip_column>,
    value: Option<&pqskip_scalar>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::list_contains(column_of(column)?, scalar_of(value, "value")?)))
}

/// Whatever you cannot translate. It may be true, and so may its negation.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_unknown(
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::unknown()))
}

/// All of `children` are true. With none, it is TRUE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_and(
    children: *const *const pqskip_predicate,
    count: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || Predicate::and(unsafe { operands(children, count) }?))
}

/// One of `children` is true. With none, it is FALSE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_or(
    children: *const *const pqskip_predicate,
    count: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || Predicate::or(unsafe { operands(children, count) }?))
}

/// `NOT child`: true where `child` is false, and not where it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_not(
    child: Option<&pqskip_predicate>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || required(child, "child")?.0.clone().negate())
}

/// The list `column` has an element equal to one of `values`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_list_overlaps(
    column: Option<&pqskip_column>,
    values: Option<&pqskip_scalar_list>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::list_overlaps(column_of(column)?, scalar_list_of(values)?)))
}

/// The map `column` has this key. To test its value, use `pqskip_column_map_value`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_map_has_key(
    column: Option<&pqskip_column>,
    key: Option<&pqskip_scalar>,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Predicate::map_has_key(column_of(column)?, scalar_of(key, "key")?)))
}

/// One of `children`, where which one depends on the engine. A row is kept if any of them may be true or, under a NOT,
/// false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_any_reading(
    children: *const *const pqskip_predicate,
    count: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || Predicate::any_reading(unsafe { operands(children, count) }?))
}

/// Frees a predicate.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_predicate_free(predicate: Option<Box<pqskip_predicate>>) {
    free(predicate);
}
