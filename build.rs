//! Gives the shared library its platform's versioned name and only pqskip's exports, and extracts a table of Unicode.

use std::path::Path;
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    write_known_characters();
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // The C tests compile for the same target.
    println!("cargo::rustc-env=PQSKIP_TARGET={}", env::var("TARGET").unwrap_or_default());

    if target("VENDOR") == "apple" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libpqskip.1.dylib");
    } else if target("FAMILY") == "unix" {
        // Cargo would pass a `cdylib-link-arg` on to every shared library that depends on this crate, which the
        // dynamic linker would then take for ours. These stay within the package, and do no harm to its programs.
        println!("cargo::rustc-link-arg=-Wl,-soname,libpqskip.so.1");
        // A dependency of the `host` feature has C exports of its own.
        println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
    }
}

/// Unicode 16, and the places that are reserved for emoji and ideographs, which have no case. To look them up at run
/// time would link all of the crate's tables, which take half a megabyte.
fn write_known_characters() {
    let class = regex_syntax::parse(r"[\p{Age=16.0}\p{Extended_Pictographic}\x{20000}-\x{3ffff}]").unwrap();
    let HirKind::Class(Class::Unicode(class)) = class.kind() else { panic!("{class} is not a class") };
    let ranges: Vec<_> = class.iter().map(|range| (u32::from(range.start()), u32::from(range.end()))).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("known_characters.rs"), format!("{ranges:?}")).unwrap();
}
