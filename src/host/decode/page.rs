//! A decompressed page, whose counts have been checked so that a decoder may allocate by them.

use parquet::basic::Encoding;
use parquet::column::page::Page;

use super::header::{Header, Kind, encoding_of};
use super::runs::{Runs, take_varint};
use crate::error::{ensure, error};
use crate::footer::Leaf;
use crate::values::PhysicalType;
use crate::{Bytes, Result};

/// Decoders hold the lengths of all the values of a DELTA_BYTE_ARRAY or DELTA_LENGTH_BYTE_ARRAY page at once, and a
/// few bytes can stand for any number of them.
const MAX_DELTA_LENGTHS: u64 = 1 << 24;

/// What a leaf's type says of its pages.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) physical: PhysicalType,
    /// The bytes of each value, if they all have the same. A BOOLEAN has one.
    pub(super) width: Option<usize>,
    pub(super) max_repetition: u16,
    pub(super) max_definition: u16,
}

impl Shape {
    pub(super) fn of(leaf: Leaf<'_>) -> Self {
        let column = leaf.column_type();
        let (max_repetition, max_definition) = (leaf.max_repetition_level(), leaf.max_definition_level());
        Self { physical: column.physical, width: column.width(), max_repetition, max_definition }
    }
}

/// The sections of a data page.
pub(super) struct Sections<'a> {
    pub(super) repetitions: Runs<'a>,
    pub(super) definitions: Runs<'a>,
    pub(super) values: &'a [u8],
}

impl<'a> Sections<'a> {
    pub(super) fn of(header: &Header, mut page: &'a [u8], shape: Shape) -> Result<Self> {
        let count = header.value_count as usize;
        let (repetitions, definitions) = match header.kind {
            Kind::DataV2 { repetition_bytes, definition_bytes, .. } => (
                Runs::of_levels(take(&mut page, repetition_bytes as usize)?, shape.max_repetition),
                Runs::of_levels(take(&mut page, definition_bytes as usize)?, shape.max_definition),
            ),
            Kind::Data { repetitions, definitions } => (
                take_levels(&mut page, repetitions, shape.max_repetition, count)?,
                take_levels(&mut page, definitions, shape.max_definition, count)?,
            ),
            Kind::Dictionary | Kind::Other => {
                return Err(error!(Corrupt, "a page is not the data page that it should be"));
            }
        };
        Ok(Self { repetitions, definitions, values: page })
    }
}

fn take<'a>(page: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    page.split_off(..length).ok_or_else(|| error!(Corrupt, "a page is shorter than what it claims to hold"))
}

fn take_levels<'a>(page: &mut &'a [u8], encoding: i32, max_level: u16, count: usize) -> Result<Runs<'a>> {
    if max_level == 0 {
        return Ok(Runs::of_levels(&[], 0));
    }
    #[expect(deprecated, reason = "old files have it")]
    match encoding_of(encoding)? {
        Encoding::RLE => {
            let length = u32::from_le_bytes(take(page, 4)?.try_into().unwrap_or_default());
            Ok(Runs::of_levels(take(page, length as usize)?, max_level))
        }
        Encoding::BIT_PACKED => {
            let width = max_level.ilog2() + 1;
            Ok(Runs::of_legacy_levels(take(page, (count * width as usize).div_ceil(8))?, width))
        }
        other => Err(error!(Corrupt, "a page's levels are encoded as {other}")),
    }
}

/// Refuses a dictionary that claims more entries than its bytes can hold.
pub(super) fn check_dictionary(header: &Header, page: &[u8], shape: Shape) -> Result<()> {
    let least_bits = match (shape.physical, shape.width) {
        (PhysicalType::Boolean, _) => 1,
        (_, Some(width)) => width as u64 * 8,
        (_, None) => 32,
    };
    let (entries, bytes) = (u64::from(header.value_count), page.len() as u64);
    let fits = entries <= (bytes * 8).checked_div(least_bits).unwrap_or(1);
    ensure!(fits, Corrupt, "a dictionary of {bytes} bytes claims {entries} entries");
    Ok(())
}

/// Refuses values whose lengths are more than the page has values. Gives how many lengths there are.
pub(super) fn check_delta_lengths(header: &Header, mut values: &[u8]) -> Result<u64> {
    let lists = match header.encoding()? {
        _ if values.is_empty() => 0,
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        // The prefixes' lengths, and then the suffixes'.
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => 0,
    };
    let mut count = 0;
    for list in 1..=lists {
        let mut number = || take_varint(&mut values);
        let (block_size, miniblocks) = (number()?, number()?);
        count = number()?;
        let most = u64::from(header.value_count);
        ensure!(count <= most, Corrupt, "a page of {most} values claims the lengths of {count}");
        ensure!(count <= MAX_DELTA_LENGTHS, LimitExceeded, "a page has over {MAX_DELTA_LENGTHS} delta-encoded lengths");
        if list < lists {
            skip_deltas(&mut values, block_size, miniblocks, count)?;
        }
    }
    Ok(count)
}

/// Passes the first value and the blocks of DELTA_BINARY_PACKED numbers.
fn skip_deltas(bytes: &mut &[u8], block_size: u64, miniblocks: u64, count: u64) -> Result<()> {
    let per_miniblock = block_size.checked_div(miniblocks).unwrap_or(0);
    ensure!(
        per_miniblock > 0 && block_size <= u64::from(u32::MAX),
        Corrupt,
        "a page's delta blocks have no valid size"
    );
    take_varint(bytes)?;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        take_varint(bytes)?;
        for &width in take(bytes, miniblocks as usize)? {
            // The last block's unused miniblocks have a width, and no bytes.
            if left > 0 {
                take(bytes, (per_miniblock * u64::from(width) / 8) as usize)?;
                left = left.saturating_sub(per_miniblock);
            }
        }
    }
    Ok(())
}

/// The page as the parquet crate's decoders take it.
pub(super) fn for_parquet(header: &Header, buf: Bytes) -> Result<Page> {
    let (num_values, encoding) = (header.value_count, header.encoding()?);
    Ok(match header.kind {
        Kind::Dictionary => Page::DictionaryPage { buf, num_values, encoding, is_sorted: false },
        Kind::Data { repetitions, definitions } => Page::DataPage {
            buf,
            num_values,
            encoding,
            def_level_encoding: encoding_of(definitions)?,
            rep_level_encoding: encoding_of(repetitions)?,
            statistics: None,
        },
        Kind::DataV2 { nulls, rows, repetition_bytes, definition_bytes, is_compressed } => Page::DataPageV2 {
            buf,
            num_values,
            encoding,
            num_nulls: nulls,
            num_rows: rows,
            def_levels_byte_len: definition_bytes,
            rep_levels_byte_len: repetition_bytes,
            is_compressed,
            statistics: None,
        },
        Kind::Other => return Err(error!(Corrupt, "a page holds neither data nor a dictionary")),
    })
}
