//! Every way in which a writer may store values.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Decimal128Array, FixedSizeBinaryArray, Float32Array, Float64Array,
    TimestampMillisecondArray, UInt8Array,
};
use parquet::basic::{Compression, Encoding};
use parquet::file::properties::WriterVersion;
use rand::prelude::*;

use crate::files::{log_columns, page_of, paged, write};
use crate::folder::only;
use crate::run::Folder;

const VERSIONS: [WriterVersion; 2] = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0];

#[test]
fn every_codec_encoding_and_page_version_is_read() {
    use {Compression::*, Encoding::*};
    let codecs =
        [UNCOMPRESSED, SNAPPY, GZIP(<_>::default()), BROTLI(<_>::default()), LZ4, LZ4_RAW, ZSTD(<_>::default())];
    let encoded =
        |id, message| paged().set_column_encoding("id".into(), id).set_column_encoding("message".into(), message);
    let mut settings: Vec<_> = codecs.into_iter().map(|codec| paged().set_compression(codec)).collect();
    settings.extend([
        encoded(DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY),
        encoded(BYTE_STREAM_SPLIT, DELTA_LENGTH_BYTE_ARRAY),
        paged().set_dictionary_enabled(true),
        // The dictionary fills up, and the later pages are PLAIN.
        paged().set_dictionary_enabled(true).set_dictionary_page_size_limit(3000),
    ]);
    // One page has only nulls.
    let columns = log_columns((0..1500).map(|id| (id % 7 != 2 && id / 500 != 1).then_some(id)));
    let files =
        VERSIONS.iter().flat_map(|&version| settings.iter().map(move |one| one.clone().set_writer_version(version)));
    let folder =
        Folder::with(files.enumerate().map(|(n, one)| (format!("t/{n}.parquet"), write(one, columns.clone()))));
    folder.pqskip("index t --bloom id --tokens message --fpp 1e-8", 0);
    folder.pqskip("verify t", 0);
    for id in [0, 498, 1499] {
        for sql in [format!("id = {id}"), format!("has_token(message, 'ord{id:07}')")] {
            let kept = folder.kept("t", &sql);
            assert_eq!(kept.len(), VERSIONS.len() * settings.len());
            for (file, rows) in kept {
                assert!(
                    rows[0].contains(&id) && rows.len() == 1 && rows[0].end - rows[0].start < 1000,
                    "{file}: {rows:?}"
                );
            }
        }
    }
    assert_eq!(folder.kept("t", "id IN (107, 770)"), []);
}

#[test]
fn every_type_is_found_in_its_page() {
    // Only row 750 has 50.
    let rows = || (0..1500).map(|row| if row == 750 { 50 } else { (row % 50) as u8 });
    let decimals =
        |precision| Decimal128Array::from_iter_values(rows().map(i128::from)).with_precision_and_scale(precision, 2);
    let cases: [(&str, ArrayRef, &str); 9] = [
        ("flag", Arc::new(BooleanArray::from_iter(rows().map(|row| Some(row == 50)))), "TRUE"),
        ("small", Arc::new(UInt8Array::from_iter_values(rows())), "50"),
        ("single", Arc::new(Float32Array::from_iter_values(rows().map(|row| f32::from(row) / 4.0))), "12.5"),
        ("twice", Arc::new(Float64Array::from_iter_values(rows().map(|row| -(f64::from(row) - 50.0)))), "0"),
        ("narrow", Arc::new(decimals(9).unwrap()), "0.50"),
        ("wide", Arc::new(decimals(30).unwrap()), "0.50"),
        ("day", Arc::new(Date32Array::from_iter_values(rows().map(i32::from))), "DATE '1970-02-20'"),
        (
            "moment",
            Arc::new(TimestampMillisecondArray::from_iter_values(rows().map(i64::from))),
            "'1970-01-01 00:00:00.05'",
        ),
        ("fixed", Arc::new(FixedSizeBinaryArray::try_from_iter(rows().map(|row| [0, row, 1])).unwrap()), "X'003201'"),
    ];
    for (version, has_dictionary) in VERSIONS.into_iter().flat_map(|version| [(version, false), (version, true)]) {
        let properties = paged().set_writer_version(version).set_dictionary_enabled(has_dictionary);
        let folder =
            Folder::with([("t/f.parquet", write(properties, cases.clone().map(|(name, array, _)| (name, array))))]);
        let flags: Vec<_> = cases.iter().map(|(name, ..)| format!("--bloom={name}")).collect();
        folder.pqskip(&format!("index t {}", flags.join(" ")), 0);
        folder.pqskip("verify t", 0);
        for (name, _, literal) in &cases {
            assert_eq!(folder.kept("t", &format!("{name} = {literal}")), only("t/f.parquet", page_of(750)), "{name}");
        }
    }
}

#[test]
fn a_long_page_is_cut_into_granules() {
    let one_page = paged().set_data_page_row_count_limit(usize::MAX);
    let ids = log_columns((0..70_000).map(|id| (id % 9 > 0).then_some(id))).into_iter().take(1);
    let folder = Folder::with([("t/f.parquet", write(one_page.set_write_batch_size(70_000), ids))]);
    folder.pqskip("index t --bloom id", 0);
    for (id, rows) in [(19_999, 0..20_000), (20_000, 20_000..40_000), (69_999, 60_000..70_000)] {
        assert_eq!(folder.kept("t", &format!("id = {id}")), only("t/f.parquet", rows));
    }
}

/// Some of these make the parquet crate panic.
#[test]
fn no_damage_to_pages_ends_a_run() {
    let delta = paged().set_column_encoding("message".into(), Encoding::DELTA_BYTE_ARRAY);
    let settings =
        [paged(), paged().set_dictionary_enabled(true), delta.set_writer_version(WriterVersion::PARQUET_2_0)];
    let files = settings.map(|settings| write(settings, log_columns((0..5).map(Some))));
    let (folder, mut rng) = (Folder::with([("t/sound.parquet", files[0].clone())]), StdRng::seed_from_u64(1));
    for number in 0..300 {
        let mut bytes = files[number % files.len()].clone();
        let footer = pqskip::footer::Footer::from_file(bytes.clone().into()).unwrap();
        let pages = footer.row_group(0).unwrap().compressed_bytes() as usize;
        (0..2).for_each(|_| bytes[4 + rng.random_range(0..pages)] = rng.random());
        folder.write(format!("t/{number}.parquet"), bytes);
    }
    folder.pqskip("index t --bloom id --substrings message", 1).says("(301 files: 301 read)");
    let run = folder.pqskip("verify t", 1).complains("its pages do not decode").says("sound.parquet: ok");
    assert_eq!(run.stdout.lines().count(), 301);
}
