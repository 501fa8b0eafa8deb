//! The structs of the Arrow C Data Interface, and every read through their pointers.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;
use std::slice;

use crate::Result;
use crate::error::{ensure, error};
use crate::values::bitmap::{Bitmap, Validity};

/// The `ArrowSchema` of the Arrow C Data Interface. Cast a pointer to another library's definition to this one.
#[repr(C)]
#[derive(Debug)]
#[allow(missing_docs, reason = "the interface defines the fields")]
pub struct ArrowSchema {
    pub format: *const c_char,
    pub name: *const c_char,
    pub metadata: *const c_char,
    pub flags: i64,
    pub n_children: i64,
    pub children: *mut *mut ArrowSchema,
    pub dictionary: *mut ArrowSchema,
    pub release: Option<unsafe extern "C" fn(*mut ArrowSchema)>,
    pub private_data: *mut c_void,
}

/// The `ArrowArray` of the Arrow C Data Interface. Cast a pointer to another library's definition to this one.
#[repr(C)]
#[derive(Debug)]
#[allow(missing_docs, reason = "the interface defines the fields")]
pub struct ArrowArray {
    pub length: i64,
    pub null_count: i64,
    pub offset: i64,
    pub n_buffers: i64,
    pub n_children: i64,
    pub buffers: *mut *const c_void,
    pub children: *mut *mut ArrowArray,
    pub dictionary: *mut ArrowArray,
    pub release: Option<unsafe extern "C" fn(*mut ArrowArray)>,
    pub private_data: *mut c_void,
}

/// Some rows of an array that follows the interface for `'a`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node<'a> {
    schema: &'a ArrowSchema,
    array: &'a ArrowArray,
    /// The first row's position in the buffers. With `len`, at most `isize::MAX`.
    offset: usize,
    len: usize,
}

// SAFETY: a node only reads, and the interface makes what it reads immutable.
unsafe impl Send for Node<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Node<'_> {}

impl<'a> Node<'a> {
    /// # Safety
    /// As for [`ArrowColumn::import`](super::ArrowColumn::import).
    pub(super) unsafe fn new(schema: &'a ArrowSchema, array: &'a ArrowArray) -> Result<Self> {
        ensure!(schema.release.is_some(), InvalidArgument, "the Arrow schema has been released");
        ensure!(array.release.is_some(), InvalidArgument, "the Arrow array has been released");
        let &ArrowArray { offset, length, .. } = array;
        let fits = offset.checked_add(length).is_some_and(|end| isize::try_from(end).is_ok());
        ensure!(
            offset >= 0 && length >= 0 && fits,
            InvalidArgument,
            "an Arrow array cannot have offset {offset} and length {length}"
        );
        Ok(Self { schema, array, offset: offset as usize, len: length as usize })
    }

    pub(super) fn len(self) -> usize {
        self.len
    }

    /// The rows' positions in the buffers.
    pub(super) fn positions(self) -> Range<usize> {
        self.offset..self.offset + self.len
    }

    pub(super) fn slice(self, rows: Range<usize>) -> Result<Self> {
        let len = self.len;
        ensure!(
            rows.start <= rows.end && rows.end <= len,
            OutOfRange,
            "an Arrow list spans rows {rows:?} of a child that has {len}"
        );
        Ok(Self { offset: self.offset + rows.start, len: rows.len(), ..self })
    }

    pub(super) fn format(self) -> Result<Cow<'a, str>> {
        ensure!(!self.schema.format.is_null(), InvalidArgument, "the Arrow schema has no format");
        // SAFETY: a format is a C string.
        Ok(unsafe { CStr::from_ptr(self.schema.format) }.to_string_lossy())
    }

    pub(super) fn dictionary(self) -> Result<Option<Self>> {
        // SAFETY: each is NULL or a struct that follows the interface.
        unsafe {
            match (self.schema.dictionary.as_ref(), self.array.dictionary.as_ref()) {
                (Some(schema), Some(array)) => Self::new(schema, array).map(Some),
                (None, None) => Ok(None),
                _ => Err(error!(InvalidArgument, "only one of the Arrow schema and array has a dictionary")),
            }
        }
    }

    pub(super) fn only_child(self) -> Result<Self> {
        let Self { schema, array, .. } = self;
        let missing = || error!(InvalidArgument, "an Arrow list needs one child in its schema and one in its array");
        if schema.n_children != 1 || array.n_children != 1 || schema.children.is_null() || array.children.is_null() {
            return Err(missing());
        }
        // SAFETY: each list holds one pointer, to a struct that follows the interface.
        unsafe {
            let (schema, array) = (*schema.children).as_ref().zip((*array.children).as_ref()).ok_or_else(missing)?;
            Self::new(schema, array)
        }
    }

    pub(super) fn buffer_count(self) -> usize {
        if self.array.buffers.is_null() { 0 } else { usize::try_from(self.array.n_buffers).unwrap_or(0) }
    }

    /// Refuses an array whose buffers are not those of its schema's type.
    pub(super) fn expect_buffers(self, count: usize) -> Result<()> {
        let has = self.buffer_count();
        ensure!(has == count, InvalidArgument, "the Arrow array has {has} buffers, but its type needs {count}");
        Ok(())
    }

    fn pointer(self, buffer: usize) -> Result<*const u8> {
        ensure!(buffer < self.buffer_count(), InvalidArgument, "the Arrow array has no buffer {buffer}");
        // SAFETY: `buffers` holds `n_buffers` pointers.
        Ok(unsafe { *self.array.buffers.add(buffer) }.cast())
    }

    /// The bytes of some `items`, each of `width` bytes, in a buffer.
    ///
    /// # Safety
    /// The array's type gives the buffer at least `items.end` such items.
    pub(super) unsafe fn items(self, buffer: usize, items: Range<usize>, width: usize) -> Result<&'a [u8]> {
        if items.is_empty() || width == 0 {
            return Ok(&[]);
        }
        let size = items.end.checked_mul(width).filter(|&size| isize::try_from(size).is_ok());
        let size = size.ok_or_else(|| error!(OutOfRange, "Arrow buffer {buffer} has a negative or impossible size"))?;
        let data = self.pointer(buffer)?;
        ensure!(!data.is_null(), InvalidArgument, "Arrow buffer {buffer} is NULL, but should hold {size} bytes");
        // SAFETY: the caller's promise; bytes need no alignment. Those before the items are not borrowed.
        Ok(unsafe { slice::from_raw_parts(data.add(items.start * width), items.len() * width) })
    }

    /// The rows' bits in a buffer.
    ///
    /// # Safety
    /// The array's type gives the buffer a bit for each position.
    pub(super) unsafe fn bitmap(self, buffer: usize) -> Result<Bitmap<'a>> {
        let size = if self.len == 0 { 0 } else { self.positions().end.div_ceil(8) };
        // SAFETY: the caller's promise.
        Ok(Bitmap { bytes: unsafe { self.items(buffer, 0..size, 1) }?, offset: self.offset })
    }

    /// # Safety
    /// The array's type has a validity bitmap as its first buffer.
    pub(super) unsafe fn validity(self) -> Result<Validity<'a>> {
        // A count of -1 is unknown, and then the bitmap is optional.
        if self.array.null_count == 0 || self.array.null_count < 0 && self.pointer(0)?.is_null() {
            return Ok(Validity::All);
        }
        // SAFETY: the caller's promise.
        unsafe { self.bitmap(0) }.map(Validity::Bits)
    }
}

/// An integer type, all of whose bytes are initialised.
pub(in crate::values) trait Integer {}
impl Integer for i32 {}
impl Integer for u32 {}
impl Integer for i64 {}

/// Integers as a buffer of Arrow's, which is untyped since it need not be aligned.
pub(in crate::values) fn bytes_of<T: Integer>(integers: &[T]) -> &[u8] {
    // SAFETY: the same memory, and an integer has no padding.
    unsafe { slice::from_raw_parts(integers.as_ptr().cast(), size_of_val(integers)) }
}
