//! Arrays of the Arrow C Data Interface, borrowed in place.

#![allow(unsafe_code)]

mod abi;
mod format;
mod import;

pub(super) use abi::bytes_of;
pub use abi::{ArrowArray, ArrowSchema};
pub use format::ArrowType;

use self::abi::Node;
use super::BinaryView;
use crate::Result;
use crate::error::{ensure, error};

/// A borrowed Arrow array, whose offsets and indices have been checked.
#[derive(Clone, Debug)]
pub struct ArrowColumn<'a> {
    data_type: ArrowType,
    /// The rows as their native bytes. A list's rows have no bytes.
    rows: BinaryView<'a>,
    /// A list's elements. They are imported on demand, so that no depth of nesting recurses.
    elements: Option<Node<'a>>,
}

impl<'a> ArrowColumn<'a> {
    /// Borrows an array. It is not released, and its buffers need no alignment.
    ///
    /// # Safety
    /// `schema` describes `array`, and for `'a` both stay unchanged, with all that they point to. Each pointer in
    /// them is NULL or valid as the Arrow C Data Interface defines. That interface gives no buffer's size, so
    /// each must be as long as the array's length, offset and last value offset imply.
    pub unsafe fn import(schema: &'a ArrowSchema, array: &'a ArrowArray) -> Result<Self> {
        // SAFETY: the caller's promise.
        import::column(unsafe { Node::new(schema, array) }?)
    }

    /// How many rows there are, nulls included.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Counts the rows that are null, or that name a null in their dictionary.
    pub fn null_count(&self) -> usize {
        self.rows.null_count()
    }

    /// The type of the values, seen through a dictionary.
    pub fn data_type(&self) -> ArrowType {
        self.data_type
    }

    /// The values of a text or binary array. An array of the null type gives a view of nulls.
    pub fn binary_view(&self) -> Result<BinaryView<'a>> {
        use ArrowType::{Binary, FixedSizeBinary, Null, Utf8};
        let data_type = self.data_type;
        let is_binary = matches!(data_type, Utf8 | Binary | FixedSizeBinary { .. } | Null);
        ensure!(is_binary, InvalidArgument, "an Arrow array of type {data_type:?} holds no text or binary values");
        Ok(self.rows.clone())
    }

    /// The stretch of a list's child that its rows span. It includes any elements that lie under null rows.
    pub fn list_elements(&self) -> Result<Self> {
        let not_a_list = || error!(InvalidArgument, "an Arrow array of type {:?} is not a list", self.data_type);
        import::column(self.elements.ok_or_else(not_a_list)?)
    }

    /// The values of any type but a list, as their native bytes. A boolean is one byte, 0 or 1.
    pub(crate) fn values(&self) -> Result<&BinaryView<'a>> {
        ensure!(self.elements.is_none(), InvalidArgument, "an Arrow list was given where plain values are needed");
        Ok(&self.rows)
    }

    /// Visits [`Self::values`] as [`BinaryView::try_for_each_value`] does.
    #[inline]
    pub(crate) fn try_for_each_value(&self, visit: impl FnMut(&'a [u8]) -> Result<()>) -> Result<()> {
        self.values()?.try_for_each_value(visit)
    }
}
