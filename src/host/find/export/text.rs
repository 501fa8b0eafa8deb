//! Values as the formats of text show them.

use std::io::Write;
use std::sync::{Arc, LazyLock};

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, Float64Array, RecordBatch};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, LineDelimited, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, FieldRef};

use crate::host::find::conform::conform;
use crate::host::find::types;

/// Lines of CSV, with the header if that is wanted. Nested values are JSON, and blobs hexadecimal.
pub fn csv(batch: &RecordBatch, has_header: bool) -> Result<String, ArrowError> {
    let mut writer = arrow_csv::WriterBuilder::new().with_header(has_header).build(Vec::new());
    writer.write(&flat(batch)?)?;
    as_text(writer.into_inner())
}

/// A line with an object for each row. Blobs are hexadecimal, and NaN and the infinities are strings.
pub fn json_lines(batch: &RecordBatch) -> Result<String, ArrowError> {
    let builder =
        arrow_json::WriterBuilder::new().with_explicit_nulls(true).with_encoder_factory(Arc::new(NamedFloats));
    let mut writer = builder.build::<_, LineDelimited>(Vec::new());
    writer.write(&printable(batch)?)?;
    as_text(writer.into_inner())
}

/// Each value for people to read, row after row. A blob's bytes are escaped, unless they are printable ASCII.
pub fn cells(batch: &RecordBatch) -> Result<Vec<Option<String>>, ArrowError> {
    let batch = flat(batch)?;
    let mut cells = vec![None; batch.num_rows() * batch.num_columns()];
    for (place, column) in batch.columns().iter().enumerate() {
        let (formatter, nulls) = (ArrayFormatter::try_new(column, &FormatOptions::default())?, column.logical_nulls());
        for row in (0..column.len()).filter(|&row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))) {
            cells[row * batch.num_columns() + place] = Some(match column.as_binary_opt::<i32>() {
                Some(blobs) => blobs.value(row).escape_ascii().to_string(),
                None => formatter.value(row).try_to_string()?,
            });
        }
    }
    Ok(cells)
}

fn as_text(written: Vec<u8>) -> Result<String, ArrowError> {
    String::from_utf8(written).map_err(|error| error.utf8_error().into())
}

/// `batch` with its UUIDs and its maps' keys as text.
fn printable(batch: &RecordBatch) -> Result<RecordBatch, ArrowError> {
    each_column(batch, |field, column| conform(column, types::printable(field).data_type()))
}

/// As [`printable`], and with lists, maps and structs as their JSON.
fn flat(batch: &RecordBatch) -> Result<RecordBatch, ArrowError> {
    each_column(&printable(batch)?, |field, column| {
        if field.data_type().is_nested() { as_json(field, column) } else { Ok(column.clone()) }
    })
}

fn each_column(
    batch: &RecordBatch,
    change: impl Fn(&FieldRef, &ArrayRef) -> Result<ArrayRef, ArrowError>,
) -> Result<RecordBatch, ArrowError> {
    let fields = batch.schema_ref().fields().iter();
    let columns = fields.zip(batch.columns()).map(|(field, column)| Ok((field.name(), change(field, column)?)));
    RecordBatch::try_from_iter(columns.collect::<Result<Vec<_>, ArrowError>>()?)
}

fn as_json(field: &FieldRef, column: &dyn Array) -> Result<ArrayRef, ArrowError> {
    let options = EncoderOptions::default().with_explicit_nulls(true).with_encoder_factory(Arc::new(NamedFloats));
    let mut encoder = make_encoder(field, column, &options)?;
    let (mut texts, mut json) = (StringBuilder::new(), Vec::new());
    for row in 0..column.len() {
        if encoder.is_null(row) {
            texts.append_null();
        } else {
            json.clear();
            encoder.encode(row, &mut json);
            texts.append_value(String::from_utf8_lossy(&json));
        }
    }
    Ok(Arc::new(texts.finish()))
}

/// JSON has no numbers for NaN and the infinities, and Arrow would write them as null. This writes them as strings.
#[derive(Debug)]
struct NamedFloats;

impl EncoderFactory for NamedFloats {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        static USUAL: LazyLock<EncoderOptions> = LazyLock::new(EncoderOptions::default);
        if !array.data_type().is_floating() {
            return Ok(None);
        }
        let doubles = arrow_cast::cast(array, &DataType::Float64)?.as_primitive::<Float64Type>().clone();
        let encoder = FloatEncoder { doubles, finite: make_encoder(field, array, &USUAL)? };
        Ok(Some(NullableEncoder::new(Box::new(encoder), array.nulls().cloned())))
    }
}

struct FloatEncoder<'a> {
    doubles: Float64Array,
    finite: NullableEncoder<'a>,
}

impl Encoder for FloatEncoder<'_> {
    fn encode(&mut self, row: usize, json: &mut Vec<u8>) {
        match self.doubles.value(row) {
            value if value.is_finite() => self.finite.encode(row, json),
            value if value.is_nan() => json.extend(b"\"NaN\""),
            value => _ = write!(json, "\"{}Infinity\"", if value < 0.0 { "-" } else { "" }),
        }
    }
}
