//! The committed header and list of symbols are those of the library. `PQSKIP_UPDATE=1` rewrites them.

use std::process::Command;
use std::{env, fs};

use crate::in_project;
use crate::toolchain::{output_of, shared_library};

pub(crate) fn assert_committed(path: &str, current: &[u8]) {
    if env::var_os("PQSKIP_UPDATE").is_some() {
        fs::write(in_project(path), current).unwrap();
    }
    let committed = fs::read(in_project(path)).unwrap();
    assert!(committed == current, "{path} is stale: run PQSKIP_UPDATE=1 cargo test --test c_abi committed");
}

#[test]
fn the_committed_header_is_current() {
    let config = cbindgen::Config::from_file(in_project("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(in_project("src/ffi/mod.rs")).generate();
    let mut generated = Vec::new();
    bindings.unwrap().write(&mut generated);
    assert_committed("include/pqskip.h", &generated);
}

#[test]
fn the_library_exports_the_committed_symbols() {
    let listing = output_of(Command::new("nm").args(["--dynamic", "--defined-only"]).arg(shared_library()));
    let mut symbols: Vec<_> = listing.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    symbols.sort_unstable();
    assert_eq!(symbols.iter().find(|symbol| !symbol.starts_with("pqskip_")), None);
    assert_committed("tests/c_abi/symbols.txt", (symbols.join("\n") + "\n").as_bytes());
}
