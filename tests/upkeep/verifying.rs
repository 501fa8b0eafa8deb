//! `pqskip verify` finds a planted fault of each kind.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, StringArray};
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use crate::files::{bare, log_columns, logs, paged, replaced, write};
use crate::folder::MANIFEST;
use crate::refreshing::indexed_table;
use crate::run::Folder;

const F: &str = "t/f.parquet";

fn id(id: i64) -> Vec<u8> {
    id.to_le_bytes().into()
}

/// One page of 100 rows, with statistics and a filter of `id`. It is neither compressed nor checksummed.
fn one_page() -> Vec<u8> {
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_column_bloom_filter_max_ndv("id".into(), 100)
        .set_column_bloom_filter_fpp("id".into(), 1e-6);
    let columns: [(_, ArrayRef); 4] = [
        ("id", Arc::new(Int64Array::from_iter_values((1_000..1_100).map(|id| id * 2)))),
        ("message", Arc::new(StringArray::from(["abc", "xyz", "longenoughtoken", "mmm"].repeat(25)))),
        ("ratio", Arc::new(Float64Array::from(vec![1.5; 100]))),
        ("nans", Arc::new(Float64Array::from(vec![f64::NAN; 100]))),
    ];
    write(properties, columns)
}

#[test]
fn each_kind_of_fault_is_named() {
    let (double, text) = (|value: f64| value.to_le_bytes().to_vec(), |text: &str| text.as_bytes().to_vec());
    // The length of the definition levels, and one run of 100 of them.
    let levels = |level| vec![3, 0, 0, 0, 0xc8, 0x01, level];
    let faults = [
        (id(2_100), id(2_101), "column id: 1 value is missing from the file's bloom filter"),
        (id(2_100), id(2_101), "bloom index"),
        (id(2_100), id(9_000), "column id: 1 value is outside the statistics' bounds"),
        (id(2_100), id(9_000), "bounds index"),
        (levels(1), levels(0), "column id: 100 values are null, where the statistics count none"),
        (double(1.5), double(f64::NAN), "column ratio: 1 value is NaN, where the statistics count none"),
        (double(f64::NAN), double(1.0), "column nans: 1 value is not NaN, where the statistics count only NaN"),
        (text("longenoughtoken"), text("longenough oken"), "tokens index"),
        (text("mmm"), text("mnm"), "substrings index"),
        (text("\x03\0\0\0xyz"), text("\x03\0\0\x70xyz"), "column message: a page ends before its values do"),
    ];
    for (path, checked) in [("t", "with the table's index"), (F, "with its sidecar")] {
        let folder = Folder::with([(F, one_page())]);
        folder.pqskip("verify t", 0).says("t/f.parquet: ok (100 rows, no index)");
        folder.pqskip(&format!("index {path} --bloom id --bounds id --tokens message --substrings message"), 0);
        folder.pqskip("verify t", 0).says(&format!("ok (100 rows, {checked})"));
        for (old, new, fault) in &faults {
            folder.write(F, replaced(&one_page(), old, new));
            let run = folder.pqskip("verify t --ignore-tags", 1).says("t/f.parquet: failed");
            run.complains("error: t/f.parquet: row group 0, column ").complains(fault);
        }
    }
}

#[test]
fn a_value_must_be_in_its_own_granule() {
    let file = write(paged(), log_columns((1000..2000).map(Some)));
    let folder = Folder::with([(F, file.clone())]);
    folder.pqskip("index t --bloom id", 0);
    folder.write(F, replaced(&file, &id(1005), &id(1995)));
    folder.pqskip("verify t --ignore-tags", 1).complains("row group 0, column id: ").complains("bloom index");
}

#[test]
fn the_page_index_is_checked_against_the_pages() {
    let ids: ArrayRef = Arc::new(Int64Array::from_iter_values(1000..1100));
    let honest = write(
        bare()
            .set_data_page_row_count_limit(20)
            .set_write_batch_size(20)
            .set_statistics_enabled(EnabledStatistics::Page),
        [("id", ids)],
    );
    let folder = Folder::with([(F, honest.clone())]);
    folder.pqskip("verify t", 0);
    for (old, new, fault) in [
        (id(1025), id(1075), "has bounds that leave out a value of 1 page, first in page 1"),
        // The levels of the first page.
        (vec![2, 0, 0, 0, 40, 1], vec![2, 0, 0, 0, 40, 0], "miscounts the nulls of 1 page, first in page 0"),
        // The first row of the second page, at the end of its location.
        (vec![0x16, 40, 0, 0x16], vec![0x16, 42, 0, 0x16], "does not say where its pages lie"),
    ] {
        folder.write(F, replaced(&honest, &old, &new));
        folder.pqskip("verify t", 1).complains(&format!("column id: its page index {fault}"));
    }
}

#[test]
fn a_stale_index_fails_its_file_alone_and_a_new_file_is_no_fault() {
    let folder = indexed_table();
    folder.write("t/new.parquet", logs(0..10));
    folder.pqskip("verify t", 0).says("new.parquet: ok (10 rows, no index)");
    folder.restore("t/day=1/a.parquet");
    folder.pqskip("verify t", 1).complains("a.parquet: the table's index cannot be used").says("b.parquet: ok");
    folder.pqskip("verify t --ignore-tags", 0);
}

#[test]
fn damage_to_an_index_is_named() {
    let folder = indexed_table();
    let segment = &folder.segments()[0];
    folder.damage(segment, 0.3);
    folder.pqskip("verify t", 1).complains(segment).says("b.parquet: ok (300 rows, no index)");
    folder.damage(MANIFEST, 0.7);
    folder.pqskip("verify t", 1).complains(MANIFEST);

    let folder = Folder::with([(F, logs(0..300))]);
    folder.pqskip("index t --per-file --bloom id", 0);
    folder.damage("t/_pqskip/f.parquet.pqskip", 0.3);
    folder.pqskip("verify t", 1).complains("t/f.parquet: the sidecar cannot be used");
}
