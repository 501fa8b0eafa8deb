//! Where a table's index lives, and what a refresh reads, keeps and forgets.

use std::fs;

use crate::files::{group_of, logs, replaced};
use crate::folder::{INDEX, MANIFEST, only};
use crate::run::Folder;

const A: &str = "t/day=1/a.parquet";
const B: &str = "t/day=2/b.parquet";

pub(crate) fn indexed_table() -> Folder {
    let folder = Folder::with([(A, logs(0..300)), (B, logs(1000..1300))]);
    folder.pqskip("index t --bloom id", 0).says("t: indexed id (bloom) in ").says("(2 files: 2 read)");
    folder
}

#[test]
fn the_index_is_a_sibling_whose_files_all_start_with_an_underscore() {
    let folder = indexed_table();
    assert_eq!(folder.contents("t").into_keys().collect::<Vec<_>>(), [A, B]);
    assert_eq!(fs::read_dir(folder.path("t")).unwrap().count(), 2);
    assert!(folder.contents(INDEX).keys().all(|name| name.starts_with("_t.pqskip/_")));
    for path in ["t", "t/", "t/day=2", B, "t/*/*.parquet"] {
        assert_eq!(folder.kept(path, "id = 1150")[0].1, [group_of(150)], "{path}");
    }
    assert_eq!(folder.kept("t", "id = 500"), []);
}

#[test]
fn a_partition_belongs_to_its_table_and_refreshing_it_forgets_no_other() {
    let folder = Folder::with([(A, logs(0..300)), (B, logs(1000..1300))]);
    folder.pqskip("index t/day=1 --bloom id", 0).says("(1 file: 1 read)");
    folder.pqskip("index t/day=2", 0).says("(2 files: 1 read)");
    folder.pqskip("index t/day=1/*.parquet t/day=2", 0).says("the index is current");
    assert_eq!(folder.contents("t").len(), 2);
    assert_eq!(folder.kept("t", "id = 1150"), only(B, group_of(150)));
}

#[test]
fn an_index_folder_keeps_tables_of_one_name_apart() {
    let folder = Folder::with([("x/t/f.parquet", logs(0..100)), ("y/t/f.parquet", logs(1000..1100))]);
    folder.pqskip("index x/t y/t --bloom id --index-dir indexes", 0);
    assert_eq!(folder.contents("x").len() + folder.contents("y").len(), 2);
    assert_eq!(folder.kept("x/t y/t --index-dir indexes", "id = 1050"), only("y/t/f.parquet", group_of(50)));
}

#[test]
fn a_refresh_reads_only_new_and_changed_files_and_forgets_deleted_ones() {
    let folder = indexed_table();
    let first = folder.contents(INDEX);
    for again in ["index t", "index t --bloom ID", "index t --bloom id --fpp 1e-6"] {
        folder.pqskip(again, 0).says("t: the index is current");
        assert!(folder.contents(INDEX) == first);
    }

    folder.write("t/day=3/c.parquet", logs(2000..2300));
    assert_eq!(folder.kept("t", "id = 2050"), only("t/day=3/c.parquet", 0..300));
    folder.pqskip("index t", 0).says("(3 files: 1 read)");
    assert_eq!(folder.kept("t", "id = 2050"), only("t/day=3/c.parquet", group_of(50)));

    folder.write(A, logs(3000..3300));
    fs::remove_file(folder.path(B)).unwrap();
    assert_eq!(folder.kept("t", "id = 3050"), only(A, 0..300));
    folder.pqskip("index t", 0).says("(2 files: 1 read, 1 forgotten)");
    assert_eq!((folder.kept("t", "id = 3050"), folder.kept("t", "id = 50")), (only(A, group_of(50)), vec![]));
    folder.pqskip("verify t", 0);
}

#[test]
fn a_copy_is_bound_again_by_its_data_and_an_edited_one_is_read() {
    let folder = indexed_table();
    for (name, bytes) in folder.contents("t").into_iter().chain(folder.contents(INDEX)) {
        folder.write(format!("copy/{name}"), bytes);
    }
    // It keeps its size and its footer.
    folder.write(format!("copy/{A}"), replaced(&folder.read(A), &150i64.to_le_bytes(), &777i64.to_le_bytes()));
    let stale = folder.prune("copy/t", "id = 777").exits(0).complains("pqskip index");
    assert_eq!((stale.kept().len(), stale.stderr.lines().count()), (2, 1));

    folder.pqskip("index copy/t", 0).says("(2 files: 1 read, 1 bound again)");
    assert_eq!(folder.kept("copy/t", "id = 777"), only(&format!("copy/{A}"), group_of(150)));
    assert_eq!(folder.kept("copy/t", "id = 1150"), only(&format!("copy/{B}"), group_of(150)));
}

#[test]
fn many_appends_leave_few_segments() {
    let folder = Folder::new();
    for file in 0..24 {
        folder.write(format!("t/{file}.parquet"), logs(file * 100..file * 100 + 100));
        folder.pqskip("index t --bloom id", 0).says(": 1 read)");
        assert!(folder.segments().len() <= 8, "{:?}", folder.segments());
    }
    assert_eq!(folder.kept("t", "id IN (1730, -1)"), only("t/17.parquet", group_of(30)));
    folder.pqskip("verify t", 0);
}

#[test]
fn a_lost_or_damaged_segment_is_rebuilt() {
    let folder = indexed_table();
    fs::remove_file(folder.path(&folder.segments()[0])).unwrap();
    assert_eq!(folder.kept("t", "id = 150").len(), 2);
    folder.pqskip("index t", 0).says("(2 files: 2 read)");

    folder.damage(&folder.segments()[0], 0.3);
    folder.pqskip("index t", 0).complains("it is rebuilt").says("(2 files: 2 read)");
    assert_eq!((folder.kept("t", "id = 150"), folder.segments().len()), (only(A, group_of(150)), 1));
}

#[test]
fn a_damaged_manifest_is_replaced_once_columns_are_named() {
    let folder = indexed_table();
    folder.damage(MANIFEST, 0.7);
    folder.pqskip("index t", 1).complains("name the columns to index again");
    folder.pqskip("index t --bloom id", 0).complains("its columns are not kept");
    assert_eq!((folder.kept("t", "id = 150"), folder.segments().len()), (only(A, group_of(150)), 1));
}

/// The same bytes, with the next format's version after their magic.
pub(crate) fn newer(mut stored: Vec<u8>) -> Vec<u8> {
    stored[8] += 1;
    stored
}

#[test]
fn what_is_not_ours_or_is_newer_is_never_replaced() {
    let folder = indexed_table();
    folder.write("_t.pqskip/notes.txt", "mine");
    for manifest in [newer(folder.read(MANIFEST)), b"a list of what is in the boxes, by room".into(), b"x".into()] {
        folder.write(MANIFEST, manifest);
        let before = folder.contents(INDEX);
        folder.pqskip("index t --tokens message", 1).complains("_t.pqskip/_manifest is left as it is");
        assert!(folder.contents(INDEX) == before);
    }
    fs::remove_file(folder.path(MANIFEST)).unwrap();
    folder.pqskip("index t --tokens message", 0);
    assert_eq!(folder.read("_t.pqskip/notes.txt"), b"mine");
}

#[test]
fn a_bad_file_or_chunk_does_not_stop_the_rest() {
    let too_long = replaced(&logs(0..300), b"\x18\0\0\0order ord0000150", b"\x18\0\0\x70order ord0000150");
    let older = crate::run::ids(&[1]);
    let files = [("a", b"id,message".into()), ("b", too_long), ("c", logs(0..300)), ("d", older)];
    let folder = Folder::with(files.map(|(name, bytes)| (format!("t/{name}.parquet"), bytes)));
    let run = folder.pqskip("index t --tokens message", 1).complains("warning: t/d.parquet: the file has no column");
    for run in [run, folder.pqskip("index t", 1)] {
        run.complains("t/a.parquet: not a Parquet file").complains(
            "t/b.parquet: column message is not indexed in 1 row group, which a prune keeps; in row group 1",
        );
    }
    let kept = folder.kept("t/b.parquet t/c.parquet", "has_token(message, 'ord0000299')");
    assert_eq!([&kept[0].1[..], &kept[1].1], [100..300, group_of(299)].each_ref().map(std::slice::from_ref));
}
