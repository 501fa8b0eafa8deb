//! The committed C header is the one that `src/ffi` generates.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_committed_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/ffi/mod.rs")).generate();
    let mut generated = Vec::new();
    bindings.unwrap().write(&mut generated);

    let path = root.join("include/pqskip.h");
    if env::var_os("PQSKIP_UPDATE").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read(&path).unwrap();
    assert!(committed == generated, "include/pqskip.h is stale: run PQSKIP_UPDATE=1 cargo test --test header");
}
