//! The one handle that drives every decoder.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;

use bytes::Bytes;

use crate::error::error;
use crate::ffi::boundary::{
    Loan, array, call, free_unshared, pqskip_error, pqskip_release_fn, pqskip_slice, pqskip_status, required, set,
    unless_broken,
};
use crate::push::{Decoder, Range, Step};
use crate::{Result, memory};

/// Bytes of one of your files. The function that makes a decoder says how it numbers its sources.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_range {
    /// Which file.
    pub source: u64,
    /// The first byte, from the start of the file.
    pub offset: u64,
    /// How many bytes.
    pub length: u64,
}

impl From<pqskip_range> for Range {
    fn from(pqskip_range { source, offset, length }: pqskip_range) -> Self {
        Self { source, offset, length }
    }
}

/// What `pqskip_decoder_decode` answers: one of the `PQSKIP_STEP_` constants.
pub type pqskip_step = i32;
/// There is nothing more to do: every result has been announced, or the call failed.
pub const PQSKIP_STEP_FINISHED: pqskip_step = 0;
/// Push or fail the ranges, then decode again.
pub const PQSKIP_STEP_NEED: pqskip_step = 1;
/// A result can be taken. This is said once for each.
pub const PQSKIP_STEP_READY: pqskip_step = 2;

/// Makes a result from bytes that you read for it. One thread at a time may use it.
///
/// Make one with a `pqskip_decoder_for_` function. Decode, push or fail each range that it needs, and repeat until it
/// is ready. Then call the `pqskip_decoder_take_` function for its kind of result. One that gives a series of
/// results goes on in the same way until it is finished. It may be freed at any point.
pub struct pqskip_decoder {
    decoder: Option<Box<dyn AnyDecoder>>,
    needed: Vec<pqskip_range>,
    /// Those that have been announced and not taken, the oldest first.
    results: VecDeque<Box<dyn Any + Send>>,
}

/// A [`Decoder`] of any result.
trait AnyDecoder: Send {
    fn decode(&mut self) -> Result<Step<Box<dyn Any + Send>>>;
    fn push(&mut self, range: Range, bytes: Bytes) -> Result<()>;
    fn fail(&mut self, range: Range, reason: &str) -> Result<()>;
}

impl<T: Send + 'static> AnyDecoder for Decoder<T> {
    fn decode(&mut self) -> Result<Step<Box<dyn Any + Send>>> {
        Ok(match Decoder::decode(self)? {
            Step::Need(ranges) => Step::Need(ranges),
            Step::Ready(result) => Step::Ready(Box::new(result)),
            Step::Finished => Step::Finished,
        })
    }

    fn push(&mut self, range: Range, bytes: Bytes) -> Result<()> {
        Decoder::push(self, range, bytes)
    }

    fn fail(&mut self, range: Range, reason: &str) -> Result<()> {
        Decoder::fail(self, range, reason)
    }
}

impl pqskip_decoder {
    pub(crate) fn new<T: Send + 'static>(decoder: Decoder<T>) -> Self {
        Self { decoder: Some(Box::new(decoder)), needed: Vec::new(), results: VecDeque::new() }
    }

    /// Takes the next result, if it is a `T`, which `name` words for an error.
    pub(crate) fn take<T: 'static>(decoder: Option<&mut Self>, name: &str) -> Result<T> {
        let results = &mut required(decoder, "decoder")?.results;
        let result = results
            .pop_front()
            .ok_or_else(|| error!(InvalidState, "the decoder is not ready, or has given its result"));
        result?.downcast().map(|result| *result).map_err(|other| {
            results.push_front(other);
            error!(InvalidArgument, "the decoder's result is not {name}")
        })
    }

    fn drive<T>(&mut self, step: impl FnOnce(&mut Box<dyn AnyDecoder>) -> Result<T>) -> Result<T> {
        unless_broken(&mut self.decoder, "the decoder was ended by a panic", step)
    }
}

/// Goes as far as the pushed bytes allow. Asking again before a push gives the same ranges. After an error here, the
/// decoder gives only that error.
///
/// The ranges are all that it knows it needs, sorted and disjoint, so read them side by side. The array lasts until
/// the next decode, and pushes do not change it. Unless the step is `PQSKIP_STEP_NEED`, `count` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_decode(
    decoder: Option<&mut pqskip_decoder>,
    mut step: Option<&mut MaybeUninit<pqskip_step>>,
    mut ranges: Option<&mut MaybeUninit<*const pqskip_range>>,
    mut count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        set(&mut step, PQSKIP_STEP_FINISHED);
        set(&mut ranges, ptr::null());
        set(&mut count, 0);
        let (step, ranges, count) = (required(step, "step")?, required(ranges, "ranges")?, required(count, "count")?);
        let decoder = required(decoder, "decoder")?;
        match decoder.drive(|decoder| decoder.decode())? {
            Step::Need(needed) => {
                decoder.needed = memory::with_capacity(needed.len())?;
                let as_c = |Range { source, offset, length }| pqskip_range { source, offset, length };
                decoder.needed.extend(needed.into_iter().map(as_c));
                step.write(PQSKIP_STEP_NEED);
                ranges.write(decoder.needed.as_ptr());
                count.write(decoder.needed.len());
            }
            Step::Ready(result) => {
                step.write(PQSKIP_STEP_READY);
                decoder.results.push_back(result);
            }
            Step::Finished => {}
        }
        Ok(())
    })
}

/// Lends the bytes of `range`. They may come in advance, larger than asked, or in adjacent pieces.
///
/// A `length` that differs from the range's is an error, and so is a push after the end. A refused push changes
/// nothing, so after a short read, fail the range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_decoder_push(
    decoder: Option<&mut pqskip_decoder>,
    range: pqskip_range,
    data: *const u8,
    length: usize,
    release: pqskip_release_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions on lending.
    let loan = unsafe { Loan::new(data, length, release, context) };
    call(error, || required(decoder, "decoder")?.drive(|decoder| decoder.push(range.into(), loan.into_bytes()?)))
}

/// Pushes `buffers[i]` for each `ranges[i]`, up to the first that is refused. The buffers are lent together:
/// `release` runs once, when the last of them is let go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_decoder_push_many(
    decoder: Option<&mut pqskip_decoder>,
    ranges: *const pqskip_range,
    buffers: *const pqskip_slice,
    count: usize,
    release: pqskip_release_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions on lending.
    let loan = unsafe { Loan::new(ptr::null(), 0, release, context) };
    call(error, || {
        // SAFETY: the header's conventions.
        let (ranges, buffers) = unsafe { (array(ranges, count, "ranges")?, array(buffers, count, "buffers")?) };
        // SAFETY: the header's conventions on lending, which here cover each buffer.
        let buffers = unsafe { loan.split(buffers) };
        required(decoder, "decoder")?.drive(|decoder| {
            ranges.iter().zip(buffers).try_for_each(|(&range, bytes)| decoder.push(range.into(), bytes?))
        })
    })
}

/// Reports that `range` cannot be read. A prune keeps whatever rested on it; a decoder that cannot do without it
/// fails with `PQSKIP_ERROR_READ_FAILED`. `reason` is quoted in the warning or the error, and need not be UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_decoder_fail(
    decoder: Option<&mut pqskip_decoder>,
    range: pqskip_range,
    reason: *const c_char,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        // SAFETY: the header's conventions.
        let reason = String::from_utf8_lossy(unsafe { array(reason.cast(), length, "reason") }?);
        required(decoder, "decoder")?.drive(|decoder| decoder.fail(range.into(), &reason))
    })
}

/// Frees a decoder, with the bytes that it holds and the results that were not taken.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_free(decoder: Option<Box<pqskip_decoder>>) {
    free_unshared(decoder);
}
