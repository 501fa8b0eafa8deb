//! What a host can ask of the library that it has loaded.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::resume_unwind;

use crate::ffi::boundary::{call, pqskip_error, pqskip_status};

/// The release of this header, as major * 1000000 + minor * 1000 + patch.
pub const PQSKIP_VERSION: u32 = 1_001_000;

/// The `PQSKIP_VERSION` of the library that is loaded. A later one of the same major release serves this header.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_version() -> u32 {
    PQSKIP_VERSION
}

/// The same as text, such as "1.1.0". It ends in a NUL, and lasts as long as the library is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_version_string() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Raises a panic inside the library, and so always returns `PQSKIP_ERROR_PANIC`. It prints nothing.
///
/// Call it from a test of your own if you link pqskip statically: a link that drops the unwind tables aborts here,
/// and not in production.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_check_unwinding(error: Option<&mut MaybeUninit<*mut pqskip_error>>) -> pqskip_status {
    call(error, || resume_unwind(Box::new("raised by pqskip_check_unwinding")))
}
