//! What a pattern needs of a text index.

use std::cmp::Reverse;

use super::analyzer::{Analyzer, HEXAGRAM, TRIGRAM, hexagram_key, token_key, trigram_key};
use super::case::Folded;
use super::legacy::LegacyKeys;
use super::pattern::{Piece, Pieces, TextPattern};
use super::tokens::{bounded, runs};

/// Each key costs a read, and more than this many grams, or this many tokens, add little.
const MAX_KEYS: usize = 32;

/// One key of one section of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TextKey {
    pub(crate) analyzer: Analyzer,
    pub(crate) key: u64,
}

/// The keys that a granule must all hold to match a pattern.
#[derive(Debug)]
pub(crate) struct TextNeeds {
    keys: Vec<TextKey>,
    legacy: LegacyKeys,
    /// Whether the match folds Unicode case. If so, the keys say nothing of a granule that has an unknown case.
    pub(crate) ignore_case: bool,
}

impl TextNeeds {
    pub(crate) fn of(pattern: &TextPattern, ignore_case: bool) -> Self {
        let folded: Vec<_> = pattern.pieces.iter().flat_map(|piece| fold(piece, ignore_case)).collect();
        let mut tokens = token_keys(if ignore_case { &folded } else { &pattern.pieces }).into_iter();
        // A token is worth several grams, so a lookup that can afford few keys should meet the tokens early.
        let mut keys = Vec::new();
        for grams in gram_keys(&folded).chunks(3) {
            keys.extend(tokens.next());
            keys.extend(grams);
        }
        keys.extend(tokens);
        Self { keys, legacy: LegacyKeys::of(pattern, ignore_case), ignore_case }
    }

    /// The best first. However few are taken, they are spread over the pattern.
    pub(crate) fn keys(&self) -> &[TextKey] {
        &self.keys
    }

    pub(crate) fn legacy(&self) -> &LegacyKeys {
        &self.legacy
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// For a column whose indexes have none of the keys.
    pub(crate) fn what_would_help(&self) -> &'static str {
        let has = |analyzer| self.keys.iter().any(|key| key.analyzer == analyzer);
        match (has(Analyzer::Tokens), has(Analyzer::Trigrams)) {
            (true, true) => "the pattern needs a tokens or substrings index of the column",
            (true, false) => "the pattern has no 3 characters in a row, so it needs a tokens index of the column",
            (false, true) => "the pattern has no whole token, so it needs a substrings index of the column",
            (false, false) => "the pattern has no whole token and no 3 characters in a row, which an index needs",
        }
    }
}

/// The parts of a piece that the folded text of every match holds.
fn fold(piece: &Piece, ignore_case: bool) -> Vec<Piece> {
    let mut pieces = Pieces::starting(piece.pins.left);
    // Bytes at either end may be part of a whole character in the value, which folds to other bytes.
    let start = piece.bytes.iter().take(3).take_while(|&&byte| matches!(byte, 0x80..0xc0)).count();
    if start > 0 {
        pieces.gap();
    }
    let mut chunks = piece.bytes[start..].utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        for c in chunk.valid().chars() {
            match (!c.is_ascii()).then(|| Folded::of(c)) {
                None => pieces.extend(&[c.to_ascii_lowercase() as u8]),
                // An engine that decodes the value sees this in place of any bytes that are not UTF-8.
                Some(_) if c == char::REPLACEMENT_CHARACTER => pieces.gap(),
                Some(folded) if ignore_case && folded.findings.unknown_case() => pieces.gap(),
                Some(folded) => pieces.extend(folded.as_bytes()),
            }
        }
        match chunk.invalid() {
            [] => {}
            [0xc2..=0xf4, ..] if chunks.peek().is_none() => pieces.gap(),
            _ if ignore_case => pieces.gap(),
            invalid => pieces.extend(invalid),
        }
    }
    pieces.ending(piece.pins.right)
}

/// The keys of the whole tokens. Those with digits, and then the longest, are likely the rarest.
fn token_keys(pieces: &[Piece]) -> Vec<TextKey> {
    let mut tokens: Vec<_> = pieces.iter().flat_map(|piece| runs(bounded(&piece.bytes, piece.pins))).collect();
    tokens.sort_by_key(|token| Reverse((has_digits(token), token.len())));
    let key = |token: &[u8]| TextKey { analyzer: Analyzer::Tokens, key: token_key(&token.to_ascii_lowercase()) };
    take_in_turns(&mut [&mut tokens.into_iter().map(key)])
}

/// The keys of the grams of folded pieces.
fn gram_keys(pieces: &[Piece]) -> Vec<TextKey> {
    let windows = |n| pieces.iter().flat_map(move |piece| piece.bytes.windows(n));
    let hexagrams: Vec<_> = windows(HEXAGRAM).filter_map(hexagram_key).collect();
    // Ids, numbers and addresses are what tells one line of a log from the many that share its words.
    let numeric: Vec<_> = windows(HEXAGRAM).filter(|gram| has_digits(gram)).filter_map(hexagram_key).collect();
    let trigrams: Vec<_> = windows(TRIGRAM).filter_map(trigram_key).collect();
    let short_pieces = pieces.iter().filter(|piece| piece.bytes.len() < HEXAGRAM);
    let short: Vec<_> = short_pieces.flat_map(|piece| piece.bytes.windows(TRIGRAM)).filter_map(trigram_key).collect();

    let of = |analyzer| move |key| TextKey { analyzer, key };
    take_in_turns(&mut [
        &mut spread(&numeric).chain(spread(&hexagrams)).map(of(Analyzer::Hexagrams)),
        &mut spread(&hexagrams).map(of(Analyzer::Hexagrams)),
        &mut spread(&short).chain(spread(&trigrams)).map(of(Analyzer::Trigrams)),
    ])
}

fn has_digits(text: &[u8]) -> bool {
    text.iter().filter(|byte| byte.is_ascii_digit()).count() >= 2
}

/// Every item, some twice, in an order that keeps halving the gaps between those so far.
fn spread(items: &[u64]) -> impl Iterator<Item = u64> {
    let steps = if items.is_empty() { 0 } else { items.len().next_power_of_two() as u64 };
    (0..steps).map(|step| items[((u128::from(step.reverse_bits()) * items.len() as u128) >> u64::BITS) as usize])
}

/// Up to [`MAX_KEYS`] distinct keys: a new one from each source in turn.
fn take_in_turns(sources: &mut [&mut dyn Iterator<Item = TextKey>]) -> Vec<TextKey> {
    let mut keys = Vec::new();
    for _ in 0..MAX_KEYS {
        for source in &mut *sources {
            if keys.len() < MAX_KEYS {
                let new = source.find(|key| !keys.contains(key));
                keys.extend(new);
            }
        }
    }
    keys
}
