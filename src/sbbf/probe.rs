//! Inserting and checking values, singly and in batches.

use super::Sbbf;
use super::block::hash;
use super::kernels::Key;
use super::value::{BATCH, Float, Value, gather};
use crate::Result;
use crate::error::ensure;

/// Makes the four public methods for one type of value.
macro_rules! methods {
    ($($what:literal, $note:literal, $type:ty: $insert:ident, $inserts:ident, $check:ident, $checks:ident
        by $one:ident, $many:ident;)*) => {$(
        #[doc = concat!("Inserts ", $what, ". It fails only if borrowed bytes cannot be copied.")]
        #[inline]
        pub fn $insert(&mut self, value: $type) -> Result<()> {
            self.insert_key(value)
        }

        #[doc = concat!("[`Self::", stringify!($insert), "`] for each value, but several times as fast.")]
        pub fn $inserts(&mut self, values: &[$type]) -> Result<()> {
            self.insert_keys(values)
        }

        #[doc = concat!("Whether ", $what, " may be present.", $note)]
        #[inline]
        pub fn $check(&self, value: $type) -> bool {
            self.$one(value)
        }

        #[doc = concat!("Sets bit `i` of `bitmap`, LSB first, to [`Self::", stringify!($check), "`] of value `i`.")]
        /// The rest of the last byte is cleared, and later bytes are left alone. A bitmap that is too short is an
        /// error, and is filled with ones.
        pub fn $checks(&self, values: &[$type], bitmap: &mut [u8]) -> Result<()> {
            self.$many(values, bitmap_for(values.len(), bitmap)?);
            Ok(())
        }
    )*};
}

impl Sbbf {
    methods! {
        "a value's [hash](Self::hash)", "", u64:
            insert_hash, insert_hashes, check_hash, check_hashes by check_key, check_keys;
        "an INT32", "", i32: insert_i32, insert_i32s, check_i32, check_i32s by check_key, check_keys;
        "an INT64", "", i64: insert_i64, insert_i64s, check_i64, check_i64s by check_key, check_keys;
        "a FLOAT", " Either zero matches the other, and a NaN always may be present.", f32:
            insert_f32, insert_f32s, check_f32, check_f32s by check_float, check_floats;
        "a DOUBLE", " Either zero matches the other, and a NaN always may be present.", f64:
            insert_f64, insert_f64s, check_f64, check_f64s by check_float, check_floats;
    }

    /// The hash that a filter keeps of a value: XXH64, with seed 0, of its PLAIN bytes without a length prefix.
    /// Hash a value once to check it against many filters.
    #[inline]
    pub fn hash(bytes: &[u8]) -> u64 {
        hash(bytes)
    }

    /// Inserts a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
    #[inline]
    pub fn insert_bytes(&mut self, value: impl AsRef<[u8]>) -> Result<()> {
        self.insert_key(value.as_ref())
    }

    /// [`Self::insert_bytes`] for each value, but faster.
    pub fn insert_slices(&mut self, values: &[impl AsRef<[u8]>]) -> Result<()> {
        let mut batch = [&[][..]; BATCH];
        values.chunks(BATCH).try_for_each(|values| self.insert_keys(gather(&mut batch, values, AsRef::as_ref)))
    }

    /// Whether a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96, may be present.
    #[inline]
    pub fn check_bytes(&self, value: impl AsRef<[u8]>) -> bool {
        self.check_key(value.as_ref())
    }

    /// [`Self::check_bytes`] for each value, into a bitmap as for [`Self::check_hashes`].
    pub fn check_slices(&self, values: &[impl AsRef<[u8]>], bitmap: &mut [u8]) -> Result<()> {
        let mut batch = [&[][..]; BATCH];
        for (values, bits) in values.chunks(BATCH).zip(bitmap_for(values.len(), bitmap)?.chunks_mut(BATCH / 8)) {
            self.check_keys(gather(&mut batch, values, AsRef::as_ref), bits);
        }
        Ok(())
    }

    #[inline]
    fn insert_key(&mut self, key: impl Key) -> Result<()> {
        self.kernel.insert_one(self.bitset.blocks_mut()?, key);
        Ok(())
    }

    pub(super) fn insert_keys<V: Value>(&mut self, values: &[V]) -> Result<()> {
        let (kernel, blocks) = (self.kernel, self.bitset.blocks_mut()?);
        V::for_each_batch(kernel, values, |_, keys| kernel.insert(blocks, keys));
        Ok(())
    }

    #[inline]
    fn check_key(&self, key: impl Key) -> bool {
        self.kernel.check_one(self.bitset.blocks(), key)
    }

    pub(super) fn check_keys<V: Value>(&self, values: &[V], bitmap: &mut [u8]) {
        V::for_each_batch(self.kernel, values, |first, keys| {
            self.kernel.check(self.bitset.blocks(), keys, &mut bitmap[first / 8..][..keys.len().div_ceil(8)]);
        });
    }

    #[inline]
    fn check_float<F: Float>(&self, value: F) -> bool {
        value.into().is_nan() || self.check_key(value) || (value.into() == 0.0 && self.check_key(-value))
    }

    pub(super) fn check_floats<F: Float>(&self, values: &[F], bitmap: &mut [u8]) {
        self.check_keys(values, bitmap);
        let has_zero = self.check_float(F::default());
        let is_kept = |value: F| value.into().is_nan() | (has_zero & (value.into() == 0.0));
        for (values, bits) in values.chunks(64).zip(bitmap.chunks_mut(8)) {
            // The first pass vectorizes, and mostly finds nothing.
            if values.iter().fold(false, |any, &value| any | is_kept(value)) {
                values.iter().enumerate().for_each(|(i, &value)| bits[i / 8] |= u8::from(is_kept(value)) << (i % 8));
            }
        }
    }
}

/// The bytes of `bitmap` that hold `count` bits.
pub(super) fn bitmap_for(count: usize, bitmap: &mut [u8]) -> Result<&mut [u8]> {
    let (has, needs) = (bitmap.len(), count.div_ceil(8));
    if has < needs {
        bitmap.fill(0xff);
    }
    ensure!(has >= needs, InvalidArgument, "the bitmap has {has} bytes, but {count} values need {needs}");
    Ok(&mut bitmap[..needs])
}
