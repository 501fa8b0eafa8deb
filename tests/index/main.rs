//! The sidecar index: its builder, and its reading by a prune.

mod chunks;
mod layout;
mod no_lost_rows;
mod sidecars;
mod support;
mod text;
mod types;
