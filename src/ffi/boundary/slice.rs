//! Borrowed bytes, as C sees them.

use std::ptr;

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
    pub(crate) const EMPTY: Self = Self { data: ptr::null(), length: 0 };

    pub(crate) fn of(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        match bytes.as_ref() {
            [] => Self::EMPTY,
            bytes => Self { data: bytes.as_ptr(), length: bytes.len() },
        }
    }
}
