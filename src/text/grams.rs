//! Gathers the distinct trigrams and hexagrams of a granule.

use super::analyzer::{HEXAGRAM, TRIGRAM, hash_hexagram, hash_trigram, is_indexed, trigram};
use super::kernels::vectorized;
use super::key_set::{KeySet, NUMBERS};
use crate::sbbf::Kernel;
use crate::{Result, memory};

/// Bytes of text that are handled at a time, so that they and their grams stay in the first-level cache.
const CHUNK: usize = 1024;
const MAX_PLACES: usize = 2 * CHUNK + HEXAGRAM;
/// Stands around each value. No gram that is indexed reaches across it, so the order of the values does not matter.
const BETWEEN_VALUES: &[u8] = b"   ";

#[derive(Debug)]
pub(super) struct Grams {
    kernel: Kernel,
    /// Text whose grams are not gathered yet. Its ASCII letters may be in either case.
    pending: Vec<u8>,
    /// The trigram and the hexagram's hash at each place of that text.
    by_place: [Vec<u32>; 2],
    /// Whether that hexagram is indexed.
    indexed: Vec<bool>,
    trigrams: Trigrams,
    hexagrams: KeySet,
}

impl Grams {
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            kernel: Kernel::active()?,
            pending: BETWEEN_VALUES.to_vec(),
            by_place: [(); 2].map(|()| vec![0; MAX_PLACES]),
            indexed: vec![false; MAX_PLACES],
            trigrams: Trigrams { seen: vec![0; NUMBERS / 32], members: Vec::new() },
            hexagrams: KeySet::default(),
        })
    }

    /// Adds a value that is folded, or all ASCII.
    #[inline]
    pub(super) fn add(&mut self, value: &[u8]) -> Result<()> {
        for piece in value.chunks(CHUNK) {
            if self.pending.len() >= CHUNK {
                self.gather()?;
            }
            self.pending.extend_from_slice(piece);
        }
        if !value.is_empty() {
            self.pending.extend_from_slice(BETWEEN_VALUES);
        }
        Ok(())
    }

    /// Moves the keys out, sorted.
    pub(super) fn finish(&mut self, trigrams: &mut Vec<u64>, hexagrams: &mut Vec<u64>) -> Result<()> {
        if self.pending.len() > BETWEEN_VALUES.len() {
            self.pending.extend_from_slice(BETWEEN_VALUES);
            self.gather()?;
            self.pending.truncate(BETWEEN_VALUES.len());
        }
        self.hexagrams.drain(self.kernel, hexagrams)?;
        for member in &mut self.trigrams.members {
            self.trigrams.seen[Trigrams::place(*member) as usize / 32] = 0;
            *member = hash_trigram(*member);
        }
        // That set is empty now, so it can sort these.
        self.hexagrams.insert(&self.trigrams.members);
        self.trigrams.members.clear();
        self.hexagrams.drain(self.kernel, trigrams)
    }

    /// Gathers the grams at each place where a hexagram starts, and leaves the bytes after the last.
    #[inline(never)]
    fn gather(&mut self) -> Result<()> {
        let Self { kernel, pending, by_place: [trigrams, hexagrams], indexed, .. } = self;
        let count = pending.len() - (HEXAGRAM - 1);
        memory::reserve(&mut self.trigrams.members, count)?;
        vectorized(
            *kernel,
            #[inline(always)]
            || {
                pending.make_ascii_lowercase();
                let bytes = pending.iter().zip(&pending[1..]).zip(&pending[2..]);
                for (place, ((&a, &b), &c)) in trigrams.iter_mut().zip(bytes) {
                    *place = trigram([a, b, c]);
                }
                let from = |at: usize| &pending[at..][..count];
                let (a, b, c, d, e, f) = (from(0), from(1), from(2), from(3), from(4), from(5));
                for (at, place) in indexed[..count].iter_mut().enumerate() {
                    *place = is_indexed(&[a[at], b[at], c[at], d[at], e[at], f[at]]);
                }
                let halves = trigrams[..count].iter().zip(&trigrams[TRIGRAM..]);
                for ((place, &is_indexed), (&first, &second)) in hexagrams.iter_mut().zip(&*indexed).zip(halves) {
                    *place = KeySet::only_if(is_indexed, hash_hexagram(first, second));
                }
                self.hexagrams.insert(&hexagrams[..count]);
                self.trigrams.insert(&trigrams[..count], hexagrams);
            },
        );
        pending.drain(..count);
        Ok(())
    }
}

/// Distinct trigrams.
#[derive(Debug)]
struct Trigrams {
    /// A bit for each, at its [`Self::place`].
    seen: Vec<u32>,
    members: Vec<u32>,
}

impl Trigrams {
    /// Gathers the low five bits of each byte, so that the trigrams of one script lie in a few pages and stay in the
    /// cache. The pages are scrambled, so that their busy lines fall in different sets of it.
    #[inline(always)]
    fn place(trigram: u32) -> u32 {
        let low = trigram & 0x1f | trigram >> 3 & 0x3e0 | trigram >> 6 & 0x7c00;
        let page = trigram >> 5 & 0x7 | trigram >> 10 & 0x38 | trigram >> 15 & 0x1c0;
        page << 15 | (low ^ page.wrapping_mul(0x2600) & 0x7e00)
    }

    /// `places` is room to work in.
    #[inline(always)]
    fn insert(&mut self, trigrams: &[u32], places: &mut [u32]) {
        for (place, &trigram) in places.iter_mut().zip(trigrams) {
            *place = Self::place(trigram);
        }
        let seen = &mut self.seen[..NUMBERS / 32];
        for (&place, trigram) in places.iter().zip(trigrams) {
            let word = &mut seen[place as usize % NUMBERS / 32];
            // Few are new, so this is well predicted.
            if *word >> (place % 32) & 1 == 0 {
                *word |= 1 << (place % 32);
                self.members.push(*trigram);
            }
        }
    }
}
