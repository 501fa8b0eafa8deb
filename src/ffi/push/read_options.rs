//! How a decoder shapes its requests.

use std::mem::MaybeUninit;

use crate::ffi::boundary::{call, create, free, pqskip_error, pqskip_status, required};
use crate::push::ReadOptions;

/// How a decoder shapes its requests. No option changes a result. A decoder copies them when it is made, and takes
/// NULL for the defaults. Threads may share it.
pub struct pqskip_read_options(ReadOptions);

pub(crate) fn read_options(options: Option<&pqskip_read_options>) -> ReadOptions {
    options.map_or_else(ReadOptions::default, |options| options.0)
}

fn change(
    options: Option<&mut pqskip_read_options>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(&mut ReadOptions),
) -> pqskip_status {
    call(error, || required(options, "options").map(|options| body(&mut options.0)))
}

/// Makes the default options, which suit a local disk.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_read_options_new(
    out: Option<&mut MaybeUninit<*mut pqskip_read_options>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_read_options(ReadOptions::default())))
}

/// What one request costs, in bytes: two ranges are merged if the gap between them is no larger. About 1 MiB suits
/// object storage.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_read_options_set_request_cost(
    options: Option<&mut pqskip_read_options>,
    bytes: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(options, error, |options| options.request_cost = bytes)
}

/// How much of a file's tail to ask for, in the hope that it holds the whole footer. The default is 64 KiB.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_read_options_set_footer_guess(
    options: Option<&mut pqskip_read_options>,
    bytes: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(options, error, |options| options.footer_guess = bytes)
}

/// No new read is started in a round that already asks for this many bytes. The default is 64 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_read_options_set_max_bytes_in_flight(
    options: Option<&mut pqskip_read_options>,
    bytes: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(options, error, |options| options.max_bytes_in_flight = bytes)
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_read_options_free(options: Option<Box<pqskip_read_options>>) {
    free(options);
}
