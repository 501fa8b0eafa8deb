//! Borrowed bitmaps, LSB first.

use crate::Result;
use crate::error::ensure;

/// Bits that start `offset` bits into `bytes`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bitmap<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) offset: usize,
}

impl Bitmap<'_> {
    #[inline]
    pub(super) fn get(self, index: usize) -> bool {
        let bit = self.offset + index;
        self.bytes[bit / 8] >> (bit % 8) & 1 != 0
    }
}

/// Which values are not null.
#[derive(Clone, Copy, Debug)]
pub(super) enum Validity<'a> {
    All,
    None,
    Bits(Bitmap<'a>),
}

impl<'a> Validity<'a> {
    /// The validity of `len` values, from a caller's optional bitmap.
    pub(super) fn new(bitmap: Option<&'a [u8]>, len: usize) -> Result<Self> {
        let Some(bytes) = bitmap else { return Ok(Self::All) };
        let (has, needs) = (bytes.len(), len.div_ceil(8));
        ensure!(has >= needs, InvalidArgument, "the validity bitmap has {has} bytes, but {len} values need {needs}");
        Ok(Self::Bits(Bitmap { bytes, offset: 0 }))
    }

    #[inline]
    pub(super) fn get(self, index: usize) -> bool {
        match self {
            Self::All => true,
            Self::None => false,
            Self::Bits(bits) => bits.get(index),
        }
    }

    /// How many of the first `len` values are null.
    pub(super) fn null_count(self, len: usize) -> usize {
        match self {
            Self::All => 0,
            Self::None => len,
            Self::Bits(bits) => (0..len).filter(|&index| !bits.get(index)).count(),
        }
    }
}
