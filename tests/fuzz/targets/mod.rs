//! What the fuzzers run. Each target takes any bytes, and panics only where pqskip is wrong.
//!
//! `fuzz/` runs them under libFuzzer, and `tests/fuzz/main.rs` under a quick seeded mutator.

mod filters;
mod footer;
mod host;
mod index;
mod like;
mod page_index;
mod push_loop;
mod regex;
mod stored;

pub(crate) struct Target {
    pub(crate) name: &'static str,
    pub(crate) run: fn(&[u8]),
    /// Valid inputs to start from, given some Parquet files.
    pub(crate) seeds: fn(&[Vec<u8>]) -> Vec<Vec<u8>>,
}

const TARGETS: [Target; 12] = [
    Target { name: "filter_header", run: filters::bloom_filter, seeds: filters::bloom_filter_seeds },
    Target { name: "token_filter", run: filters::token_filter, seeds: filters::token_filter_seeds },
    Target { name: "footer", run: footer::run, seeds: footer::seeds },
    Target { name: "page_index", run: page_index::run, seeds: page_index::seeds },
    Target { name: "sidecar", run: index::sidecar, seeds: index::sidecar_seeds },
    Target { name: "sidecar_1", run: index::first_format, seeds: index::first_format_seeds },
    Target { name: "manifest", run: index::manifest, seeds: index::manifest_seeds },
    Target { name: "index_blocks", run: index::blocks, seeds: index::blocks_seeds },
    Target { name: "cache", run: stored::cache, seeds: stored::cache_seeds },
    Target { name: "like", run: like::run, seeds: like::seeds },
    Target { name: "regex", run: regex::run, seeds: regex::seeds },
    Target { name: "push_loop", run: push_loop::run, seeds: push_loop::seeds },
];

pub(crate) fn target(name: &str) -> &'static Target {
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("there is no target {name}"))
}
