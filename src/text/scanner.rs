//! Tokenizes text in bulk, and drops most repeats before they are hashed.
//!
//! Values are copied end to end into a chunk that stays in the first-level cache, and each pass then runs over
//! the whole chunk. The passes avoid branching on the text, since a mispredicted branch costs more than a token
//! does. They index modulo an array's size where the index is known to be smaller, to spare the bounds check.

use std::fmt;

use super::kernels::{self, BLOCK};
use super::tokens::{leading_run, trailing_run};
use crate::sbbf::Kernel;
use crate::values::BinaryView;
use crate::{Result, memory};

const CHUNK: usize = 4096;
/// Room for the tokens of a chunk, each of which is followed by a separator. A power of two.
const MAX_TOKENS: usize = CHUNK / 2;
/// Slots for recent tokens of up to 7 bytes, and for those of 8 to 15.
const SHORT_SLOTS: usize = 4096;
const MEDIUM_SLOTS: usize = 512;

/// Bit 5 of each byte. In folded text it is set in letters and digits, and separators are 0.
const IN_TOKEN: u64 = 0x2020_2020_2020_2020;

/// Takes the tokens that a scanner finds.
pub(super) trait TokenSink {
    fn take(&mut self, batch: Batch<'_>) -> Result<()>;
}

/// Lower-cased tokens, in no order.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    text: &'a [u8],
    places: &'a [Place],
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) fn tokens(self) -> impl Iterator<Item = &'a [u8]> {
        self.places.iter().map(move |place| &self.text[place.start as usize..][..place.length])
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    start: u16,
    length: usize,
}

/// Gives one sink every distinct token at least once.
pub(super) struct Scanner {
    buffers: Option<Box<Buffers>>,
}

impl fmt::Debug for Scanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").finish_non_exhaustive()
    }
}

impl Scanner {
    pub(super) fn new() -> Self {
        Self { buffers: None }
    }

    /// Makes it give again the tokens that it has given before.
    pub(super) fn forget(&mut self) {
        if let Some(buffers) = &mut self.buffers {
            buffers.recent_short.fill(0);
            buffers.recent_medium.fill([0; 2]);
        }
    }

    /// Scans the values that are not null, and says whether they are all ASCII.
    pub(super) fn scan_view(&mut self, view: &BinaryView<'_>, sink: &mut dyn TokenSink) -> Result<bool> {
        // A failure drops the buffers, and with them the memory of tokens that the sink may not have taken.
        let mut buffers = self.buffers.take().map_or_else(Buffers::new, Ok)?;
        buffers.is_ascii = true;
        view.try_for_each_value(|value| buffers.push(value, sink))?;
        buffers.flush(sink)?;
        Ok(self.buffers.insert(buffers).is_ascii)
    }
}

struct Buffers {
    kernel: Kernel,
    /// The values so far, each followed by a 0, and then room to load words past the end.
    chunk: Box<[u8; CHUNK + BLOCK]>,
    filled: usize,
    is_ascii: bool,
    /// Where tokens start, with room to write four at a time.
    starts: Box<[[u8; 2]; MAX_TOKENS + 4]>,
    places: Box<[Place; MAX_TOKENS]>,
    /// Direct-mapped caches that hold whole tokens, so that a hit is never wrong.
    recent_short: Box<[u64; SHORT_SLOTS]>,
    recent_medium: Box<[[u64; 2]; MEDIUM_SLOTS]>,
}

/// An array that is made on the heap, since the stack may be small.
fn boxed<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}

impl Buffers {
    fn new() -> Result<Box<Self>> {
        Ok(Box::new(Self {
            kernel: Kernel::active()?,
            chunk: boxed(0),
            filled: 0,
            is_ascii: true,
            starts: boxed([0; 2]),
            places: boxed(Place::default()),
            recent_short: boxed(0),
            recent_medium: boxed([0; 2]),
        }))
    }

    #[inline(always)]
    fn push(&mut self, value: &[u8], sink: &mut dyn TokenSink) -> Result<()> {
        if value.len() >= CHUNK - self.filled {
            return self.push_in_pieces(value, sink);
        }
        self.append(value);
        Ok(())
    }

    #[inline(always)]
    fn append(&mut self, text: &[u8]) {
        let end = self.filled + text.len();
        self.chunk[self.filled..end].copy_from_slice(text);
        self.chunk[end] = 0;
        self.filled = end + 1;
    }

    /// Starts a new chunk with the value. One that is longer than a chunk is cut between tokens.
    #[inline(never)]
    fn push_in_pieces(&mut self, mut value: &[u8], sink: &mut dyn TokenSink) -> Result<()> {
        self.flush(sink)?;
        while value.len() >= CHUNK {
            let window = &value[..CHUNK - 1];
            let mut cut = window.len() - trailing_run(window);
            if cut > 0 {
                self.append(&window[..cut]);
                self.flush(sink)?;
            } else {
                cut = leading_run(value);
                let mut token = memory::copy(&value[..cut])?;
                token.make_ascii_lowercase();
                sink.take(Batch { text: &token, places: &[Place { start: 0, length: cut }] })?;
            }
            value = &value[cut..];
        }
        self.append(value);
        Ok(())
    }

    fn flush(&mut self, sink: &mut dyn TokenSink) -> Result<()> {
        let end = self.filled.next_multiple_of(BLOCK);
        self.chunk[std::mem::take(&mut self.filled)..end].fill(0);
        let masks = &mut [0; CHUNK / BLOCK][..end / BLOCK];
        self.is_ascii &= kernels::fold(self.kernel, self.chunk[..end].as_chunks_mut().0, masks);

        let count = self.find_starts(masks);
        let count = self.drop_recent_short(count);
        let (short, longer) = self.place_short(count);
        let count = self.place_longer(short, longer);
        sink.take(Batch { text: &self.chunk[..], places: &self.places[..count] })
    }

    /// Lists where each token starts, and counts them.
    fn find_starts(&mut self, masks: &[u64]) -> usize {
        let (mut count, mut carry, mut base) = (0, 0, 0);
        let list = self.starts.as_flattened_mut();
        for &mask in masks {
            for byte in (mask & !(mask << 1 | carry)).to_le_bytes() {
                let (offsets, found) = (START_OFFSETS[byte as usize], START_COUNTS[byte as usize]);
                list[2 * count..][..8].copy_from_slice(&(offsets + base).to_le_bytes());
                count += found as usize;
                base += 0x0008_0008_0008_0008;
            }
            carry = mask >> 63;
        }
        count
    }

    /// Removes from the list the tokens of up to 7 bytes that earlier chunks had.
    fn drop_recent_short(&mut self, count: usize) -> usize {
        let (chunk, starts, recent) = (&*self.chunk, &mut *self.starts, &*self.recent_short);
        let mut kept = 0;
        for index in 0..count.min(MAX_TOKENS) {
            let start = starts[index];
            let key = token_word(chunk, u16::from_le_bytes(start));
            starts[kept % MAX_TOKENS] = start;
            kept += usize::from(recent[slot::<SHORT_SLOTS>(key)] != key);
        }
        kept
    }

    /// Moves the tokens of up to 7 bytes from the list to `places`. Counts those, and those that are left.
    /// Sorting tokens by length makes the branches of a hash function predictable.
    fn place_short(&mut self, count: usize) -> (usize, usize) {
        let (chunk, starts, places) = (&*self.chunk, &mut *self.starts, &mut *self.places);
        let mut short = 0;
        for index in 0..count.min(MAX_TOKENS) {
            let start = u16::from_le_bytes(starts[index]);
            let length = word_length(token_word(chunk, start));
            places[short % MAX_TOKENS] = Place { start, length };
            starts[(index - short) % MAX_TOKENS] = start.to_le_bytes();
            short += usize::from(length < 8);
        }
        for place in &places[..short] {
            let key = token_word(chunk, place.start);
            self.recent_short[slot::<SHORT_SLOTS>(key)] = key;
        }
        (short, count - short)
    }

    /// Appends the listed tokens to `places`, but for those of up to 15 bytes that were just seen.
    fn place_longer(&mut self, mut placed: usize, count: usize) -> usize {
        let (chunk, places, recent) = (&*self.chunk, &mut *self.places, &mut *self.recent_medium);
        for start in self.starts[..count].iter().copied().map(u16::from_le_bytes) {
            let key = [token_word(chunk, start), token_word(chunk, start + 8)];
            let mut length = 8 + word_length(key[1]);
            let mut is_new = true;
            if length < 16 {
                let before = std::mem::replace(&mut recent[slot::<MEDIUM_SLOTS>(key[0] ^ key[1].rotate_left(29))], key);
                is_new = (before[0] ^ key[0]) | (before[1] ^ key[1]) != 0;
            } else {
                while word_length(token_word(chunk, start + length as u16)) == 8 {
                    length += 8;
                }
                length += word_length(token_word(chunk, start + length as u16));
            }
            places[placed % MAX_TOKENS] = Place { start, length };
            placed += usize::from(is_new);
        }
        placed
    }
}

/// The eight bytes of folded text at `start`, with all from the first separator on cleared.
#[inline(always)]
fn token_word(chunk: &[u8; CHUNK + BLOCK], start: u16) -> u64 {
    let at = start as usize % CHUNK;
    let word = u64::from_le_bytes(chunk[at..at + 8].as_chunks().0[0]);
    word & (!word & IN_TOKEN).wrapping_sub(1)
}

/// How many bytes of a token such a word holds.
#[inline(always)]
fn word_length(word: u64) -> usize {
    (!word & IN_TOKEN).trailing_zeros() as usize / 8
}

#[inline(always)]
fn slot<const SLOTS: usize>(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
}

/// For eight bits that mark where tokens start, the positions of the set ones, in 16 bits each. Since no two
/// starts are adjacent, there are at most four.
static START_OFFSETS: [u64; 256] = {
    let (mut table, mut bits) = ([0; 256], 1_usize);
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 16 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// How many bits are set. Baseline x86-64 has no instruction for it.
static START_COUNTS: [u8; 256] = {
    let (mut table, mut bits) = ([0; 256], 0_usize);
    while bits < 256 {
        table[bits] = bits.count_ones() as u8;
        bits += 1;
    }
    table
};
