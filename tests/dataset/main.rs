//! Datasets and their footer cache.

#[path = "../../benches/scale/allocator.rs"]
mod allocator;
mod cache;
mod composite_keys;
mod damaged_cache;
mod file_set;
#[path = "../../examples/dataset/host.rs"]
mod host;
mod notes;
mod on_disk;
mod prune;
mod rounds;
mod rows;
mod schema;
mod store;
mod writer;
