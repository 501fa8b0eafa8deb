//! A file's footer.

use std::mem::MaybeUninit;
use std::ptr;

use crate::Result;
use crate::ffi::boundary::{Loan, answer, create, free, pqskip_error, pqskip_slice, pqskip_status, required};
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::footer::Footer;

/// What a Parquet file says about itself. It owns its bytes. Threads may share it.
///
/// Its leaves are the columns that hold values. Leaves and row groups are numbered from 0 in the file's order, as
/// every Parquet reader numbers them. A number out of range is `PQSKIP_ERROR_OUT_OF_RANGE`.
pub struct pqskip_footer(pub(crate) Footer);

pub(crate) fn footer_of(footer: Option<&pqskip_footer>) -> Result<&Footer> {
    Ok(&required(footer, "footer")?.0)
}

/// Makes a decoder for the footer of a file of `file_size` bytes, which is source 0. It asks for a guess at the file's
/// tail, and for a second range if that fell short.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_footer(
    file_size: u64,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_decoder::new(Footer::decoder(file_size, &read_options(options)))))
}

/// Takes the result of a footer's decoder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_footer(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_footer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || pqskip_decoder::take(decoder, "a footer").map(pqskip_footer))
}

/// Reads the footer of a whole file that is held in memory. Only the footer is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_footer_from_file(
    data: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_footer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions. A footer owns its bytes, so none of these outlast the call.
        let file = unsafe { Loan::new(data, length, None, ptr::null_mut()).into_bytes_in_place() }?;
        Footer::from_file(file).map(pqskip_footer)
    })
}

/// The size of the file that the footer came from.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_file_size(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || footer_of(footer).map(Footer::file_size))
}

/// The XXH3-64 of the footer's Thrift bytes.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_hash(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || footer_of(footer).map(Footer::hash))
}

/// The writer's name and version, or an empty slice. It lasts as long as the footer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_created_by(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(footer_of(footer)?.created_by().unwrap_or(""))))
}

/// Rows in the file.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_row_count(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || footer_of(footer).map(Footer::row_count))
}

/// Row groups in the file.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_row_group_count(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || footer_of(footer).map(Footer::row_group_count))
}

/// Leaves in the schema, which is how many chunks each row group has.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_leaf_count(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(footer_of(footer)?.schema().leaf_count()))
}

/// Frees a footer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_free(footer: Option<Box<pqskip_footer>>) {
    free(footer);
}
