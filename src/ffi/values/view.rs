//! Views of binary values.

use std::mem::MaybeUninit;

use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    OutArray, answer, array, call, create, free, pqskip_error, pqskip_slice, pqskip_status, required, set,
};
use crate::values::{ArrowArray, ArrowColumn, ArrowSchema, BinaryView};
use crate::{Result, memory};

/// A batch of BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 values that stay in your memory. Threads may share it.
///
/// A view borrows the arrays and buffers that it is made from: keep them alive and unchanged while you use it.
/// It never writes to them. Bounds are checked once, when it is made.
///
/// `validity` is NULL, or a bitmap of `count` bits in which a clear bit marks a null. A null has length 0, and
/// whatever the layout says of its place is ignored.
pub struct pqskip_view {
    /// Always initialised. `MaybeUninit` lets its references dangle, as they do once the host has freed its buffers.
    view: MaybeUninit<BinaryView<'static>>,
}

impl pqskip_view {
    fn new(view: BinaryView<'static>) -> Self {
        Self { view: MaybeUninit::new(view) }
    }

    pub(crate) fn view(&self) -> &BinaryView<'static> {
        // SAFETY: `new` has initialised it, and the host keeps the buffers alive during any call but the `_free`.
        unsafe { self.view.assume_init_ref() }
    }
}

impl Drop for pqskip_view {
    fn drop(&mut self) {
        // SAFETY: `new` has initialised it. Dropping it never touches what it borrows, as ffi/tests.rs has the
        // compiler prove.
        unsafe { self.view.assume_init_drop() }
    }
}

/// Borrows the host's Arrow array.
///
/// # Safety
/// Unless they are NULL, the pointers are as [`ArrowColumn::import`] needs them.
pub(crate) unsafe fn arrow_column<'a>(schema: *const ArrowSchema, array: *const ArrowArray) -> Result<ArrowColumn<'a>> {
    // SAFETY: the caller's promise.
    unsafe { ArrowColumn::import(required(schema.as_ref(), "schema")?, required(array.as_ref(), "array")?) }
}

/// Runs an export that makes a view of `count` values with an optional validity bitmap.
///
/// # Safety
/// Unless it is NULL, `validity` points to `count` bits that outlast the view.
unsafe fn create_view(
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    make: impl FnOnce(Option<&'static [u8]>) -> Result<BinaryView<'static>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the caller's promise.
        let validity = (!validity.is_null()).then(|| unsafe { array(validity, count.div_ceil(8), "validity") });
        make(validity.transpose()?).map(pqskip_view::new)
    })
}

/// Borrows the bytes of each of the host's slices.
///
/// # Safety
/// As for [`array`], of the list and of each slice that `wanted` picks. The others come back empty.
unsafe fn slices(
    list: *const pqskip_slice,
    count: usize,
    name: &str,
    wanted: impl Fn(usize) -> bool,
) -> Result<Vec<&'static [u8]>> {
    // SAFETY: the caller's promise.
    let list = unsafe { array(list, count, name) }?;
    let mut slices = memory::with_capacity(count)?;
    for (index, slice) in list.iter().enumerate() {
        // SAFETY: the caller's promise.
        slices.push(if wanted(index) { unsafe { array(slice.data, slice.length, "a slice's data") }? } else { &[] });
    }
    Ok(slices)
}

/// How many offsets delimit `count` values. An empty batch needs none.
fn offset_count(count: usize) -> usize {
    if count == 0 { 0 } else { count.saturating_add(1) }
}

/// Makes a view whose value i is `values[i]`. The list is copied; the bytes are borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_slices(
    values: *const pqskip_slice,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            let is_valid = |index: usize| validity.is_none_or(|bits| bits[index / 8] >> (index % 8) & 1 != 0);
            BinaryView::from_slice_list(slices(values, count, "values", is_valid)?, validity)
        })
    }
}

/// Makes a view whose value i lies at [starts[i], ends[i]) of `buffers[buffer_indices[i]]`. The list of buffers
/// is copied; all else is borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_buffers(
    buffers: *const pqskip_slice,
    buffer_count: usize,
    buffer_indices: *const u32,
    starts: *const u32,
    ends: *const u32,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            let buffers = slices(buffers, buffer_count, "buffers", |_| true)?;
            let buffer_indices = array(buffer_indices, count, "buffer_indices")?;
            let (starts, ends) = (array(starts, count, "starts")?, array(ends, count, "ends")?);
            BinaryView::from_buffers(&buffers, buffer_indices, starts, ends, validity)
        })
    }
}

/// Makes a view whose value i lies at [starts[i], ends[i]) of `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_ranges(
    data: *const u8,
    length: usize,
    starts: *const u32,
    ends: *const u32,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            let (starts, ends) = (array(starts, count, "starts")?, array(ends, count, "ends")?);
            BinaryView::from_ranges(array(data, length, "data")?, starts, ends, validity)
        })
    }
}

/// Makes a view whose value i lies at [offsets[i], offsets[i + 1]) of `data`. There are `count + 1` offsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_offsets32(
    data: *const u8,
    length: usize,
    offsets: *const i32,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            let offsets = array(offsets, offset_count(count), "offsets")?;
            BinaryView::from_offsets32(array(data, length, "data")?, offsets, validity)
        })
    }
}

/// As `pqskip_view_from_offsets32`, with 64-bit offsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_offsets64(
    data: *const u8,
    length: usize,
    offsets: *const i64,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            let offsets = array(offsets, offset_count(count), "offsets")?;
            BinaryView::from_offsets64(array(data, length, "data")?, offsets, validity)
        })
    }
}

/// Makes a view of `count` values of `width` bytes each, end to end at the start of `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_fixed(
    data: *const u8,
    length: usize,
    width: usize,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            BinaryView::from_fixed(array(data, length, "data")?, width, count, validity)
        })
    }
}

/// Makes a view whose value i is value `indices[i]` of `dictionary`. Filters hash each entry once, however many
/// rows use it. The new view borrows what `dictionary` borrows, and not that handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_dictionary(
    dictionary: Option<&pqskip_view>,
    indices: *const u32,
    count: usize,
    validity: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    unsafe {
        create_view(count, validity, out, error, |validity| {
            let dictionary = required(dictionary, "dictionary")?.view().clone();
            BinaryView::from_dictionary(dictionary, array(indices, count, "indices")?, validity)
        })
    }
}

/// Makes a view of an Arrow array: utf8 or binary in their plain, large or view forms, fixed-size binary, or a
/// dictionary of one of those. The view borrows the array's buffers, so release the array only once you are done
/// with the view. Neither struct is used after the call, and pqskip releases neither.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_from_arrow(
    schema: *const ArrowSchema,
    array: *const ArrowArray,
    out: Option<&mut MaybeUninit<*mut pqskip_view>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions, and the promise to keep what a view borrows.
    create(out, error, || unsafe { arrow_column(schema, array) }?.binary_view().map(pqskip_view::new))
}

/// How many values the view has, nulls included.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_size(
    view: Option<&pqskip_view>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(view, "view")?.view().len()))
}

/// The value in place, and whether it is null. Either output may be NULL. Here and below, an index out of range
/// is `PQSKIP_ERROR_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_get(
    view: Option<&pqskip_view>,
    index: usize,
    mut value: Option<&mut MaybeUninit<pqskip_slice>>,
    mut is_null: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        set(&mut value, pqskip_slice::EMPTY);
        set(&mut is_null, 0);
        match required(view, "view")?.view().get(index)? {
            Some(bytes) => set(&mut value, pqskip_slice::of(bytes)),
            None => set(&mut is_null, 1),
        }
        Ok(())
    })
}

/// The buffer that holds the value. A null's is empty.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_buffer(
    view: Option<&pqskip_view>,
    index: usize,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || required(view, "view")?.view().buffer(index).map(pqskip_slice::of))
}

/// Where the value starts in its buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_start(
    view: Option<&pqskip_view>,
    index: usize,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || required(view, "view")?.view().start(index))
}

/// Where the value ends in its buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_end(
    view: Option<&pqskip_view>,
    index: usize,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || required(view, "view")?.view().end(index))
}

/// The value's length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_length(
    view: Option<&pqskip_view>,
    index: usize,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || required(view, "view")?.view().length(index))
}

/// Copies the value to `destination + offset`, where `destination` has `capacity` bytes in all. If it does not
/// fit, nothing is written and the status is `PQSKIP_ERROR_OUT_OF_RANGE`. `copied` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_copy_to(
    view: Option<&pqskip_view>,
    index: usize,
    destination: *mut u8,
    capacity: usize,
    offset: usize,
    mut copied: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        set(&mut copied, 0);
        // SAFETY: the header's conventions.
        let destination = unsafe { OutArray::new(destination, capacity, "destination") }?;
        let value = required(view, "view")?.view().get(index)?.unwrap_or_default();
        destination.write_at(offset, value)?;
        set(&mut copied, value.len());
        Ok(())
    })
}

/// Orders the value against `other` as unsigned bytes: -1 if it is less, 0 if equal, 1 if greater. A null
/// compares as an empty value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_view_compare(
    view: Option<&pqskip_view>,
    index: usize,
    other: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<i32>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || {
        // SAFETY: the header's conventions.
        let other = unsafe { array(other, length, "other") }?;
        Ok(required(view, "view")?.view().compare(index, other)? as i32)
    })
}

/// A copy of the value, in a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_copy(
    view: Option<&pqskip_view>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || required(view, "view")?.view().to_vec(index).map(pqskip_buffer))
}

/// Frees a view, and nothing that it borrows. That may be gone already.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_view_free(view: Option<Box<pqskip_view>>) {
    free(view);
}
