//! The keys under which a sidecar of format 1 holds text.

use super::analyzer::token_key;
use super::pattern::{Piece, Pieces, TextPattern};
use super::tokens::{bounded, runs};

/// The hashes that such a sidecar's sections must all hold for a chunk to match a pattern: of its tokens, and of the
/// 3-grams and 8-grams inside its runs of letters and digits. Each list is sorted and distinct.
///
/// Where case is ignored, that is so only of a chunk in which no character folds to an ASCII letter.
#[derive(Debug)]
pub(crate) struct LegacyKeys {
    pub(crate) tokens: Vec<u64>,
    pub(crate) trigrams: Vec<u64>,
    pub(crate) octagrams: Vec<u64>,
}

impl LegacyKeys {
    pub(super) fn of(pattern: &TextPattern, ignore_case: bool) -> Self {
        let pieces: Vec<_> = pattern.pieces.iter().flat_map(|piece| lower_case(piece, ignore_case)).collect();
        let grams = |n| hashes(pieces.iter().flat_map(|piece| runs(&piece.bytes)).flat_map(|run| run.windows(n)));
        Self {
            tokens: hashes(pieces.iter().flat_map(|piece| runs(bounded(&piece.bytes, piece.pins)))),
            trigrams: grams(3),
            octagrams: grams(8),
        }
    }
}

fn lower_case(piece: &Piece, ignore_case: bool) -> Vec<Piece> {
    let mut pieces = Pieces::starting(piece.pins.left);
    for byte in &piece.bytes {
        match byte {
            // It may match ASCII letters, as the Kelvin sign matches `k`.
            0x80.. if ignore_case => pieces.gap(),
            _ => pieces.extend(&[byte.to_ascii_lowercase()]),
        }
    }
    pieces.ending(piece.pins.right)
}

fn hashes<'a>(items: impl Iterator<Item = &'a [u8]>) -> Vec<u64> {
    let mut hashes: Vec<_> = items.map(token_key).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
