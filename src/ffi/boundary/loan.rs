//! Bytes that the host lends until a release function runs.

use std::ffi::c_void;
use std::ptr::NonNull;

use bytes::Bytes;

use super::input::array;
use super::slice::pqskip_slice;
use crate::{Result, memory};

/// Gives lent bytes back to the host. It runs exactly once, on the thread that drops the last reference.
/// It must not throw, and must not use the handle whose call it runs in.
pub type pqskip_release_fn = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Bytes that the host has lent. Dropping this releases them, so an export makes it before anything can fail.
pub(crate) struct Loan {
    /// Not a reference: one in an argument must stay valid until the function returns, and dropping a loan may free
    /// the bytes before that.
    bytes: Result<NonNull<[u8]>>,
    release: pqskip_release_fn,
    context: *mut c_void,
}

// SAFETY: the bytes are only read, and the header tells hosts that release runs on whichever thread drops the last
// reference.
unsafe impl Send for Loan {}

impl Loan {
    /// # Safety
    /// Unless it is NULL, `data` points to `length` bytes that stay unchanged until `release` runs or, without
    /// one, until the export returns. `release` may be called once with `context`.
    pub(crate) unsafe fn new(data: *const u8, length: usize, release: pqskip_release_fn, context: *mut c_void) -> Self {
        // SAFETY: the caller's promise.
        Self { bytes: unsafe { array(data, length, "data") }.map(NonNull::from), release, context }
    }

    /// The bytes in place or, if there is no release function, a copy.
    pub(crate) fn into_bytes(self) -> Result<Bytes> {
        self.bytes.clone()?;
        Ok(if self.release.is_some() { Bytes::from_owner(self) } else { memory::copy(self.as_ref())?.into() })
    }

    /// The bytes in place.
    ///
    /// # Safety
    /// If there is no release function, nothing refers to them once the export returns.
    pub(crate) unsafe fn into_bytes_in_place(self) -> Result<Bytes> {
        self.bytes.clone()?;
        Ok(Bytes::from_owner(self))
    }

    /// The bytes of each of `buffers`, as [`into_bytes`](Self::into_bytes) gives them. The last to go ends the loan.
    ///
    /// # Safety
    /// What [`new`](Self::new) asks of its bytes holds for each buffer.
    pub(crate) unsafe fn split(self, buffers: &[pqskip_slice]) -> impl Iterator<Item = Result<Bytes>> {
        let (is_lent, loan) = (self.release.is_some(), Bytes::from_owner(self));
        buffers.iter().map(move |buffer| {
            // SAFETY: the caller's promise. This closure holds the loan.
            let bytes = unsafe { array(buffer.data, buffer.length, "a buffer's data") }?;
            Ok(if is_lent {
                Bytes::from_owner(Share { bytes: bytes.into(), _loan: loan.clone() })
            } else {
                memory::copy(bytes)?.into()
            })
        })
    }
}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: by `new`'s promise, the bytes last as long as the loan.
        self.bytes.as_ref().map_or(&[], |bytes| unsafe { bytes.as_ref() })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: `new`'s caller allows one call, and a value is dropped once.
            unsafe { release(self.context) }
        }
    }
}

/// One of several buffers that were lent together.
struct Share {
    /// Not a reference, for the same reason as in [`Loan`].
    bytes: NonNull<[u8]>,
    _loan: Bytes,
}

// SAFETY: the bytes are only read, and the loan that keeps them may move between threads.
unsafe impl Send for Share {}

impl AsRef<[u8]> for Share {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: by `split`'s promise, the bytes last as long as the loan, which `self` holds.
        unsafe { self.bytes.as_ref() }
    }
}
