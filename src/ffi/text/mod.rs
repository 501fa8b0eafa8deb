//! Tokens, and filters of them.

mod token_filter;
pub(super) mod tokens;
