//! Reading a column chunk's bloom filter from its file, and probing it with a typed value.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use crate::ffi::boundary::{
    Loan, answer, create, into_handle, pqskip_error, pqskip_release_fn, pqskip_status, required,
};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::predicate::scalar::pqskip_scalar;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::sbbf::filter::pqskip_sbbf;
use crate::sbbf::Sbbf;

fn handle_or_null(filter: Option<Sbbf>) -> *mut pqskip_sbbf {
    filter.map_or(ptr::null_mut(), |filter| into_handle(pqskip_sbbf(filter)))
}

/// Makes a decoder for the filter of a chunk. The file is source 0.
///
/// It gives no filter where there is none that proves anything: unless the chunk's status is `PQSKIP_FILTER_USABLE`,
/// and where no bit is set although the chunk may hold values. Damage is an error; keep the row group.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_chunk_filter(
    footer: Option<&pqskip_footer>,
    row_group: usize,
    leaf: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || footer_of(footer)?.row_group(row_group)?.filter_decoder(leaf).map(pqskip_decoder::new))
}

/// Makes a decoder for the filter at `offset` in a file of `file_size` bytes, which is source 0. It is for engines
/// that parse footers themselves: pass the chunk's `bloom_filter_offset`, or 0 if it has none, and its
/// `bloom_filter_length`, or NULL. With a length it asks for one range; without, for the header and then the bitset.
///
/// It checks the header and the sizes, but it cannot apply the rules that need the footer. So do not use it for a chunk
/// that is encrypted or in another file, a BOOLEAN or BYTE_ARRAY decimal column, a leaf whose dot-joined path is also
/// another's, or a writer that leaves values out (docs/evidence.md), and do not believe a filter with no bit set.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_filter_at(
    file_size: u64,
    offset: i64,
    length: Option<&i32>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Sbbf::decoder(file_size, Some(offset), length.copied()).map(pqskip_decoder::new))
}

/// Takes the result of a filter's decoder. If there is no filter, the call succeeds and gives NULL. A bitset that lay
/// in one pushed buffer is probed in place, and holds on to that buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_filter(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, ptr::null_mut(), error, || pqskip_decoder::take(decoder, "a filter").map(handle_or_null))
}

/// Reads the filter of a chunk from the whole file, which you lend. It gives what `pqskip_decoder_for_chunk_filter`
/// would. With a NULL `release`, only the filter is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_footer_read_filter(
    footer: Option<&pqskip_footer>,
    row_group: usize,
    leaf: usize,
    data: *const u8,
    length: usize,
    release: pqskip_release_fn,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions on lending.
    let loan = unsafe { Loan::new(data, length, release, context) };
    answer(out, ptr::null_mut(), error, || {
        // SAFETY: without a release function, the filter is copied before the call returns.
        let file = unsafe { loan.into_bytes_in_place() }?;
        let filter = footer_of(footer)?.row_group(row_group)?.read_filter(leaf, file)?;
        let kept = if release.is_some() { filter } else { filter.as_ref().map(Sbbf::copy).transpose()? };
        Ok(handle_or_null(kept))
    })
}

/// Whether the chunk of `leaf` whose filter this is may hold a value equal to `value`, which is bound to the leaf's
/// type as in a predicate. A value that cannot be bound to it is an error.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_scalar(
    filter: Option<&pqskip_sbbf>,
    footer: Option<&pqskip_footer>,
    leaf: usize,
    value: Option<&pqskip_scalar>,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(may_be_present, 1, error, || {
        let (filter, leaf) = (&required(filter, "filter")?.0, footer_of(footer)?.schema().leaf(leaf)?);
        required(value, "value")?.0.may_be_in(filter, leaf).map(u8::from)
    })
}
