//! Rows as a Parquet file.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::arrow::{ArrowSchemaConverter, ArrowWriter};
use parquet::basic::{Compression, ConvertedType, LogicalType};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use crate::host::find::conform::conform;
use crate::host::find::types::{UUID, map_leaves};

/// A row group is held in memory until it is whole.
const ROW_GROUP_BYTES: usize = 32 << 20;

/// Encodes rows as a Parquet file, a row group at a time.
pub struct ParquetFile {
    writer: ArrowWriter<Vec<u8>>,
    /// Arrow's writer has no intervals with months, so this has them as the bytes that Parquet stores.
    stored: SchemaRef,
}

impl ParquetFile {
    /// `schema` is that of a [`Search`](crate::host::find::Search).
    pub fn new(schema: &Schema) -> Result<Self> {
        let mut leaves = Vec::new();
        let mut as_stored = |leaf: Field| {
            leaves.push(leaf.clone());
            match leaf.data_type() {
                DataType::Interval(_) => leaf.with_data_type(DataType::FixedSizeBinary(12)),
                _ => leaf,
            }
        };
        let fields: Vec<_> = schema.fields().iter().map(|field| map_leaves(field, &mut as_stored)).collect();
        let stored = Arc::new(Schema::new(fields));
        // Coercion gives lists and maps the names that the format asks for.
        let root = ArrowSchemaConverter::new().with_coerce_types(true).convert(&stored)?.root_schema_ptr();
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
        let options = ArrowWriterOptions::new()
            .with_properties(properties.build())
            .with_parquet_schema(SchemaDescriptor::new(annotated(&root, &mut leaves.iter())?));
        Ok(Self { writer: ArrowWriter::try_new_with_options(Vec::new(), stored.clone(), options)?, stored })
    }

    /// Adds to `out` what is ready of the file.
    pub fn write(&mut self, batch: &RecordBatch, out: &mut Vec<u8>) -> Result<()> {
        let columns = batch.columns().iter().zip(self.stored.fields());
        let columns = columns.map(|(column, field)| conform(column, field.data_type())).collect::<Result<_, _>>()?;
        self.writer.write(&RecordBatch::try_new(self.stored.clone(), columns)?)?;
        out.append(self.writer.inner_mut());
        Ok(())
    }

    /// Adds the rest of the file to `out`.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> Result<()> {
        self.writer.finish()?;
        out.append(self.writer.inner_mut());
        Ok(())
    }
}

/// `field` with those of its leaves marked that `leaves` says are UUIDs or intervals.
fn annotated<'a>(field: &TypePtr, leaves: &mut impl Iterator<Item = &'a Field>) -> Result<TypePtr> {
    if let Type::GroupType { basic_info, fields } = &**field {
        let fields = fields.iter().map(|child| annotated(child, leaves)).collect::<Result<_>>()?;
        return Ok(Type::GroupType { basic_info: basic_info.clone(), fields }.into());
    }
    let bytes = Type::primitive_type_builder(field.name(), field.get_physical_type())
        .with_repetition(field.get_basic_info().repetition());
    let marked = match leaves.next() {
        Some(leaf) if leaf.extension_type_name() == Some(UUID) => {
            bytes.with_length(16).with_logical_type(Some(LogicalType::Uuid))
        }
        Some(leaf) if matches!(leaf.data_type(), DataType::Interval(_)) => {
            bytes.with_length(12).with_converted_type(ConvertedType::INTERVAL)
        }
        _ => return Ok(field.clone()),
    };
    Ok(marked.build()?.into())
}
