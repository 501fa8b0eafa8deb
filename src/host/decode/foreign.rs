//! Calls the parquet crate's decoders, which may panic on a damaged page.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::schema::types::{ColumnDescriptor, Type};

use super::runs::ends_early;
use crate::error::error;
use crate::{Bytes, Error, Result};

/// Decodes the values of one page, which have no levels before them.
pub(super) struct Decoder<T: DataType> {
    reader: ColumnReaderImpl<T>,
    batch: Vec<T::T>,
}

impl<T: DataType> Decoder<T> {
    /// `width` is that of a FIXED_LEN_BYTE_ARRAY.
    pub(super) fn new(values: Bytes, encoding: Encoding, count: u32, width: usize) -> Result<Self> {
        let primitive = Type::primitive_type_builder("", T::get_physical_type()).with_length(width as i32).build();
        let descriptor = ColumnDescriptor::new(primitive.map_err(from_parquet)?.into(), 0, 0, "".into());
        let page = Page::DataPage {
            buf: values,
            num_values: count,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let reader = ColumnReaderImpl::new(Arc::new(descriptor), Box::new(OnePage(Some(page))));
        Ok(Self { reader, batch: Vec::new() })
    }

    /// The next `count` values.
    pub(super) fn take(&mut self, count: usize) -> Result<&[T::T]> {
        self.batch.clear();
        catching_panics(|| self.reader.read_records(count, None, None, &mut self.batch).map_err(from_parquet))?;
        self.batch.get(..count).ok_or_else(ends_early)
    }
}

struct OnePage(Option<Page>);

impl PageReader for OnePage {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        Ok(self.0.take())
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        Ok(self.0.as_ref().map(|_| PageMetadata { num_rows: None, num_levels: None, is_dict: false }))
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.get_next_page().map(drop)
    }
}

impl Iterator for OnePage {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}

/// The error that we passed through the crate, or else the crate's complaint as damage.
pub(crate) fn from_parquet(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(undecodable, |ours| *ours),
        ParquetError::NYI(what) => error!(Unsupported, "its pages cannot be decoded: {what}"),
        // The Arrow readers keep only the text of an error, behind the names of their own wrappers.
        other => undecodable(other.to_string().rsplit("External: ").next().unwrap_or_default()),
    }
}

fn undecodable(cause: impl Display) -> Error {
    error!(Corrupt, "its pages do not decode: {cause}")
}

/// Makes a panic an error of the chunk, which prints no backtrace.
pub(crate) fn catching_panics<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_DECODING.get() {
                usual(info);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    outcome.unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(undecodable(message.unwrap_or("the decoder gave up")))
    })
}
