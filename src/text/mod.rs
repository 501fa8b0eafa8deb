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

mod builder;
mod collector;
mod filter;
mod kernels;
mod needs;
mod pattern;
mod scanner;
mod tokens;
mod wire;

pub use builder::TokenFilterBuilder;
pub(crate) use collector::TextCollector;
pub use filter::TokenFilter;
pub(crate) use needs::TextNeeds;
pub(crate) use pattern::TextPattern;
pub use tokens::{Pins, Tokens, safe_tokens, tokenize};
