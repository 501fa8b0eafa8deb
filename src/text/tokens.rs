//! What a token is, and which tokens a literal proves.

use std::ops::Range;

use crate::{Result, memory};

/// Which edges of a literal are known to be token boundaries in every value that matches.
///
/// An anchor, a word boundary or equality pins an edge. A wrong pin loses rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pins {
    /// No letter or digit comes just before the literal.
    pub left: bool,
    /// No letter or digit comes just after the literal.
    pub right: bool,
}

impl Pins {
    /// The literal may occur anywhere.
    pub const NONE: Self = Self { left: false, right: false };
    /// As for starts-with.
    pub const LEFT: Self = Self { left: true, right: false };
    /// As for ends-with.
    pub const RIGHT: Self = Self { left: false, right: true };
    /// As for equality.
    pub const BOTH: Self = Self { left: true, right: true };
}

/// Tokens in the order in which they occur, repeats included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    joined: String,
    ranges: Vec<Range<usize>>,
}

impl Tokens {
    /// How many tokens there are.
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// The token at `index`, if there is one.
    pub fn get(&self, index: usize) -> Option<&str> {
        self.ranges.get(index).map(|range| &self.joined[range.clone()])
    }

    /// Each token in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.ranges.iter().map(|range| &self.joined[range.clone()])
    }
}

/// The tokens of a text, which need not be UTF-8. It fails only if memory runs out.
pub fn tokenize(text: &[u8]) -> Result<Tokens> {
    let joined = String::from_utf8(memory::with_capacity(text.len())?).unwrap_or_default();
    let mut tokens = Tokens { joined, ranges: Vec::new() };
    for run in runs(text) {
        let start = tokens.joined.len();
        tokens.joined.extend(run.iter().map(|byte| char::from(byte.to_ascii_lowercase())));
        memory::push(&mut tokens.ranges, start..start + run.len())?;
    }
    Ok(tokens)
}

/// The tokens that every value which contains `literal` must hold whole.
///
/// The run that touches an edge is dropped unless that edge is pinned: `GET` alone yields nothing, since it
/// occurs in `xGETy`.
pub fn safe_tokens(literal: &[u8], pins: Pins) -> Result<Tokens> {
    tokenize(bounded(literal, pins))
}

/// The maximal runs of ASCII letters and digits, in their own case.
pub(super) fn runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// The literal without the runs that may go on past its edges.
pub(super) fn bounded(mut literal: &[u8], pins: Pins) -> &[u8] {
    if !pins.left {
        literal = &literal[leading_run(literal)..];
    }
    if !pins.right {
        literal = &literal[..literal.len() - trailing_run(literal)];
    }
    literal
}

/// How many letters and digits the text starts with.
pub(super) fn leading_run(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// How many letters and digits the text ends with.
pub(super) fn trailing_run(text: &[u8]) -> usize {
    text.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}
