//! The token filter and its builder.

use std::mem::MaybeUninit;

use super::tokens::pins;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{answer, array, call, create, free, pqskip_error, pqskip_status, required, set};
use crate::ffi::values::view::pqskip_view;
use crate::text::{TokenFilter, TokenFilterBuilder};

/// The set of terms in a block of text. A term that checks as absent is certainly not there. If memory runs out
/// while adding, every bit is set, so that no term that was missed checks as absent. Threads may share it.
pub struct pqskip_token_filter(TokenFilter);

/// Gathers items, and then sizes a token filter by how many are distinct. Threads may share it.
pub struct pqskip_token_filter_builder(TokenFilterBuilder);

/// Makes an empty filter that has the false-positive `rate` once it holds `items` distinct items. The rate must
/// lie strictly between 0 and 1. A count of 0 is taken as 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_new(
    items: u64,
    rate: f64,
    out: Option<&mut MaybeUninit<*mut pqskip_token_filter>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || TokenFilter::new(items, rate).map(pqskip_token_filter))
}

/// Reads the filter at the start of `bytes`, checking its bounds and its checksum. `consumed`, which may be NULL,
/// is set to how many bytes it took.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_decode(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_token_filter>>,
    mut consumed: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    set(&mut consumed, 0);
    create(out, error, || {
        // SAFETY: the header's conventions.
        let (filter, taken) = TokenFilter::decode(unsafe { array(bytes, length, "bytes") }?)?;
        set(&mut consumed, taken);
        Ok(pqskip_token_filter(filter))
    })
}

/// The filter in its wire form, in a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_encode(
    filter: Option<&pqskip_token_filter>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || required(filter, "filter")?.0.encode().map(pqskip_buffer))
}

/// The size of the bitset, m.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_num_bits(
    filter: Option<&pqskip_token_filter>,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(filter, "filter")?.0.num_bits()))
}

/// How many bits an item sets, k.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_num_hashes(
    filter: Option<&pqskip_token_filter>,
    out: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(filter, "filter")?.0.num_hashes()))
}

/// Adds an item as it is, with no tokenizing or lower-casing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_add(
    filter: Option<&mut pqskip_token_filter>,
    item: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        // SAFETY: the header's conventions.
        required(filter, "filter")?.0.add(unsafe { array(item, length, "item") }?);
        Ok(())
    })
}

/// Adds every token of a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_add_text(
    filter: Option<&mut pqskip_token_filter>,
    text: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    call(error, || required(filter, "filter")?.0.add_text(unsafe { array(text, length, "text") }?))
}

/// Adds every token of each value of a view.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_add_view(
    filter: Option<&mut pqskip_token_filter>,
    view: Option<&pqskip_view>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(filter, "filter")?.0.add_view(required(view, "view")?.view()))
}

/// Whether an item, as it is, may be present. Tokens are stored in lower case.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_check(
    filter: Option<&pqskip_token_filter>,
    item: *const u8,
    length: usize,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(may_be_present, 1, error, || {
        // SAFETY: the header's conventions.
        let item = unsafe { array(item, length, "item") }?;
        Ok(required(filter, "filter")?.0.check(item).into())
    })
}

/// Whether some text that was added may contain `literal`, in any ASCII case: whether all its safe tokens may be
/// present. That is true if it has none. The pins are those of `pqskip_tokens_from_literal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_check_literal(
    filter: Option<&pqskip_token_filter>,
    literal: *const u8,
    length: usize,
    left_pinned: i32,
    right_pinned: i32,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(may_be_present, 1, error, || {
        // SAFETY: the header's conventions.
        let literal = unsafe { array(literal, length, "literal") }?;
        Ok(required(filter, "filter")?.0.check_literal(literal, pins(left_pinned, right_pinned)).into())
    })
}

/// Frees a token filter.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_free(filter: Option<Box<pqskip_token_filter>>) {
    free(filter);
}

/// Makes a builder of filters with this false-positive rate, which must lie strictly between 0 and 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_builder_new(
    rate: f64,
    out: Option<&mut MaybeUninit<*mut pqskip_token_filter_builder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || TokenFilterBuilder::new(rate).map(pqskip_token_filter_builder))
}

/// Adds an item as it is, with no tokenizing or lower-casing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_builder_add(
    builder: Option<&mut pqskip_token_filter_builder>,
    item: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    call(error, || required(builder, "builder")?.0.add(unsafe { array(item, length, "item") }?))
}

/// Adds every token of a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_token_filter_builder_add_text(
    builder: Option<&mut pqskip_token_filter_builder>,
    text: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    call(error, || required(builder, "builder")?.0.add_text(unsafe { array(text, length, "text") }?))
}

/// Adds every token of each value of a view.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_builder_add_view(
    builder: Option<&mut pqskip_token_filter_builder>,
    view: Option<&pqskip_view>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(builder, "builder")?.0.add_view(required(view, "view")?.view()))
}

/// How many distinct items have been added.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_builder_distinct_count(
    builder: Option<&pqskip_token_filter_builder>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(builder, "builder")?.0.distinct_count()))
}

/// Makes a filter of all that has been added so far. It fails if memory ran out while adding. The builder stays
/// usable, and you still free it.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_builder_build(
    builder: Option<&pqskip_token_filter_builder>,
    out: Option<&mut MaybeUninit<*mut pqskip_token_filter>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || required(builder, "builder")?.0.build().map(pqskip_token_filter))
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_token_filter_builder_free(builder: Option<Box<pqskip_token_filter_builder>>) {
    free(builder);
}
