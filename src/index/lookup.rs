//! Turns a test into keys of a sidecar, reads the stripes that they select, and probes them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::slice;

use super::directory::{Content, Directory};
use super::pages::Pages;
use crate::Result;
use crate::predicate::BoundTest;
use crate::push::Inbox;
use crate::sbbf::block_contains;
use crate::text::TextNeeds;

/// Each key costs a read, and more than this many of one kind add little.
const MAX_KEYS_PER_SECTION: usize = 64;
const TEXT: [Content; 3] = [Content::Tokens, Content::Trigrams, Content::Octagrams];

/// What one row group's filters must hold for it to match a test.
pub(crate) struct Query<'a> {
    row_group: usize,
    keys: Keys<'a>,
}

enum Keys<'a> {
    AnyValue {
        section: usize,
        hashes: &'a [u64],
    },
    /// All that one of the alternatives needs of those sections, in the order of `TEXT`, that exist.
    AnyText {
        sections: [Option<usize>; 3],
        alternatives: &'a [TextNeeds],
    },
}

impl Directory {
    /// The query that may rule a chunk out, or why there is none. `points` are those that its bounds allow.
    pub(crate) fn query<'a>(
        &self,
        row_group: usize,
        leaf: usize,
        test: &'a BoundTest,
        points: Range<usize>,
    ) -> Result<Query<'a>, &'static str> {
        let chunk = |section: usize| self.stored.sections[section].chunks[row_group];
        let indexed = |content| self.find(leaf, content).filter(|&section| chunk(section).is_some());
        if let Some((set, section)) = test.value_set().zip(indexed(Content::Values)) {
            return Ok(Query::any_value(section, row_group, set.index_hashes(points)));
        }

        let sections = TEXT.map(indexed);
        if sections == [None; 3] {
            let unindexed = |content| self.find(leaf, content).is_some_and(|section| chunk(section).is_none());
            let was_tried = [Content::Values, Content::Tokens, Content::Trigrams].into_iter().any(unindexed);
            return Err(if was_tried { "this chunk is not indexed" } else { test.what_would_help() });
        }
        let alternatives = match &test.pattern {
            Some(Ok(needs)) => slice::from_ref(needs),
            _ => &test.needs_of_points().ok_or(test.what_would_help())?[points],
        };
        if alternatives.iter().any(|needs| keys_of(sections, needs).all(|(_, hashes)| hashes.is_empty())) {
            return Err(test.what_would_help());
        }
        let may_fold =
            sections.into_iter().flatten().any(|section| chunk(section).is_none_or(|chunk| chunk.folds_to_ascii));
        if may_fold && alternatives.iter().any(|needs| needs.ignore_case) {
            return Err("the chunk holds a letter, such as ß, that matches ASCII letters when case is ignored");
        }
        Ok(Query { row_group, keys: Keys::AnyText { sections, alternatives } })
    }
}

/// Each section with the hashes that it must hold.
fn keys_of(sections: [Option<usize>; 3], needs: &TextNeeds) -> impl Iterator<Item = (usize, &[u64])> {
    let hashes =
        [&needs.tokens, &needs.trigrams, &needs.octagrams].map(|all| &all[..all.len().min(MAX_KEYS_PER_SECTION)]);
    sections.into_iter().zip(hashes).filter_map(|(section, hashes)| Some((section?, hashes)))
}

impl<'a> Query<'a> {
    pub(super) fn any_value(section: usize, row_group: usize, hashes: &'a [u64]) -> Self {
        Self { row_group, keys: Keys::AnyValue { section, hashes } }
    }

    fn for_each_section(&self, mut visit: impl FnMut(usize, &[u64])) {
        match self.keys {
            Keys::AnyValue { section, hashes } => visit(section, hashes),
            Keys::AnyText { sections, alternatives } => {
                alternatives
                    .iter()
                    .flat_map(|needs| keys_of(sections, needs))
                    .for_each(|(section, hashes)| visit(section, hashes));
            }
        }
    }

    pub(super) fn may_match(&self, directory: &Directory, pages: &Pages) -> bool {
        let may_hold = |section: usize, hash: u64| {
            directory.stored.sections[section].chunks[self.row_group].is_none()
                || directory.stripes[section]
                    .block_of(hash, self.row_group)
                    .is_some_and(|block| pages.block(block).is_none_or(|block| block_contains(block, hash)))
        };
        match self.keys {
            Keys::AnyValue { section, hashes } => hashes.iter().any(|&hash| may_hold(section, hash)),
            Keys::AnyText { sections, alternatives } => alternatives.iter().any(|needs| {
                keys_of(sections, needs).all(|(section, hashes)| hashes.iter().all(|&hash| may_hold(section, hash)))
            }),
        }
    }
}

/// The reading of the pages that some queries need.
pub(crate) struct Lookup {
    directory: Directory,
    pages: Pages,
}

impl Lookup {
    /// Plans one range for each stripe that a key selects, from the first row group that asks to the last.
    pub(crate) fn new(directory: Directory, source: u64, queries: &[Query<'_>]) -> Self {
        let mut spans: BTreeMap<(usize, u64), Range<u64>> = BTreeMap::new();
        for query in queries {
            query.for_each_section(|section, hashes| {
                let stripes = &directory.stripes[section];
                let want = |stripe| {
                    let slot = stripes.slot(stripe, query.row_group);
                    if !slot.is_empty() {
                        let span = spans.entry((section, stripe)).or_insert(slot.clone());
                        *span = span.start.min(slot.start)..span.end.max(slot.end);
                    }
                };
                // A join's keys select every stripe, and walking them for each row group would take long.
                if hashes.len() as u64 >= 2 * stripes.count() {
                    (0..stripes.count()).for_each(want);
                } else {
                    hashes.iter().map(|&hash| stripes.stripe_of(hash)).for_each(want);
                }
            });
        }
        Self { pages: directory.pages_holding(source, spans.into_values()), directory }
    }

    /// Reads what it can, and says whether that was all.
    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Result<bool> {
        self.pages.advance(inbox)
    }

    pub(crate) fn directory(&self) -> &Directory {
        &self.directory
    }

    pub(crate) fn may_match(&self, query: &Query<'_>) -> bool {
        query.may_match(&self.directory, &self.pages)
    }
}
