//! Writing to the host's memory, which it need not have initialised.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::slice;

use super::input::check_array;
use crate::Result;
use crate::error::ensure;

/// Sets an output that the host may leave NULL.
pub(crate) fn set<T: Copy>(out: &mut Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// The host's array for results. Only items that have been written are ever borrowed.
pub(crate) struct OutArray<'a, T> {
    data: NonNull<T>,
    count: usize,
    _borrow: PhantomData<&'a mut [MaybeUninit<T>]>,
}

impl<'a, T: Copy> OutArray<'a, T> {
    /// # Safety
    /// Unless it is NULL, `data` has room for `count` items. For `'a`, nothing else uses those that are written.
    #[inline]
    pub(crate) unsafe fn new(data: *mut T, count: usize, name: &str) -> Result<Self> {
        let data = if count == 0 { NonNull::dangling() } else { check_array(data, count, name)? };
        Ok(Self { data, count, _borrow: PhantomData })
    }

    /// Its first `count` items, or all if it has fewer.
    pub(crate) fn truncated(self, count: usize) -> Self {
        Self { count: self.count.min(count), ..self }
    }

    /// Sets every item to `value`, and borrows them.
    #[inline]
    pub(crate) fn filled(self, value: T) -> &'a mut [T] {
        // SAFETY: `new` has checked the pointer, and its caller vouches for the room. The second slice is made once
        // the first has initialised every item.
        unsafe {
            slice::from_raw_parts_mut(self.data.as_ptr().cast(), self.count).fill(MaybeUninit::new(value));
            slice::from_raw_parts_mut(self.data.as_ptr(), self.count)
        }
    }

    /// Copies `items` to `offset`, and touches nothing else. If they do not fit, it writes none.
    pub(crate) fn write_at(self, offset: usize, items: &[T]) -> Result<()> {
        let (length, room) = (size_of_val(items), self.count * size_of::<T>());
        let fits = offset.checked_add(items.len()).is_some_and(|end| end <= self.count);
        ensure!(fits, OutOfRange, "{length} bytes do not fit at offset {offset} of a {room}-byte array");
        // SAFETY: the place lies in the array, and by `new`'s promise `items` is not there.
        unsafe { self.data.as_ptr().add(offset).copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        Ok(())
    }
}
