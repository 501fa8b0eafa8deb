//! Runs each kernel with its buffers hard against pages that fault. valgrind cannot check AVX-512, which it hides.

use std::{ptr, slice};

use super::*;

/// One page, between two that cannot be read or written.
pub(crate) struct Fenced {
    mapping: *mut libc::c_void,
    page: usize,
}

impl Fenced {
    pub(crate) fn new() -> Self {
        // SAFETY: maps three new pages, and opens the middle one.
        unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let mapping = libc::mmap(ptr::null_mut(), 3 * page, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(mapping, libc::MAP_FAILED);
            assert_eq!(libc::mprotect(mapping.byte_add(page), page, libc::PROT_READ | libc::PROT_WRITE), 0);
            Self { mapping, page }
        }
    }

    /// A copy of `items` at the start or the end of the page.
    pub(crate) fn place<T: Copy>(&mut self, items: &[T], at_end: bool) -> &mut [T] {
        let room = self.page.checked_sub(size_of_val(items)).unwrap();
        // SAFETY: the items fit in the open page, and both of its ends are aligned for them.
        unsafe {
            let start = self.mapping.byte_add(self.page + if at_end { room } else { 0 }).cast();
            ptr::copy_nonoverlapping(items.as_ptr(), start, items.len());
            slice::from_raw_parts_mut(start, items.len())
        }
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own, and nothing borrows it any more.
        unsafe { libc::munmap(self.mapping, 3 * self.page) };
    }
}

fn assert_stays_inside<K: Key + Debug>(keys: &[K]) {
    let [mut key_page, mut bitset_page, mut bitmap_page] = [(); 3].map(|()| Fenced::new());
    for subject in subjects() {
        for at_end in [false, true] {
            let bitset = bitset_page.place(&[0; 3 * BLOCK_BYTES], at_end);
            let bitmap = bitmap_page.place(&vec![0; keys.len().div_ceil(8)], at_end);
            assert_agrees(subject, key_page.place(keys, at_end), bitset, bitmap);
        }
    }
}

#[test]
fn numbers_stay_inside_their_buffers() {
    let rng = &mut StdRng::seed_from_u64(4);
    for count in COUNTS {
        let keys: Vec<u64> = (0..count).map(|_| bits(rng)).collect();
        assert_stays_inside(&keys);
        assert_stays_inside(&keys.iter().map(|&key| key as i32).collect::<Vec<_>>());
        assert_stays_inside(&keys.iter().map(|&key| key as i64).collect::<Vec<_>>());
    }
}

/// Each length shares a group with longer values, whose steps its lane runs too.
#[test]
fn slices_stay_inside_their_buffers() {
    let text: Vec<u8> = (0..127).collect();
    let (mut first, mut last) = (Fenced::new(), Fenced::new());
    let (first, last) = (&*first.place(&text, false), &*last.place(&text, true));
    for lengths in (0..=text.len()).collect::<Vec<_>>().chunks(7) {
        let mut keys = vec![first; 16];
        for (pair, &length) in keys.chunks_mut(2).zip(lengths) {
            pair.copy_from_slice(&[&first[..length], &last[last.len() - length..]]);
        }
        assert_stays_inside(&keys);
    }
}
