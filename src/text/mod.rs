//! Tokens of text, and a filter of them.
