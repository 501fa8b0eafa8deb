//! The C ABI, from the outside: its header, its symbols, and C programs that use it.

#![cfg(target_os = "linux")]

mod fixtures;
mod header;
mod misuse;
mod programs;
mod prototypes;
mod release_1_0;
mod soundness;
mod toolchain;

use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
