//! Works out what to read of each section, for the tests of a predicate and any number of files.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::bounds::BoundsProbe;
use super::keys::{Holds, KeyProbe};
use crate::Error;
use crate::index::asked::{alternatives_of, values_of};
use crate::index::kind::Content;
use crate::index::read::{IndexedFile, Opened, PartPlace, SectionId};
use crate::predicate::{Asks, BoundTest, Condition, LeafTest};
use crate::text::TextNeeds;

/// Each key of text costs a read in each segment. The patterns of a predicate share this many, but each gets a few.
const TEXT_KEYS: usize = 32;
const LEAST_KEYS_PER_PATTERN: usize = 6;
/// The strings of an IN list select most buckets anyway, and each has to rule out far more than a pattern does.
const KEYS_PER_STRING: usize = 16;

/// An open index, by its address, and one of its sections.
pub(super) type SectionKey = (usize, SectionId);

pub(super) fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

/// What is read of one section.
pub(super) struct Probe {
    pub(super) opened: Arc<Opened>,
    pub(super) keys: KeyProbe,
    /// By a test's address: the test, which that keeps alive, and the set of each of its alternatives.
    pub(super) sets: HashMap<usize, (Arc<BoundTest>, Vec<usize>)>,
    pub(super) bounds: BoundsProbe,
    pub(super) failure: Option<Error>,
}

/// Which of [`Content::TEXT`] a leaf has in a file.
type TextContents = [bool; 3];

/// Adds to `probes` what `tests` need for `files`, which have one schema.
pub(super) fn plan<'a>(
    probes: &mut HashMap<SectionKey, Probe>,
    files: impl Iterator<Item = &'a IndexedFile>,
    tests: &[&LeafTest],
) {
    let mut by_leaf: HashMap<usize, (Vec<&Arc<BoundTest>>, bool)> = HashMap::new();
    for test in tests {
        let (bound, wants_bounds) = by_leaf.entry(test.leaf).or_default();
        *wants_bounds |= test.bound().is_none_or(|test| !matches!(test.condition, Condition::Always));
        if let Asks::Values(test) = &test.asks {
            bound.push(test);
        }
    }

    let (mut planned, mut key_counts) = (HashSet::new(), HashMap::new());
    for (file, part) in files.flat_map(|file| file.parts().iter().map(move |part| (file, part))) {
        let Some((tests, wants_bounds)) = by_leaf.get(&part.leaf) else { continue };
        let has = |content| file.part(part.leaf, content).is_some();
        let key = (address(&file.opened), part.section);
        match part.content {
            Content::Bounds if *wants_bounds => probe(probes, file, part).bounds.want(file.number, part),
            Content::Bounds | Content::Pages => {}
            Content::Values if planned.insert((key, part.leaf, true, [false; 3])) => {
                for (test, keys) in tests.iter().filter_map(|test| Some((*test, values_of(test)?))) {
                    probe(probes, file, part).want(test, |probe| vec![probe.want_values(test, keys)]);
                }
            }
            Content::Values => {}
            text if planned.insert((key, part.leaf, has(Content::Values), Content::TEXT.map(has))) => {
                let contents = Content::TEXT.map(has);
                let per_pattern = *key_counts.entry(contents).or_insert_with(|| {
                    let tests = by_leaf.values().flat_map(|(tests, _)| tests).filter(|test| test.value_set().is_none());
                    keys_per_pattern(&tests.flat_map(|test| alternatives_of(test)).collect::<Vec<_>>(), contents)
                });
                for test in tests.iter().filter(|test| !(has(Content::Values) && values_of(test).is_some())) {
                    want_text(probe(probes, file, part), test, text, contents, per_pattern);
                }
            }
            _ => {}
        }
    }
}

fn probe<'a>(probes: &'a mut HashMap<SectionKey, Probe>, file: &IndexedFile, part: &PartPlace) -> &'a mut Probe {
    probes.entry((address(&file.opened), part.section)).or_insert_with(|| {
        let (keys, sets, bounds, failure) = Default::default();
        Probe { opened: file.opened.clone(), keys, sets, bounds, failure }
    })
}

impl Probe {
    fn want(&mut self, test: &Arc<BoundTest>, sets: impl FnOnce(&mut KeyProbe) -> Vec<usize>) {
        self.sets.entry(address(test)).or_insert_with(|| (test.clone(), sets(&mut self.keys)));
    }
}

fn want_text(probe: &mut Probe, test: &Arc<BoundTest>, content: Content, contents: TextContents, per_pattern: usize) {
    let alternatives = alternatives_of(test);
    if alternatives.is_empty() || alternatives.iter().any(|needs| usable_keys(needs, contents).next().is_none()) {
        return;
    }
    let count = if alternatives.len() > 1 { KEYS_PER_STRING } else { per_pattern };
    let of_section = |needs| usable_keys(needs, contents).take(count).filter(|key| key.0 == content).map(|key| key.1);
    probe.want(test, |keys| {
        alternatives.iter().map(|needs| keys.want(Holds::EveryKey, of_section(needs).collect())).collect()
    });
}

/// The best first.
fn usable_keys(needs: &TextNeeds, contents: TextContents) -> impl Iterator<Item = (Content, u64)> {
    needs.keys().iter().filter_map(move |key| {
        let mut held = Content::TEXT.into_iter().zip(contents).filter(|&(_, is_held)| is_held);
        held.find(|(content, _)| content.analyzer() == Some(key.analyzer)).map(|(content, _)| (content, key.key))
    })
}

/// The most keys that each pattern can have within the budget. A key that several need counts once.
fn keys_per_pattern(patterns: &[&TextNeeds], contents: TextContents) -> usize {
    let (mut each, mut distinct) =
        (Vec::from_iter(patterns.iter().map(|needs| usable_keys(needs, contents))), HashSet::new());
    let fits = |_: &usize| {
        distinct.extend(each.iter_mut().filter_map(Iterator::next));
        distinct.len() <= TEXT_KEYS
    };
    (0..TEXT_KEYS).take_while(fits).count().max(LEAST_KEYS_PER_PATTERN)
}
