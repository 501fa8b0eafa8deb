//! What a text predicate says of every value that matches it.

use super::tokens::{Pins, bounded, runs};
use crate::error::{ensure, error};
use crate::{Result, memory};

/// Only this many bytes of a pattern give keys, which bounds the time and the memory that those take.
const MAX_PIECES_BYTES: usize = 64 << 10;

/// The pieces and the prefix that every match of a literal or a LIKE pattern has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextPattern {
    pub(super) pieces: Vec<Piece>,
    prefix: Vec<u8>,
    rest: Rest,
}

/// Bytes that every match holds in a row, though maybe in another case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub(super) bytes: Vec<u8>,
    pub(super) pins: Pins,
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
    pub(crate) fn literal(bytes: &[u8], pins: Pins) -> Self {
        let mut pieces = Pieces::starting(pins.left);
        pieces.extend(bytes);
        Self::of_pieces(pieces.ending(pins.right))
    }

    /// Every match has each token of `text` as a whole token, anywhere and in any order.
    pub(crate) fn tokens(text: &[u8]) -> Self {
        let first = &text[..text.len().min(MAX_PIECES_BYTES)];
        let whole = bounded(first, Pins { left: true, right: first.len() == text.len() });
        Self::of_pieces(runs(whole).map(|run| Piece { bytes: run.to_vec(), pins: Pins::BOTH }).collect())
    }

    /// Every match fits a LIKE pattern. One that engines read in different ways is an error that says why.
    pub(crate) fn like(pattern: &[u8], escape: Option<char>, ignore_case: bool) -> Result<Self> {
        let escape = escape.map(escape_byte).transpose()?;
        let (mut pieces, mut prefix) = (Pieces::starting(true), Vec::new());
        let mut rest = if ignore_case { Rest::Constrained } else { Rest::Nothing };
        let mut bytes = pattern.iter().copied();
        while let Some(byte) = bytes.next() {
            let literal = match byte {
                b'%' | b'_' => None,
                _ if Some(byte) == escape => Some(escaped(bytes.next(), byte)?),
                _ => Some(byte),
            };
            match literal {
                Some(literal) => pieces.extend(&[literal]),
                // `_` may be a letter, so it bounds no more than `%` does.
                None => pieces.gap(),
            }
            match (rest, literal) {
                (Rest::Nothing, Some(literal)) => memory::push(&mut prefix, literal)?,
                (Rest::Nothing | Rest::Anything, None) if byte == b'%' => rest = Rest::Anything,
                _ => rest = Rest::Constrained,
            }
        }
        Ok(Self { pieces: pieces.ending(true), prefix, rest })
    }

    fn of_pieces(pieces: Vec<Piece>) -> Self {
        Self { pieces, prefix: Vec::new(), rest: Rest::Constrained }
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

/// Cuts text into pieces at its gaps: the places of which nothing is known.
pub(super) struct Pieces {
    done: Vec<Piece>,
    open: Vec<u8>,
    is_pinned: bool,
    /// Bytes that may yet be taken. All after them is a gap.
    room: usize,
}

impl Pieces {
    pub(super) fn starting(is_pinned: bool) -> Self {
        Self { done: Vec::new(), open: Vec::new(), is_pinned, room: MAX_PIECES_BYTES }
    }

    pub(super) fn extend(&mut self, bytes: &[u8]) {
        let taken = bytes.len().min(self.room);
        self.open.extend_from_slice(&bytes[..taken]);
        self.room -= taken;
        if taken < bytes.len() {
            self.gap();
        }
    }

    pub(super) fn gap(&mut self) {
        self.close(false);
    }

    pub(super) fn ending(mut self, is_pinned: bool) -> Vec<Piece> {
        self.close(is_pinned);
        self.done
    }

    fn close(&mut self, right: bool) {
        let pins = Pins { left: std::mem::take(&mut self.is_pinned), right };
        if !self.open.is_empty() {
            self.done.push(Piece { bytes: std::mem::take(&mut self.open), pins });
        }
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

#[cfg(test)]
mod tests;
