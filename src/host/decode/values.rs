//! The values of a data page, as views of PLAIN bytes.
//!
//! PLAIN values and dictionary entries, which nearly all pages have, are shown where they lie. The parquet crate
//! decodes the other encodings.

use parquet::basic::Encoding;
use parquet::data_type::{self as types, AsBytes, DataType};

use super::foreign::Decoder;
use super::header::Header;
use super::page::{self, Shape};
use super::runs::{Runs, ends_early};
use crate::error::{ensure, error};
use crate::values::{BinaryView, PhysicalType};
use crate::{Bytes, Result, memory};

const BATCH_VALUES: usize = 8192;
/// What a batch of DELTA_BYTE_ARRAY values may take, each of which may be as long as its page.
const DELTA_BATCH_BYTES: usize = 16 << 20;

/// Takes values that are not null.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&BinaryView<'_>) -> Result<()>;

/// Passes on the next so many values of a page.
pub(super) type Values<'a> = Box<dyn FnMut(usize, Sink<'_>) -> Result<()> + 'a>;

/// A chunk's dictionary.
pub(super) struct Dictionary {
    page: Bytes,
    width: Option<usize>,
    len: usize,
    /// Where each entry starts and ends, if they have no one width.
    starts: Vec<u32>,
    ends: Vec<u32>,
}

impl Dictionary {
    pub(super) fn new(header: &Header, page: Bytes, shape: Shape) -> Result<Self> {
        page::check_dictionary(header, &page, shape)?;
        let is_plain = matches!(header.encoding()?, Encoding::PLAIN | Encoding::PLAIN_DICTIONARY);
        ensure!(is_plain && shape.physical != PhysicalType::Boolean, Unsupported, "its dictionary is of an odd kind");
        let len = header.value_count as usize;
        let ranges = if shape.width.is_some() { 0 } else { len };
        let (mut starts, mut ends) = (memory::with_capacity(ranges)?, memory::with_capacity(ranges)?);
        let mut rest = &page[..];
        for _ in 0..ranges {
            let length = take_byte_array(&mut rest)?.len();
            starts.push((page.len() - rest.len() - length) as u32);
            ends.push((page.len() - rest.len()) as u32);
        }
        Ok(Self { page, width: shape.width, len, starts, ends })
    }

    fn entries(&self) -> Result<BinaryView<'_>> {
        match self.width {
            Some(width) => BinaryView::from_fixed(&self.page, width, self.len, None),
            None => BinaryView::from_ranges(&self.page, &self.starts, &self.ends, None),
        }
    }

    fn entry(&self, index: usize) -> &[u8] {
        match self.width {
            Some(width) => &self.page[index * width..][..width],
            None => &self.page[self.starts[index] as usize..self.ends[index] as usize],
        }
    }
}

/// `bytes` are the part of `page` that holds its `count` values.
pub(super) fn of_page<'a>(
    header: &Header,
    page: &Bytes,
    bytes: &'a [u8],
    count: usize,
    shape: Shape,
    dictionary: Option<&'a Dictionary>,
) -> Result<Values<'a>> {
    if count == 0 {
        return Ok(Box::new(|_, _| Ok(())));
    } else if header.needs_dictionary() {
        let dictionary = dictionary.ok_or_else(|| error!(Corrupt, "a page needs a dictionary, and there is none"))?;
        return Ok(in_batches(BATCH_VALUES, looked_up(Runs::of_indices(bytes)?, dictionary)));
    }
    let (encoding, width) = (header.encoding()?, shape.width.unwrap_or(0));
    let is_in_place = match shape.physical {
        PhysicalType::Boolean => false,
        // Old releases of the parquet crate put a length before each, which it still knows how to read.
        PhysicalType::FixedLenByteArray => count * width == bytes.len(),
        _ => true,
    };
    if encoding == Encoding::PLAIN && is_in_place {
        return Ok(match shape.width {
            Some(width) => in_batches(BATCH_VALUES, plain_fixed(bytes, width)),
            None => in_batches(BATCH_VALUES, plain_byte_arrays(bytes)),
        });
    }

    page::check_delta_lengths(header, bytes)?;
    let longest = if encoding == Encoding::DELTA_BYTE_ARRAY { bytes.len().max(1) } else { width.max(1) };
    let is_split = encoding == Encoding::BYTE_STREAM_SPLIT;
    ensure!(!is_split || count * width <= bytes.len(), Corrupt, "a page is shorter than its {count} values");
    let decode = match shape.physical {
        PhysicalType::Boolean => decoded::<types::BoolType>,
        PhysicalType::Int32 => decoded::<types::Int32Type>,
        PhysicalType::Int64 => decoded::<types::Int64Type>,
        PhysicalType::Int96 => decoded::<types::Int96Type>,
        PhysicalType::Float => decoded::<types::FloatType>,
        PhysicalType::Double => decoded::<types::DoubleType>,
        PhysicalType::ByteArray => decoded::<types::ByteArrayType>,
        PhysicalType::FixedLenByteArray => decoded::<types::FixedLenByteArrayType>,
    };
    let values = decode(page.slice_ref(bytes), encoding, count as u32, width)?;
    Ok(in_batches((DELTA_BATCH_BYTES / longest).clamp(1, BATCH_VALUES), values))
}

fn in_batches<'a>(most: usize, mut batch: Values<'a>) -> Values<'a> {
    Box::new(move |count, sink| (0..count).step_by(most).try_for_each(|first| batch(most.min(count - first), sink)))
}

fn plain_fixed(mut rest: &[u8], width: usize) -> Values<'_> {
    Box::new(move |count, sink| {
        let bytes = rest.split_off(..count * width).ok_or_else(ends_early)?;
        sink(&BinaryView::from_fixed(bytes, width, count, None)?)
    })
}

fn plain_byte_arrays(mut rest: &[u8]) -> Values<'_> {
    let mut values = Vec::new();
    Box::new(move |count, sink| {
        values.clear();
        for _ in 0..count {
            values.push(take_byte_array(&mut rest)?);
        }
        sink(&BinaryView::from_slices(&values, None)?)
    })
}

#[inline]
fn take_byte_array<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let split = rest.split_first_chunk().and_then(|(&n, after)| after.split_at_checked(u32::from_le_bytes(n) as usize));
    let (value, after) = split.ok_or_else(ends_early)?;
    *rest = after;
    Ok(value)
}

fn looked_up<'a>(mut runs: Runs<'a>, dictionary: &'a Dictionary) -> Values<'a> {
    let (mut indices, mut values) = (Vec::new(), Vec::new());
    Box::new(move |count, sink| {
        indices.clear();
        runs.read(count, &mut indices)?;
        let is_sound = indices.iter().max().is_none_or(|&index| (index as usize) < dictionary.len);
        ensure!(is_sound, Corrupt, "a page names an entry past the end of its dictionary");
        // A dictionary's view saves work on repeated values, and costs a pass over the entries.
        if dictionary.len <= count {
            return sink(&BinaryView::from_dictionary(dictionary.entries()?, &indices, None)?);
        }
        values.clear();
        values.extend(indices.iter().map(|&index| dictionary.entry(index as usize)));
        sink(&BinaryView::from_slices(&values, None)?)
    })
}

fn decoded<T: DataType>(bytes: Bytes, encoding: Encoding, count: u32, width: usize) -> Result<Values<'static>> {
    let mut decoder = Decoder::<T>::new(bytes, encoding, count, width)?;
    Ok(Box::new(move |count, sink| {
        let values: Vec<_> = decoder.take(count)?.iter().map(AsBytes::as_bytes).collect();
        sink(&BinaryView::from_slices(&values, None)?)
    }))
}
