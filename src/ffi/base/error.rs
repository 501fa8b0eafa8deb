//! Reading an error object.

use std::ffi::c_char;

use crate::ffi::boundary::{PQSKIP_OK, free, pqskip_error, pqskip_status};

/// The status that the failed call returned. For NULL, `PQSKIP_OK`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_error_code(error: Option<&pqskip_error>) -> pqskip_status {
    error.map_or(PQSKIP_OK, |error| error.code)
}

/// The cause, as UTF-8 that ends in a NUL and lasts as long as the error. For NULL, an empty string.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_error_message(error: Option<&pqskip_error>) -> *const c_char {
    error.map_or(c"", |error| &error.message).as_ptr()
}

/// Frees an error.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_error_free(error: Option<Box<pqskip_error>>) {
    free(error);
}
