//! pqskip, called through its C exports, so that nothing is inlined into the benchmark.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use crate::Filter;
use crate::workload::{BATCH, Batch};

type Handle = *mut c_void;
type Out = *mut Handle;
type Release = Option<unsafe extern "C" fn(Handle)>;

unsafe extern "C" {
    fn pqskip_sbbf_from_bitset(data: *const u8, length: usize, _: Release, context: Handle, _: Out, error: Out) -> i32;
    fn pqskip_sbbf_copy(filter: Handle, _: Out, error: Out) -> i32;
    fn pqskip_sbbf_free(filter: Handle);
    fn pqskip_sbbf_insert_hashes(filter: Handle, hashes: *const u64, count: usize, error: Out) -> i32;
    fn pqskip_sbbf_insert_i32s(filter: Handle, values: *const i32, count: usize, error: Out) -> i32;
    fn pqskip_sbbf_insert_i64s(filter: Handle, values: *const i64, count: usize, error: Out) -> i32;
    fn pqskip_sbbf_insert_view(filter: Handle, view: Handle, error: Out) -> i32;
    fn pqskip_sbbf_check_i64(filter: Handle, value: i64, may_be_present: *mut u8, error: Out) -> i32;
    fn pqskip_sbbf_check_hashes(filter: Handle, hashes: *const u64, count: usize, bitmap: *mut u8, error: Out) -> i32;
    fn pqskip_sbbf_check_i32s(filter: Handle, values: *const i32, count: usize, bitmap: *mut u8, error: Out) -> i32;
    fn pqskip_sbbf_check_i64s(filter: Handle, values: *const i64, count: usize, bitmap: *mut u8, error: Out) -> i32;
    fn pqskip_sbbf_check_view(filter: Handle, view: Handle, bitmap: *mut u8, length: usize, error: Out) -> i32;
    fn pqskip_view_from_offsets32(
        data: *const u8,
        length: usize,
        offsets: *const i32,
        count: usize,
        validity: *const u8,
        _: Out,
        error: Out,
    ) -> i32;
    fn pqskip_view_free(view: Handle);
}

/// Calls an export with no error object, and expects it to succeed.
macro_rules! call {
    ($export:ident($($argument:expr),*)) => {
        // SAFETY: every handle in this file is live, and every pointer comes with its slice's length.
        assert!(unsafe { $export($($argument,)* null_mut()) } == 0)
    };
}

pub(crate) struct Ours {
    filter: Handle,
    _lent: Vec<u8>,
}

impl Ours {
    /// A filter that owns its bytes, as every peer's does.
    pub(crate) fn new(bitset: &[u8]) -> Self {
        let (original, mut filter) = (Self::in_place(bitset), null_mut());
        call!(pqskip_sbbf_copy(original.filter, &mut filter));
        Self { filter, _lent: Vec::new() }
    }

    /// A filter over a buffer that the host has read, where a header leaves the blocks unaligned.
    pub(crate) fn in_place(bitset: &[u8]) -> Self {
        extern "C" fn release(_: Handle) {}
        let (lent, mut filter) = ([&[0; 17], bitset].concat(), null_mut());
        call!(pqskip_sbbf_from_bitset(lent[17..].as_ptr(), bitset.len(), Some(release), null_mut(), &mut filter));
        Self { filter, _lent: lent }
    }
}

impl Drop for Ours {
    fn drop(&mut self) {
        // SAFETY: the handle is this value's own.
        unsafe { pqskip_sbbf_free(self.filter) }
    }
}

/// Making the view, which checks its bounds, is part of the timed work.
fn with_view(data: &[u8], offsets: &[i32], body: impl FnOnce(Handle)) {
    let mut view = null_mut();
    call!(pqskip_view_from_offsets32(
        data.as_ptr(),
        data.len(),
        offsets.as_ptr(),
        offsets.len() - 1,
        null(),
        &mut view
    ));
    body(view);
    // SAFETY: the view was made above.
    unsafe { pqskip_view_free(view) }
}

impl Filter for Ours {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]) {
        let (filter, bitmap) = (self.filter, bitmap.as_mut_ptr());
        match batch {
            Batch::Hashes(hashes) => call!(pqskip_sbbf_check_hashes(filter, hashes.as_ptr(), hashes.len(), bitmap)),
            Batch::I32(values) => call!(pqskip_sbbf_check_i32s(filter, values.as_ptr(), values.len(), bitmap)),
            Batch::I64(values) => call!(pqskip_sbbf_check_i64s(filter, values.as_ptr(), values.len(), bitmap)),
            Batch::Strings { data, offsets } => {
                with_view(data, offsets, |view| call!(pqskip_sbbf_check_view(filter, view, bitmap, BATCH / 8)));
            }
        }
    }

    fn insert(&mut self, batch: Batch<'_>) {
        let filter = self.filter;
        match batch {
            Batch::Hashes(hashes) => call!(pqskip_sbbf_insert_hashes(filter, hashes.as_ptr(), hashes.len())),
            Batch::I32(values) => call!(pqskip_sbbf_insert_i32s(filter, values.as_ptr(), values.len())),
            Batch::I64(values) => call!(pqskip_sbbf_insert_i64s(filter, values.as_ptr(), values.len())),
            Batch::Strings { data, offsets } => {
                with_view(data, offsets, |view| call!(pqskip_sbbf_insert_view(filter, view)));
            }
        }
    }
}

/// A call for each value.
pub(crate) struct OneByOne(pub(crate) Ours);

impl Filter for OneByOne {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]) {
        let Batch::I64(values) = batch else { unimplemented!("only INT64 is timed one by one") };
        let filter = self.0.filter;
        crate::peers::check_each(values, bitmap, |&value| {
            let mut may_be_present = std::mem::MaybeUninit::uninit();
            call!(pqskip_sbbf_check_i64(filter, value, may_be_present.as_mut_ptr()));
            // SAFETY: the call has set it.
            unsafe { may_be_present.assume_init() != 0 }
        });
    }
}
