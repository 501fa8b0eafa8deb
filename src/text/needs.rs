//! What a pattern needs of a text index.

use super::TextPattern;

/// The hashes that a sidecar's text sections must all hold for a chunk to match a pattern.
#[derive(Debug)]
pub(crate) struct TextNeeds {
    pub(crate) tokens: Vec<u64>,
    pub(crate) trigrams: Vec<u64>,
    pub(crate) octagrams: Vec<u64>,
    /// Whether the match folds Unicode case, so that a non-ASCII letter may stand for an ASCII one.
    pub(crate) ignore_case: bool,
}

impl TextNeeds {
    pub(crate) fn of(pattern: &TextPattern, ignore_case: bool) -> Self {
        Self {
            tokens: pattern.token_hashes(),
            trigrams: pattern.trigram_hashes(),
            octagrams: pattern.octagram_hashes(),
            ignore_case,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tokens.is_empty() && self.trigrams.is_empty()
    }
}
