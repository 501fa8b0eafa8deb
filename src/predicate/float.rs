//! Floats as ranks: consecutive floats of one width get consecutive integers, with -0.0 just below 0.0.

use half::f16;
use num_bigint::BigInt;
use num_integer::Integer;

/// The rank of -0.0. That of 0.0 is 0.
pub(super) const NEGATIVE_ZERO: i128 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FloatWidth {
    Half = 2,
    Single = 4,
    Double = 8,
}

impl FloatWidth {
    fn sign_bit(self) -> u64 {
        1 << (self as u32 * 8 - 1)
    }

    pub(super) fn value_of_bits(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::Single => f64::from(f32::from_bits(bits as u32)),
            Self::Double => f64::from_bits(bits),
        }
    }

    /// The rank of the float with these bits, unless it is NaN.
    pub(super) fn rank_of_bits(self, bits: u64) -> Option<i128> {
        (!self.value_of_bits(bits).is_nan()).then(|| self.rank(bits))
    }

    pub(super) fn bits_of_rank(self, rank: i128) -> u64 {
        if rank < 0 { !rank as u64 | self.sign_bit() } else { rank as u64 }
    }

    pub(super) fn value_of_rank(self, rank: i128) -> f64 {
        self.value_of_bits(self.bits_of_rank(rank))
    }

    /// The rank of a float next to `value`, which is not NaN. It is the nearest, but for double rounding.
    pub(super) fn round(self, value: f64) -> i128 {
        self.rank(match self {
            Self::Half => u64::from(f16::from_f32(value as f32).to_bits()),
            Self::Single => u64::from((value as f32).to_bits()),
            Self::Double => value.to_bits(),
        })
    }

    /// The ranks of the floats at or just below `value`, and at or just above it.
    pub(super) fn floor_and_ceiling(self, value: f64) -> (i128, i128) {
        let rank = self.round(value);
        let rounded = self.value_of_rank(rank);
        (rank - i128::from(rounded > value), rank + i128::from(rounded < value))
    }

    /// The least and the greatest rank that an engine may round `value` to. They differ only beside a tie, where
    /// the result depends on the steps taken from the literal's text.
    pub(super) fn roundings(self, value: f64) -> (i128, i128) {
        let (below, above) = match self {
            Self::Half => (f64::from((value as f32).next_down()), f64::from((value as f32).next_up())),
            Self::Single => (value.next_down(), value.next_up()),
            Self::Double => (value, value),
        };
        (self.round(below), self.round(above))
    }

    fn rank(self, bits: u64) -> i128 {
        let magnitude = i128::from(bits & !self.sign_bit());
        if bits & self.sign_bit() == 0 { magnitude } else { !magnitude }
    }
}

/// The floor and the ceiling of `value` times ten to the `scale`, exactly. `value` is finite.
pub(super) fn scale_float(value: f64, scale: i32) -> (BigInt, BigInt) {
    let (biased, fraction) = ((value.to_bits() >> 52 & 0x7ff) as i32, (value.to_bits() & ((1 << 52) - 1)) as i64);
    let (mantissa, exponent) = if biased == 0 { (fraction, -1074) } else { (fraction | 1 << 52, biased - 1075) };
    let mantissa = BigInt::from(if value < 0.0 { -mantissa } else { mantissa });
    scale_ratio(mantissa << exponent.max(0), BigInt::from(1) << (-exponent).max(0), scale)
}

/// The floor and the ceiling of a fraction times ten to the `scale`.
pub(super) fn scale_ratio(mut numerator: BigInt, mut denominator: BigInt, scale: i32) -> (BigInt, BigInt) {
    *(if scale < 0 { &mut denominator } else { &mut numerator }) *= BigInt::from(10).pow(scale.unsigned_abs());
    (numerator.div_floor(&denominator), Integer::div_ceil(&numerator, &denominator))
}
