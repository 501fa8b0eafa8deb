//! A stored value in a form whose `Ord` is the column's order.

use num_bigint::{BigInt, Sign};

/// Every type but text and binary is an integer here: decimals unscaled, times in the column's unit, and floats
/// by their rank among the floats of their width. The variants are in order, so the derived `Ord` is right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    BelowI128(Box<BigInt>),
    Int(i128),
    AboveI128(Box<BigInt>),
    Bytes(Box<[u8]>),
}

impl Key {
    /// The integer that these bytes are in big-endian two's complement.
    pub(super) fn from_big_endian(bytes: &[u8]) -> Self {
        match bytes.split_first() {
            Some((&first, rest)) if rest.len() < 16 => {
                Self::Int(rest.iter().fold(i128::from(first as i8), |value, &byte| value << 8 | i128::from(byte)))
            }
            _ => BigInt::from_signed_bytes_be(bytes).into(),
        }
    }

    pub(super) fn as_i128(&self) -> Option<i128> {
        match *self {
            Self::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }
}

impl From<i128> for Key {
    fn from(value: i128) -> Self {
        Self::Int(value)
    }
}

impl From<BigInt> for Key {
    fn from(value: BigInt) -> Self {
        match i128::try_from(&value) {
            Ok(small) => Self::Int(small),
            Err(_) if value.sign() == Sign::Minus => Self::BelowI128(Box::new(value)),
            Err(_) => Self::AboveI128(Box::new(value)),
        }
    }
}

impl From<&[u8]> for Key {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}
