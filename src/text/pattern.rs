//! What a text predicate says of every value that matches it.

use super::collector::{OCTAGRAM, TRIGRAM, index_hash};
use super::tokens::{Pins, runs};
use crate::error::{ensure, error};
use crate::{Result, memory};

/// In an outline, a byte that is known to be no letter or digit.
const SEPARATOR: u8 = b' ';
/// In an outline, bytes of which nothing is known.
const GAP: u8 = b'%';

/// The tokens, n-grams and prefix that every match of a literal or a LIKE pattern has.
///
/// Under `ignore_case` this holds only of values in which no character folds to an ASCII letter; see
/// [`TextCollector::folds_to_ascii`](super::TextCollector::folds_to_ascii).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextPattern {
    /// Lower-cased letters and digits, separators and gaps. Its ends are token boundaries.
    outline: Vec<u8>,
    prefix: Vec<u8>,
    rest: Rest,
}

/// What follows the prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rest {
    Nothing,
    Anything,
    Constrained,
}

impl TextPattern {
    /// Every match contains `bytes`. A pin may be a word boundary, so this gives no prefix.
    pub(crate) fn literal(bytes: &[u8], pins: Pins, ignore_case: bool) -> Self {
        let edge = |pinned: bool| (!pinned).then_some(GAP);
        let inside = bytes.iter().map(|&byte| outline_of(byte, ignore_case));
        let outline = edge(pins.left).into_iter().chain(inside).chain(edge(pins.right)).collect();
        Self { outline, prefix: Vec::new(), rest: Rest::Constrained }
    }

    /// Every match fits a LIKE pattern. One that engines read in different ways is an error that says why.
    pub(crate) fn like(pattern: &[u8], escape: Option<char>, ignore_case: bool) -> Result<Self> {
        let escape = escape.map(escape_byte).transpose()?;
        let (mut outline, mut prefix) = (memory::with_capacity(pattern.len())?, Vec::new());
        let mut rest = if ignore_case { Rest::Constrained } else { Rest::Nothing };
        let mut bytes = pattern.iter().copied();
        while let Some(byte) = bytes.next() {
            let literal = match byte {
                b'%' | b'_' => None,
                _ if Some(byte) == escape => Some(escaped(bytes.next(), byte)?),
                _ => Some(byte),
            };
            // `_` may be a letter, so it bounds no more than `%` does.
            outline.push(literal.map_or(GAP, |literal| outline_of(literal, ignore_case)));
            match (rest, literal) {
                (Rest::Nothing, Some(literal)) => memory::push(&mut prefix, literal)?,
                (Rest::Nothing | Rest::Anything, None) if byte == b'%' => rest = Rest::Anything,
                _ => rest = Rest::Constrained,
            }
        }
        Ok(Self { outline, prefix, rest })
    }

    /// The distinct hashes of the tokens that the pattern bounds on both sides.
    pub(crate) fn token_hashes(&self) -> Vec<u64> {
        let pieces = self.outline.split(|&byte| byte == SEPARATOR);
        distinct_hashes(pieces.filter(|piece| !piece.is_empty() && !piece.contains(&GAP)))
    }

    /// The distinct hashes of the 3-grams of every run, bounded or not.
    pub(crate) fn trigram_hashes(&self) -> Vec<u64> {
        distinct_hashes(runs(&self.outline).flat_map(|run| run.windows(TRIGRAM)))
    }

    /// The distinct hashes of the 8-grams of every run, bounded or not.
    pub(crate) fn octagram_hashes(&self) -> Vec<u64> {
        distinct_hashes(runs(&self.outline).flat_map(|run| run.windows(OCTAGRAM)))
    }

    /// The bytes that every match starts with, and whether every value that starts with them matches.
    pub(crate) fn prefix(&self) -> (&[u8], bool) {
        (&self.prefix, self.rest == Rest::Anything)
    }

    /// The one value that matches, if the pattern is case-sensitive and has no wildcard.
    pub(crate) fn exact(&self) -> Option<&[u8]> {
        (self.rest == Rest::Nothing).then_some(&self.prefix)
    }
}

fn outline_of(byte: u8, ignore_case: bool) -> u8 {
    match byte {
        _ if byte.is_ascii_alphanumeric() => byte.to_ascii_lowercase(),
        // It may match ASCII letters, as the Kelvin sign matches `k`.
        0x80.. if ignore_case => GAP,
        _ => SEPARATOR,
    }
}

fn escape_byte(escape: char) -> Result<u8> {
    ensure!(
        escape.is_ascii() && !escape.is_ascii_alphanumeric() && !matches!(escape, '%' | '_'),
        Unsupported,
        "engines differ on an escape character that is a letter, a digit, a wildcard or not ASCII, as {escape:?} is; \
         use other ASCII punctuation"
    );
    Ok(escape as u8)
}

/// The literal byte that follows an escape character.
fn escaped(next: Option<u8>, escape: u8) -> Result<u8> {
    let name = char::from(escape);
    let next = next.ok_or_else(|| {
        error!(Unsupported, "engines differ on a pattern that ends in its escape character; write '{name}' twice")
    })?;
    ensure!(
        matches!(next, b'%' | b'_') || next == escape,
        Unsupported,
        "engines differ on the escape character '{name}' before anything but %, _ or itself; write it twice or drop it"
    );
    Ok(next)
}

fn distinct_hashes<'a>(items: impl Iterator<Item = &'a [u8]>) -> Vec<u64> {
    let mut hashes: Vec<_> = items.map(index_hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

#[cfg(test)]
mod tests;
