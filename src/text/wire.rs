//! The token filter's encoding: a version byte, k and m as LEB128, the words, and a CRC-32C of all that.

use super::filter::{TokenFilter, check_size};
use crate::error::{ensure, error};
use crate::{Result, memory};

const VERSION: u8 = 1;
/// The most that sizing can give: for one item, at the smallest positive rate.
const MAX_HASHES: u64 = 1109;
/// The version, two numbers of up to ten bytes, and the checksum.
const MAX_FRAME_BYTES: usize = 1 + 2 * 10 + 4;

impl TokenFilter {
    /// The filter in its wire form.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut bytes = memory::with_capacity(self.words.len() * 8 + MAX_FRAME_BYTES)?;
        bytes.push(VERSION);
        write_leb128(&mut bytes, self.num_hashes().into());
        write_leb128(&mut bytes, self.num_bits());
        bytes.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(crc32c::crc32c(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads the filter at the start of `bytes`, and says how many of them it took.
    pub fn decode(bytes: &[u8]) -> Result<(Self, usize)> {
        let mut rest = bytes;
        let version = take(&mut rest, 1)?[0];
        ensure!(version == VERSION, Unsupported, "the token filter has version {version}, and only {VERSION} is known");
        let (hashes, bits) = (read_leb128(&mut rest)?, read_leb128(&mut rest)?);
        ensure!(bits > 0 && bits % 64 == 0, Corrupt, "the token filter has {bits} bits: no positive multiple of 64");
        let most = MAX_HASHES.min(bits);
        ensure!((1..=most).contains(&hashes), Corrupt, "the token filter has k = {hashes}, outside 1 to {most}");

        let bitset = take(&mut rest, bits / 8)?;
        check_size(bits / 64)?;
        let covered = &bytes[..bytes.len() - rest.len()];
        let is_intact = take(&mut rest, 4)? == crc32c::crc32c(covered).to_le_bytes();
        ensure!(is_intact, Corrupt, "the token filter does not match its checksum");

        let mut words = memory::with_capacity(bitset.len() / 8)?;
        words.extend(bitset.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        Ok((Self::from_words(words, hashes as u32), bytes.len() - rest.len()))
    }
}

fn take<'a>(rest: &mut &'a [u8], count: u64) -> Result<&'a [u8]> {
    let has = rest.len();
    let taken = usize::try_from(count).ok().and_then(|count| rest.split_off(..count));
    taken.ok_or_else(|| error!(Corrupt, "the token filter is cut short: {has} bytes are left where it needs {count}"))
}

fn write_leb128(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_leb128(rest: &mut &[u8]) -> Result<u64> {
    let too_large = || error!(Corrupt, "a number in the token filter's header does not fit in 64 bits");
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = take(rest, 1)?[0];
        number |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number.try_into().map_err(|_| too_large());
        }
    }
    Err(too_large())
}
