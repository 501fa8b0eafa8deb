//! Asks indexes which rows of which files may pass the tests of a predicate.

mod bounds;
mod hits;
mod keys;
mod plan;

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use self::plan::{Probe, SectionKey, address};
use super::asked::{NOT_INDEXED, alternatives_of};
use super::frame::segment_name;
use super::kind::Content;
use super::legacy::{Blocks, Directory};
use super::read::{IndexedFile, PartPlace};
use crate::predicate::{Asks, BoundTest, Condition, LeafTest};
use crate::push::Inbox;
use crate::rows::RowSet;
use crate::{Error, Result};

/// What the sets of granules may take together. Without a limit that would be tests times granules.
const HITS_BYTES: usize = 64 << 20;

/// What an index says of some rows and a test.
#[derive(Debug)]
pub(crate) enum Answer {
    /// Those of the rows that may pass.
    Rows(RowSet),
    /// It cannot tell, and this is why or what would help.
    Unhelpful(&'static str),
    Failed(Error),
}

/// The reading of all that a predicate needs of some files' indexes, in one round where that fits.
#[derive(Default)]
pub(crate) struct Lookup {
    probes: HashMap<SectionKey, Probe>,
    /// For sidecars of format 1, by their directory's address.
    filters: HashMap<usize, (Arc<Directory>, Result<Blocks>)>,
    /// The probes that have more to read, once reading has started.
    unread: Option<Vec<SectionKey>>,
    room: usize,
}

impl Lookup {
    /// Notes the tests that will be put to these files, which have one schema. Call it before reading.
    pub(crate) fn ask<'a>(
        &mut self,
        files: impl IntoIterator<Item = &'a IndexedFile>,
        tests: impl IntoIterator<Item = &'a LeafTest>,
    ) {
        let tests: Vec<_> = tests.into_iter().collect();
        let files = files.into_iter().inspect(|file| {
            if let Some(directory) = &file.opened.legacy {
                let blocks = directory.blocks_for(tests.iter().filter_map(|test| Some((test.leaf, test.bound()?))));
                self.filters.insert(address(directory), (directory.clone(), Ok(blocks)));
            }
        });
        plan::plan(&mut self.probes, files, &tests);
    }

    /// Reads what it can, and says whether that was all. A failure is left for the answers.
    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> bool {
        let unread = self.unread.get_or_insert_with(|| {
            self.room = HITS_BYTES;
            self.probes.keys().copied().collect()
        });
        unread.retain(|key| {
            let Some(Probe { opened, keys, bounds, failure, .. }) = self.probes.get_mut(key) else { return false };
            let (section, source) = (opened.section(key.1), opened.source_of(key.1));
            let is_done = match section.content().is_some_and(Content::has_keys) {
                true => keys.advance(inbox, source, section, &mut self.room),
                false => bounds.advance(inbox, opened, key.1),
            };
            is_done.map_err(|error| *failure = Some(in_segment(error, source))) == Ok(false)
        });
        let mut is_done = unread.is_empty();
        for (_, blocks) in self.filters.values_mut() {
            match blocks.as_mut().map(|blocks| blocks.advance(inbox)) {
                Ok(Ok(has_all)) => is_done &= has_all,
                Ok(Err(error)) => *blocks = Err(error),
                Err(_) => {}
            }
        }
        is_done
    }

    /// Which of a file's `rows` may pass a test that was [asked](Self::ask), once all has been read.
    pub(crate) fn answer(&self, file: &IndexedFile, rows: Range<u64>, test: &LeafTest) -> Answer {
        let mut question = Question { lookup: self, file, rows, leaf: test.leaf, is_unindexed: false, failure: None };
        let bound = match &test.asks {
            Asks::Values(bound) => Some(bound),
            Asks::IsNull | Asks::IsNotNull => None,
        };
        if let Some((directory, bound)) = file.opened.legacy.as_ref().zip(bound.filter(|bound| has_keys(bound))) {
            return question.by_filters(directory, bound);
        }
        let by_keys = bound.and_then(|bound| question.by_values(bound).or_else(|| question.by_text(bound)));
        match (both(by_keys, question.by_bounds(test)), question.failure) {
            (Some(rows), _) if rows.is_empty() => Answer::Rows(rows),
            (Some(rows), None) => Answer::Rows(rows),
            (_, Some(failure)) => Answer::Failed(failure.clone()),
            _ if question.is_unindexed => Answer::Unhelpful(NOT_INDEXED),
            _ => Answer::Unhelpful(match bound {
                Some(bound) if has_keys(bound) => bound.what_would_help(),
                Some(bound) if matches!(bound.condition, Condition::Always) => "no index serves such a test",
                _ => "a bounds index of the column would help",
            }),
        }
    }
}

fn in_segment(error: Error, source: u64) -> Error {
    match segment_name(source) {
        Some(name) => error.context(name),
        None => error,
    }
}

fn has_keys(test: &BoundTest) -> bool {
    test.value_set().is_some() || test.pattern.is_some()
}

/// The rows that two witnesses both keep. `None` knows nothing.
fn both(one: Option<RowSet>, other: Option<RowSet>) -> Option<RowSet> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.intersection(&other)),
        (one, other) => one.or(other),
    }
}

/// Each way of asking gives the rows that may pass, or `None` if it cannot tell.
struct Question<'a> {
    lookup: &'a Lookup,
    file: &'a IndexedFile,
    rows: Range<u64>,
    leaf: usize,
    /// Whether a part that could have told has none of the rows.
    is_unindexed: bool,
    failure: Option<&'a Error>,
}

impl<'a> Question<'a> {
    fn by_values(&mut self, test: &Arc<BoundTest>) -> Option<RowSet> {
        self.by_keys(Content::Values, test, 0, false)
    }

    fn by_text(&mut self, test: &Arc<BoundTest>) -> Option<RowSet> {
        // Finding the alternatives of a list takes work, which only an index of text is worth.
        Content::TEXT.into_iter().find_map(|content| self.file.part(self.leaf, content))?;
        let mut kept: Option<RowSet> = None;
        for (alternative, needs) in alternatives_of(test).iter().enumerate() {
            let by_section = Content::TEXT.map(|content| self.by_keys(content, test, alternative, needs.ignore_case));
            let rows = by_section.into_iter().fold(None, both)?;
            kept = Some(kept.map(|kept| kept.union(&rows)).unwrap_or(rows));
        }
        kept
    }

    fn by_keys(
        &mut self,
        content: Content,
        test: &Arc<BoundTest>,
        alternative: usize,
        ignore_case: bool,
    ) -> Option<RowSet> {
        let (part, probe) = self.probe(content, |probe| probe.sets.contains_key(&address(test)))?;
        let hits = probe.keys.hits(*probe.sets.get(&address(test))?.1.get(alternative)?);
        let granules = self.file.opened.granules_in(part, &self.rows);
        let may_pass = |number, has_unknown_case| hits.contains(number) || ignore_case && has_unknown_case;
        Some(self.kept(granules.map(|(number, granule)| (granule.rows(), may_pass(number, granule.has_unknown_case)))))
    }

    fn by_bounds(&mut self, test: &LeafTest) -> Option<RowSet> {
        if test.bound().is_some_and(|test| matches!(test.condition, Condition::Always)) {
            return None;
        }
        let (part, probe) = self.probe(Content::Bounds, |_| true)?;
        let summaries =
            self.file.opened.granules_in(part, &self.rows).flat_map(|(record, _)| probe.bounds.summaries(record));
        Some(self.kept(summaries.map(|(rows, summary)| (rows.clone(), summary.may_pass(test)))))
    }

    fn by_filters(&self, directory: &Arc<Directory>, test: &BoundTest) -> Answer {
        let blocks = match self.lookup.filters.get(&address(directory)) {
            Some((_, Ok(blocks))) => blocks,
            Some((_, Err(failure))) => return Answer::Failed(failure.clone()),
            None => return Answer::Unhelpful(NOT_INDEXED),
        };
        let (mut groups, mut why_not, mut end) = (Vec::new(), NOT_INDEXED, 0);
        for (row_group, &count) in self.file.row_counts().iter().enumerate() {
            end += count;
            if end > self.rows.start && end - count < self.rows.end {
                match directory.may_match(blocks, (row_group, self.leaf), test) {
                    Ok(may_pass) => groups.push((end - count..end, may_pass)),
                    Err(why) => why_not = why,
                }
            }
        }
        if groups.is_empty() { Answer::Unhelpful(why_not) } else { Answer::Rows(self.kept(groups.into_iter())) }
    }

    /// The file's part with this content, and what was read of its section, if that can serve.
    fn probe(&mut self, content: Content, serves: impl Fn(&Probe) -> bool) -> Option<(&'a PartPlace, &'a Probe)> {
        let part = self.file.part(self.leaf, content)?;
        let probe =
            self.lookup.probes.get(&(address(&self.file.opened), part.section)).filter(|probe| serves(probe))?;
        let is_unindexed = self.file.opened.granules_in(part, &self.rows).next().is_none();
        self.is_unindexed |= is_unindexed;
        self.failure = self.failure.or(probe.failure.as_ref());
        (!is_unindexed && probe.failure.is_none()).then_some((part, probe))
    }

    /// The rows, less those of the granules that cannot pass.
    fn kept(&self, granules: impl Iterator<Item = (Range<u64>, bool)>) -> RowSet {
        let (mut start, end) = (self.rows.start, self.rows.end);
        let ruled_out =
            granules.filter(|(_, may_pass)| !may_pass).map(|(rows, _)| rows).chain(std::iter::once(end..end));
        ruled_out
            .map(|rows| {
                let before = start..rows.start.min(end);
                start = start.max(rows.end);
                before
            })
            .collect()
    }
}
