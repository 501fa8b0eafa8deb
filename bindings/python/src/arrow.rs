//! Takes an array, or a stream of arrays, from an object that has Arrow's PyCapsule interface.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, make_array};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::call::UsageError;

/// `None` if it has no such interface.
pub(crate) fn chunks(object: &Bound<'_, PyAny>) -> PyResult<Option<Vec<ArrayRef>>> {
    if let Some(export) = object.getattr_opt("__arrow_c_array__")? {
        let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) = export.call0()?.extract()?;
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
        let array = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
        // SAFETY: capsules of these names hold these structs, which describe one array, and a consumer may move them.
        // The capsules live until this block ends.
        let chunk = unsafe { import(FFI_ArrowArray::from_raw(array.as_ptr()), schema.as_ref()) };
        return Ok(Some(vec![chunk?]));
    }
    let Some(export) = object.getattr_opt("__arrow_c_stream__")? else { return Ok(None) };
    let capsule = export.call0()?.cast_into::<PyCapsule>()?;
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<FFI_ArrowArrayStream>();
    // SAFETY: a capsule of this name holds a stream, and a consumer may move it.
    drain(unsafe { FFI_ArrowArrayStream::from_raw(stream.as_ptr()) }).map(Some)
}

/// Arrow's own reader takes only streams of record batches, and a column's is one of plain arrays.
fn drain(mut stream: FFI_ArrowArrayStream) -> PyResult<Vec<ArrayRef>> {
    let (Some(_), Some(get_schema), Some(get_next)) = (stream.release(), stream.get_schema(), stream.get_next()) else {
        return Err(UsageError::new_err("the Arrow stream has been used up"));
    };
    let (mut schema, mut chunks) = (FFI_ArrowSchema::empty(), Vec::new());
    // SAFETY: the stream is not released, and the struct to fill is empty.
    let status = unsafe { get_schema(&raw mut stream, &raw mut schema) };
    check(status, &mut stream)?;
    loop {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: as above.
        let status = unsafe { get_next(&raw mut stream, &raw mut array) };
        check(status, &mut stream)?;
        if array.is_released() {
            return Ok(chunks);
        }
        // SAFETY: a stream's arrays have its schema.
        chunks.push(unsafe { import(array, &schema) }?);
    }
}

fn check(status: c_int, stream: &mut FFI_ArrowArrayStream) -> PyResult<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: the last call failed, which is when this may be called.
    let message = stream.get_last_error().map(|get| unsafe { get(stream) }).filter(|message| !message.is_null());
    // SAFETY: it is a C string, which lasts until the next call on the stream.
    let message = message.map(|message| unsafe { CStr::from_ptr(message) }.to_string_lossy());
    Err(UsageError::new_err(format!("the Arrow stream failed: {}", message.unwrap_or_default())))
}

/// # Safety
///
/// `array` must be valid, and of the type that `schema` describes.
unsafe fn import(array: FFI_ArrowArray, schema: &FFI_ArrowSchema) -> PyResult<ArrayRef> {
    // SAFETY: the caller's promise.
    let data = unsafe { from_ffi(array, schema) };
    data.map(make_array).map_err(|error| UsageError::new_err(format!("cannot take the Arrow array: {error}")))
}
