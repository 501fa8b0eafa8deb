//! A short answer never looks whole.

use std::fs;

use parquet::basic::Compression;
use pqskip::host::Failure;
use pqskip::host::find::Options;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::run::{Folder, ids};
use crate::support::{file_of, in_pages_of, logs};

#[test]
fn an_unreadable_file_is_named_once_and_the_others_are_searched() {
    let folder = Folder::new();
    let mut zeroed = ids(&[2, 3, 4]);
    let footer = u32::from_le_bytes(*zeroed[..zeroed.len() - 4].last_chunk().unwrap()) as usize;
    let pages = 4..zeroed.len() - 8 - footer;
    zeroed[pages].fill(0xff);
    for (name, bytes) in [("a", ids(&[1])), ("b", b"PAR1".into()), ("c", zeroed), ("d", ids(&[5]))] {
        folder.write(format!("t/{name}.parquet"), bytes);
    }
    let run = folder.find("id > 0", &[]).expect(1, "not whole: 2 files could not be read");
    assert_eq!(run.stdout, "id\n1\n5\n");
    assert_eq!(
        ["error: t/b.parquet: ", "error: t/c.parquet: column id: "].map(|line| run.stderr.matches(line).count()),
        [1, 1]
    );
    folder.find("id > 0", &["--count"]).expect(1, "t/c.parquet");

    let items: Vec<_> = folder.search("id > 0", &Options::default()).rows().map(|item| item.is_ok()).collect();
    assert_eq!(items, [false, true, false, true]);
}

#[test]
fn a_file_that_changes_after_the_listing_gives_no_rows() {
    let folder = Folder::new();
    folder.write("t/0.parquet", ids(&[1]));
    let search = folder.search("true", &Options::default());
    folder.write("new", ids(&[2]));
    fs::rename(folder.path("new"), folder.path("t/0.parquet")).unwrap();
    let items: Vec<_> = search.rows().collect();
    assert!(matches!(&items[..], [Err(Failure::Failed(message))] if message.contains("changed")), "{items:?}");
}

#[test]
fn damage_anywhere_in_a_file_is_survived() {
    let mut random = StdRng::seed_from_u64(19);
    let folder = Folder::new();
    let whole = file_of(&logs(0..300), in_pages_of(50).set_compression(Compression::UNCOMPRESSED));
    (0..400).for_each(|number| {
        let mut damaged = whole.clone();
        (0..3).for_each(|_| damaged[random.random_range(0..whole.len())] = random.random());
        folder.write(format!("t/{number}/0.parquet"), damaged);
    });
    let mut failures = 0;
    for number in 0..400 {
        let search = folder.try_search(&format!("t/{number}"), "level = 3 OR id > 250", &Options::default());
        if let Err(failure) = search.and_then(|search| search.rows().try_for_each(|batch| batch.map(drop))) {
            assert!(!failure.to_string().contains("panicked"), "{number}: {failure}");
            failures += 1;
        }
    }
    assert!(failures > 50);
}

#[test]
fn tables_with_deleted_rows_are_refused_by_name() {
    for (log, name) in [
        ("_delta_log/00000000000000000000.json", "Delta"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
    ] {
        let folder = Folder::new();
        folder.write("t/data/day=1/0.parquet", ids(&[1]));
        folder.write(format!("t/{log}"), "{}");
        for path in ["t", "t/data/day=1", "t/data/*/*.parquet"] {
            assert_eq!(folder.run(&["find", path, "--where", "true"]).expect(2, name).stdout, "");
        }
    }
}

#[test]
fn a_wrong_call_prints_no_rows() {
    let folder = Folder::new();
    folder.write("t/0.parquet", ids(&[1]));
    for (sql, more, message) in [
        ("my_function(id) = 1", &[][..], "my_function"),
        ("idd = 1", &[], "idd"),
        ("true", &["--columns", "id,ID"], "twice"),
    ] {
        assert_eq!(folder.find(sql, more).expect(2, message).stdout, "");
    }
}
