//! Skips a struct without parsing it, where it has the shape of an earlier one.
//!
//! Where a struct ends is decided by its headers, its lengths and the top bits of its integers, and by no other bit. A
//! column's chunks mostly agree in all of those, and comparing them is many times as fast as parsing.

use super::{Reader, Result, STRUCT};

/// A longer struct is mostly long binary values, which are quick to skip anyway.
const MAX_BYTES: usize = 1024;

/// Skips a series of structs that may be alike.
#[derive(Clone, Default)]
pub(crate) struct Shape<'a> {
    /// An earlier struct, or nothing, and for each of its bytes the bits that decided where it ends.
    model: &'a [u8],
    mask: Vec<u8>,
    /// How many in a row have not had the model's shape.
    misses: u32,
}

impl<'a> Shape<'a> {
    /// The same as `reader.skip(STRUCT)`.
    #[inline]
    pub(crate) fn skip(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        if let Some((next, rest)) = reader.rest.split_at_checked(self.model.len())
            && self.fits(next)
        {
            (reader.rest, self.misses) = (rest, 0);
            return Ok(());
        }
        let skipped = reader.raw(STRUCT)?;
        self.misses = self.misses.saturating_add(1);
        // Learning costs a second parse, so a series that has no steady shape is tried ever more seldom.
        if self.misses.is_power_of_two() && skipped.len() <= MAX_BYTES {
            self.learn(skipped)?;
        }
        Ok(())
    }

    #[inline]
    fn fits(&self, bytes: &[u8]) -> bool {
        let differences = bytes.iter().zip(self.model).zip(&self.mask).map(|((a, b), mask)| (a ^ b) & mask);
        !bytes.is_empty() && differences.fold(0, |all, bits| all | bits) == 0
    }

    fn learn(&mut self, model: &'a [u8]) -> Result<()> {
        self.model = model;
        self.mask.clear();
        self.mask.resize(model.len(), 0xff);
        Reader::new(model).skip_value(STRUCT, 0, &mut |content, deciding_bits| {
            self.mask[content.as_ptr().addr() - model.as_ptr().addr()..][..content.len()].fill(deciding_bits);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::EVERY_TYPE;
    use super::*;

    #[test]
    fn it_ends_where_parsing_does_whichever_byte_differs() {
        let followed = [EVERY_TYPE, &[0; 300]].concat();
        let mut unparsed = 0;
        for (at, byte) in (0..EVERY_TYPE.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut changed = followed.clone();
            changed[at] = byte;
            let mut shape = Shape::default();
            shape.skip(&mut Reader::new(EVERY_TYPE)).unwrap();
            let (mut by_shape, mut by_parsing) = (Reader::new(&changed), Reader::new(&changed));
            let expected = by_parsing.skip(STRUCT).map(|()| by_parsing.rest().len());
            assert_eq!(shape.skip(&mut by_shape).map(|()| by_shape.rest().len()), expected, "{byte} at {at}");
            unparsed += usize::from(shape.misses == 0);
        }
        // Of its 36 bytes, 14 are free, 4 belong to integers, and 18 are headers and lengths.
        assert_eq!(unparsed, 14 * 256 + 4 * 128 + 18);
    }

    #[test]
    fn a_struct_that_is_cut_short_fits_no_shape() {
        let mut shape = Shape::default();
        for length in 0..EVERY_TYPE.len() {
            shape.skip(&mut Reader::new(EVERY_TYPE)).unwrap();
            assert!(shape.skip(&mut Reader::new(&EVERY_TYPE[..length])).is_err());
        }
    }
}
