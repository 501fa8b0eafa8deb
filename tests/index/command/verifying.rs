//! `pqskip verify` finds a planted fault of each kind.

use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::{Folder, logs, replaced};
use crate::support::{Table, i64s, texts};

/// One row group of 100 rows, with statistics and a filter of `id`. Its pages are neither compressed nor checksummed.
fn table() -> Table {
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_column_bloom_filter_max_ndv("id".into(), 100)
        .set_column_bloom_filter_fpp("id".into(), 1e-6);
    let doubles = |value: f64| vec![Some(value.to_le_bytes().to_vec()); 100];
    let messages = ["abc", "xyz", "longenoughtoken", "mmm n\u{e9}", "mmm"];
    let chunks =
        vec![i64s((1_000..1_100).map(|id| id * 2)), texts(messages.repeat(20)), doubles(1.5), doubles(f64::NAN)];
    let fields = "optional int64 id; optional binary message (STRING); optional double ratio; optional double nans;";
    Table::with(properties, fields, vec![chunks])
}

#[test]
fn each_kind_of_fault_is_named() {
    let table = table();
    let folder = Folder::with(&[("f", &table.bytes)]);
    folder.run("verify f", 0).says("f: ok (100 rows, no sidecar)");
    folder.run("index f --bloom id --tokens message --substrings message --fpp 1e-7", 0);
    folder.run("verify f", 0).says("f: ok (100 rows, with its sidecar)");

    let (id, double) = (|id: i64| id.to_le_bytes().to_vec(), |value: f64| value.to_le_bytes().to_vec());
    let text = |text: &str| text.as_bytes().to_vec();
    // The length of the definition levels, and one run of 100 of them.
    let levels = |level| vec![3, 0, 0, 0, 0xc8, 0x01, level];
    for (old, new, fault) in [
        (id(2_100), id(2_101), "column id: 1 value is missing from the file's bloom filter"),
        (id(2_100), id(2_101), "column id: 1 value is missing from the sidecar's bloom index"),
        (id(2_100), id(9_000), "column id: 1 value is outside the statistics' bounds"),
        (levels(1), levels(0), "column id: 100 values are null, where the statistics count none"),
        (double(1.5), double(f64::NAN), "column ratio: 1 value is NaN, where the statistics count none"),
        (double(f64::NAN), double(1.0), "column nans: 1 value is not NaN, where the statistics count only NaN"),
        (text("longenoughtoken"), text("longenough oken"), "tokens are missing from the sidecar's tokens index"),
        (text("mmm"), text("mnm"), "3-grams are missing from the sidecar's substrings index"),
        (text("longenoughtoken"), text("enoughlongtoken"), "8-grams are missing from the sidecar's substrings index"),
        (text("\u{e9}"), text("\u{df}"), "the sidecar does not record a letter that folds to ASCII"),
        (text("\x03\0\0\0xyz"), text("\x03\0\0\x70xyz"), "column message: a page ends before its values do"),
    ] {
        folder.edit_unnoticed("f", &replaced(&table.bytes, &old, &new));
        folder.run("verify f", 1).complains("error: f: row group 0, column ").complains(fault).says("f: failed");
    }
}

#[test]
fn pages_must_hold_the_rows_that_the_footer_counts() {
    let table = table();
    // A data page's own header starts with its count of values.
    let fewer = replaced(&table.bytes, b"\x2c\x15\xc8\x01", b"\x2c\x15\xc6\x01");
    let folder = Folder::with(&[("f", &fewer)]);
    folder.run("verify f", 1).complains("fewer rows than the footer says");
    folder.run("index f --bloom id", 1).complains("fewer rows than the footer says");
}

#[test]
fn a_stale_or_damaged_sidecar_fails_its_file_alone() {
    let folder = Folder::with(&[("a", &logs(0).bytes), ("b", &logs(0).bytes)]);
    folder.run("index . --bloom id", 0);
    folder.touch("a");
    folder.run("verify .", 1).complains("a: the sidecar cannot be used: the index is stale").says("b: ok");
    folder.run("verify . --ignore-tags", 0);

    let mut sidecar = folder.sidecar("b").unwrap();
    *sidecar.last_mut().unwrap() ^= 1;
    folder.write("_pqskip/b.pqskip", &sidecar);
    folder.run("verify b", 1).complains("page 0 of the index is damaged");
}
