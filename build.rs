//! Gives the shared library its platform's versioned name, and only pqskip's exports.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // The C tests compile for the same target.
    println!("cargo::rustc-env=PQSKIP_TARGET={}", env::var("TARGET").unwrap_or_default());

    if target("VENDOR") == "apple" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libpqskip.1.dylib");
    } else if target("FAMILY") == "unix" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libpqskip.so.1");
        // A dependency of the `host` feature has C exports of its own.
        println!("cargo::rustc-cdylib-link-arg=-Wl,--exclude-libs,ALL");
    }
}
