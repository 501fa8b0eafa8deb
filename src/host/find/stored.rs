//! A file's top-level column, described to the parquet crate.
//!
//! The description is built from our own schema, one column at a time. So the crate never sees a footer, and a column
//! that it cannot read is in the way only of those who ask for it.

use std::ops::Range;
use std::sync::Arc;

use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, Field, Fields, IntervalUnit};
use parquet::arrow::{FieldLevels, ProjectionMask, parquet_to_arrow_field_levels, parquet_to_arrow_schema};
use parquet::basic::{self, Repetition};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{FileMetaData, ParquetMetaData};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::types::map_leaves;
use crate::footer::{self, Annotation, ColumnType, LogicalType};
use crate::values::{PhysicalType, TimeUnit};

/// How to read one column of the files that have one schema.
pub(super) struct StoredColumn {
    /// What its values mean. Text and blobs are views, which point into their pages.
    pub(super) field: Field,
    /// Its leaves' places in the file's schema.
    pub(super) leaves: Range<usize>,
    pub(super) levels: FieldLevels,
    /// That of a file with this column alone, and no rows.
    pub(super) metadata: ParquetMetaData,
}

impl StoredColumn {
    /// `zone` is the time zone to show its instants in.
    pub(super) fn new(column: footer::Field<'_>, zone: Option<&str>) -> Result<Self> {
        let mut leaves = Vec::new();
        let root = Type::group_type_builder("").with_fields(vec![parquet_type(column, &mut leaves)?]).build()?;
        let descriptor = Arc::new(SchemaDescriptor::new(root.into()));
        let plain = parquet_to_arrow_schema(&descriptor, None)?;
        let plain = plain.fields().first().ok_or_else(|| ParquetError::General("it is a group of no fields".into()))?;

        let mut rest = leaves.iter();
        let decoded = map_leaves(plain, &mut |field| as_decoded(field, *rest.next().expect("a leaf for each")));
        let mut rest = leaves.iter();
        let field = map_leaves(&decoded, &mut |field| as_meant(field, *rest.next().expect("a leaf for each"), zone));
        let levels =
            parquet_to_arrow_field_levels(&descriptor, ProjectionMask::all(), Some(&Fields::from(vec![decoded])))?;
        let metadata = ParquetMetaData::new(FileMetaData::new(1, 0, None, None, descriptor, None), Vec::new());
        Ok(Self { field, leaves: column.leaf_range(), levels, metadata })
    }

    /// `error`, with the column's name.
    pub(super) fn blame(&self, error: crate::Error) -> crate::Error {
        error.context(format_args!("column {}", self.field.name()))
    }
}

/// Also adds its leaves to `leaves`.
fn parquet_type<'a>(field: footer::Field<'a>, leaves: &mut Vec<footer::Field<'a>>) -> Result<TypePtr> {
    let repetition = match (field.is_repeated(), field.is_required()) {
        (true, _) => Repetition::REPEATED,
        (_, true) => Repetition::REQUIRED,
        _ => Repetition::OPTIONAL,
    };
    let Some(leaf) = field.as_leaf() else {
        let logical = match field.annotation() {
            Some(Annotation::List) => Some(basic::LogicalType::List),
            Some(Annotation::Map) => Some(basic::LogicalType::Map),
            Some(Annotation::MapKeyValue) if !field.is_repeated() => Some(basic::LogicalType::Map),
            _ => None,
        };
        let children = field.children().map(|child| parquet_type(child, leaves)).collect::<Result<_>>()?;
        let group = Type::group_type_builder(field.name()).with_repetition(repetition).with_logical_type(logical);
        return Ok(group.with_fields(children).build()?.into());
    };
    leaves.push(field);
    let column = leaf.column_type();
    let physical = basic::Type::VARIANTS.iter().find(|&&known| known as i32 == column.physical as i32);
    let physical = *physical.ok_or_else(|| ParquetError::General(format!("its type, {column}, is unknown")))?;
    let logical = match field.annotation() {
        Some(Annotation::Null) => Some(basic::LogicalType::Unknown),
        _ => logical_type(column),
    };
    let mut builder = Type::primitive_type_builder(field.name(), physical)
        .with_repetition(repetition)
        .with_length(column.length.try_into()?)
        .with_logical_type(logical);
    if let LogicalType::Decimal { precision, scale } = column.logical {
        builder = builder.with_precision(precision).with_scale(scale);
    }
    Ok(builder.build()?.into())
}

/// `None` has the values read as their physical type says.
fn logical_type(column: ColumnType) -> Option<basic::LogicalType> {
    let parquet_unit = |unit| match unit {
        TimeUnit::Seconds => None,
        TimeUnit::Millis => Some(basic::TimeUnit::MILLIS),
        TimeUnit::Micros => Some(basic::TimeUnit::MICROS),
        TimeUnit::Nanos => Some(basic::TimeUnit::NANOS),
    };
    Some(match column.logical {
        _ if column.physical == PhysicalType::Int96 => return None,
        LogicalType::String | LogicalType::Enum | LogicalType::Json if column.physical == PhysicalType::ByteArray => {
            basic::LogicalType::String
        }
        LogicalType::Float16 => basic::LogicalType::Float16,
        LogicalType::Integer { bits, signed } => basic::LogicalType::integer(bits as i8, signed),
        LogicalType::Decimal { precision, scale } => basic::LogicalType::decimal(scale, precision),
        LogicalType::Date => basic::LogicalType::Date,
        LogicalType::Time { unit, utc } => basic::LogicalType::time(utc, parquet_unit(unit)?),
        LogicalType::Timestamp { unit, utc } => basic::LogicalType::timestamp(utc, parquet_unit(unit)?),
        _ => return None,
    })
}

/// What the crate is to decode a leaf as.
fn as_decoded(field: Field, leaf: footer::Field<'_>) -> Field {
    let is_int96 = leaf.as_leaf().is_some_and(|leaf| leaf.column_type().physical == PhysicalType::Int96);
    match field.data_type() {
        DataType::Utf8 => field.with_data_type(DataType::Utf8View),
        DataType::Binary => field.with_data_type(DataType::BinaryView),
        // As DuckDB does. Nanoseconds would overflow in the year 2262.
        DataType::Timestamp(..) if is_int96 => {
            field.with_data_type(DataType::Timestamp(arrow_schema::TimeUnit::Microsecond, None))
        }
        _ => field,
    }
}

/// Adds what the crate was not told. It would drop an interval's months.
fn as_meant(field: Field, leaf: footer::Field<'_>, zone: Option<&str>) -> Field {
    match (field.data_type(), leaf.annotation()) {
        (DataType::FixedSizeBinary(12), Some(Annotation::Interval)) => {
            field.with_data_type(DataType::Interval(IntervalUnit::MonthDayNano))
        }
        (DataType::FixedSizeBinary(16), Some(Annotation::Leaf(LogicalType::Uuid))) => {
            field.with_metadata([(EXTENSION_TYPE_NAME_KEY, super::types::UUID)])
        }
        (DataType::Timestamp(unit, Some(_)), _) => {
            let shown = DataType::Timestamp(*unit, Some(zone.unwrap_or("UTC").into()));
            field.with_data_type(shown)
        }
        _ => field,
    }
}
