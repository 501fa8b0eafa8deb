//! Turns a test into such a sidecar's keys, reads the stripes that they select, and probes them.

use std::collections::BTreeSet;

use super::blocks::Blocks;
use super::directory::{Content, Directory};
use crate::index::asked::{NOT_INDEXED, alternatives_of, values_of};
use crate::predicate::BoundTest;
use crate::sbbf::block_contains;
use crate::text::TextNeeds;

/// Each key costs a read, and more than this many of one kind add little.
const MAX_KEYS_PER_SECTION: usize = 64;
const TEXT: [Content; 3] = [Content::Tokens, Content::Trigrams, Content::Octagrams];

impl Directory {
    /// The reading of the stripes that these tests of leaves select.
    pub(crate) fn blocks_for<'a>(&self, tests: impl Iterator<Item = (usize, &'a BoundTest)>) -> Blocks {
        let mut stripes = BTreeSet::new();
        let mut want = |(section, hashes): (usize, &[u64])| {
            let layout = &self.stripes[section];
            // A join's keys select every stripe, and to walk them all would take long.
            if hashes.len() as u64 >= 2 * layout.count() {
                stripes.extend((0..layout.count()).map(|stripe| (section, stripe)));
            } else {
                stripes.extend(hashes.iter().map(|&hash| (section, layout.stripe_of(hash))));
            }
        };
        for (leaf, test) in tests {
            match self.find(leaf, Content::Values).zip(values_of(test)) {
                Some(values) => want(values),
                None => alternatives_of(test).iter().flat_map(|needs| self.keys_of(leaf, needs)).for_each(&mut want),
            }
        }
        self.blocks(stripes.into_iter().map(|(section, stripe)| self.stripes[section].stripe(stripe)))
    }

    /// Whether a chunk may hold a value that passes `test`, or why this sidecar cannot tell.
    pub(crate) fn may_match(
        &self,
        blocks: &Blocks,
        (row_group, leaf): (usize, usize),
        test: &BoundTest,
    ) -> Result<bool, &'static str> {
        if let Some((section, hashes)) = self.find(leaf, Content::Values).zip(values_of(test)) {
            self.chunk(section, row_group).ok_or(NOT_INDEXED)?;
            return Ok(hashes.iter().any(|&hash| self.may_hold(blocks, section, row_group, hash)));
        }
        let alternatives = alternatives_of(test);
        if alternatives.is_empty()
            || alternatives.iter().any(|needs| self.keys_of(leaf, needs).all(|keys| keys.1.is_empty()))
        {
            return Err(test.what_would_help());
        }
        for section in TEXT.into_iter().filter_map(|content| self.find(leaf, content)) {
            let chunk = self.chunk(section, row_group).ok_or(NOT_INDEXED)?;
            if chunk.folds_to_ascii && alternatives.iter().any(|needs| needs.ignore_case) {
                return Err("the chunk holds a letter, such as ß, that matches ASCII letters when case is ignored");
            }
        }
        Ok(alternatives.iter().any(|needs| self.may_hold_text(blocks, row_group, leaf, needs)))
    }

    /// Whether a prune would find the value with this hash in a chunk.
    pub(crate) fn may_hold_value(&self, blocks: &Blocks, row_group: usize, leaf: usize, hash: u64) -> bool {
        self.find(leaf, Content::Values).is_none_or(|section| self.may_hold(blocks, section, row_group, hash))
    }

    /// The same for what a pattern needs.
    pub(crate) fn may_hold_text(&self, blocks: &Blocks, row_group: usize, leaf: usize, needs: &TextNeeds) -> bool {
        let mut keys = self.keys_of(leaf, needs);
        keys.all(|(section, hashes)| hashes.iter().all(|&hash| self.may_hold(blocks, section, row_group, hash)))
    }

    /// Each of a leaf's text sections, with the hashes that it must hold.
    fn keys_of<'a>(&self, leaf: usize, needs: &'a TextNeeds) -> impl Iterator<Item = (usize, &'a [u64])> {
        let keys = needs.legacy();
        let hashes =
            [&keys.tokens, &keys.trigrams, &keys.octagrams].map(|all| &all[..all.len().min(MAX_KEYS_PER_SECTION)]);
        TEXT.into_iter().zip(hashes).filter_map(move |(content, hashes)| Some((self.find(leaf, content)?, hashes)))
    }

    fn may_hold(&self, blocks: &Blocks, section: usize, row_group: usize, hash: u64) -> bool {
        let passes = |block| blocks.block(block).is_none_or(|block| block_contains(block, hash));
        self.chunk(section, row_group).is_none() || self.stripes[section].block_of(hash, row_group).is_some_and(passes)
    }
}
