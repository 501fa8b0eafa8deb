//! Inserting and checking whole columns: views, and Arrow arrays.

use half::f16;

use super::Sbbf;
use super::kernels::Kernel;
use super::probe::bitmap_for;
use super::value::{BATCH, Float, Value, gather};
use crate::error::error;
use crate::values::{ArrowColumn, ArrowType, BinaryView, PhysicalType, TimeUnit};
use crate::{Result, memory};

impl Sbbf {
    /// Inserts the values that are not null. Of a dictionary, it inserts each entry that some row uses, once.
    pub fn insert_view(&mut self, view: &BinaryView<'_>) -> Result<()> {
        Insert(self).exact(&Binary(view))
    }

    /// Checks each row, into a bitmap as for [`Self::check_hashes`]. A dictionary's entries are checked once each.
    ///
    /// A null's bit is set, since a filter knows nothing of nulls. To drop them, AND the bitmap with the validity.
    pub fn check_view(&self, view: &BinaryView<'_>, bitmap: &mut [u8]) -> Result<()> {
        Check(self, bitmap).exact(&Binary(view))
    }

    /// [`Self::insert_view`] for an Arrow array whose column has the type `physical`.
    ///
    /// | Physical type | Arrow types, or dictionaries of them |
    /// |---|---|
    /// | INT32 | integers of up to 32 bits, date32, time32 in milliseconds |
    /// | INT64 | integers, time64, duration, timestamp in milliseconds or finer |
    /// | FLOAT, DOUBLE | float32, float64 |
    /// | BYTE_ARRAY | utf8, binary, fixed-size binary |
    /// | FIXED_LEN_BYTE_ARRAY | those three, and float16 |
    /// | INT96 | fixed-size binary of 12 bytes |
    ///
    /// Any other pair is an error. Units are not converted, so a time must be in the column's unit.
    pub fn insert_arrow(&mut self, column: &ArrowColumn<'_>, physical: PhysicalType) -> Result<()> {
        run_on_arrow(Insert(self), column, physical)
    }

    /// [`Self::check_view`] for an Arrow array, with the types of [`Self::insert_arrow`].
    pub fn check_arrow(&self, column: &ArrowColumn<'_>, physical: PhysicalType, bitmap: &mut [u8]) -> Result<()> {
        keep_all(column.len(), bitmap)?;
        run_on_arrow(Check(self, bitmap), column, physical)
    }
}

/// Gives `sink` the hashes of what [`Sbbf::insert_view`] would insert, a batch at a time.
pub(crate) fn hash_view(view: &BinaryView<'_>, mut sink: impl FnMut(&[u64]) -> Result<()>) -> Result<()> {
    let (kernel, mut hashes) = (Kernel::active()?, [0; BATCH]);
    Binary(view).for_each_batch(&mut |keys, _| {
        let hashes = &mut hashes[..keys.len()];
        kernel.hash(keys, hashes);
        sink(hashes)
    })
}

fn run_on_arrow(operation: impl Operation, column: &ArrowColumn<'_>, physical: PhysicalType) -> Result<()> {
    use ArrowType as A;
    use PhysicalType as P;
    let view = column.values()?;
    macro_rules! widen {
        ($stored:ty, $key:ty) => {
            operation.exact(&Numbers(view, |bytes| <$stored>::from_ne_bytes(bytes) as $key))
        };
    }
    match (column.data_type(), physical) {
        (A::Int { bytes: 1, signed: true }, P::Int32) => widen!(i8, i32),
        (A::Int { bytes: 1, signed: true }, P::Int64) => widen!(i8, i64),
        (A::Int { bytes: 1, signed: false }, P::Int32) => widen!(u8, i32),
        (A::Int { bytes: 1, signed: false }, P::Int64) => widen!(u8, i64),
        (A::Int { bytes: 2, signed: true }, P::Int32) => widen!(i16, i32),
        (A::Int { bytes: 2, signed: true }, P::Int64) => widen!(i16, i64),
        (A::Int { bytes: 2, signed: false }, P::Int32) => widen!(u16, i32),
        (A::Int { bytes: 2, signed: false }, P::Int64) => widen!(u16, i64),
        (A::Int { bytes: 4, signed: true }, P::Int64) => widen!(i32, i64),
        (A::Int { bytes: 4, signed: false }, P::Int64) => widen!(u32, i64),
        // Parquet has no seconds, so writers change such values, as they do those of a date64.
        (A::Int { bytes: 4, .. } | A::Date32 | A::Time { bytes: 4, unit: TimeUnit::Millis }, P::Int32) => {
            operation.exact(&Numbers(view, i32::from_ne_bytes))
        }
        (
            A::Int { bytes: 8, .. }
            | A::Time { bytes: 8, .. }
            | A::Duration { .. }
            | A::Timestamp { unit: TimeUnit::Millis | TimeUnit::Micros | TimeUnit::Nanos },
            P::Int64,
        ) => operation.exact(&Numbers(view, i64::from_ne_bytes)),
        (A::Float16, P::FixedLenByteArray) => operation.floats(&Numbers(view, f16::from_ne_bytes)),
        (A::Float32, P::Float) => operation.floats(&Numbers(view, f32::from_ne_bytes)),
        (A::Float64, P::Double) => operation.floats(&Numbers(view, f64::from_ne_bytes)),
        (A::Utf8 | A::Binary | A::FixedSizeBinary { .. }, P::ByteArray | P::FixedLenByteArray)
        | (A::FixedSizeBinary { bytes: 12 }, P::Int96)
        | (A::Null, _) => operation.exact(&Binary(view)),
        (other, _) => Err(error!(InvalidArgument, "an Arrow array of type {other:?} cannot be hashed as {physical}")),
    }
}

/// The entries of a view that a batch of keys came from.
#[derive(Clone, Copy)]
enum Entries<'a> {
    /// Consecutive ones, from a multiple of 8.
    From(usize),
    Listed(&'a [usize]),
}

type Sink<'a, K> = dyn FnMut(&[K], Entries<'_>) -> Result<()> + 'a;

/// A view, and how its values become keys.
trait Source {
    type Key: Value;

    fn view(&self) -> &BinaryView<'_>;

    /// Visits the entries that are the value of some row.
    fn for_each_batch(&self, sink: &mut Sink<'_, Self::Key>) -> Result<()>;
}

struct Binary<'a>(&'a BinaryView<'a>);

impl<'a> Source for Binary<'a> {
    type Key = &'a [u8];

    fn view(&self) -> &BinaryView<'_> {
        self.0
    }

    fn for_each_batch(&self, sink: &mut Sink<'_, &'a [u8]>) -> Result<()> {
        let Self(view) = self;
        if !view.is_dense() {
            return batch_entries(view, sink);
        }
        let mut batch = [&[][..]; BATCH];
        (0..view.len()).step_by(BATCH).try_for_each(|first| {
            let values = &mut batch[..BATCH.min(view.len() - first)];
            view.fill_rows(first, values);
            sink(values, Entries::From(first))
        })
    }
}

/// A view of `N`-byte numbers.
struct Numbers<'a, F: Fn([u8; N]) -> K, K, const N: usize>(&'a BinaryView<'a>, F);

impl<F: Fn([u8; N]) -> K, K: Value + Default, const N: usize> Source for Numbers<'_, F, K, N> {
    type Key = K;

    fn view(&self) -> &BinaryView<'_> {
        self.0
    }

    fn for_each_batch(&self, sink: &mut Sink<'_, K>) -> Result<()> {
        let Self(view, key) = self;
        let mut batch = [K::default(); BATCH];
        let Some((bytes, _)) = view.as_fixed() else {
            let key = |value: &&[u8]| key((*value).try_into().expect("a number has its type's width"));
            return batch_entries(view, &mut |values, entries| sink(gather(&mut batch, values, key), entries));
        };
        bytes.as_chunks().0.chunks(BATCH).enumerate().try_for_each(|(index, numbers)| {
            sink(gather(&mut batch, numbers, |&number| key(number)), Entries::From(index * BATCH))
        })
    }
}

/// Its loop is compiled once for each layout, so it is not also compiled for each type of key.
#[inline(never)]
fn batch_entries<'a>(view: &BinaryView<'a>, sink: &mut Sink<'_, &'a [u8]>) -> Result<()> {
    // Or the optimizer would make a copy for each sink after all.
    let sink = std::hint::black_box(sink);
    let mut flush = |keys: &[&'a [u8]], entries: &[usize]| match *entries {
        [] => Ok(()),
        [first, .., last] if first % 8 == 0 && last - first < entries.len() => sink(keys, Entries::From(first)),
        _ => sink(keys, Entries::Listed(entries)),
    };
    let (mut keys, mut entries, mut count) = ([&[][..]; BATCH], [0; BATCH], 0);
    view.try_for_each_entry(
        #[inline(always)]
        |entry, span| {
            let slot = count % BATCH;
            (keys[slot], entries[slot]) = (span.bytes(), entry);
            count += 1;
            if slot == BATCH - 1 { flush(&keys, &entries) } else { Ok(()) }
        },
    )?;
    flush(&keys[..count % BATCH], &entries[..count % BATCH])
}

/// What is done to a column.
trait Operation: Sized {
    /// For values that are equal only if their bytes are.
    fn exact<K: Value>(self, source: &dyn Source<Key = K>) -> Result<()>;

    fn floats<K: Float>(self, source: &dyn Source<Key = K>) -> Result<()> {
        self.exact(source)
    }
}

struct Insert<'a>(&'a mut Sbbf);

impl Operation for Insert<'_> {
    fn exact<K: Value>(self, source: &dyn Source<Key = K>) -> Result<()> {
        source.for_each_batch(&mut |keys, _| self.0.insert_keys(keys))
    }
}

struct Check<'a>(&'a Sbbf, &'a mut [u8]);

impl Operation for Check<'_> {
    fn exact<K: Value>(self, source: &dyn Source<Key = K>) -> Result<()> {
        self.rows(source, Sbbf::check_keys)
    }

    fn floats<K: Float>(self, source: &dyn Source<Key = K>) -> Result<()> {
        self.rows(source, Sbbf::check_floats)
    }
}

impl Check<'_> {
    #[inline(never)]
    fn rows<K: Value>(self, source: &dyn Source<Key = K>, check: fn(&Sbbf, &[K], &mut [u8])) -> Result<()> {
        let (Self(filter, bitmap), view) = (self, source.view());
        keep_all(view.len(), bitmap)?;
        let clear_absent_entries = |by_entry: &mut [u8]| {
            source.for_each_batch(&mut |keys, entries| {
                let found = &mut [0; BATCH / 8][..keys.len().div_ceil(8)];
                check(filter, keys, found);
                place(found, keys.len(), entries, by_entry);
                Ok(())
            })
        };
        let Some(entries) = view.dictionary_len() else { return clear_absent_entries(bitmap) };

        let mut by_entry = memory::filled(0xff, entries.div_ceil(8))?;
        clear_absent_entries(&mut by_entry)?;
        for row in 0..view.len() {
            clear_unless(view.entry_of(row).is_none_or(|entry| is_set(&by_entry, entry)), bitmap, row);
        }
        Ok(())
    }
}

/// Sets the first `count` bits, and clears the rest of their last byte.
fn keep_all(count: usize, bitmap: &mut [u8]) -> Result<()> {
    let bitmap = bitmap_for(count, bitmap)?;
    bitmap.fill(0xff);
    if let Some(last) = bitmap.last_mut() {
        *last >>= count.wrapping_neg() % 8;
    }
    Ok(())
}

/// Moves a batch's `count` answers to the bits of their entries, which are set so far.
fn place(found: &[u8], count: usize, entries: Entries<'_>, by_entry: &mut [u8]) {
    match entries {
        Entries::From(first) => {
            by_entry[first / 8..][..count / 8].copy_from_slice(&found[..count / 8]);
            (count / 8 * 8..count).for_each(|i| clear_unless(is_set(found, i), by_entry, first + i));
        }
        Entries::Listed(entries) => {
            entries.iter().enumerate().for_each(|(i, &entry)| clear_unless(is_set(found, i), by_entry, entry));
        }
    }
}

#[inline]
fn is_set(bitmap: &[u8], index: usize) -> bool {
    bitmap[index / 8] >> (index % 8) & 1 != 0
}

#[inline]
fn clear_unless(keep: bool, bitmap: &mut [u8], index: usize) {
    bitmap[index / 8] &= !(u8::from(!keep) << (index % 8));
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh64::xxh64;

    use super::*;

    #[test]
    fn hash_view_gives_the_hash_of_each_value_that_is_not_null() {
        let data: Vec<u8> = (0..1200_u32).flat_map(u32::to_le_bytes).collect();
        let view = BinaryView::from_fixed(&data, 4, 1200, Some(&[0xfe; 150])).unwrap();
        let mut hashes = Vec::new();
        hash_view(&view, |batch| memory::extend(&mut hashes, batch)).unwrap();
        let expected: Vec<_> = (0..1200_u32).filter(|i| i % 8 != 0).map(|i| xxh64(&i.to_le_bytes(), 0)).collect();
        assert_eq!(hashes, expected);
    }
}
