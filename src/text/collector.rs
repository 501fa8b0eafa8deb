//! What the sidecar index stores of a chunk's text.

use xxhash_rust::xxh3::xxh3_64;

use super::scanner::{Batch, Scanner, TokenSink};
use crate::Result;
use crate::values::{BinaryView, HashBag};

pub(super) const TRIGRAM: usize = 3;
pub(super) const OCTAGRAM: usize = 8;

/// The bytes that tokens are made of.
const ALPHABET: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const BASE: usize = ALPHABET.len();
/// Each byte's position in the alphabet.
const DIGITS: [u8; 256] = {
    let (mut digits, mut digit) = ([0; 256], 0);
    while digit < BASE {
        digits[ALPHABET[digit] as usize] = digit as u8;
        digit += 1;
    }
    digits
};

/// The hash under which the index stores a lower-cased token or n-gram: XXH3-64 with seed 0.
#[inline]
pub(super) fn index_hash(item: &[u8]) -> u64 {
    xxh3_64(item)
}

/// Gathers the hashes of a chunk's tokens, and of the 3-grams and 8-grams inside them.
#[derive(Debug)]
pub(crate) struct TextCollector {
    scanner: Scanner,
    terms: Terms,
    folds_to_ascii: bool,
}

#[derive(Debug)]
struct Terms {
    wants_tokens: bool,
    wants_substrings: bool,
    tokens: HashBag,
    /// A flag for each 3-gram, read as a number in base 36.
    trigrams: Vec<bool>,
    octagrams: HashBag,
}

impl TextCollector {
    /// Gathers tokens, n-grams or both. What is not asked for stays empty.
    pub(crate) fn new(tokens: bool, substrings: bool) -> Self {
        let terms = Terms {
            wants_tokens: tokens,
            wants_substrings: substrings,
            tokens: HashBag::new(),
            trigrams: vec![false; if substrings { BASE.pow(3) } else { 0 }],
            octagrams: HashBag::new(),
        };
        Self { scanner: Scanner::new(), terms, folds_to_ascii: false }
    }

    /// Adds the values that are not null. After an error, some of them may be missing.
    pub(crate) fn add_view(&mut self, view: &BinaryView<'_>) -> Result<()> {
        let is_ascii = self.scanner.scan_view(view, &mut self.terms)?;
        if !is_ascii && !self.folds_to_ascii {
            view.try_for_each_value(|value| {
                self.folds_to_ascii = self.folds_to_ascii || folds_to_ascii(value);
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(crate) fn token_hashes(&self) -> &HashBag {
        &self.terms.tokens
    }

    /// Computes at most 46,656 hashes.
    pub(crate) fn trigram_hashes(&self) -> Vec<u64> {
        let seen = self.terms.trigrams.iter().enumerate().filter(|&(_, &seen)| seen);
        let spell = |number: usize| [number / (BASE * BASE), number / BASE % BASE, number % BASE].map(|d| ALPHABET[d]);
        seen.map(|(number, _)| index_hash(&spell(number))).collect()
    }

    pub(crate) fn octagram_hashes(&self) -> &HashBag {
        &self.terms.octagrams
    }

    /// Whether some value holds a character that folds to an ASCII letter. If so, a predicate that ignores case
    /// may match with none of its tokens or n-grams present.
    pub(crate) fn folds_to_ascii(&self) -> bool {
        self.folds_to_ascii
    }
}

impl TokenSink for Terms {
    fn take(&mut self, batch: Batch<'_>) -> Result<()> {
        if self.wants_tokens {
            self.tokens.extend(batch.tokens().map(index_hash))?;
        }
        // Not only of tokens whose hash is new: two tokens may share a hash, and both need their n-grams.
        if self.wants_substrings {
            for trigram in batch.tokens().flat_map(|token| token.windows(TRIGRAM)) {
                let number = trigram.iter().fold(0, |number, &byte| number * BASE + DIGITS[byte as usize] as usize);
                self.trigrams[number] = true;
            }
            self.octagrams.extend(batch.tokens().flat_map(|token| token.windows(OCTAGRAM)).map(index_hash))?;
        }
        Ok(())
    }
}

/// Whether the text holds one of the twenty code points whose lower case, upper case or case folding has an
/// ASCII letter: U+00DF, 0130, 0131, 0149, 017F, 01F0, 1E96 to 1E9A, 1E9E, 212A, and FB00 to FB06.
pub(super) fn folds_to_ascii(text: &[u8]) -> bool {
    !text.is_ascii()
        && (0..text.len()).any(|at| {
            matches!(
                text[at..],
                [0xc3, 0x9f, ..]
                    | [0xc4, 0xb0 | 0xb1, ..]
                    | [0xc5, 0x89 | 0xbf, ..]
                    | [0xc7, 0xb0, ..]
                    | [0xe1, 0xba, 0x96..=0x9a | 0x9e, ..]
                    | [0xe2, 0x84, 0xaa, ..]
                    | [0xef, 0xac, 0x80..=0x86, ..]
            )
        })
}
