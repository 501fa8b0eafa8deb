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
    /// Every 6 bytes of the folded text, unless a space is among their first two or last two.
    Hexagrams,
}

impl Analyzer {
    pub(crate) const ALL: [Self; 3] = [Self::Tokens, Self::Trigrams, Self::Hexagrams];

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

/// Folded text from some place on: its next bytes as a little-endian number.
#[derive(Clone, Copy)]
pub(super) struct Window(u64);

impl Window {
    pub(super) const BYTES: usize = 8;

    #[inline(always)]
    pub(super) fn new(bytes: [u8; Self::BYTES]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    /// A window that starts with this gram.
    pub(super) fn of_gram(gram: &[u8]) -> Self {
        let mut bytes = [0; Self::BYTES];
        bytes[..gram.len()].copy_from_slice(gram);
        Self::new(bytes)
    }

    /// The first [`GRAM_KEY_BITS`] of the trigram's key. No two trigrams share them.
    #[inline(always)]
    pub(super) fn trigram(self) -> u32 {
        let mixed = (self.0 as u32).wrapping_mul(0x9e37_79b1) & 0xff_ffff;
        (mixed ^ mixed >> 12).wrapping_mul(0x85eb_ca6b) & 0xff_ffff
    }

    /// The first [`GRAM_KEY_BITS`] of the hexagram's key.
    #[inline(always)]
    pub(super) fn hexagram(self) -> u32 {
        let mixed = (self.0 << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> (u64::BITS - GRAM_KEY_BITS)) as u32
    }

    /// Whether the hexagram is indexed. Of the six that hold a space, the two that have it in the middle say the
    /// most about a phrase, and the others would make the index a tenth larger.
    #[inline(always)]
    pub(super) fn has_hexagram(self) -> bool {
        const ENDS: u64 = 0x0000_0101_0000_0101;
        let differences = self.0 ^ (ENDS * b' ' as u64);
        // Adding 0x7f carries into the top bit of each byte that is not 0.
        (((differences & (ENDS * 0x7f)) + ENDS * 0x7f) | differences) & (ENDS * 0x80) == ENDS * 0x80
    }
}

/// The key that starts with these [`GRAM_KEY_BITS`].
#[inline]
pub(super) fn gram_key(bits: u32) -> u64 {
    u64::from(bits) << (u64::BITS - GRAM_KEY_BITS)
}
