//! SQL through the library: what it keeps, and which rows the exact filter passes.
#![cfg(feature = "host")]

mod filter;
mod literals;
mod nested;
mod parameters;
mod syntax;
mod table;
mod text;
