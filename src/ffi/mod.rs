//! The C ABI: a folder for each area, and no logic. `include/pqskip.h` is generated from it.
//!
//! The conventions that hold for every export are written once, in `cbindgen.toml`, and open the header.
//! They are also the safety contract of every `unsafe extern` function here.
//!
//! A handle crosses as `Option<&T>`, `Option<&mut T>` or `Option<Box<T>>`, which have a pointer's ABI. An output crosses
//! as `Option<&mut MaybeUninit<T>>`, since C need not initialise it. Whatever needs a cast goes through [`boundary`].
//!
//! An area imports only from those above it. The header follows the order of the modules; blank lines keep rustfmt from
//! sorting them.

#![allow(unsafe_code, non_camel_case_types, unreachable_pub, clippy::missing_safety_doc)]

mod boundary;

mod base;

mod push;

mod values;

mod sbbf;

mod text;

mod footer;

mod predicate;

mod index;

mod prune;

mod dataset;

mod upkeep;

#[cfg(test)]
mod tests;
