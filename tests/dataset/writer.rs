//! Small files of integers, written by the parquet crate.

use std::sync::Arc;

use parquet::column::writer::ColumnWriter;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

/// A file whose `fields` are INT32 or INT64 leaves. Each leaf holds the same values, one to a row, in these row groups.
pub(crate) fn write(fields: &str, groups: &[Vec<i64>], properties: WriterPropertiesBuilder) -> Vec<u8> {
    let schema = parse_message_type(&format!("message table {{ {fields} }}")).unwrap();
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build())).unwrap();
    let leaves = file.schema_descr().columns().to_vec();
    for values in groups {
        let mut group = file.next_row_group().unwrap();
        for leaf in &leaves {
            let (defined, repeated) = (vec![leaf.max_def_level(); values.len()], vec![0; values.len()]);
            let mut chunk = group.next_column().unwrap().unwrap();
            let written = match chunk.untyped() {
                ColumnWriter::Int64ColumnWriter(chunk) => chunk.write_batch(values, Some(&defined), Some(&repeated)),
                ColumnWriter::Int32ColumnWriter(chunk) => {
                    let values: Vec<_> = values.iter().map(|&value| i32::try_from(value).unwrap()).collect();
                    chunk.write_batch(&values, Some(&defined), Some(&repeated))
                }
                _ => panic!("{} is not an integer", leaf.name()),
            };
            assert_eq!(written.unwrap(), values.len());
            chunk.close().unwrap();
        }
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

/// Gives the column `id` filters that are large for a few values, so that a false positive is not to be expected.
pub(crate) fn with_filters() -> WriterPropertiesBuilder {
    let properties = WriterProperties::builder().set_column_bloom_filter_max_ndv("id".into(), 100);
    properties.set_column_bloom_filter_fpp("id".into(), 1e-9)
}
