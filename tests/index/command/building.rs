//! What `pqskip index` reads, builds, keeps and skips.

use std::fs;

use parquet::basic::{Compression, Encoding};
use parquet::file::properties::WriterVersion;
use pqskip::index::IndexKind::{Bloom, Substrings, Tokens};
use pqskip::predicate::Predicate;
use rand::prelude::*;

use super::{Folder, LOG_FIELDS, log_rows, logs, replaced};
use crate::support::{Table, bare, equal, i64s};
use crate::types::{cases, lists};

#[test]
fn every_type_is_indexed_and_verified() {
    let folder = Folder::with(&[("lists", &lists().1)]);
    cases().enumerate().for_each(|(number, case)| folder.write(&number.to_string(), &case.table().bytes));
    folder.run("index . --bloom x --fpp 1e-7", 0);
    folder.run("verify .", 0);
    for (number, case) in cases().enumerate() {
        for (row_group, literal) in case.literals.into_iter().enumerate() {
            assert_eq!(folder.kept(&number.to_string(), &equal("x", literal)), [row_group], "{}", case.field);
        }
    }
    assert_eq!(folder.kept("lists", &Predicate::list_contains("x", 3)), [1]);
}

#[test]
fn every_codec_encoding_and_page_version_is_read() {
    use {Compression::*, Encoding::*};
    let codecs =
        [UNCOMPRESSED, SNAPPY, GZIP(<_>::default()), BROTLI(<_>::default()), LZ4, LZ4_RAW, ZSTD(<_>::default())];
    let encoded =
        |id, message| bare().set_column_encoding("id".into(), id).set_column_encoding("message".into(), message);
    let mut settings: Vec<_> = codecs.into_iter().map(|codec| bare().set_compression(codec)).collect();
    settings.extend([
        encoded(DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY),
        encoded(BYTE_STREAM_SPLIT, DELTA_LENGTH_BYTE_ARRAY),
        bare().set_dictionary_enabled(true),
        // The dictionary fills up, and the later pages are PLAIN.
        bare().set_dictionary_enabled(true).set_dictionary_page_size_limit(200),
    ]);
    let (folder, mut names) = (Folder::with(&[]), Vec::new());
    for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
        for settings in &settings {
            let settings =
                settings.clone().set_writer_version(version).set_data_page_row_count_limit(30).set_write_batch_size(10);
            let mut groups = log_rows(0, 3, 100);
            groups[1].iter_mut().for_each(|rows| rows[7] = None);
            names.push(names.len().to_string());
            folder.write(&names[names.len() - 1], &Table::with(settings, LOG_FIELDS, groups).bytes);
        }
    }
    folder.run("index . --bloom id --tokens message --fpp 1e-7", 0);
    folder.run("verify .", 0);
    for name in names {
        for id in [0, 106, 199, 299] {
            assert_eq!(folder.kept(&name, &equal("id", id)), [id as usize / 100], "file {name}");
            assert_eq!(
                folder.kept(&name, &Predicate::has_token("message", format!("ord{id:07}"))),
                [id as usize / 100]
            );
        }
        assert_eq!(folder.kept(&name, &equal("id", 107)), [0; 0], "file {name}");
    }
}

#[test]
fn a_current_index_is_skipped_and_its_columns_are_kept() {
    let (table, column) = (logs(0), |name: &str, kind, rate| (name.to_owned(), kind, rate));
    let folder = Folder::with(&[("f", &table.bytes)]);
    folder.run("index f --bloom ID --fpp 0.0001", 0).says("f: indexed id (bloom) in ");
    let written =
        || fs::metadata(folder.path("_pqskip/f.pqskip")).map(|file| std::os::unix::fs::MetadataExt::ino(&file));
    let first = written().unwrap();
    for again in ["index f --bloom id --fpp 0.0001", "index f --bloom id", "index ."] {
        folder.run(again, 0).says("the index is current");
        assert_eq!(written().unwrap(), first);
    }

    // The ids are not read again, or this damage to the header of their first page would show.
    folder.edit_unnoticed("f", &[&table.bytes[..4], &[0xff; 8], &table.bytes[12..]].concat());
    folder.run("index f --substrings message", 0).says("indexed id (bloom), message (substrings)");
    assert_eq!(folder.indexed("f"), [column("id", Bloom, 0.0001), column("message", Substrings, 0.001)]);
    assert_eq!(folder.kept("f", &equal("id", 50)), [0]);

    folder.run("index f --substrings message --tokens message --fpp 0.01", 0);
    let expected = [column("id", Bloom, 0.0001), column("message", Tokens, 0.01), column("message", Substrings, 0.01)];
    assert_eq!(folder.indexed("f"), expected);
}

#[test]
fn a_changed_file_gets_its_columns_again_by_name() {
    let folder = Folder::with(&[("f", &logs(0).bytes)]);
    folder.run("index f --bloom id --tokens message --fpp 1e-7", 0);
    // The same size and footer.
    folder.edit_unnoticed("f", &logs(1000).bytes);
    folder.touch("f");
    folder.run("index f", 0).says("indexed id (bloom), message (tokens)");
    assert_eq!(folder.kept("f", &equal("id", 1150)), [1]);

    let moved = Table::new("optional int64 other; optional int64 id;", vec![vec![i64s([1]), i64s([2])]]);
    folder.write("f", &moved.bytes);
    folder.run("index f", 0).complains("a tokens index is dropped: the file has no column message");
    assert_eq!(folder.indexed("f"), [("id".to_owned(), Bloom, 1e-7)]);
    assert_eq!((folder.kept("f", &equal("id", 2)), folder.kept("f", &equal("id", 1))), (vec![0], vec![]));
}

#[test]
fn a_damaged_sidecar_is_rebuilt() {
    let folder = Folder::with(&[("f", &logs(0).bytes)]);
    folder.run("index f --bloom id", 0);
    let sound = folder.sidecar("f").unwrap();
    folder.write("_pqskip/f.pqskip", &[&sound[..sound.len() - 8], &[0; 8]].concat());
    folder.run("index f", 0).complains("is damaged");
    assert!(folder.sidecar("f").unwrap() == sound);

    folder.write("_pqskip/f.pqskip", &sound[..30]);
    folder.run("index f", 1).complains("name the columns to index again");
    folder.run("index f --bloom id", 0).complains("its columns are not kept");
    assert!(folder.sidecar("f").unwrap() == sound);
}

#[test]
fn equal_names_from_different_folders_do_not_collide_in_an_index_folder() {
    let folder = Folder::with(&[("data/a/f", &logs(0).bytes), ("data/b/f", &logs(1000).bytes)]);
    folder.run("index data --bloom id --index-dir indexes", 0);
    assert!(!folder.path("data/a/_pqskip").exists());
    let run = folder.run("verify data/a/../b/f ./data/a --index-dir indexes", 0);
    assert_eq!(run.stdout.matches("with its sidecar").count(), 2);
    let root = folder.path("").canonicalize().unwrap();
    assert!(folder.path("indexes").join(root.strip_prefix("/").unwrap()).join("data/b/f.pqskip").exists());
}

#[test]
fn a_wrong_call_writes_nothing() {
    let folder = Folder::with(&[("f", &logs(0).bytes)]);
    for (arguments, cause) in [
        ("index f", "name a column"),
        ("index f --bloom id --bloom mesage", "the nearest names are: message"),
        ("index f --bloom message --tokens id", "needs text"),
        ("index f --bloom id --fpp 1", "between 0 and 1"),
        ("index f --bloom id --fpp 1e-30", "limit"),
    ] {
        folder.run(arguments, 2).complains(cause);
        assert!(!folder.path("_pqskip").exists());
    }
}

#[test]
fn a_bad_file_or_chunk_does_not_stop_the_rest() {
    let table = logs(0);
    let too_long = replaced(&table.bytes, b"\x18\0\0\0order ord0000150", b"\x18\0\0\x70order ord0000150");
    let older = Table::new("optional int64 id;", vec![vec![i64s([1])]]);
    let folder = Folder::with(&[("a", b"id,message"), ("b", &too_long), ("c", &table.bytes), ("d", &older.bytes)]);
    for _ in 0..2 {
        let run = folder.run("index . --tokens message --fpp 1e-7", 1).complains("a: not a Parquet file");
        let run = run.complains("b: column message is not indexed in 1 row group, which a prune keeps; in row group 1");
        run.complains("warning: ./d: the file has no column message").says("b: indexed").says("d: nothing to index");
    }
    let last = Predicate::has_token("message", "ord0000299");
    assert_eq!((folder.kept("b", &last), folder.kept("c", &last)), (vec![1, 2], vec![2]));
}

/// Some of these make the parquet crate panic.
#[test]
fn no_damage_to_pages_ends_a_run() {
    let delta = bare().set_column_encoding("message".into(), Encoding::DELTA_BYTE_ARRAY);
    let settings = [bare(), bare().set_dictionary_enabled(true), delta.set_writer_version(WriterVersion::PARQUET_2_0)];
    let tables = settings.map(|settings| Table::with(settings, LOG_FIELDS, log_rows(0, 1, 5)));
    let (folder, mut rng) = (Folder::with(&[("sound", &tables[0].bytes)]), StdRng::seed_from_u64(1));
    for number in 0..300 {
        let table = &tables[number % tables.len()];
        let (mut bytes, pages) = (table.bytes.to_vec(), table.footer.row_group(0).unwrap().compressed_bytes() as usize);
        (0..2).for_each(|_| bytes[4 + rng.random_range(0..pages)] = rng.random());
        folder.write(&number.to_string(), &bytes);
    }
    let run = folder.run("verify .", 1).complains("page").says("sound: ok");
    assert_eq!(run.stdout.lines().count(), 301);
}

#[test]
fn a_dictionary_that_claims_two_billion_entries_is_refused() {
    let table = Table::with(bare().set_dictionary_enabled(true), LOG_FIELDS, log_rows(0, 1, 5));
    // The dictionary's own header: 5 values, PLAIN, and a flag that makes room for the longer number.
    let (honest, inflated) = (b"\x4c\x15\x0a\x15\x00", b"\x4c\x15\xfe\xff\xff\xff\x0f\x15\x00");
    let folder = Folder::with(&[("f", &replaced(&table.bytes, honest, inflated))]);
    folder.run("index f --bloom id", 1).complains("claims 2147483647 entries");
}
