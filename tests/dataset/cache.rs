//! What a reopen reads. `Store::reopen` checks each time that it gives what a first open does.

use parquet::file::properties::WriterProperties;
use pqskip::footer::Footer;
use pqskip::{Bytes, ErrorKind};

use crate::store::{ID, Store, filtered, mixed, tags};
use crate::writer::write;

#[test]
fn a_reopen_reads_nothing_and_differs_in_nothing() {
    let store = mixed();
    let first = store.open();
    assert!(!first.cache_is_current() && first.files().iter().all(|file| !file.is_from_cache()));

    let cache = first.encode_cache().unwrap();
    let (again, read) = store.reopen(&cache);
    assert_eq!((read, again.cache_is_current(), again.cache_warning()), (vec![], true, None));
    assert!(again.files().iter().all(|file| file.is_from_cache()));
    assert_eq!(again.encode_cache().unwrap(), cache);
}

/// Compares each cached footer with the one that the file gives outside a dataset.
fn assert_footers_survive(store: &Store) {
    let (dataset, _) = store.open_with(Some(&store.cache()));
    for (stored, file) in store.files.iter().zip(dataset.files()) {
        assert!(file.is_from_cache());
        let (cached, fresh) = match (file.footer(), Footer::from_file(stored.bytes.clone())) {
            (Ok(cached), Ok(fresh)) => (cached, fresh),
            (cached, fresh) => {
                assert_eq!(cached.err(), fresh.err());
                continue;
            }
        };
        assert_eq!((cached.hash(), cached.created_by()), (fresh.hash(), fresh.created_by()));
        assert_eq!(cached.schema().arrow_schema(), fresh.schema().arrow_schema());
        assert_eq!(cached.row_group_count(), fresh.row_group_count());
        for (cached, fresh) in cached.row_groups().zip(fresh.row_groups()) {
            assert_eq!(cached.row_count(), fresh.row_count());
            assert_eq!(cached.declared_offset(), fresh.declared_offset());
            assert_eq!(cached.declared_compressed_bytes(), fresh.declared_compressed_bytes());
            assert_eq!(cached.chunks().collect::<Vec<_>>(), fresh.chunks().collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_cached_footer_says_all_that_the_file_does() {
    let mut store = mixed();
    store.add(include_bytes!("../../samples/logs.parquet").to_vec());
    assert_footers_survive(&store);
}

#[test]
fn the_footers_of_other_writers_survive_the_cache() {
    let files = std::fs::read_dir("tests/writers/files").unwrap();
    let store = Store::of(files.map(|file| std::fs::read(file.unwrap().path()).unwrap()));
    assert!(store.open().files().iter().filter(|file| file.footer().is_ok()).count() > 25);
    assert_footers_survive(&store);
    store.reopen(&store.cache());
}

#[test]
fn a_changed_file_costs_one_footer() {
    let before = mixed();
    let mut same_size = before.clone();
    same_size.files[6].bytes = filtered(200).into();
    same_size.files[6].tags = tags(Some(2), None);
    assert_eq!(same_size.files[6].bytes.len(), before.files[6].bytes.len());
    let mut same_tags = before.clone();
    same_tags.files[6].bytes = write(ID, &[vec![3]], WriterProperties::builder()).into();

    for store in [same_size, same_tags] {
        let (dataset, read) = store.reopen(&before.cache());
        assert_eq!((read, dataset.cache_is_current()), (vec![6], false));
        assert_eq!(dataset.encode_cache().unwrap(), store.cache());
    }
}

#[test]
fn files_may_come_go_and_move() {
    let mut store = mixed();
    let cache = store.cache();
    let outcome = |store: &Store| {
        let (dataset, read) = store.reopen(&cache);
        (read, dataset.cache_is_current())
    };
    store.files.reverse();
    assert_eq!(outcome(&store), (vec![], true));
    store.add(filtered(300));
    store.files.swap(2, 7);
    assert_eq!(outcome(&store), (vec![2], false));
    store.files.drain(1..4);
    assert_eq!(outcome(&store), (vec![], false));
    store.files.clear();
    assert_eq!(outcome(&store), (vec![], false));
}

#[test]
fn the_etag_decides_where_the_listing_has_one_and_else_the_mtime() {
    let (unchanged, read_again) = (vec![], vec![0]);
    for (then, now, read) in [
        (tags(Some(1), Some("a")), tags(Some(2), Some("a")), &unchanged),
        (tags(Some(1), Some("a")), tags(Some(1), Some("b")), &read_again),
        (tags(Some(1), Some("a")), tags(Some(1), None), &unchanged),
        (tags(Some(1), None), tags(Some(1), Some("a")), &read_again),
        (tags(Some(1), None), tags(None, Some("a")), &read_again),
        (tags(Some(1), Some("")), tags(Some(2), Some("")), &read_again),
    ] {
        let mut store = Store::of([filtered(0)]);
        store.files[0].tags = then;
        let cache = store.cache();
        store.files[0].tags = now;
        let (dataset, files_read) = store.reopen(&cache);
        assert_eq!((&files_read, dataset.cache_is_current()), (read, false));
    }
}

#[test]
fn a_file_without_tags_is_read_every_time() {
    let mut store = mixed();
    store.files[2].tags = tags(None, None);
    let (dataset, read) = store.reopen(&store.cache());
    assert_eq!((read, dataset.cache_is_current()), (vec![2], true));
}

#[test]
fn a_file_is_unreadable_until_it_changes() {
    let mut store = mixed();
    let cache = store.cache();
    let (dataset, _) = store.reopen(&cache);
    let error = |file: usize| dataset.files()[file].footer().unwrap_err();
    assert_eq!((error(1).kind(), error(5).kind()), (ErrorKind::Corrupt, ErrorKind::Encrypted));
    assert!(error(1).message().contains("not a Parquet file"));

    store.files[1].bytes = filtered(0).into();
    let (dataset, read) = store.reopen(&cache);
    assert_eq!((read, dataset.files()[1].footer().unwrap().row_count()), (vec![1], 5));
}

#[test]
fn a_failed_read_is_not_remembered() {
    let mut store = mixed();
    store.files[0].is_offline = true;
    let dataset = store.open();
    assert_eq!(dataset.files()[0].footer().unwrap_err().kind(), ErrorKind::ReadFailed);
    assert!(dataset.files()[6].footer().is_ok());

    let cache = dataset.encode_cache().unwrap();
    assert!(store.reopen(&cache).0.cache_is_current());
    store.files[0].is_offline = false;
    let (dataset, read) = store.reopen(&cache);
    assert_eq!((read, dataset.cache_is_current(), dataset.files()[0].footer().is_ok()), (vec![0], false, true));
}

#[test]
fn names_are_any_bytes_and_may_repeat() {
    let long = |last: u8| [vec![b'/'; 1000], vec![last]].concat();
    let names = [vec![], long(b'a'), long(b'b'), vec![b'/'; 300], vec![0xff, 0], vec![0xff], vec![0xff]];
    let mut store = Store::of([0, 10, 20, 30, 40, 50, 50].map(filtered));
    store.files.iter_mut().zip(names).for_each(|(file, name)| file.name = name);
    let (dataset, read) = store.reopen(&store.cache());
    assert_eq!((read, dataset.cache_is_current(), dataset.row_count()), (vec![], true, 35));
}

#[test]
fn a_small_file_takes_at_most_300_bytes() {
    let file = |first: i64| {
        let groups = [(first..first + 50).collect(), (first + 50..first + 100).collect()];
        write("optional int64 id; optional int64 other;", &groups, WriterProperties::builder())
    };
    assert!(Store::of((0..50).map(|index| file(index * 100))).cache().len() <= 50 * 300);
}

#[test]
fn a_dataset_holds_on_to_no_pushed_bytes() {
    let store = Store::of([filtered(0)]);
    let dataset = store.open();
    assert!(Bytes::is_unique(&store.files[0].bytes));
    assert_eq!(dataset.row_count(), 5);
}
