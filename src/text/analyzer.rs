//! The kinds of key that an index holds of text, and how each is hashed. All of this is part of the stored format.

use xxhash_rust::xxh3::xxh3_64;

pub(super) const TRIGRAM: usize = 3;
pub(super) const HEXAGRAM: usize = 6;
pub(super) const GRAM_KEY_BITS: u32 = 24;

/// A way to turn text into keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Analyzer {
    /// Each token, and each that appears once case is folded.
    Tokens,
    /// Every 3 bytes of the folded text. They serve short needles, but ids soon use them all.
    Trigrams,
    /// Every 6 bytes of the folded text, but for some that hold a space.
    Hexagrams,
}

impl Analyzer {
    #[cfg(test)]
    pub(super) const ALL: [Self; 3] = [Self::Tokens, Self::Trigrams, Self::Hexagrams];

    /// Changes whenever some text would get other keys.
    pub(crate) fn version(self) -> u32 {
        1
    }

    /// How many of a key's top bits are uniform. The others are 0.
    pub(crate) fn key_bits(self) -> u32 {
        if self == Self::Tokens { u64::BITS } else { GRAM_KEY_BITS }
    }

    /// The false-positive rate for each key and granule, unless that is the user's choice. A needle has many
    /// hexagrams, whose rates multiply, so each may be high.
    pub(crate) fn rate(self) -> Option<f64> {
        match self {
            Self::Tokens => None,
            Self::Trigrams => Some(0.01),
            Self::Hexagrams => Some(0.25),
        }
    }
}

/// The key of a lower-cased token.
#[inline]
pub(super) fn token_key(token: &[u8]) -> u64 {
    xxh3_64(token)
}

/// A trigram's bytes as one number.
#[inline(always)]
pub(super) fn trigram([a, b, c]: [u8; TRIGRAM]) -> u32 {
    u32::from(a) | u32::from(b) << 8 | u32::from(c) << 16
}

/// The first [`GRAM_KEY_BITS`] of a trigram's key. No two trigrams share them.
#[inline(always)]
pub(super) fn hash_trigram(trigram: u32) -> u32 {
    let mixed = trigram.wrapping_mul(0x9e37_79b1) & 0xff_ffff;
    (mixed ^ mixed >> 12).wrapping_mul(0x85eb_ca6b) & 0xff_ffff
}

/// The first [`GRAM_KEY_BITS`] of the key of the hexagram that two trigrams make. Every SIMD set has these steps.
#[inline(always)]
pub(super) fn hash_hexagram(first: u32, second: u32) -> u32 {
    let mixed = first.wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_add(second.wrapping_mul(0x85eb_ca6b));
    (mixed ^ mixed >> 16).wrapping_mul(0xc2b2_ae35) >> (u32::BITS - GRAM_KEY_BITS)
}

/// Whether a hexagram is indexed. Those that span a space tell phrases apart. Next to a number there are very many, and
/// they say little that its own grams do not, so there the space must be in the middle.
#[inline(always)]
pub(super) fn is_indexed(gram: &[u8; HEXAGRAM]) -> bool {
    let (space, digit) = (|at: usize| gram[at] == b' ', |at: usize| gram[at].is_ascii_digit());
    let has_digit = digit(0) | digit(1) | digit(2) | digit(3) | digit(4) | digit(5);
    let has_two_spaces = space(1) & space(2) | space(2) & space(3) | space(3) & space(4);
    !(space(0) | space(5) | has_two_spaces | has_digit & (space(1) | space(4)))
}

/// The key that starts with these [`GRAM_KEY_BITS`].
#[inline(always)]
pub(super) fn gram_key(bits: u32) -> u64 {
    u64::from(bits) << (u64::BITS - GRAM_KEY_BITS)
}

/// The key of the trigram that folded text starts with.
pub(super) fn trigram_key(text: &[u8]) -> Option<u64> {
    Some(gram_key(hash_trigram(trigram(*text.first_chunk()?))))
}

/// The key of the hexagram that folded text starts with, if that is indexed.
pub(super) fn hexagram_key(text: &[u8]) -> Option<u64> {
    let gram @ [a, b, c, d, e, f] = *text.first_chunk()?;
    is_indexed(&gram).then(|| gram_key(hash_hexagram(trigram([a, b, c]), trigram([d, e, f]))))
}
