//! Awkward text for the tests, and an index of one granule that has no false positives.

use rand::prelude::*;

use super::analyzer::Analyzer;
use super::keys::KeyCollector;
use super::needs::{TextKey, TextNeeds};
use crate::values::BinaryView;

const PIECES: &str = "a|k|K|ss|S|fi|i|I|7|Task|classifier|0123456789abcdef0| | |  |/|.|-|\n|\0|é|É|日本|Ошибка|Σ|ς|ΟΔΟΣ|\
    ß|ẞ|\u{212a}|ſ|ﬁ|İ|ı|\u{307}|ŉ|ǰ|ẚ|ΐ|ᾳ|ǅ|Ⱥ|𐐀|😀|\u{fffd}";

pub(super) fn random_text(rng: &mut StdRng) -> String {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let piece = |rng: &mut StdRng| match rng.random_range(0..200) {
        0 => rng.random::<char>().to_string(),
        1..8 => rng.random_range('\u{80}'..'\u{2200}').to_string(),
        _ => pieces.choose(rng).unwrap().to_string(),
    };
    (0..rng.random_range(0..12)).map(|_| piece(rng)).collect()
}

/// Half of them are not UTF-8.
pub(super) fn random_bytes(rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = random_text(rng).into_bytes();
    while rng.random() {
        let at = rng.random_range(0..=bytes.len());
        let end = if rng.random() { at } else { bytes.len().min(at + 1) };
        let new = rng.random_bool(0.7).then(|| rng.random_range(0x80..=0xff));
        bytes.splice(at..end, new);
    }
    bytes
}

pub(super) struct Granule {
    collector: KeyCollector,
    keys: [Vec<u64>; 3],
    has_unknown_case: bool,
    probes: [usize; 3],
}

impl Granule {
    pub(super) fn new() -> Self {
        Self {
            collector: KeyCollector::new(true, true),
            keys: Default::default(),
            has_unknown_case: false,
            probes: [0; 3],
        }
    }

    /// Replaces what it holds.
    pub(super) fn fill(&mut self, values: &[&[u8]]) {
        self.collector.add_view(&BinaryView::from_slices(values, None).unwrap()).unwrap();
        let granule = self.collector.finish_granule().unwrap();
        self.keys = Analyzer::ALL.map(|analyzer| granule.keys(analyzer).to_vec());
        self.has_unknown_case = granule.has_unknown_case();
    }

    pub(super) fn holds(&mut self, key: &TextKey) -> bool {
        self.probes[key.analyzer as usize] += 1;
        self.keys[key.analyzer as usize].binary_search(&key.key).is_ok()
    }

    pub(super) fn may_match(&mut self, needs: &TextNeeds) -> bool {
        needs.ignore_case && self.has_unknown_case || needs.keys().iter().all(|key| self.holds(key))
    }

    /// Guards against a test that passes because nothing was required.
    pub(super) fn assert_probed(&self, at_least: usize) {
        assert!(self.probes.iter().all(|&count| count >= at_least), "{:?}", self.probes);
    }
}
