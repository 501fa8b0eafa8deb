//! One prune over all the files.

use std::thread;

use parquet::file::properties::WriterProperties;
use pqskip::dataset::SidecarCheck;
use pqskip::footer::Footer;
use pqskip::index::{DEFAULT_RATE, IndexBuilder, IndexKind};
use pqskip::prune::{self, Reason};

use crate::store::{ID, Store, id_is, kept, mixed, plain, tags};
use crate::writer::write;

/// Files of two row groups that only an index tells apart. Those of file `i` hold `10 i + 2` and `10 i + 4`.
pub(crate) fn indexed(count: i64) -> Store {
    let mut store = Store::default();
    for first in (0..count).map(|index| index * 10) {
        let groups = [vec![0, first + 2, 10_000], vec![0, first + 4, 10_000]];
        store.add(write(ID, &groups, WriterProperties::builder()));
        let file = store.files.last_mut().unwrap();
        let builder = IndexBuilder::new(&Footer::from_file(file.bytes.clone()).unwrap(), file.tags.clone());
        builder.add_column(0, IndexKind::Bloom, DEFAULT_RATE).unwrap();
        for (row_group, values) in groups.iter().enumerate() {
            let mut chunk = builder.chunk(row_group, 0).unwrap();
            chunk.add_i64s(values).unwrap();
            chunk.close().unwrap();
        }
        file.sidecar = Some(builder.finish().unwrap().into());
    }
    store
}

#[test]
fn each_file_is_pruned_by_the_evidence_that_it_has() {
    let mut store = mixed();
    store.add(plain("required int64 other;"));
    let dataset = store.open();
    let [none, first, second] = [&[][..], &[0], &[1]].map(|groups| Some(groups.to_vec()));
    // Files 2 and 4 have bounds around 3, and no filter to trust. File 7 lacks the column.
    let expected = [&none, &None, &first, &none, &first, &None, &none, &first];
    let (answers, rounds) = store.prune(&dataset, &id_is(3));
    assert_eq!((kept(&answers), rounds.files_read()), (expected.map(Clone::clone).to_vec(), vec![0]));
    assert_eq!(answers[1].as_ref().err(), dataset.files()[1].footer().err().as_ref());
    assert_eq!(kept(&store.prune(&dataset, &id_is(108)).0)[6], second);
}

#[test]
fn each_answer_is_that_of_the_file_alone() {
    let store = mixed();
    let (dataset, _) = store.open_with(Some(&store.cache()));
    for predicate in (-1..10).map(id_is) {
        for (file, answer) in store.files.iter().zip(store.prune(&dataset, &predicate).0) {
            let alone = Footer::from_file(file.bytes.clone()).map(|footer| {
                let decoder = prune::decoder(&footer, &predicate, None, &store.options);
                Store { files: vec![file.clone()], ..store.clone() }.drive(decoder).0
            });
            assert_eq!(answer, alone);
        }
    }
}

#[test]
fn a_failed_read_keeps_its_own_file_only() {
    let mut store = indexed(3);
    let dataset = store.open();
    store.files[0].is_offline = true;
    let (answers, _) = store.prune(&dataset, &id_is(14));
    assert_eq!(kept(&answers), [Some(vec![0, 1]), Some(vec![1]), Some(vec![])]);
    assert_eq!(answers[0].as_ref().unwrap().row_groups()[0].reason(), Reason::ReadFailed);
}

#[test]
fn a_stale_sidecar_is_used_only_on_request() {
    let mut store = indexed(2);
    store.files[0].tags = tags(Some(2), None);
    let dataset = store.open();
    assert_eq!(kept(&store.prune(&dataset, &id_is(14)).0), [Some(vec![0, 1]), Some(vec![1])]);
    let decoder = dataset.prune_decoder(&id_is(14), SidecarCheck::IgnoringTags, &store.options);
    assert_eq!(kept(&store.drive(decoder).0), [Some(vec![]), Some(vec![1])]);
}

#[test]
fn a_sidecar_that_is_newer_than_the_cache_is_used() {
    let store = indexed(2);
    let mut before = store.clone();
    before.files.iter_mut().for_each(|file| file.sidecar = None);
    let (dataset, read) = store.reopen(&before.cache());
    assert!(read.is_empty() && dataset.cache_is_current());
    assert_eq!(kept(&store.prune(&dataset, &id_is(2)).0), [Some(vec![0]), Some(vec![])]);
}

#[test]
fn threads_with_small_stacks_share_a_dataset() {
    let store = mixed();
    let (shared, expected) = (store.open(), store.everything_of(&store.open()));
    thread::scope(|scope| {
        for _ in 0..4 {
            let check = || assert_eq!(store.everything_of(&shared), expected);
            thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, check).unwrap();
        }
    });
}
