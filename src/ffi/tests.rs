//! Calls as C makes them: with outputs that are not initialised, and a release function that frees the bytes.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::{ptr, thread};

use super::boundary::{Loan, OutArray, pqskip_slice};
use crate::ErrorKind;
use crate::values::BinaryView;

unsafe extern "C" fn release(context: *mut c_void) {
    // SAFETY: `lend` made the context from an `Arc`, and a loan releases once.
    drop(unsafe { Arc::from_raw(context.cast_const().cast::<[u8; 4]>()) });
}

/// A loan that holds one of the references to `bytes`.
fn lend(bytes: Arc<[u8; 4]>) -> Loan {
    let bytes = Arc::into_raw(bytes);
    // SAFETY: the bytes last until `release` runs.
    unsafe { Loan::new(bytes.cast(), 4, Some(release), bytes.cast_mut().cast()) }
}

#[test]
fn a_loan_may_free_its_bytes_while_it_is_an_argument() {
    let bytes = Arc::new(*b"abcd");
    let watched = Arc::downgrade(&bytes);
    drop(lend(bytes));
    assert_eq!(watched.strong_count(), 0);
}

#[test]
fn the_last_share_of_a_loan_frees_the_bytes_on_its_own_thread() {
    let bytes = Arc::new(*b"abcd");
    let (watched, halves) = (Arc::downgrade(&bytes), [pqskip_slice::of(&bytes[..2]), pqskip_slice::of(&bytes[2..])]);
    // SAFETY: the halves lie in the lent bytes.
    let mut shares: Vec<_> = unsafe { lend(bytes).split(&halves) }.map(Result::unwrap).collect();
    let last = shares.pop().unwrap();
    assert_eq!(shares[0].as_ptr(), halves[0].data);
    drop(shares);
    assert_eq!(watched.strong_count(), 1);
    thread::spawn(move || assert_eq!(last, b"cd"[..])).join().unwrap();
    assert_eq!(watched.strong_count(), 0);
}

#[test]
fn an_array_is_filled_before_it_is_borrowed() {
    let mut room = MaybeUninit::<[u32; 3]>::uninit();
    // SAFETY: there is room for three, and none is asked of NULL.
    unsafe {
        assert_eq!(OutArray::<u32>::new(room.as_mut_ptr().cast(), 3, "room").unwrap().filled(7), [7, 7, 7]);
        assert!(OutArray::<u32>::new(ptr::null_mut(), 0, "room").unwrap().filled(7).is_empty());
    }
}

#[test]
fn what_is_not_written_of_an_array_stays_as_it_was() {
    let mut room = *b"......";
    let data = room.as_mut_ptr();
    // SAFETY: there is room for six, and each array is used up before the next is made.
    let array = || unsafe { OutArray::new(data, 6, "room") }.unwrap();
    array().truncated(1).filled(b'a');
    array().write_at(3, b"bc").unwrap();
    for offset in [5, 7, usize::MAX] {
        assert_eq!(array().write_at(offset, b"xy").unwrap_err().kind(), ErrorKind::OutOfRange);
    }
    assert_eq!(&room, b"a..bc.");
}

/// This compiles only as long as dropping a view cannot touch what it borrows.
#[test]
#[allow(clippy::needless_late_init)]
fn a_view_may_be_dropped_after_its_buffer() {
    let view;
    let buffer = Vec::from(*b"abcd");
    view = BinaryView::from_fixed(&buffer, 2, 2, None).unwrap();
    assert_eq!(view.len(), 2);
}
