//! `pqskip find`: which rows it gives, what it reads for them, and how it writes them.

#![cfg(feature = "cli")]

mod columns;
mod failures;
mod formats;
mod reading;
#[allow(dead_code, reason = "the command's own tests use the rest")]
#[path = "../command/run.rs"]
mod run;
mod support;
