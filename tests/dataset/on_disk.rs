//! The host that the docs show, on real files.

use std::fs;

use crate::host::Table;
use crate::store::{filtered, id_is};

#[test]
fn the_example_keeps_its_cache_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        let table = Table::open(folder.path(), &folder.path().join("cache")).unwrap();
        let cached: Vec<_> = (0..table.files.entries().len()).map(|file| table.files.footer(file).is_some()).collect();
        let answers = table.prune(&id_is(106)).unwrap();
        (cached, answers.iter().filter(|file| file.answer.keeps()).map(|file| file.file).collect::<Vec<_>>())
    };
    fs::write(folder.path().join("b.parquet"), filtered(100)).unwrap();
    assert_eq!(open(), (vec![false], vec![0]));
    fs::write(folder.path().join("a.parquet"), filtered(0)).unwrap();
    assert_eq!(open(), (vec![false, true], vec![1]));
    assert_eq!(open(), (vec![true, true], vec![1]));

    fs::rename(folder.path().join("b.parquet"), folder.path().join("a.parquet")).unwrap();
    assert_eq!(open(), (vec![false], vec![0]));
}
