//! Tokens of text and a filter of them; and, for the index, the keys of values, patterns and regular expressions.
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

mod analyzer;
mod builder;
mod case;
mod filter;
mod grams;
mod kernels;
mod key_set;
mod keys;
mod legacy;
mod needs;
mod pattern;
mod regex;
mod repeats;
#[cfg(test)]
mod samples;
mod scanner;
mod tokens;
mod wire;

pub(crate) use analyzer::Analyzer;
pub use builder::TokenFilterBuilder;
pub use filter::TokenFilter;
pub(crate) use keys::KeyCollector;
pub(crate) use needs::TextNeeds;
pub(crate) use pattern::TextPattern;
pub(crate) use regex::{Required, required_by_regex};
pub use tokens::{Pins, Tokens, safe_tokens, tokenize};
