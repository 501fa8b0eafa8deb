//! Many of the files have page indexes, some of them wrong. Looking up a row's own value keeps that row.

use std::fs;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::file::reader::{FileReader, SerializedFileReader};
use pqskip::Bytes;
use pqskip::footer::Footer;
use pqskip::predicate::{Column, Comparison, Predicate, Scalar};
use pqskip::prune::Request;
use pqskip::push::{Range, ReadOptions};

const LOOKUPS_IN_EACH_CHUNK: usize = 50;

/// The PLAIN bytes of each row of a chunk that is not repeated, as the parquet crate decodes them.
fn values_of(reader: ColumnReader, max_level: i16) -> Vec<Option<Vec<u8>>> {
    fn read<T: DataType>(mut reader: ColumnReaderImpl<T>, max_level: i16) -> Vec<Option<Vec<u8>>> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = reader.read_records(usize::MAX, Some(&mut levels), None, &mut values).unwrap();
        levels.resize(rows, max_level);
        let mut values = values.iter().map(|value| value.as_bytes().to_vec());
        levels.iter().map(|&level| (level == max_level).then(|| values.next().unwrap())).collect()
    }
    match reader {
        ColumnReader::BoolColumnReader(reader) => read(reader, max_level),
        ColumnReader::Int32ColumnReader(reader) => read(reader, max_level),
        ColumnReader::Int64ColumnReader(reader) => read(reader, max_level),
        ColumnReader::Int96ColumnReader(reader) => read(reader, max_level),
        ColumnReader::FloatColumnReader(reader) => read(reader, max_level),
        ColumnReader::DoubleColumnReader(reader) => read(reader, max_level),
        ColumnReader::ByteArrayColumnReader(reader) => read(reader, max_level),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => read(reader, max_level),
    }
}

#[test]
fn a_row_is_kept_for_its_own_value() {
    let paths = fs::read_dir("tests/writers/files").unwrap().map(|entry| entry.unwrap().path());
    let mut narrowed = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "parquet")) {
        let file = Bytes::from(fs::read(&path).unwrap());
        let (footer, theirs) =
            (Footer::from_file(file.clone()).unwrap(), SerializedFileReader::new(file.clone()).unwrap());
        let read = |range: Range| Ok::<_, String>(file.slice(range.offset as usize..).slice(..range.length as usize));
        let flat_leaves = || footer.schema().leaves().filter(|leaf| !leaf.is_repeated());
        for (group, leaf) in footer.row_groups().flat_map(|group| flat_leaves().map(move |leaf| (group, leaf))) {
            let reader = theirs.get_row_group(group.index()).unwrap().get_column_reader(leaf.index()).unwrap();
            let values = values_of(reader, leaf.max_definition_level() as i16);
            let step = values.len().div_ceil(LOOKUPS_IN_EACH_CHUNK).max(1);
            for (row, value) in (group.first_row()..).zip(values).step_by(step) {
                let column = Column::new(leaf.column_path()).unwrap();
                let predicate = match value {
                    Some(plain) => Predicate::compare(column, Comparison::Equal, Scalar::raw(plain)),
                    None => Predicate::is_null(column),
                };
                let verdicts = Request::new(&predicate).decoder(&footer, &ReadOptions::default()).run(read).unwrap();
                let kept = verdicts.row_groups()[group.index()].rows();
                assert!(kept.contains(row), "{path:?} loses row {row} of {leaf}");
                narrowed += usize::from(kept.row_count() < group.row_count());
            }
        }
    }
    assert!(narrowed > 100, "pages were ruled out in only {narrowed} lookups");
}
