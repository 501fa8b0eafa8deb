//! The C ABI: a file for each handle, and no logic. `include/pqskip.h` is generated from it.
//!
//! The conventions that hold for every export are written once, in `cbindgen.toml`, and open the header.
//! They are also the safety contract of every `unsafe extern` function here.
//!
//! A pointer to one object crosses as `Option<&T>`, `Option<&mut T>` or `Option<Box<T>>`, which have its ABI.
//! Whatever needs a cast goes through [`boundary`].

#![allow(unsafe_code, non_camel_case_types, unreachable_pub, clippy::missing_safety_doc)]

mod boundary;
mod buffer;
mod error;
mod types;
mod version;

mod decoder;
mod read_options;

mod view;

mod sbbf;
mod sbbf_value;

mod sbbf_batch;
mod sbbf_columns;

mod token_filter;
mod tokens;

mod footer;
mod footer_leaf;
mod footer_row_group;

mod column;
mod predicate;
mod predicate_text;
mod scalar;
mod scalar_list;

mod chunk_filter;

mod chunk_builder;
mod file_tags;
mod index;
mod index_builder;

mod reason;
mod verdicts;

mod dataset;
mod dataset_columns;
mod dataset_drift;
mod dataset_notes;
mod dataset_verdicts;
mod listing;
