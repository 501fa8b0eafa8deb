//! Another Rust static library, with its own copy of the standard library.

/// Raises a panic, and returns 1 if it could be caught.
#[unsafe(no_mangle)]
pub extern "C" fn other_library_contains_a_panic() -> i32 {
    std::panic::catch_unwind(|| panic!("a panic that the test asked for")).is_err().into()
}
