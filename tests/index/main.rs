//! The sidecar index: its builder, and its reading by a prune.

mod chunks;
mod format;
mod granules;
mod histories;
mod lake;
mod layout;
mod no_lost_rows;
mod sidecars;
mod stored;
mod support;
mod tables;
mod text;
mod types;
