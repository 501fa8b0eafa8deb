//! Safe defaults on a disk: no file is taken for another, destroyed, or revealed.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use pqskip::host::store::{Access, Expect, Location, Store};
use pqskip::host::{Failure, Observer, Quiet};
use serde_json::json;

use crate::run::{Folder, ids, unsorted_ids};

const CACHED: &[&str] = &["prune", "t", "--json", "--where", "id < 2", "--cache", "footers"];

/// As `tar` and reproducible builds do.
fn write_with_fixed_time(folder: &Folder, name: &str, bytes: &[u8]) {
    folder.write(name, bytes);
    File::open(folder.path(name)).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1)).unwrap();
}

/// Each way to put `new/a.parquet` at `t/a.parquet` with the same size and mtime.
const SWAPS: [fn(&Folder); 3] = [
    |folder| fs::rename(folder.path("new/a.parquet"), folder.path("t/a.parquet")).unwrap(),
    |folder| write_with_fixed_time(folder, "t/a.parquet", &folder.read("new/a.parquet")),
    |folder| fs::remove_file(folder.path("t")).and_then(|()| symlink("new", folder.path("t"))).unwrap(),
];

fn before_a_swap(old: &[u8], new: &[u8]) -> Folder {
    assert_eq!(old.len(), new.len());
    let folder = Folder::new();
    write_with_fixed_time(&folder, "old/a.parquet", old);
    write_with_fixed_time(&folder, "new/a.parquet", new);
    symlink("old", folder.path("t")).unwrap();
    folder
}

#[test]
fn a_swapped_file_is_not_taken_from_the_cache() {
    for swap in SWAPS {
        let folder = before_a_swap(&ids(&[1, 9]), &ids(&[9, 1]));
        assert_eq!(folder.run(CACHED).expect(0, "").each("keep"), json!([[0]]));
        swap(&folder);
        assert_eq!(folder.run(CACHED).expect(0, "").each("keep"), json!([[1]]));
    }
}

#[test]
fn a_swapped_file_is_not_taken_for_the_indexed_one() {
    for (swap, path) in SWAPS.into_iter().flat_map(|swap| [(swap, "t"), (swap, "t/a.parquet")]) {
        // Their footers are equal too.
        let folder = before_a_swap(&unsorted_ids(&[0, 4, 9]), &unsorted_ids(&[0, 5, 9]));
        folder.run(&["index", path, "--bloom", "id"]).expect(0, "");
        assert_eq!(folder.prune("t", "id = 5").expect(0, "").each("keep"), json!([[]]));
        swap(&folder);
        let run = folder.prune("t", "id = 5");
        assert_eq!((run.status, run.each("keep")), (Some(0), json!([[0]])));
    }
}

#[test]
fn a_file_is_not_read_within_the_tick_of_its_last_change() {
    let (folder, store) = (Folder::new(), Store::new(Vec::new(), Arc::new(Quiet)));
    folder.write("a", "old");
    let reader = store.open(&store.stat(&folder.path("a").into()).unwrap().unwrap()).unwrap();
    let changed = folder.path("a").metadata().map(|file| Duration::new(file.ctime() as u64, file.ctime_nsec() as u32));
    assert!(UNIX_EPOCH.elapsed().unwrap() - changed.unwrap() >= Duration::from_millis(10));

    assert_eq!(reader.read(0..3).unwrap(), "old");
    folder.write("a", "new");
    assert!(reader.read(0..3).unwrap_err().to_string().contains("the file changed"));
}

#[test]
fn a_cache_never_replaces_what_is_not_ours_or_is_newer() {
    let folder = Folder::new();
    folder.write("t/a.parquet", ids(&[1]));
    folder.run(CACHED).expect(0, "");
    let mut newer = folder.read("footers");
    newer[8] = 99;
    for (bytes, why) in [(&b"id < 2"[..], "not a pqskip footer cache"), (&newer, "newer")] {
        folder.write("mine", bytes);
        folder.run(&["inspect", "t", "--cache", "mine"]).expect(2, why).expect(2, "mine");
        folder.run(&["prune", "t", "--where-file", "mine", "--cache", "mine"]).expect(2, "error: ");
        assert_eq!(folder.read("mine"), bytes);
    }
    // `mktemp` gives an empty file, which holds nothing to lose.
    folder.write("footers", "");
    folder.run(CACHED).expect(0, "");
    assert_eq!(folder.run(CACHED).expect(0, "").json()["io"]["reads"], 0);
}

#[test]
fn a_cache_is_no_more_readable_than_what_it_covers_or_replaces() {
    for (narrowed, mode, expected) in [
        ("t/b/b.parquet", 0o644, 0o644),
        ("t/b/b.parquet", 0o640, 0o640),
        ("t/b/b.parquet", 0o604, 0o600),
        ("t/b/b.parquet", 0o600, 0o600),
        ("t/b", 0o750, 0o640),
        ("t", 0o700, 0o600),
        ("behind a link", 0o700, 0o600),
        ("footers", 0o600, 0o600),
        // Whoever reaches the cache has passed this one.
        (".", 0o700, 0o644),
    ] {
        let folder = Folder::new();
        for file in ["t/b/b.parquet", "behind a link/a.parquet", "footers"] {
            folder.write(file, if file == "footers" { Vec::new() } else { ids(&[1]) });
            folder.set_mode(file, 0o644);
        }
        ["t", "t/b", "behind a link"].iter().for_each(|name| folder.set_mode(name, 0o755));
        symlink("../behind a link/a.parquet", folder.path("t/a.parquet")).unwrap();
        folder.set_mode(narrowed, mode);
        folder.run_after("umask 022", CACHED).expect(0, "");
        assert_eq!(folder.mode("footers"), expected, "{narrowed} at {mode:o}");
    }
}

#[test]
fn a_sidecar_is_for_the_group_of_its_file() {
    let folder = Folder::new();
    folder.write("a.parquet", ids(&[1]));
    folder.set_mode("a.parquet", 0o640);
    // Only root may pick any group. For others the file keeps the one that it has.
    _ = chown(folder.path("a.parquet"), None, Some(4242));
    folder.run_after("umask 022", &["index", "a.parquet", "--bloom", "id"]).expect(0, "");
    let [data, sidecar] = ["a.parquet", "_pqskip/a.parquet.pqskip"]
        .map(|name| (folder.mode(name), folder.path(name).metadata().unwrap().gid()));
    assert_eq!(sidecar, data);
}

#[test]
fn a_draft_is_unseen_and_replaces_only_what_it_expects() {
    let (folder, store) = (Folder::new(), Store::new(Vec::new(), Arc::new(Quiet)));
    let location = Location::from(folder.path("a"));
    let put = |text: &str, expect| {
        store.put(&location, text.as_bytes(), &Access::default(), expect).map_err(|error| error.kind())
    };

    let mut late = store.create(&location, &Access::default(), Expect::Absent).unwrap();
    late.write_all(b"late").unwrap();
    assert!(!folder.path("a").exists());
    assert_eq!(put("one", Expect::Absent), Ok(()));
    assert_eq!(late.commit().unwrap_err().kind(), ErrorKind::AlreadyExists);

    let first = Expect::from(store.stat(&location).unwrap());
    assert_eq!([put("two", first.clone()), put("six", first)], [Ok(()), Err(ErrorKind::AlreadyExists)]);
    assert_eq!((folder.read("a"), folder.names(".")), (b"two".to_vec(), vec!["a".to_owned()]));
}

#[test]
fn the_drafts_of_dead_runs_are_removed_and_nothing_else() {
    let folder = Folder::new();
    folder.write("t/a.parquet", ids(&[1]));
    let [dead, live, mine] = [".pqskip-draft-000000000000", ".pqskip-draft-111111111111", ".pqskip-config"];
    [dead, live, mine].iter().for_each(|name| folder.write(name, "text"));
    let writer = File::open(folder.path(live)).unwrap();
    writer.lock().unwrap();
    folder.run(CACHED).expect(0, "");
    assert_eq!(folder.names("."), [mine, live, "footers", "t"]);
}

#[test]
fn runs_take_turns_at_a_folder() {
    /// It is asked whether to stop only while it waits.
    struct Waiting(mpsc::Sender<()>);
    impl Observer for Waiting {
        fn warning(&self, _: &str) {}

        fn check_cancelled(&self) -> Result<(), Failure> {
            self.0.send(()).map_err(|_| Failure::Cancelled)
        }
    }

    let (folder, (sender, waits)) = (Folder::new(), mpsc::channel());
    let (store, location) = (Store::new(Vec::new(), Arc::new(Waiting(sender))), Location::from(folder.path("index")));
    let lock = || store.lock(&location, &Access::default());
    let first = lock().unwrap();
    let second = thread::scope(|scope| {
        let second = scope.spawn(lock);
        waits.recv().unwrap();
        assert!(!second.is_finished());
        drop(first);
        second.join().unwrap()
    });
    drop(waits);
    assert!(second.is_ok() && lock().is_err_and(|error| store.failure(&location, error) == Failure::Cancelled));
    assert!(folder.names("index").is_empty());
}
