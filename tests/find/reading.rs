//! The right rows, in order, from no more bytes than they need.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch};
use arrow_select::concat::concat_batches;
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder, WriterVersion};
use pqskip::host::find::{Options, Search};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::run::Folder;
use crate::support::{file_of, in_pages_of, key, logs, texts};

fn without_page_index(properties: WriterPropertiesBuilder) -> WriterPropertiesBuilder {
    properties.set_statistics_enabled(EnabledStatistics::Chunk).set_offset_index_disabled(true)
}

/// The ids of the rows of [`logs`] that it finds, once their other columns have been checked, and the bytes that it
/// read after pruning.
fn ids_and_bytes(search: &Search) -> (Vec<i64>, u64) {
    let before = search.table().store().reads().bytes;
    let batches: Vec<_> = search.rows().map(Result::unwrap).collect();
    let rows = concat_batches(search.schema(), &batches).unwrap();
    let ids = rows["id"].as_primitive::<Int64Type>().values().to_vec();
    for (row, &id) in ids.iter().enumerate() {
        assert_eq!(rows["key"].as_string::<i32>().value(row), key(id));
        assert_eq!(rows["level"].as_primitive::<Int64Type>().value(row), id % 7);
        let parts = rows["parts"].as_list::<i32>().value(row);
        assert_eq!(parts.as_primitive::<Int64Type>().values().to_vec(), vec![id; id as usize % 4]);
    }
    (ids, search.table().store().reads().bytes - before)
}

#[test]
fn every_layout_gives_the_matching_rows_in_order() {
    let mut random = StdRng::seed_from_u64(19);
    for round in 0..12 {
        let (folder, mut total) = (Folder::new(), 0);
        for number in 0..4 {
            let rows = random.random_range(0..3000);
            let version = if random.random() { WriterVersion::PARQUET_1_0 } else { WriterVersion::PARQUET_2_0 };
            let properties = in_pages_of(random.random_range(7..400))
                .set_max_row_group_row_count(Some(random.random_range(300..3000)))
                .set_dictionary_page_size_limit(random.random_range(100..20_000))
                .set_compression(Compression::SNAPPY)
                .set_writer_version(version);
            let properties = if random.random() { without_page_index(properties) } else { properties };
            folder.write(format!("t/{number}.parquet"), file_of(&logs(total..total + rows), properties));
            total += rows;
        }
        if round % 2 == 1 {
            assert_eq!(folder.run(&["index", "t", "--bloom", "key", "--bounds", "id"]).status, Some(0));
        }
        let [a, b, c] = [(); 3].map(|()| random.random_range(0..total));
        let cases: [(String, &dyn Fn(i64) -> bool); 6] = [
            (format!("key IN ('{}', '{}', '{}')", key(a), key(b), key(c)), &|id| [a, b, c].contains(&id)),
            (format!("id BETWEEN {a} AND {} OR id = {b}", a + 450), &|id| (a..=a + 450).contains(&id) || id == b),
            (format!("level = 3 AND (id < {a} OR id > {b})"), &|id| id % 7 == 3 && (id < a || id > b)),
            ("key LIKE '%a1%'".into(), &|id| key(id).contains("a1")),
            (format!("list_contains(parts, {})", a | 1), &|id| id == a | 1),
            ("true".into(), &|_| true),
        ];
        for (sql, matches) in cases {
            let expected: Vec<_> = (0..total).filter(|&id| matches(id)).collect();
            assert_eq!(ids_and_bytes(&folder.search(&sql, &Options::default())).0, expected, "{sql}");

            let limit = random.random_range(0..=expected.len() + 1);
            let limited = folder.search(&sql, &Options { limit: Some(limit as u64), ..Options::default() });
            assert_eq!(ids_and_bytes(&limited).0, expected[..limit.min(expected.len())], "{sql} LIMIT {limit}");

            let counted = folder.search(&sql, &Options { columns: Some(Vec::new()), ..Options::default() });
            assert_eq!(counted.rows().map(|batch| batch.unwrap().num_rows()).sum::<usize>(), expected.len(), "{sql}");
        }
    }
}

/// 100 pages of each column. Its size.
fn one_large_file(folder: &Folder, change: fn(WriterPropertiesBuilder) -> WriterPropertiesBuilder) -> u64 {
    let bytes = file_of(&logs(0..100_000), change(in_pages_of(1000).set_dictionary_page_size_limit(200_000)));
    folder.write("t/0.parquet", &bytes);
    bytes.len() as u64
}

#[test]
fn only_kept_pages_are_read_and_a_dictionary_only_if_they_need_it() {
    let folder = Folder::new();
    let size = one_large_file(&folder, |properties| properties);
    let (ids, bytes) = ids_and_bytes(&folder.search("id = 77777", &Options::default()));
    assert_eq!(ids, [77_777]);
    // A page is a hundredth, and each of the three large dictionaries a twentieth.
    assert!(bytes < size / 40, "{bytes} of {size}");
}

#[test]
fn an_index_locates_the_pages_of_a_file_that_does_not() {
    for path in ["t", "t/0.parquet"] {
        let folder = Folder::new();
        let size = one_large_file(&folder, without_page_index);
        assert_eq!(folder.run(&["index", path, "--bloom", "key"]).status, Some(0));
        let (ids, bytes) = ids_and_bytes(&folder.search(&format!("key = '{}'", key(77_777)), &Options::default()));
        assert_eq!(ids, [77_777]);
        assert!(bytes < size / 10, "{path}: {bytes} of {size}");
    }
}

#[test]
fn other_columns_are_read_only_where_a_row_matched() {
    let folder = Folder::new();
    let size = one_large_file(&folder, |properties| properties);
    let keys = 100_000 * (4 + 16);
    for (needle, expected) in [(77_777, vec![77_777]), (-1, vec![])] {
        let (ids, bytes) = ids_and_bytes(&folder.search(&format!("key LIKE '%{}%'", key(needle)), &Options::default()));
        assert_eq!(ids, expected);
        assert!((keys..keys + size / 20).contains(&bytes), "{bytes} of {size}");
    }
}

#[test]
fn a_limit_stops_the_reading() {
    let folder = Folder::new();
    let bytes = file_of(&logs(0..50_000), in_pages_of(1000).set_dictionary_enabled(false));
    (0..10).for_each(|number| folder.write(format!("t/{number}.parquet"), &bytes));
    let (ids, read) = ids_and_bytes(&folder.search("level = 1", &Options { limit: Some(3), ..Options::default() }));
    assert_eq!(ids, [1, 8, 15]);
    assert!(read < bytes.len() as u64 / 10, "{read} of {}", bytes.len());
}

#[test]
fn a_small_file_of_huge_rows_streams_in_small_batches() {
    let (folder, value) = (Folder::new(), "x".repeat(100_000));
    let column: ArrayRef = Arc::new(DictionaryArray::new(Int32Array::from(vec![0; 2000]), texts(&[&value])));
    let batch = RecordBatch::try_from_iter([("text", column)]).unwrap();
    folder.write(
        "t/0.parquet",
        file_of(&batch, WriterProperties::builder().set_statistics_enabled(EnabledStatistics::None)),
    );
    let mut rows = 0;
    for batch in folder.search("text LIKE 'x%'", &Options::default()).rows().map(Result::unwrap) {
        assert!(batch.get_array_memory_size() < 20 << 20);
        assert_eq!(batch["text"].as_string::<i32>().value(batch.num_rows() - 1), value);
        rows += batch.num_rows();
    }
    assert_eq!(rows, 2000);
}

#[test]
fn the_last_line_says_what_was_read_and_which_index_would_have_helped() {
    let folder = Folder::new();
    one_large_file(&folder, |properties| properties);
    let (equal, like) = (format!("key = '{}'", key(5)), format!("key LIKE '%{}%'", key(5)));
    let run = folder.find(&equal, &["--count"]).expect(0, "--bloom key");
    assert_eq!((&*run.stdout, run.stderr.lines().count()), ("1\n", 1));
    assert!(run.stderr.starts_with("Found 1 row. Read 2.") && run.stderr.contains(" in 1 file."), "{run:?}");
    folder.find(&like, &["--count"]).expect(0, "--substrings key");

    assert_eq!(folder.run(&["index", "t", "--bloom", "key", "--substrings", "key"]).status, Some(0));
    for sql in [equal, like] {
        assert!(!folder.find(&sql, &["--count"]).expect(0, "Found 1 row.").stderr.contains("pqskip index"));
    }
}
