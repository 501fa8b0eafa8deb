//! Gives the module a name of its own. Cargo passes on the C library's, under which the dynamic linker would hand this
//! module to an engine in the same process.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg=-Wl,-soname,_native.abi3.so");
    }
}
