//! Tokens of a text, and safe tokens of a literal.

use std::mem::MaybeUninit;

use crate::error::error;
use crate::ffi::boundary::{answer, array, create, free, pqskip_error, pqskip_slice, pqskip_status, required};
use crate::text::{self, Pins, Tokens};

/// A list of tokens, in the order in which they occur, repeats included. A token is a maximal run of ASCII
/// letters and digits, lower-cased; every other byte separates. Threads may share it.
pub struct pqskip_tokens(Tokens);

pub(crate) fn pins(left_pinned: i32, right_pinned: i32) -> Pins {
    Pins { left: left_pinned != 0, right: right_pinned != 0 }
}

/// The tokens of a text, which need not be UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_tokens_from_text(
    text: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_tokens>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    create(out, error, || text::tokenize(unsafe { array(text, length, "text") }?).map(pqskip_tokens))
}

/// The safe tokens of a literal: those that every value which contains it must hold whole. The run that touches
/// an edge is dropped unless that edge is pinned, so "GET" alone yields none: it occurs in "xGETy".
///
/// Pin an edge only if no match has a letter or a digit just beyond it, as with an anchor, a word boundary or
/// equality. A wrong pin loses rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_tokens_from_literal(
    literal: *const u8,
    length: usize,
    left_pinned: i32,
    right_pinned: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_tokens>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let literal = unsafe { array(literal, length, "literal") }?;
        text::safe_tokens(literal, pins(left_pinned, right_pinned)).map(pqskip_tokens)
    })
}

/// How many tokens the list has.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_tokens_count(
    tokens: Option<&pqskip_tokens>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(tokens, "tokens")?.0.len()))
}

/// The token at `index`, which lasts as long as the list.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_tokens_get(
    tokens: Option<&pqskip_tokens>,
    index: usize,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || {
        let tokens = &required(tokens, "tokens")?.0;
        let token = tokens.get(index).map(pqskip_slice::of);
        token.ok_or_else(|| error!(OutOfRange, "index {index} is out of range for {} tokens", tokens.len()))
    })
}

/// Frees a list of tokens.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_tokens_free(tokens: Option<Box<pqskip_tokens>>) {
    free(tokens);
}
