//! Runs the target that `PQSKIP_FUZZ_TARGET` names under libFuzzer. See `fuzz/run`.

#![no_main]

#[path = "../tests/fuzz/targets/mod.rs"]
mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

static TARGET: LazyLock<&targets::Target> = LazyLock::new(|| targets::target(&env::var("PQSKIP_FUZZ_TARGET").unwrap()));

/// Puts the target's seeds in its corpus, from the Parquet files that `PQSKIP_FUZZ_FILES` lists, one on each line.
fn write_seeds() {
    let files: Vec<_> = env::var("PQSKIP_FUZZ_FILES").unwrap().lines().map(|path| fs::read(path).unwrap()).collect();
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(TARGET.name);
    for (number, seed) in (TARGET.seeds)(&files).iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));
