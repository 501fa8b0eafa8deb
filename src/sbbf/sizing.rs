//! How large a filter has to be.
//!
//! The usual closed formula takes every block to hold the same number of values. They do not, and the crowded ones
//! give most of the false positives, so that formula undersizes. This sums over the blocks' loads instead.

use super::block::BLOCK_BYTES;
use crate::Result;
use crate::error::ensure;

const BLOCK_BITS: f64 = (BLOCK_BYTES * 8) as f64;

/// The most values that a block is sized to hold. The rate there is above 0.999999.
const MAX_LOAD: f64 = 512.0;

/// The false-positive rate when the number of values in a block is Poisson with mean `load`.
fn rate_at(load: f64) -> f64 {
    // A probe that shares its low 32 bits with a value in the block matches in all eight words at once.
    let mut rate = load / 2f64.powi(32);
    let (mut share_of_blocks, mut share_of_clear_bits) = ((-load).exp(), 1.0_f64);
    for values in 1..=2 * load as u32 + 40 {
        share_of_blocks *= load / f64::from(values);
        share_of_clear_bits *= 31.0 / 32.0;
        rate += share_of_blocks * (1.0 - share_of_clear_bits).powi(8);
    }
    rate
}

pub(super) fn check_rate(fpp: f64) -> Result<()> {
    ensure!(fpp > 0.0 && fpp < 1.0, InvalidArgument, "a false-positive rate lies between 0 and 1, and {fpp} does not");
    Ok(())
}

/// The bits of filter that each distinct value needs for a false-positive rate of `fpp`.
pub(super) fn bits_per_value(fpp: f64) -> Result<f64> {
    check_rate(fpp)?;
    // Bisects the load's logarithm. At the low end, a single value already needs more than the largest filter.
    let (mut low, mut high) = (1e-12, MAX_LOAD);
    for _ in 0..32 {
        let middle = f64::sqrt(low * high);
        *(if rate_at(middle) <= fpp { &mut low } else { &mut high }) = middle;
    }
    Ok(BLOCK_BITS / low)
}
