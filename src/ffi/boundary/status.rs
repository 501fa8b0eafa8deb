//! Statuses and the error object.

use std::any::Any;
use std::ffi::CString;
use std::mem::MaybeUninit;

use super::handle::into_handle;
use crate::{Error, ErrorKind};

/// `PQSKIP_OK`, or one of the `PQSKIP_ERROR_` codes. Later releases may add codes.
pub type pqskip_status = i32;

/// The call succeeded.
pub const PQSKIP_OK: pqskip_status = 0;
/// An argument is NULL, or is not one that the call accepts.
pub const PQSKIP_ERROR_INVALID_ARGUMENT: pqskip_status = 1;
/// An index or a byte range lies outside its container.
pub const PQSKIP_ERROR_OUT_OF_RANGE: pqskip_status = 2;
/// The call is not valid at this point, such as a push after the end.
pub const PQSKIP_ERROR_INVALID_STATE: pqskip_status = 3;
/// Stored bytes do not follow their format.
pub const PQSKIP_ERROR_CORRUPT: pqskip_status = 4;
/// The input is valid, but uses something that this release does not know.
pub const PQSKIP_ERROR_UNSUPPORTED: pqskip_status = 5;
/// The input is encrypted.
pub const PQSKIP_ERROR_ENCRYPTED: pqskip_status = 6;
/// The input is past a documented limit.
pub const PQSKIP_ERROR_LIMIT_EXCEEDED: pqskip_status = 7;
/// A large allocation failed.
pub const PQSKIP_ERROR_OUT_OF_MEMORY: pqskip_status = 8;
/// The host failed a range that the result cannot do without.
pub const PQSKIP_ERROR_READ_FAILED: pqskip_status = 9;
/// A bug in pqskip, which was contained. Free the handles that the call was changing.
pub const PQSKIP_ERROR_PANIC: pqskip_status = 10;

/// A failure's code and cause. Threads may share it.
pub struct pqskip_error {
    pub(crate) code: pqskip_status,
    pub(crate) message: CString,
}

impl pqskip_error {
    #[cold]
    pub(crate) fn from_error(error: &Error) -> Self {
        let code = match error.kind() {
            ErrorKind::InvalidArgument => PQSKIP_ERROR_INVALID_ARGUMENT,
            ErrorKind::OutOfRange => PQSKIP_ERROR_OUT_OF_RANGE,
            ErrorKind::InvalidState => PQSKIP_ERROR_INVALID_STATE,
            ErrorKind::Corrupt => PQSKIP_ERROR_CORRUPT,
            ErrorKind::Unsupported => PQSKIP_ERROR_UNSUPPORTED,
            ErrorKind::Encrypted => PQSKIP_ERROR_ENCRYPTED,
            ErrorKind::LimitExceeded => PQSKIP_ERROR_LIMIT_EXCEEDED,
            ErrorKind::OutOfMemory => PQSKIP_ERROR_OUT_OF_MEMORY,
            ErrorKind::ReadFailed => PQSKIP_ERROR_READ_FAILED,
        };
        Self::new(code, error.message())
    }

    #[cold]
    pub(super) fn from_panic(panic: &(dyn Any + Send)) -> Self {
        let cause =
            panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        Self::new(PQSKIP_ERROR_PANIC, &format!("a panic in pqskip: {}", cause.unwrap_or("no message")))
    }

    fn new(code: pqskip_status, message: &str) -> Self {
        Self { code, message: CString::new(message.replace('\0', "\\0")).unwrap_or_default() }
    }

    /// Hands the error to the host, if it wants one, and gives the status to return.
    #[cold]
    pub(super) fn report(self, out: Option<&mut MaybeUninit<*mut Self>>) -> pqskip_status {
        let code = self.code;
        if let Some(out) = out {
            out.write(into_handle(self));
        }
        code
    }
}
