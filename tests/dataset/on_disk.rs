//! The host that the docs show, on real files.

use std::fs;

use crate::host::Table;
use crate::store::{filtered, id_is, kept};

#[test]
fn the_example_keeps_its_cache_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        let table = Table::open(folder.path(), &folder.path().join("cache")).unwrap();
        let cached: Vec<_> = table.dataset.files().iter().map(|file| file.is_from_cache()).collect();
        (cached, kept(&table.prune(&id_is(106)).unwrap()))
    };
    fs::write(folder.path().join("b.parquet"), filtered(100)).unwrap();
    assert_eq!(open(), (vec![false], vec![Some(vec![1])]));
    fs::write(folder.path().join("a.parquet"), filtered(0)).unwrap();
    assert_eq!(open(), (vec![false, true], vec![Some(vec![]), Some(vec![1])]));
    assert_eq!(open(), (vec![true, true], vec![Some(vec![]), Some(vec![1])]));
}
