//! Datasets and their footer cache.

mod cache;
mod damaged_cache;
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
