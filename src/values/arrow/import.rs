//! Maps each of Arrow's storages to a layout.

use std::ops::Range;

use super::abi::Node;
use super::format::{self, ListStorage, Storage};
use super::{ArrowColumn, ArrowType};
use crate::error::{ensure, error};
use crate::values::BinaryView;
use crate::values::bitmap::Validity;
use crate::values::layout::{ARROW_VIEW_BYTES, Integers, Layout};
use crate::{Result, memory};

/// Rows that have no bytes.
const NO_BYTES: Layout<'static> = Layout::Fixed { data: &[], width: 0 };

pub(super) fn column(node: Node<'_>) -> Result<ArrowColumn<'_>> {
    let Some(dictionary) = node.dictionary()? else { return plain(node) };
    let (index_type, _) = format::parse(&node.format()?)?;
    let ArrowType::Int { bytes, signed } = index_type else {
        return Err(error!(InvalidArgument, "an Arrow dictionary cannot have indices of type {index_type:?}"));
    };
    let is_nested = dictionary.dictionary()?.is_some();
    let entries = plain(dictionary).map_err(|cause| cause.context("in the Arrow dictionary"))?;
    ensure!(
        !is_nested && entries.elements.is_none(),
        Unsupported,
        "an Arrow dictionary of lists or of dictionaries is not supported"
    );
    node.expect_buffers(2)?;
    // SAFETY: an integer array has a validity bitmap, and then its values.
    let (validity, indices) = unsafe { (node.validity()?, node.items(1, node.positions(), bytes)?) };
    let rows = entries.rows.indexed_by(Integers::new(indices, bytes, signed), validity, node.len())?;
    Ok(ArrowColumn { rows, ..entries })
}

/// Imports the array's own buffers, whether or not it has a dictionary.
fn plain(node: Node<'_>) -> Result<ArrowColumn<'_>> {
    let (data_type, storage) = format::parse(&node.format()?)?;
    // SAFETY: the storage is the array's own, and every storage but that of nulls starts with a validity bitmap.
    unsafe {
        let layout = layout(node, storage)?;
        let validity = if let Storage::Nulls = storage { Validity::None } else { node.validity()? };
        let elements = if let Storage::List(list) = storage { Some(elements(node, list, validity)?) } else { None };
        Ok(ArrowColumn { data_type, rows: BinaryView::new(layout, validity, node.len())?, elements })
    }
}

/// # Safety
/// The array has this storage.
unsafe fn layout(node: Node<'_>, storage: Storage) -> Result<Layout<'_>> {
    match storage {
        Storage::Nulls => {}
        Storage::List(ListStorage::Fixed { .. }) => node.expect_buffers(1)?,
        Storage::Bits | Storage::Fixed { .. } | Storage::List(ListStorage::Offsets { .. }) => node.expect_buffers(2)?,
        Storage::Offsets { .. } | Storage::List(ListStorage::Views { .. }) => node.expect_buffers(3)?,
        Storage::Views => node.expect_buffers(node.buffer_count().max(3))?,
    }
    // SAFETY: each arm reads the buffers that the columnar format gives its storage.
    unsafe {
        Ok(match storage {
            Storage::Nulls | Storage::List(_) => NO_BYTES,
            Storage::Bits => Layout::Booleans(node.bitmap(1)?),
            Storage::Fixed { width } => Layout::Fixed { data: node.items(1, node.positions(), width)?, width },
            Storage::Offsets { width } => {
                let (offsets, spanned) = offsets(node, width)?;
                let data = node.items(2, 0..spanned.end, 1)?;
                match width {
                    4 => Layout::Offsets32 { data, offsets: offsets.as_chunks().0 },
                    _ => Layout::Offsets64 { data, offsets: offsets.as_chunks().0 },
                }
            }
            Storage::Views => {
                // The data buffers follow the views. The last buffer holds their sizes.
                let count = node.buffer_count() - 3;
                let sizes = Integers::new(node.items(count + 2, 0..count, 8)?, 8, true);
                let mut buffers = memory::with_capacity(count)?;
                for index in 0..count {
                    buffers.push(node.items(index + 2, 0..sizes.position(index), 1)?);
                }
                Layout::ArrowViews { views: node.items(1, node.positions(), ARROW_VIEW_BYTES)?, buffers }
            }
        })
    }
}

/// The rows' offsets, and the range from the first to the last.
///
/// # Safety
/// Buffer 1 holds offsets of `width` bytes.
unsafe fn offsets(node: Node<'_>, width: usize) -> Result<(&[u8], Range<usize>)> {
    // Some libraries give an empty array no offset at all.
    if node.len() == 0 {
        return Ok((&[], 0..0));
    }
    let Range { start, end } = node.positions();
    // SAFETY: there is one more offset than there are positions.
    let bytes = unsafe { node.items(1, start..end + 1, width) }?;
    let offsets = Integers::new(bytes, width, true);
    Ok((bytes, offsets.position(0)..offsets.position(node.len())))
}

/// The stretch of a list's child that its rows span.
///
/// # Safety
/// The array is a list with this storage.
unsafe fn elements<'a>(node: Node<'a>, storage: ListStorage, validity: Validity<'_>) -> Result<Node<'a>> {
    let spanned = match storage {
        ListStorage::Fixed { size } => {
            node.positions().start.saturating_mul(size)..node.positions().end.saturating_mul(size)
        }
        ListStorage::Offsets { width } => {
            // SAFETY: the caller's promise.
            let (bytes, spanned) = unsafe { offsets(node, width) }?;
            let offsets = Integers::new(bytes, width, true);
            if let Some(row) = (0..node.len()).find(|&row| offsets.get(row) > offsets.get(row + 1)) {
                return Err(error!(OutOfRange, "row {row} of an Arrow list ends before it starts"));
            }
            spanned
        }
        ListStorage::Views { width } => {
            // SAFETY: a list view has an offset for each position in buffer 1, and a size in buffer 2.
            let [starts, sizes] = [1, 2].map(|buffer| unsafe { node.items(buffer, node.positions(), width) });
            let (starts, sizes) = (Integers::new(starts?, width, true), Integers::new(sizes?, width, true));
            (0..node.len())
                .filter(|&row| validity.get(row) && sizes.get(row) != 0)
                .map(|row| starts.position(row)..starts.position(row).saturating_add(sizes.position(row)))
                .reduce(|all, row| all.start.min(row.start)..all.end.max(row.end))
                .unwrap_or(0..0)
        }
    };
    node.only_child()?.slice(spanned)
}
