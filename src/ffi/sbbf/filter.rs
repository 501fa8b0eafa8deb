//! Making, storing and reshaping a split-block bloom filter.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    Loan, answer, call, create, free, pqskip_error, pqskip_release_fn, pqskip_slice, pqskip_status, required,
};
use crate::sbbf::{Kernel, Sbbf};

/// A split-block bloom filter, bit for bit as the Parquet format defines it. Threads may share it.
///
/// Values are hashed as their column stores them, so pick the function by the column's physical type: 8- and 16-bit
/// integers are i32, and unsigned ones keep their bits.
///
/// A filter over lent bytes reads them in place. Its first insert, union or fold copies them, and lets go of them.
pub struct pqskip_sbbf(pub(crate) Sbbf);

/// The name of the SIMD kernel in use: portable, avx2, avx512 or neon. It lasts as long as the library is loaded.
///
/// That is the fastest one that the CPU has, unless the environment variable PQSKIP_KERNEL names another. If it names
/// none, or one that the CPU lacks, this fails, and so does every call that makes a filter.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_kernel_name(
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(Kernel::active()?.name())))
}

/// Makes an empty filter of `num_bytes`, rounded up to a multiple of 32. Arrow C++ reads a filter only if its size is
/// a power of two, up to 128 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_new(
    num_bytes: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Sbbf::new(num_bytes).map(pqskip_sbbf))
}

/// Makes an empty filter that holds `distinct` values at a false-positive rate of `fpp` or better. Its size is that of
/// `pqskip_sbbf_bytes_for`, rounded up to a power of two.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_with_capacity(
    distinct: u64,
    fpp: f64,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Sbbf::with_capacity(distinct, fpp).map(pqskip_sbbf))
}

/// The smallest size that holds `distinct` values at an expected false-positive rate of `fpp`, which lies between
/// 0 and 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_bytes_for(
    distinct: u64,
    fpp: f64,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Sbbf::bytes_for(distinct, fpp))
}

/// Makes the filter with this bare bitset, which you lend. Bytes after the last whole block are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_from_bitset(
    data: *const u8,
    length: usize,
    release: pqskip_release_fn,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions on lending.
    let loan = unsafe { Loan::new(data, length, release, context) };
    create(out, error, || Sbbf::from_bitset(loan.into_bytes()?).map(pqskip_sbbf))
}

/// Makes the filter whose header and bitset stand at the start of the bytes that you lend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_decode(
    data: *const u8,
    length: usize,
    release: pqskip_release_fn,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions on lending.
    let loan = unsafe { Loan::new(data, length, release, context) };
    create(out, error, || Sbbf::decode(loan.into_bytes()?).map(pqskip_sbbf))
}

/// The header and the bitset, as a Parquet file stores them, in a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_encode(
    filter: Option<&pqskip_sbbf>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || required(filter, "filter")?.0.encode().map(pqskip_buffer))
}

/// The bare bitset, in place. It lasts until the filter is changed or freed.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_bitset(
    filter: Option<&pqskip_sbbf>,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(required(filter, "filter")?.0.bitset())))
}

/// The number of 32-byte blocks.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_block_count(
    filter: Option<&pqskip_sbbf>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(filter, "filter")?.0.block_count()))
}

/// The chance that a value which was not inserted checks as present, worked out from the bits that are set.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_estimated_fpp(
    filter: Option<&pqskip_sbbf>,
    out: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 1.0, error, || Ok(required(filter, "filter")?.0.estimated_fpp()))
}

/// Makes a copy that owns its bytes.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_copy(
    filter: Option<&pqskip_sbbf>,
    out: Option<&mut MaybeUninit<*mut pqskip_sbbf>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || required(filter, "filter")?.0.copy().map(pqskip_sbbf))
}

/// Adds the values of `other`, whose block count is that of `filter` or a multiple of it. They may be one handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_union(
    filter: *mut pqskip_sbbf,
    other: *const pqskip_sbbf,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        if !filter.is_null() && filter.cast_const() == other {
            return Ok(());
        }
        // SAFETY: the header's conventions, and the handles are not the same one.
        let (filter, other) = unsafe { (filter.as_mut(), other.as_ref()) };
        required(filter, "filter")?.0.union(&required(other, "other")?.0)
    })
}

/// Shrinks the filter to `num_bytes`, a multiple of 32 that divides its size. The result is the filter that the same
/// values would have made at that size.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_fold(
    filter: Option<&mut pqskip_sbbf>,
    num_bytes: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(filter, "filter")?.0.fold(num_bytes))
}

/// Folds the filter for as long as its estimated false-positive rate stays within `fpp`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_fold_to_fpp(
    filter: Option<&mut pqskip_sbbf>,
    fpp: f64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(filter, "filter")?.0.fold_to_fpp(fpp))
}

/// Frees a filter.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_free(filter: Option<Box<pqskip_sbbf>>) {
    free(filter);
}
