//! Bytes that cross the boundary: borrowed slices, and buffers that the library made.

use std::ffi::c_void;
use std::ptr;

use super::boundary::{answer, free, required};
use super::error::{pqskip_error, pqskip_status};

/// Borrowed bytes. Text is UTF-8 and does not end in a NUL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_slice {
    /// The first byte. May be NULL if `length` is 0.
    pub data: *const u8,
    /// How many bytes.
    pub length: usize,
}

impl pqskip_slice {
    pub(super) const EMPTY: Self = Self { data: ptr::null(), length: 0 };

    pub(super) fn of(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        match bytes.as_ref() {
            [] => Self::EMPTY,
            bytes => Self { data: bytes.as_ptr(), length: bytes.len() },
        }
    }
}

/// Gives lent bytes back to the host. It runs exactly once, on the thread that drops the last reference.
/// It must not throw, and must not use the handle whose call it runs in.
pub type pqskip_release_fn = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Bytes that the library made, such as an encoded filter. Threads may share it.
pub struct pqskip_buffer(pub(super) Vec<u8>);

/// The buffer's bytes, which last as long as it does.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_buffer_bytes(
    buffer: Option<&pqskip_buffer>,
    out: Option<&mut pqskip_slice>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(&required(buffer, "buffer")?.0)))
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_buffer_free(buffer: Option<Box<pqskip_buffer>>) {
    free(buffer);
}
