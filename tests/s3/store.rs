//! The store's own calls.

use std::io::{ErrorKind, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use pqskip::host::store::{Access, Expect, Store};
use pqskip::host::{Failure, Observer, Settings, Table};

use crate::bucket::{self, at};
use crate::proxy::Action;
use crate::{Session, put, table};

fn write(store: &Store, key: &str, text: &str, expect: Expect) -> Result<(), ErrorKind> {
    store.put(&at(key), text.as_bytes(), &Access::default(), expect).map_err(|error| error.kind())
}

#[test]
fn a_write_replaces_only_what_it_expects() {
    let (store, key) = (bucket::store(bucket::server()), "conditions/a");
    assert_eq!(write(&store, key, "one", Expect::Absent), Ok(()));
    assert_eq!(write(&store, key, "two", Expect::Absent), Err(ErrorKind::AlreadyExists));
    let first = store.list(&at("conditions")).unwrap().remove(0);
    assert_eq!(write(&store, key, "three", Expect::Version(first.clone())), Ok(()));
    assert_eq!(write(&store, key, "four", Expect::Version(first)), Err(ErrorKind::AlreadyExists));
    assert_eq!(store.get(&at(key), 5).unwrap().unwrap().1, "three");
    assert_eq!(store.get(&at(key), 4).unwrap_err().kind(), ErrorKind::FileTooLarge);

    (0..2).for_each(|_| store.delete(&at(key)).unwrap());
    assert!(store.stat(&at(key)).unwrap().is_none() && store.list(&at("conditions")).unwrap().is_empty());
}

#[test]
fn a_write_whose_answer_is_lost_is_no_conflict() {
    let is_first = AtomicBool::new(true);
    let session = Session::with(move |request, _| {
        if !request.is("PUT", "") || !is_first.swap(false, SeqCst) {
            return Action::Forward;
        }
        put("lost/a", "ours");
        crate::refusal("503 Service Unavailable")
    });
    assert_eq!(write(&bucket::store(session.proxy.address), "lost/a", "ours", Expect::Absent), Ok(()));
    assert_eq!(session.proxy.log.take().iter().filter(|request| request.is("PUT", "")).count(), 2);
}

#[test]
fn a_large_object_goes_up_and_comes_down_in_parts() {
    let session = Session::new();
    let store = bucket::store(session.proxy.address);
    let bytes = (0..=250).collect::<Vec<u8>>().repeat(80_000);
    let start = || {
        let mut draft = store.create(&at("large/a"), &Access::default(), Expect::Anything).unwrap();
        bytes.chunks(1_000_003).for_each(|piece| draft.write_all(piece).unwrap());
        draft
    };
    drop(start());
    assert!(session.proxy.log.take().iter().any(|request| request.is("DELETE", "uploadId")));
    assert!(store.stat(&at("large/a")).unwrap().is_none());

    start().commit().unwrap();
    let reader = store.open(&store.stat(&at("large/a")).unwrap().unwrap()).unwrap();
    assert!(reader.read(7..bytes.len() as u64).unwrap() == bytes[7..]);

    session.proxy.log.take();
    let ranges = [9_000_000..9_000_010, 500_000..500_020, 5..5, 10..30];
    let expected = ranges.clone().map(|range| &bytes[range.start as usize..range.end as usize]);
    assert_eq!(reader.read_ranges(&ranges).unwrap(), expected);
    assert_eq!(session.proxy.log.take().len(), 2, "near ranges are one request");
}

#[test]
fn a_wait_for_the_server_can_be_cancelled() {
    struct Impatient(Arc<AtomicBool>);
    impl Observer for Impatient {
        fn warning(&self, _: &str) {}

        fn check_cancelled(&self) -> Result<(), Failure> {
            if self.0.load(SeqCst) { Err(Failure::Cancelled) } else { Ok(()) }
        }
    }

    let url = table("cancelled", 2);
    for stalled in ["list-type", "1.parquet"] {
        let is_stalled = Arc::new(AtomicBool::new(false));
        let observer = Arc::new(Impatient(is_stalled.clone()));
        let session = Session::with(move |request, log| {
            if request.is("GET", stalled) {
                is_stalled.store(true, SeqCst);
                log.awaits(|_| false);
            }
            Action::Forward
        });
        let settings = Settings { store_options: bucket::settings(session.proxy.address), ..Settings::default() };
        let opened = Table::open(&[&url], &settings, observer).and_then(|table| table.dataset());
        assert_eq!(opened.unwrap_err(), Failure::Cancelled);
    }
}
