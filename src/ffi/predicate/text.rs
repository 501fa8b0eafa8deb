//! Predicates on text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::column::{column_of, pqskip_column};
use super::expression::{make, pqskip_predicate};
use crate::Result;
use crate::error::error;
use crate::ffi::boundary::{array, pqskip_error, pqskip_status, text};
use crate::ffi::text::tokens::pins;
use crate::predicate::{Column, Predicate};

/// For a LIKE that has no escape character.
pub const PQSKIP_NO_ESCAPE: i32 = -1;

fn escape_character(code_point: i32) -> Result<Option<char>> {
    let character = u32::try_from(code_point).ok().and_then(char::from_u32);
    match (code_point, character) {
        (PQSKIP_NO_ESCAPE, _) | (_, Some(_)) => Ok(character),
        _ => Err(error!(InvalidArgument, "the escape character, {code_point}, is not a code point")),
    }
}

/// Runs an export that makes a predicate from a column and some text.
///
/// # Safety
/// As for [`array`].
unsafe fn on_text(
    column: Option<&pqskip_column>,
    (text, length): (*const c_char, usize),
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(Column, &[u8]) -> Result<Predicate>,
) -> pqskip_status {
    // SAFETY: the caller's promise.
    make(out, error, || body(column_of(column)?, unsafe { array(text.cast(), length, "the text") }?))
}

/// `column` starts with these bytes. Here and below, the text need not be UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_starts_with(
    column: Option<&pqskip_column>,
    prefix: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { on_text(column, (prefix, length), out, error, |column, text| Ok(Predicate::starts_with(column, text))) }
}

/// `column` ends with these bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_ends_with(
    column: Option<&pqskip_column>,
    suffix: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { on_text(column, (suffix, length), out, error, |column, text| Ok(Predicate::ends_with(column, text))) }
}

/// `column` holds these bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_contains(
    column: Option<&pqskip_column>,
    needle: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { on_text(column, (needle, length), out, error, |column, text| Ok(Predicate::contains(column, text))) }
}

/// `column` holds each token of `word` as a whole token, ignoring ASCII case.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_has_token(
    column: Option<&pqskip_column>,
    word: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { on_text(column, (word, length), out, error, |column, text| Ok(Predicate::has_token(column, text))) }
}

/// `column LIKE pattern`. `escape` is your engine's escape character, as a code point, or `PQSKIP_NO_ESCAPE`. A
/// pattern that engines read in different ways keeps every row group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_like(
    column: Option<&pqskip_column>,
    pattern: *const c_char,
    length: usize,
    escape: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        on_text(column, (pattern, length), out, error, |column, text| {
            Ok(Predicate::like(column, text, escape_character(escape)?))
        })
    }
}

/// `column ILIKE pattern`, under any of Unicode's case mappings. Otherwise as `pqskip_predicate_like`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_ilike(
    column: Option<&pqskip_column>,
    pattern: *const c_char,
    length: usize,
    escape: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        on_text(column, (pattern, length), out, error, |column, text| {
            Ok(Predicate::ilike(column, text, escape_character(escape)?))
        })
    }
}

/// Some condition, such as a regular expression, that is true only where `column` holds `literal`. Its negation keeps
/// every row group.
///
/// Pin an edge only if no match has an ASCII letter or digit just beyond it, as at an anchor or a word boundary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_requires_literal(
    column: Option<&pqskip_column>,
    literal: *const c_char,
    length: usize,
    left_pinned: i32,
    right_pinned: i32,
    ignore_case: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        on_text(column, (literal, length), out, error, |column, text| {
            Ok(Predicate::requires_literal(column, text, pins(left_pinned, right_pinned), ignore_case != 0))
        })
    }
}

/// The regular expression `pattern`, in UTF-8, matches somewhere in `column` or, with `whole`, matches all of it.
///
/// It prunes by the literals that every match holds. What RE2, Java and Rust read differently requires nothing, and so
/// does a pattern that does not parse. Its negation keeps every row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_predicate_regex(
    column: Option<&pqskip_column>,
    pattern: *const c_char,
    length: usize,
    whole: i32,
    ignore_case: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_predicate>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || {
        // SAFETY: the header's conventions.
        let pattern = unsafe { text(pattern, length, "pattern") }?;
        Ok(Predicate::regex(column_of(column)?, pattern, whole != 0, ignore_case != 0))
    })
}
