//! `pqskip index`, `verify` and `inspect`, run on files in a folder of their own.

#![cfg(feature = "cli")]

mod columns;
mod crafted;
mod decoding;
mod files;
mod folder;
mod history;
mod inspecting;
mod interrupted;
mod permissions;
mod refreshing;
#[allow(dead_code, reason = "the command's other tests use the rest")]
#[path = "../command/run.rs"]
mod run;
mod sidecars;
mod verifying;
