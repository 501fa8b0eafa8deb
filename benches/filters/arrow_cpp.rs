//! Arrow C++, through `arrow_cpp.cc`. `benches/run` builds that, and names the library in `PQSKIP_ARROW_PEER`.

use std::env;
use std::ffi::{CStr, CString, c_void};
use std::mem::transmute_copy;

use crate::Filter;
use crate::workload::{BATCH, Batch};

const VARIABLE: &str = "PQSKIP_ARROW_PEER";

pub(crate) fn is_built() -> bool {
    let built = env::var_os(VARIABLE).is_some();
    if !built {
        eprintln!("Arrow C++ is left out, since {VARIABLE} is not set: use benches/run");
    }
    built
}

/// # Safety
/// `F` is the type of the function `name`.
unsafe fn function<F>(name: &CStr) -> F {
    let path = CString::new(env::var(VARIABLE).unwrap()).unwrap();
    // SAFETY: both strings end in a NUL, the library is never closed, and the caller vouches for the type.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
        assert!(!library.is_null(), "{:?}", CStr::from_ptr(libc::dlerror()));
        let address = libc::dlsym(library, name.as_ptr());
        assert!(!address.is_null(), "{path:?} has no {name:?}");
        transmute_copy(&address)
    }
}

pub(crate) struct ArrowCpp {
    filter: *mut c_void,
    check: unsafe extern "C" fn(*mut c_void, *const c_void, usize, usize, *mut u8),
    insert: unsafe extern "C" fn(*mut c_void, *const c_void, usize, usize),
    free: unsafe extern "C" fn(*mut c_void),
}

impl ArrowCpp {
    pub(crate) fn new(bitset: &[u8]) -> Self {
        // SAFETY: the types are those of `arrow_cpp.cc`, which copies the bitset.
        unsafe {
            let new: unsafe extern "C" fn(*const u8, usize) -> *mut c_void = function(c"peer_new");
            let filter = new(bitset.as_ptr(), bitset.len());
            Self {
                filter,
                check: function(c"peer_check"),
                insert: function(c"peer_insert"),
                free: function(c"peer_free"),
            }
        }
    }
}

impl Drop for ArrowCpp {
    fn drop(&mut self) {
        // SAFETY: the filter is this value's own.
        unsafe { (self.free)(self.filter) }
    }
}

/// The address, width and count of a batch's integers.
fn integers(batch: Batch<'_>) -> (*const c_void, usize, usize) {
    match batch {
        Batch::I32(values) => (values.as_ptr().cast(), 4, values.len()),
        Batch::I64(values) => (values.as_ptr().cast(), 8, values.len()),
        _ => unimplemented!("Arrow C++ is timed on integers"),
    }
}

impl Filter for ArrowCpp {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]) {
        let (values, width, count) = integers(batch);
        // SAFETY: the bitmap has a bit for each value of a batch.
        unsafe { (self.check)(self.filter, values, width, count, bitmap.as_mut_ptr()) }
    }

    fn insert(&mut self, batch: Batch<'_>) {
        let (values, width, count) = integers(batch);
        // SAFETY: the values are the batch's.
        unsafe { (self.insert)(self.filter, values, width, count) }
    }
}
