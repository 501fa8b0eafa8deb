//! Bytes that the library made.

use std::mem::MaybeUninit;

use crate::ffi::boundary::{answer, free, pqskip_error, pqskip_slice, pqskip_status, required};

/// Bytes that the library made, such as an encoded filter. Threads may share it.
pub struct pqskip_buffer(pub(crate) Vec<u8>);

/// The buffer's bytes, which last as long as it does.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_buffer_bytes(
    buffer: Option<&pqskip_buffer>,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(&required(buffer, "buffer")?.0)))
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_buffer_free(buffer: Option<Box<pqskip_buffer>>) {
    free(buffer);
}
