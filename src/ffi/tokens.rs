//! Tokens of a text, and safe tokens of a literal.
