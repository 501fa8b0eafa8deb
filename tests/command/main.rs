//! `pqskip prune` and `pqskip inspect`, run as a user runs them.
#![cfg(feature = "cli")]

mod cache;
mod directories;
mod inspect;
mod on_disk;
mod output;
mod partitions;
mod run;
mod sql;
mod table_index;
