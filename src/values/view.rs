//! A batch of binary values in the host's memory.

use std::cmp::Ordering;

use super::arrow::bytes_of;
use super::bitmap::{Bitmap, Validity};
use super::layout::{Entries, Integers, Layout, SliceList, Span};
use crate::error::{ensure, error};
use crate::{Result, memory};

/// A batch of BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 values, borrowed in place.
///
/// Value `i` lies at `start(i)..end(i)` of `buffer(i)`. Bounds are checked once, when the view is made.
///
/// Each constructor takes an optional validity bitmap, LSB first, in which a clear bit marks a null. A null has
/// length 0, and whatever the layout says of its place is ignored.
///
/// ```
/// use pqskip::values::BinaryView;
///
/// let view = BinaryView::from_offsets32(b"GETPOST", &[0, 3, 3, 7], Some(&[0b101]))?;
/// assert_eq!(view.get(1)?, None);
/// assert_eq!(view.get(2)?, Some(&b"POST"[..]));
/// # Ok::<(), pqskip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BinaryView<'a> {
    entries: Entries<'a>,
    /// Present if `entries` is a dictionary. Otherwise each entry is a row.
    keys: Option<Keys<'a>>,
}

/// The rows of a dictionary-encoded view. Each index that is not null names an entry.
#[derive(Clone, Copy, Debug)]
struct Keys<'a> {
    indices: Integers<'a>,
    validity: Validity<'a>,
    len: usize,
}

impl<'a> BinaryView<'a> {
    /// Values that are each a slice of their own.
    pub fn from_slices(values: &'a [&'a [u8]], validity: Option<&'a [u8]>) -> Result<Self> {
        Self::with_bitmap(Layout::Slices(SliceList::Borrowed(values)), validity, values.len())
    }

    /// As [`Self::from_slices`], keeping the list of slices.
    pub(crate) fn from_slice_list(values: Vec<&'a [u8]>, validity: Option<&'a [u8]>) -> Result<Self> {
        let len = values.len();
        Self::with_bitmap(Layout::Slices(SliceList::Owned(values)), validity, len)
    }

    /// Value `i` is `buffers[buffer_indices[i]][starts[i]..ends[i]]`.
    pub fn from_buffers(
        buffers: &[&'a [u8]],
        buffer_indices: &'a [u32],
        starts: &'a [u32],
        ends: &'a [u32],
        validity: Option<&'a [u8]>,
    ) -> Result<Self> {
        let (len, indices) = (range_count(starts, ends)?, buffer_indices.len());
        ensure!(indices == len, InvalidArgument, "there are {len} starts but {indices} buffer indices");
        let buffers = memory::copy(buffers)?;
        Self::with_bitmap(Layout::Buffers { buffers, buffer_indices, starts, ends }, validity, len)
    }

    /// Value `i` is `data[starts[i]..ends[i]]`.
    pub fn from_ranges(data: &'a [u8], starts: &'a [u32], ends: &'a [u32], validity: Option<&'a [u8]>) -> Result<Self> {
        Self::with_bitmap(Layout::Ranges { data, starts, ends }, validity, range_count(starts, ends)?)
    }

    /// Value `i` is `data[offsets[i]..offsets[i + 1]]`.
    pub fn from_offsets32(data: &'a [u8], offsets: &'a [i32], validity: Option<&'a [u8]>) -> Result<Self> {
        let layout = Layout::Offsets32 { data, offsets: bytes_of(offsets).as_chunks().0 };
        Self::with_bitmap(layout, validity, offsets.len().saturating_sub(1))
    }

    /// Value `i` is `data[offsets[i]..offsets[i + 1]]`.
    pub fn from_offsets64(data: &'a [u8], offsets: &'a [i64], validity: Option<&'a [u8]>) -> Result<Self> {
        let layout = Layout::Offsets64 { data, offsets: bytes_of(offsets).as_chunks().0 };
        Self::with_bitmap(layout, validity, offsets.len().saturating_sub(1))
    }

    /// The first `len` values of `width` bytes each, end to end in `data`.
    pub fn from_fixed(data: &'a [u8], width: usize, len: usize, validity: Option<&'a [u8]>) -> Result<Self> {
        let values = width.checked_mul(len).and_then(|size| data.get(..size));
        let data = values
            .ok_or_else(|| error!(OutOfRange, "{len} values of {width} bytes do not fit in {} bytes", data.len()))?;
        Self::with_bitmap(Layout::Fixed { data, width }, validity, len)
    }

    /// Value `i` is value `indices[i]` of `dictionary`. Filters hash each entry once, however many rows use it.
    pub fn from_dictionary(dictionary: Self, indices: &'a [u32], validity: Option<&'a [u8]>) -> Result<Self> {
        let validity = Validity::new(validity, indices.len())?;
        dictionary.indexed_by(Integers::U32(bytes_of(indices).as_chunks().0), validity, indices.len())
    }

    fn with_bitmap(layout: Layout<'a>, validity: Option<&'a [u8]>, len: usize) -> Result<Self> {
        Self::new(layout, Validity::new(validity, len)?, len)
    }

    pub(super) fn new(layout: Layout<'a>, validity: Validity<'a>, len: usize) -> Result<Self> {
        Ok(Self { entries: Entries::new(layout, validity, len)?, keys: None })
    }

    /// Makes this view the dictionary of `len` rows.
    pub(super) fn indexed_by(self, indices: Integers<'a>, validity: Validity<'a>, len: usize) -> Result<Self> {
        ensure!(self.keys.is_none(), Unsupported, "a dictionary's entries cannot be dictionary-encoded");
        let entries = self.entries.len();
        if let Some(row) = (0..len).find(|&row| validity.get(row) && indices.position(row) >= entries) {
            let index = indices.get(row);
            return Err(error!(OutOfRange, "value {row} is entry {index} of a dictionary that has {entries}"));
        }
        Ok(Self { keys: Some(Keys { indices, validity, len }), ..self })
    }

    /// How many values there are, nulls included.
    pub fn len(&self) -> usize {
        self.keys.map_or(self.entries.len(), |keys| keys.len)
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Counts the nulls.
    pub fn null_count(&self) -> usize {
        match self.keys {
            Some(keys) => (0..keys.len).filter(|&row| self.entry_of(row).is_none()).count(),
            None => self.entries.validity().null_count(self.len()),
        }
    }

    /// The value in place, or `None` for a null. Here and below, an index out of range is an error.
    #[inline]
    pub fn get(&self, index: usize) -> Result<Option<&'a [u8]>> {
        Ok(self.locate(index)?.map(Span::bytes))
    }

    /// The buffer that holds the value. A null's is empty.
    pub fn buffer(&self, index: usize) -> Result<&'a [u8]> {
        Ok(self.span(index)?.buffer)
    }

    /// Where the value starts in its buffer.
    pub fn start(&self, index: usize) -> Result<usize> {
        Ok(self.span(index)?.start)
    }

    /// Where the value ends in its buffer.
    pub fn end(&self, index: usize) -> Result<usize> {
        Ok(self.span(index)?.end)
    }

    /// The value's length in bytes.
    pub fn length(&self, index: usize) -> Result<usize> {
        Ok(self.span(index)?.bytes().len())
    }

    /// Copies the value to `destination[offset..]` and returns its length. If it does not fit, nothing is written.
    pub fn copy_to(&self, index: usize, destination: &mut [u8], offset: usize) -> Result<usize> {
        let value = self.span(index)?.bytes();
        let (length, size) = (value.len(), destination.len());
        let place = destination.get_mut(offset..).and_then(|rest| rest.get_mut(..length));
        place
            .ok_or_else(|| error!(OutOfRange, "{length} bytes do not fit at offset {offset} of a {size}-byte array"))?
            .copy_from_slice(value);
        Ok(length)
    }

    /// Orders the value against `other`, as unsigned bytes. A null compares as an empty value.
    pub fn compare(&self, index: usize, other: &[u8]) -> Result<Ordering> {
        Ok(self.span(index)?.bytes().cmp(other))
    }

    /// A copy of the value.
    pub fn to_vec(&self, index: usize) -> Result<Vec<u8>> {
        memory::copy(self.span(index)?.bytes())
    }

    fn span(&self, index: usize) -> Result<Span<'a>> {
        Ok(self.locate(index)?.unwrap_or_default())
    }

    #[inline]
    fn locate(&self, index: usize) -> Result<Option<Span<'a>>> {
        ensure!(index < self.len(), OutOfRange, "index {index} is out of range for {} values", self.len());
        Ok(self.entry_of(index).map(|entry| self.entries.span(entry)))
    }

    /// How many entries the dictionary has, if there is one. Without one, an entry's index is its row.
    pub(crate) fn dictionary_len(&self) -> Option<usize> {
        self.keys.map(|_| self.entries.len())
    }

    /// The entry that holds the value of `row`, which must be in range. `None` for a null.
    #[inline]
    pub(crate) fn entry_of(&self, row: usize) -> Option<usize> {
        let entry = match self.keys {
            Some(keys) => keys.validity.get(row).then(|| keys.indices.position(row))?,
            None => row,
        };
        self.entries.validity().get(entry).then_some(entry)
    }

    /// Whether each row is an entry of its own, and no bitmap can make one null.
    pub(crate) fn is_dense(&self) -> bool {
        self.keys.is_none() && matches!(self.entries.validity(), Validity::All)
    }

    /// Fills `values` with the rows of a dense view from `first` on, which must be in range.
    #[inline]
    pub(crate) fn fill_rows(&self, first: usize, values: &mut [&'a [u8]]) {
        self.entries.fill(first, values);
    }

    /// The rows end to end and their width, if they are stored so and no bitmap can make one null.
    pub(crate) fn as_fixed(&self) -> Option<(&'a [u8], usize)> {
        self.entries.as_fixed().filter(|_| self.keys.is_none())
    }

    /// Visits, in order and once each, the index and place of every entry that is the value of some row.
    /// The loop is compiled once for each layout.
    #[inline(always)]
    pub(crate) fn try_for_each_entry(&self, visit: impl FnMut(usize, Span<'a>) -> Result<()>) -> Result<()> {
        let used = self.used_entries()?;
        let wanted = match &used {
            Some(bytes) => Validity::Bits(Bitmap { bytes, offset: 0 }),
            None => self.entries.validity(),
        };
        self.entries.try_for_each(wanted, visit)
    }

    /// Visits the values that are not null; for a dictionary, each entry that some row uses, once.
    #[inline(always)]
    pub(crate) fn try_for_each_value(&self, mut visit: impl FnMut(&'a [u8]) -> Result<()>) -> Result<()> {
        self.try_for_each_entry(
            #[inline(always)]
            |_, span| visit(span.bytes()),
        )
    }

    /// For a dictionary, a bitmap of the entries that some row has as its value.
    fn used_entries(&self) -> Result<Option<Vec<u8>>> {
        let Some(entries) = self.dictionary_len() else { return Ok(None) };
        let mut used = memory::filled(0, entries.div_ceil(8))?;
        for entry in (0..self.len()).filter_map(|row| self.entry_of(row)) {
            used[entry / 8] |= 1 << (entry % 8);
        }
        Ok(Some(used))
    }
}

fn range_count(starts: &[u32], ends: &[u32]) -> Result<usize> {
    ensure!(starts.len() == ends.len(), InvalidArgument, "there are {} starts but {} ends", starts.len(), ends.len());
    Ok(starts.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dictionary_visits_each_used_entry_once() {
        let entries = BinaryView::from_slices(&[b"a", b"unused", b"null", b"b", b"under a null"], Some(&[0b11011]));
        let view = BinaryView::from_dictionary(entries.unwrap(), &[3, 0, 3, 2, 4, 0], Some(&[0b101111])).unwrap();
        let mut visited = Vec::new();
        view.try_for_each_entry(|entry, span| memory::push(&mut visited, (entry, span.bytes()))).unwrap();
        assert_eq!(visited, [(0, &b"a"[..]), (3, b"b")]);
    }
}
