//! Gathers the distinct trigrams and hexagrams of a granule.

use super::analyzer::{GRAM_KEY_BITS, Window, gram_key};
use crate::{Result, memory};

/// Bytes of text that are handled at a time, so that they stay in the first-level cache.
const CHUNK: usize = 2048;
/// Stands around each value. No gram that is indexed reaches across it, so the order of the values does not matter.
const BETWEEN_VALUES: &[u8] = b"   ";

#[derive(Debug)]
pub(super) struct Grams {
    /// Text whose grams are not gathered yet. Its ASCII letters may be in either case.
    pending: Vec<u8>,
    trigrams: KeySet,
    hexagrams: KeySet,
}

impl Grams {
    pub(super) fn new() -> Result<Self> {
        let mut pending = memory::with_capacity(2 * CHUNK + 2 * Window::BYTES)?;
        pending.extend(BETWEEN_VALUES);
        Ok(Self { pending, trigrams: KeySet::new()?, hexagrams: KeySet::new()? })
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
            self.pending.extend_from_slice(&[b' '; Window::BYTES - BETWEEN_VALUES.len()]);
            self.gather()?;
            self.pending.truncate(BETWEEN_VALUES.len());
        }
        self.trigrams.drain_sorted(trigrams)?;
        self.hexagrams.drain_sorted(hexagrams)
    }

    /// Gathers the grams of each whole window, and leaves the bytes at which none starts.
    fn gather(&mut self) -> Result<()> {
        self.pending.make_ascii_lowercase();
        let windows = self.pending.windows(Window::BYTES).map(|bytes| Window::new(bytes.as_chunks().0[0]));
        let count = windows.len();
        self.trigrams.insert(windows.clone().map(|window| (window.trigram(), true)))?;
        self.hexagrams.insert(windows.map(|window| (window.hexagram(), window.has_hexagram())))?;
        self.pending.drain(..count);
        Ok(())
    }
}

/// A set of numbers of [`GRAM_KEY_BITS`]. Emptying it takes time by its members, not by its bitmap.
#[derive(Debug)]
struct KeySet {
    bitmap: Vec<u64>,
    members: Vec<u32>,
}

impl KeySet {
    const WORDS: usize = 1 << (GRAM_KEY_BITS - 6);

    fn new() -> Result<Self> {
        Ok(Self { bitmap: memory::filled(0, Self::WORDS)?, members: Vec::new() })
    }

    /// Inserts the keys that are wanted, without a branch on any.
    #[inline(always)]
    fn insert(&mut self, keys: impl ExactSizeIterator<Item = (u32, bool)>) -> Result<()> {
        let mut count = self.members.len();
        memory::reserve(&mut self.members, keys.len())?;
        self.members.resize(count + keys.len(), 0);
        let (bitmap, members) = (&mut self.bitmap[..Self::WORDS], &mut self.members[..]);
        for (key, is_wanted) in keys {
            let (word, bit) = (&mut bitmap[key as usize / 64 % Self::WORDS], u64::from(is_wanted) << (key % 64));
            members[count] = key;
            count += usize::from(!*word & bit != 0);
            *word |= bit;
        }
        self.members.truncate(count);
        Ok(())
    }

    fn drain_sorted(&mut self, keys: &mut Vec<u64>) -> Result<()> {
        self.members.sort_unstable();
        memory::reserve(keys, self.members.len())?;
        for key in self.members.drain(..) {
            self.bitmap[key as usize / 64] = 0;
            keys.push(gram_key(key));
        }
        Ok(())
    }
}
