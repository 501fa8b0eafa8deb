//! The sidecar index: its builder, its reading by a prune, and the `index` and `verify` subcommands.

mod chunks;
#[cfg(feature = "cli")]
mod command;
mod layout;
mod no_lost_rows;
mod sidecars;
mod support;
mod text;
mod types;
