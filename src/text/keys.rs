//! Turns the values of a granule into the keys that an index stores of it.

use super::analyzer::{Analyzer, token_key};
use super::case::Folder;
use super::grams::Grams;
use super::repeats::Repeats;
use super::scanner::{Batch, Scanner, TokenSink};
use crate::values::BinaryView;
use crate::{Result, memory};

/// The most characters such as `ß` in one word whose tokens are listed. Their number grows with the square of this.
const MAX_JOINS: usize = 16;
/// Fewer token keys than this take too little memory to be worth sorting before the granule ends.
const UNTIDY: usize = 1 << 18;

/// Gathers the keys of one granule after another.
#[derive(Debug)]
pub(crate) struct KeyCollector {
    tokens: Option<(Scanner, TokenKeys)>,
    wants_grams: bool,
    grams: Option<(Grams, Repeats)>,
    folder: Folder,
    has_unknown_case: bool,
    /// The last granule's keys, by analyzer.
    finished: [Vec<u64>; 3],
}

/// The keys of one granule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GranuleKeys<'a> {
    keys: &'a [Vec<u64>; 3],
    has_unknown_case: bool,
}

impl<'a> GranuleKeys<'a> {
    /// Sorted and distinct.
    pub(crate) fn keys(&self, analyzer: Analyzer) -> &'a [u64] {
        &self.keys[analyzer as usize]
    }

    /// Whether a pattern that ignores case may match although its keys are absent.
    pub(crate) fn has_unknown_case(&self) -> bool {
        self.has_unknown_case
    }
}

impl KeyCollector {
    /// Gathers tokens, grams or both. What is not asked for stays empty.
    pub(crate) fn new(tokens: bool, substrings: bool) -> Self {
        Self {
            tokens: tokens.then(|| (Scanner::new(), TokenKeys::default())),
            wants_grams: substrings,
            grams: None,
            folder: Folder::default(),
            has_unknown_case: false,
            finished: Default::default(),
        }
    }

    /// Adds the values that are not null. After an error, some of them may be missing.
    pub(crate) fn add_view(&mut self, view: &BinaryView<'_>) -> Result<()> {
        if let Some((scanner, keys)) = &mut self.tokens {
            let is_ascii = scanner.scan_view(view, keys)?;
            if is_ascii && !self.wants_grams {
                return Ok(());
            }
        }
        if self.wants_grams && self.grams.is_none() {
            self.grams = Some((Grams::new()?, Repeats::new()));
        }
        view.try_for_each_value(|value| {
            let is_repeat = self.grams.as_mut().is_some_and(|(_, repeats)| repeats.is_repeat(value));
            match &mut self.grams {
                _ if is_repeat => Ok(()),
                _ if !value.is_ascii() => self.add_folded(value),
                Some((grams, _)) => grams.add(value),
                None => Ok(()),
            }
        })
    }

    /// The keys of all that was added since the last call.
    pub(crate) fn finish_granule(&mut self) -> Result<GranuleKeys<'_>> {
        self.finished.iter_mut().for_each(Vec::clear);
        let [tokens, trigrams, hexagrams] = &mut self.finished;
        if let Some((scanner, keys)) = &mut self.tokens {
            scanner.forget();
            keys.tidy();
            keys.tidy_count = 0;
            std::mem::swap(tokens, &mut keys.keys);
        }
        if let Some((grams, repeats)) = &mut self.grams {
            repeats.forget();
            grams.finish(trigrams, hexagrams)?;
        }
        Ok(GranuleKeys { keys: &self.finished, has_unknown_case: std::mem::take(&mut self.has_unknown_case) })
    }

    fn add_folded(&mut self, value: &[u8]) -> Result<()> {
        let (folded, findings) = self.folder.fold(value)?;
        self.has_unknown_case |= findings.unknown_case();
        if let Some((grams, _)) = &mut self.grams {
            grams.add(folded)?;
        }
        if let Some((_, keys)) = self.tokens.as_mut().filter(|_| findings.joins_tokens()) {
            self.has_unknown_case |= !add_joined_tokens(value, &mut self.folder, keys)?;
        }
        Ok(())
    }
}

/// Adds the tokens that a value has once case is folded. One engine reads `ß` as `ss` where another leaves it to
/// separate tokens, so a token may start or end on either side of each such character. Says whether all were added.
fn add_joined_tokens(value: &[u8], folder: &mut Folder, keys: &mut TokenKeys) -> Result<bool> {
    let (mut word, mut cuts, mut is_complete) = (Vec::new(), Vec::new(), true);
    let chars = value.utf8_chunks().flat_map(|chunk| chunk.valid().chars().chain([' ']));
    for folded in chars.map(|c| *folder.fold_char(c)) {
        let cut = |cuts: &mut Vec<usize>, at: usize| {
            if folded.findings.joins_tokens() && cuts.len() <= 2 * MAX_JOINS {
                cuts.push(at);
            }
        };
        cut(&mut cuts, word.len());
        for &byte in folded.as_bytes() {
            if byte.is_ascii_alphanumeric() {
                memory::push(&mut word, byte)?;
                continue;
            }
            if cuts.len() > 2 * MAX_JOINS {
                is_complete = false;
            } else if !cuts.is_empty() {
                cuts.insert(0, 0);
                cuts.push(word.len());
                cuts.dedup();
                for (index, &start) in cuts.iter().enumerate() {
                    cuts[index + 1..].iter().try_for_each(|&end| keys.push(token_key(&word[start..end])))?;
                }
            }
            word.clear();
            cuts.clear();
        }
        cut(&mut cuts, word.len());
    }
    Ok(is_complete)
}

/// Token keys, some more than once.
#[derive(Debug, Default)]
struct TokenKeys {
    keys: Vec<u64>,
    /// How many there were when repeats were last dropped.
    tidy_count: usize,
}

impl TokenKeys {
    #[inline]
    fn push(&mut self, key: u64) -> Result<()> {
        if self.keys.len() >= UNTIDY.max(4 * self.tidy_count) {
            self.tidy();
        }
        memory::push(&mut self.keys, key)
    }

    #[cold]
    fn tidy(&mut self) {
        self.keys.sort_unstable();
        self.keys.dedup();
        self.tidy_count = self.keys.len();
    }
}

impl TokenSink for TokenKeys {
    fn take(&mut self, batch: Batch<'_>) -> Result<()> {
        batch.tokens().try_for_each(|token| self.push(token_key(token)))
    }
}

#[cfg(test)]
mod tests;
