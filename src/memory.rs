//! Allocations whose size comes from outside. One that fails is an error, where `Vec` would abort the host.

use bytes::Bytes;

use crate::error::error;
use crate::{Error, Result};

/// Makes room for `additional` more items.
pub(crate) fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    let reserved = items.try_reserve(additional);
    reserved.map_err(|_| out_of_memory(items.len().saturating_add(additional).saturating_mul(size_of::<T>())))
}

#[cold]
pub(crate) fn out_of_memory(bytes: usize) -> Error {
    error!(OutOfMemory, "cannot allocate {bytes} bytes")
}

/// An empty vector with room for `capacity` items.
pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, capacity)?;
    Ok(items)
}

/// A vector of `length` copies of `item`.
pub(crate) fn filled<T: Clone>(item: T, length: usize) -> Result<Vec<T>> {
    let mut items = with_capacity(length)?;
    items.resize(length, item);
    Ok(items)
}

/// An owned copy of `items`.
pub(crate) fn copy<T: Clone>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = with_capacity(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// `bytes` with room for just `capacity` in all: in their own allocation if nothing else shares it, else as a copy.
pub(crate) fn grown(bytes: Bytes, capacity: usize) -> Result<Vec<u8>> {
    match bytes.try_into_mut() {
        Ok(unshared) => {
            let mut owned = Vec::from(unshared);
            owned.shrink_to(capacity);
            owned.try_reserve_exact(capacity - owned.len()).map_err(|_| out_of_memory(capacity))?;
            Ok(owned)
        }
        Err(shared) => {
            let mut copy = with_capacity(capacity)?;
            copy.extend_from_slice(&shared);
            Ok(copy)
        }
    }
}

/// Appends `item`.
#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, 1)?;
    items.push(item);
    Ok(())
}

/// Appends copies of `more`.
pub(crate) fn extend<T: Clone>(items: &mut Vec<T>, more: &[T]) -> Result<()> {
    reserve(items, more.len())?;
    items.extend_from_slice(more);
    Ok(())
}
