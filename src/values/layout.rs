//! Where each value of a view lies.

use super::bitmap::{Bitmap, Validity};
use crate::Result;
use crate::error::{ensure, error};

/// A value's place: `buffer[start..end]`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span<'a> {
    pub(crate) buffer: &'a [u8],
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<'a> Span<'a> {
    #[inline]
    pub(crate) fn whole(buffer: &'a [u8]) -> Self {
        Self { buffer, start: 0, end: buffer.len() }
    }

    #[inline]
    pub(crate) fn bytes(self) -> &'a [u8] {
        &self.buffer[self.start..self.end]
    }
}

/// Native-endian integers at any alignment: offsets, or a dictionary's indices.
#[derive(Clone, Copy, Debug)]
pub(super) enum Integers<'a> {
    I8(&'a [u8]),
    U8(&'a [u8]),
    I16(&'a [[u8; 2]]),
    U16(&'a [[u8; 2]]),
    I32(&'a [[u8; 4]]),
    U32(&'a [[u8; 4]]),
    I64(&'a [[u8; 8]]),
}

impl<'a> Integers<'a> {
    pub(super) fn new(bytes: &'a [u8], width: usize, signed: bool) -> Self {
        match (width, signed) {
            (1, true) => Self::I8(bytes),
            (1, false) => Self::U8(bytes),
            (2, true) => Self::I16(bytes.as_chunks().0),
            (2, false) => Self::U16(bytes.as_chunks().0),
            (4, true) => Self::I32(bytes.as_chunks().0),
            (4, false) => Self::U32(bytes.as_chunks().0),
            // An unsigned one that reads as negative is out of range either way.
            _ => Self::I64(bytes.as_chunks().0),
        }
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> i64 {
        match self {
            Self::I8(items) => items[index].cast_signed().into(),
            Self::U8(items) => items[index].into(),
            Self::I16(items) => i16::from_ne_bytes(items[index]).into(),
            Self::U16(items) => u16::from_ne_bytes(items[index]).into(),
            Self::I32(items) => i32::from_ne_bytes(items[index]).into(),
            Self::U32(items) => u32::from_ne_bytes(items[index]).into(),
            Self::I64(items) => i64::from_ne_bytes(items[index]),
        }
    }

    /// The integer as a position in memory. A negative one lies past the end of everything.
    #[inline(always)]
    pub(super) fn position(self, index: usize) -> usize {
        usize::try_from(self.get(index)).unwrap_or(usize::MAX)
    }
}

/// Bytes in one of Arrow's string views.
pub(super) const ARROW_VIEW_BYTES: usize = 16;
/// The longest value that such a view holds inline.
const ARROW_INLINE_BYTES: usize = 12;

/// A `Cow`, but covariant: a view has to pass for one with a shorter life.
#[derive(Clone, Debug)]
pub(super) enum SliceList<'a> {
    Borrowed(&'a [&'a [u8]]),
    Owned(Vec<&'a [u8]>),
}

#[derive(Clone, Debug)]
pub(super) enum Layout<'a> {
    Slices(SliceList<'a>),
    Buffers { buffers: Vec<&'a [u8]>, buffer_indices: &'a [u32], starts: &'a [u32], ends: &'a [u32] },
    Ranges { data: &'a [u8], starts: &'a [u32], ends: &'a [u32] },
    Offsets32 { data: &'a [u8], offsets: &'a [[u8; 4]] },
    Offsets64 { data: &'a [u8], offsets: &'a [[u8; 8]] },
    Fixed { data: &'a [u8], width: usize },
    ArrowViews { views: &'a [u8], buffers: Vec<&'a [u8]> },
    Booleans(Bitmap<'a>),
}

/// Evaluates `$body` with `$locate` bound to the layout's function from an index to a span, so that a loop in
/// `$body` is compiled once for each layout. The span is `None` where it names a buffer that does not exist.
macro_rules! with_locate {
    ($layout:expr, |$locate:ident| $body:expr) => {
        match $layout {
            Layout::Slices(values) => {
                let values = match values {
                    SliceList::Borrowed(values) => *values,
                    SliceList::Owned(values) => values.as_slice(),
                };
                let $locate = |index: usize| Some(Span::whole(values[index]));
                $body
            }
            &Layout::Buffers { ref buffers, buffer_indices, starts, ends } => {
                let $locate =
                    |index: usize| Some(range(buffers.get(buffer_indices[index] as usize)?, starts, ends, index));
                $body
            }
            &Layout::Ranges { data, starts, ends } => {
                let $locate = |index: usize| Some(range(data, starts, ends, index));
                $body
            }
            &Layout::Offsets32 { data, offsets } => {
                let $locate = |index: usize| Some(between(data, Integers::I32(offsets), index));
                $body
            }
            &Layout::Offsets64 { data, offsets } => {
                let $locate = |index: usize| Some(between(data, Integers::I64(offsets), index));
                $body
            }
            &Layout::Fixed { data, width } => {
                let $locate =
                    |index: usize| Some(Span { buffer: data, start: index * width, end: (index + 1) * width });
                $body
            }
            Layout::ArrowViews { views, buffers } => {
                let $locate = |index: usize| arrow_view(views, buffers, index);
                $body
            }
            Layout::Booleans(bits) => {
                let $locate = |index: usize| Some(Span::whole(if bits.get(index) { &[1] } else { &[0] }));
                $body
            }
        }
    };
}

#[inline(always)]
fn range<'a>(buffer: &'a [u8], starts: &[u32], ends: &[u32], index: usize) -> Span<'a> {
    Span { buffer, start: starts[index] as usize, end: ends[index] as usize }
}

#[inline(always)]
fn between<'a>(buffer: &'a [u8], offsets: Integers<'_>, index: usize) -> Span<'a> {
    Span { buffer, start: offsets.position(index), end: offsets.position(index + 1) }
}

/// A view is a length and then either the bytes, or a prefix, a buffer's index and an offset.
#[inline(always)]
fn arrow_view<'a>(views: &'a [u8], buffers: &[&'a [u8]], index: usize) -> Option<Span<'a>> {
    let at = index * ARROW_VIEW_BYTES;
    let fields = Integers::I32(views[at..at + ARROW_VIEW_BYTES].as_chunks().0);
    let length = fields.position(0);
    let (buffer, start) = if length <= ARROW_INLINE_BYTES {
        (views, at + 4)
    } else {
        (*buffers.get(fields.position(2))?, fields.position(3))
    };
    Some(Span { buffer, start, end: start.saturating_add(length) })
}

/// Stored values: a view's rows, or the entries of its dictionary. Every one that is not null is in bounds.
#[derive(Clone, Debug)]
pub(super) struct Entries<'a> {
    layout: Layout<'a>,
    validity: Validity<'a>,
    len: usize,
}

impl<'a> Entries<'a> {
    /// Checks the bounds of each value. The layout's own arrays, and the validity, must cover `len` values.
    pub(super) fn new(layout: Layout<'a>, validity: Validity<'a>, len: usize) -> Result<Self> {
        let all_in_bounds = match layout {
            Layout::Slices(_) | Layout::Fixed { .. } | Layout::Booleans(_) => true,
            Layout::Offsets32 { data, offsets } => ascend_within(data, offsets, i32::from_ne_bytes),
            Layout::Offsets64 { data, offsets } => ascend_within(data, offsets, i64::from_ne_bytes),
            _ => false,
        };
        if !all_in_bounds {
            with_locate!(&layout, |locate| for index in (0..len).filter(|&index| validity.get(index)) {
                check_bounds(index, locate(index))?;
            });
        }
        Ok(Self { layout, validity, len })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn validity(&self) -> Validity<'a> {
        self.validity
    }

    /// The place of an entry that is not null.
    #[inline]
    pub(super) fn span(&self, index: usize) -> Span<'a> {
        with_locate!(&self.layout, |locate| locate(index).unwrap_or_default())
    }

    /// Visits the entries that `wanted` marks, none of which may be null.
    #[inline(always)]
    pub(super) fn try_for_each(
        &self,
        wanted: Validity<'_>,
        mut visit: impl FnMut(usize, Span<'a>) -> Result<()>,
    ) -> Result<()> {
        if matches!(wanted, Validity::None) {
            return Ok(());
        }
        with_locate!(&self.layout, |locate| for index in 0..self.len {
            if wanted.get(index) {
                visit(index, locate(index).unwrap_or_default())?;
            }
        });
        Ok(())
    }

    /// Fills `values` with the entries from `first` on, none of which may be null.
    #[inline]
    pub(super) fn fill(&self, first: usize, values: &mut [&'a [u8]]) {
        match self.layout {
            Layout::Offsets32 { data, offsets } => {
                fill_between(values, data, &offsets[first..], |offset| u32::from_ne_bytes(offset) as usize);
            }
            Layout::Offsets64 { data, offsets } => {
                fill_between(values, data, &offsets[first..], |offset| u64::from_ne_bytes(offset) as usize);
            }
            _ => with_locate!(&self.layout, |locate| for (value, index) in values.iter_mut().zip(first..) {
                *value = locate(index).unwrap_or_default().bytes();
            }),
        }
    }

    /// The entries end to end and their width, if they are stored so and none is null.
    pub(super) fn as_fixed(&self) -> Option<(&'a [u8], usize)> {
        match (&self.layout, self.validity) {
            (&Layout::Fixed { data, width }, Validity::All) => Some((data, width)),
            _ => None,
        }
    }
}

/// Whether every pair of neighbouring offsets is a range of `data`. It has no early exit, so that it vectorizes.
fn ascend_within<B: Copy, T: Ord + TryInto<usize>>(data: &[u8], offsets: &[B], read: impl Fn(B) -> T) -> bool {
    let (Some(&first), Some(&last)) = (offsets.first(), offsets.last()) else { return true };
    let is_inside = |offset| read(offset).try_into().is_ok_and(|offset| offset <= data.len());
    let pairs = offsets.iter().zip(&offsets[1..]);
    is_inside(first) && is_inside(last) && pairs.fold(true, |all, (&start, &end)| all & (read(start) <= read(end)))
}

#[inline(always)]
fn fill_between<'a, B: Copy>(values: &mut [&'a [u8]], data: &'a [u8], offsets: &[B], read: impl Fn(B) -> usize) {
    let mut start = read(offsets[0]);
    let mut rest = &data[start..];
    for (value, &end) in values.iter_mut().zip(&offsets[1..]) {
        (*value, rest) = rest.split_at(read(end).wrapping_sub(start));
        start = read(end);
    }
}

#[inline(always)]
fn check_bounds(index: usize, span: Option<Span<'_>>) -> Result<()> {
    let Span { buffer, start, end } =
        span.ok_or_else(|| error!(OutOfRange, "value {index} lies in a buffer that does not exist"))?;
    let size = buffer.len();
    if start <= end && end <= size {
        return Ok(());
    }
    ensure!(start.max(end) < usize::MAX, OutOfRange, "value {index} has a negative offset or length");
    Err(error!(OutOfRange, "value {index} lies at {start}..{end}, which is no range of its {size}-byte buffer"))
}
