//! A classic bloom filter of tokens.

use std::f64::consts::LN_2;
use std::fmt;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::scanner::{Batch, Scanner, TokenSink};
use super::tokens::{Pins, bounded, runs};
use crate::error::ensure;
use crate::values::BinaryView;
use crate::{Result, limits, memory};

/// Below this many bytes of text, setting up a scanner costs more than it saves.
const SCAN_BYTES: usize = 1024;

/// The set of terms in a block of text. A term that checks as absent is certainly not there.
///
/// Its bits and its encoding are those of the Go package `github.com/oteldb/storage/index/bloom`.
#[derive(Clone, PartialEq, Eq)]
pub struct TokenFilter {
    pub(super) words: Vec<u64>,
    probes: Probes,
}

impl TokenFilter {
    /// An empty filter that has the false-positive `rate` once it holds `items` distinct items.
    ///
    /// The rate must lie strictly between 0 and 1. A count of 0 is taken as 1.
    pub fn new(items: u64, rate: f64) -> Result<Self> {
        check_rate(rate)?;
        let items = items.max(1) as f64;
        let words = ((-items * rate.ln() / (LN_2 * LN_2)).ceil() as u64).div_ceil(64).max(1);
        check_size(words)?;
        let hash_count = ((words * 64) as f64 / items * LN_2).round().max(1.0);
        Ok(Self::from_words(memory::filled(0, words as usize)?, hash_count as u32))
    }

    /// There must be at least one word.
    pub(super) fn from_words(words: Vec<u64>, hash_count: u32) -> Self {
        Self { probes: Probes::new(words.len() as u64 * 64, hash_count), words }
    }

    /// The size of the bitset, m.
    pub fn num_bits(&self) -> u64 {
        self.probes.bits
    }

    /// How many bits an item sets, k.
    pub fn num_hashes(&self) -> u32 {
        self.probes.count
    }

    /// Adds an item as it is, with no tokenizing or lower-casing.
    pub fn add(&mut self, item: &[u8]) {
        self.add_hash(xxh3_128(item));
    }

    /// Whether an item, as it is, may be present. Tokens are stored in lower case.
    pub fn check(&self, item: &[u8]) -> bool {
        self.check_hash(xxh3_128(item))
    }

    /// Adds every token of a text, and fails as [`Self::add_view`] does.
    pub fn add_text(&mut self, text: &[u8]) -> Result<()> {
        self.add_view(&BinaryView::from_slices(&[text], None)?)
    }

    /// Adds every token of each value. A failure sets every bit, so that no token that was missed checks as absent.
    pub fn add_view(&mut self, view: &BinaryView<'_>) -> Result<()> {
        let added = if is_small(view) {
            view.try_for_each_value(|value| {
                runs(value).for_each(|run| self.add_hash(lower_case_hash(run)));
                Ok(())
            })
        } else {
            Scanner::new().scan_view(view, self).map(drop)
        };
        added.inspect_err(|_| self.words.fill(u64::MAX))
    }

    /// Whether some text that was added may contain `literal`, in any ASCII case: whether all its
    /// [safe tokens](super::safe_tokens) may be present. That is true if it has none.
    pub fn check_literal(&self, literal: &[u8], pins: Pins) -> bool {
        runs(bounded(literal, pins)).all(|run| self.check_hash(lower_case_hash(run)))
    }

    #[inline]
    pub(super) fn add_hash(&mut self, hash: u128) {
        let words = &mut self.words[..];
        self.probes.of(hash).for_each(|bit| words[(bit / 64) as usize] |= 1 << (bit % 64));
    }

    #[inline]
    fn check_hash(&self, hash: u128) -> bool {
        self.probes.of(hash).all(|bit| self.words[(bit / 64) as usize] >> (bit % 64) & 1 != 0)
    }
}

impl TokenSink for TokenFilter {
    fn take(&mut self, batch: Batch<'_>) -> Result<()> {
        batch.tokens().for_each(|token| self.add_hash(xxh3_128(token)));
        Ok(())
    }
}

impl fmt::Debug for TokenFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bits, hashes) = (self.num_bits(), self.num_hashes());
        f.debug_struct("TokenFilter").field("num_bits", &bits).field("num_hashes", &hashes).finish_non_exhaustive()
    }
}

pub(super) fn check_rate(rate: f64) -> Result<()> {
    ensure!(rate > 0.0 && rate < 1.0, InvalidArgument, "a false-positive rate must lie between 0 and 1, not {rate}");
    Ok(())
}

pub(super) fn check_size(words: u64) -> Result<()> {
    limits::check("the size of the token filter in bytes", words * 8, limits::MAX_FILTER_BYTES)
}

/// Whether the view has fewer than [`SCAN_BYTES`], counting a separator after each value.
fn is_small(view: &BinaryView<'_>) -> bool {
    let mut sizes = (0..view.len()).map(|row| view.length(row).unwrap_or(0) + 1);
    sizes.try_fold(SCAN_BYTES, usize::checked_sub).is_some()
}

/// The hash of a run's token, without allocating.
fn lower_case_hash(run: &[u8]) -> u128 {
    const PIECE: usize = 64;
    fn lower<'a>(piece: &[u8], buffer: &'a mut [u8; PIECE]) -> &'a [u8] {
        buffer.iter_mut().zip(piece).for_each(|(out, byte)| *out = byte.to_ascii_lowercase());
        &buffer[..piece.len()]
    }
    let buffer = &mut [0; PIECE];
    if run.len() <= PIECE {
        return xxh3_128(lower(run, buffer));
    }
    let mut hasher = Xxh3Default::new();
    run.chunks(PIECE).for_each(|piece| hasher.update(lower(piece, buffer)));
    hasher.digest128()
}

/// Which bits a hash selects: `(h1 + i * h2 mod 2^64) mod bits`, for each `i` below `count`.
///
/// The remainder is found by multiplying, since a division costs several times the rest of a probe. With `bits`
/// even, `x / bits` is `(x / 2) / (bits / 2)`, and for a 63-bit dividend a 64-bit reciprocal is exact.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Probes {
    bits: u64,
    count: u32,
    /// `2^(64 + shift) / (bits / 2)`, rounded up.
    reciprocal: u64,
    shift: u32,
}

impl Probes {
    fn new(bits: u64, count: u32) -> Self {
        let shift = (bits / 2 - 1).ilog2();
        Self { bits, count, reciprocal: (1_u128 << (64 + shift)).div_ceil((bits / 2).into()) as u64, shift }
    }

    #[inline(always)]
    fn of(self, hash: u128) -> impl Iterator<Item = u64> {
        let (h1, h2) = ((hash >> 64) as u64, hash as u64);
        (0..u64::from(self.count)).map(move |i| self.remainder(h1.wrapping_add(i.wrapping_mul(h2))))
    }

    #[inline(always)]
    fn remainder(self, x: u64) -> u64 {
        let quotient = ((u128::from(x / 2) * u128::from(self.reciprocal)) >> 64) as u64 >> self.shift;
        x - quotient * self.bits
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_remainder_is_exact_at_every_size() {
        let mut rng = StdRng::seed_from_u64(1);
        let near_powers = (1..=27).flat_map(|power| [(1 << power) - 1, 1 << power, (1 << power) + 1]);
        let random: Vec<u64> = (0..2000).map(|_| rng.random_range(1..1 << 27)).collect();
        for bits in near_powers.chain(random).map(|words| words * 64) {
            let probes = Probes::new(bits, 1);
            // A reciprocal errs first just below the largest multiples.
            let top = u64::MAX / bits * bits;
            for x in [0, bits - 1, bits, top - 2, top - 1, top, u64::MAX, rng.random()] {
                assert_eq!(probes.remainder(x), x % bits, "{x} mod {bits}");
            }
        }
    }
}
