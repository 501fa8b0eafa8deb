//! Tokens of text, and a filter of them.
//!
//! A token is a maximal run of ASCII letters and digits, lower-cased. Every other byte separates tokens.
//!
//! ```
//! use pqskip::text::{Pins, TokenFilterBuilder};
//!
//! let mut builder = TokenFilterBuilder::new(0.001)?;
//! builder.add_text(b"GET /api/users 200")?;
//! let filter = builder.build()?;
//! assert!(filter.check_literal(b"/API/use", Pins::NONE));
//! assert!(!filter.check_literal(b"/api/orders/", Pins::NONE));
//! # Ok::<(), pqskip::Error>(())
//! ```

#![allow(dead_code, unused_imports)]

mod analyzer;
mod builder;
mod case;
mod collector;
mod filter;
mod grams;
mod kernels;
mod key_set;
mod keys;
mod legacy;
mod needs;
mod pattern;
mod regex;
#[cfg(test)]
mod samples;
mod scanner;
mod tokens;
mod wire;

pub(crate) use analyzer::Analyzer;
pub use builder::TokenFilterBuilder;
pub(crate) use collector::TextCollector;
pub use filter::TokenFilter;
pub(crate) use keys::{GranuleKeys, KeyCollector};
pub(crate) use legacy::LegacyKeys;
pub(crate) use needs::{TextKey, TextNeeds};
pub(crate) use pattern::TextPattern;
pub(crate) use regex::{Required, required_by_regex};
pub use tokens::{Pins, Tokens, safe_tokens, tokenize};
