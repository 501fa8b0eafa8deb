//! One case folding, under which any two texts are equal that some engine takes as equal when it ignores case.
//!
//! It is Unicode's full folding, except that `ı` becomes `i` and a combining dot above is dropped, since engines
//! turn `İ` into `i` with or without that dot. It looks at no neighbours, so a part of a text folds to a part of the
//! folded text.
//!
//! A letter of any alphabet then becomes one byte, so that a gram spans as many letters in Cyrillic or Thai as in
//! English. Six bytes of UTF-8 would be two or three letters, and nearly every granule has all such runs.
//!
//! Stored keys depend on it, so it must never change. Unicode promises that a character's folding stays once the
//! character is assigned, and so only the characters of Unicode 16 are folded. A later one stays as it is, and is
//! reported: it may be another case of any letter, as U+1DF95 is of `ss`.

use unicase::UniCase;

use crate::{Result, memory};

/// The first and last code point of each run of characters whose cases are known. `build.rs` says which they are.
static KNOWN: &[(u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/known_characters.rs"));

/// The most bytes that a character folds to.
const MAX_FOLDED: usize = 4;

/// What a character folds to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Folded {
    of: char,
    bytes: [u8; MAX_FOLDED],
    length: u8,
    pub(super) findings: Findings,
}

/// What was met while folding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Findings(u8);

impl Findings {
    const UNKNOWN_CASE: u8 = 1;
    const JOINS_TOKENS: u8 = 2;

    /// A character whose other cases are not known.
    pub(super) fn unknown_case(self) -> bool {
        self.0 & Self::UNKNOWN_CASE != 0
    }

    /// A character that separates tokens, but not once it is folded: `ß`, say.
    pub(super) fn joins_tokens(self) -> bool {
        self.0 & Self::JOINS_TOKENS != 0
    }
}

impl Folded {
    pub(super) fn of(c: char) -> Self {
        let run = KNOWN.get(KNOWN.partition_point(|&(_, last)| last < c.into()));
        let is_known = run.is_some_and(|&(first, _)| first <= c.into());
        let mut text = String::from(c);
        if is_known {
            text = UniCase::unicode(text).to_folded_case().replace('ı', "i").replace('\u{307}', "");
        }
        let (mut bytes, mut length) = ([0; MAX_FOLDED], 0);
        for letter in text.chars() {
            if takes_one_byte(letter) {
                // The letters of one alphabet are neighbours, so few of them share a byte.
                bytes[length] = 0x80 | (letter as u32 + letter as u32 / 128) as u8;
                length += 1;
            } else {
                length += letter.encode_utf8(&mut bytes[length..]).len();
            }
        }
        let findings = match c {
            _ if !is_known => Findings::UNKNOWN_CASE,
            '\u{80}'.. if text.is_empty() || text.bytes().any(|byte| byte.is_ascii()) => Findings::JOINS_TOKENS,
            _ => 0,
        };
        Self { of: c, bytes, length: length as u8, findings: Findings(findings) }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

/// Whether it lies among the alphabets beyond ASCII, or the kana. An ideograph says more, and keeps its UTF-8.
pub(super) fn takes_one_byte(c: char) -> bool {
    matches!(c, '\u{80}'..'\u{2000}' | '\u{3040}'..'\u{3100}')
}

/// Folds text in bulk.
#[derive(Debug, Default)]
pub(super) struct Folder {
    /// A direct-mapped cache of characters.
    recent: Vec<Folded>,
    folded: Vec<u8>,
}

impl Folder {
    const SLOTS: usize = 1 << 15;

    /// Folds a text. Bytes that are not UTF-8 stay as they are.
    pub(super) fn fold(&mut self, text: &[u8]) -> Result<(&[u8], Findings)> {
        self.folded.clear();
        // No character grows by more than half.
        memory::reserve(&mut self.folded, text.len() + text.len() / 2 + MAX_FOLDED)?;
        let (mut out, mut findings) = (std::mem::take(&mut self.folded), 0);
        for chunk in text.utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '\0'..='\x7f' => out.push(c.to_ascii_lowercase() as u8),
                    // These have no case, and are too many for the cache.
                    '\u{4e00}'..='\u{9fff}' => out.extend_from_slice(c.encode_utf8(&mut [0; 3]).as_bytes()),
                    _ => {
                        let folded = self.fold_char(c);
                        findings |= folded.findings.0;
                        // A copy of constant length needs no call.
                        let end = out.len() + usize::from(folded.length);
                        out.extend_from_slice(&folded.bytes);
                        out.truncate(end);
                    }
                }
            }
            out.extend_from_slice(chunk.invalid());
        }
        self.folded = out;
        Ok((&self.folded, Findings(findings)))
    }

    #[inline]
    pub(super) fn fold_char(&mut self, c: char) -> &Folded {
        let slot = c as usize % Self::SLOTS;
        if self.recent.get(slot).is_none_or(|folded| folded.of != c) {
            self.remember(slot, Folded::of(c));
        }
        &self.recent[slot]
    }

    #[cold]
    fn remember(&mut self, slot: usize, folded: Folded) {
        if slot >= self.recent.len() {
            self.recent.resize(slot + 1, folded);
        }
        self.recent[slot] = folded;
    }
}

#[cfg(test)]
mod tests;
