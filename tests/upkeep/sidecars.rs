//! The indexes of single files.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use crate::files::{group_of, logs};
use crate::folder::{INDEX, only};
use crate::refreshing::newer;
use crate::run::Folder;

const F: &str = "t/f.parquet";
const SIDECAR: &str = "t/_pqskip/f.parquet.pqskip";

#[test]
fn named_files_and_per_file_get_sidecars() {
    for arguments in ["t --per-file", "t/f.parquet t/sub/g.parquet ./t/../t/h.parquet"] {
        let folder =
            Folder::with([(F, logs(0..300)), ("t/sub/g.parquet", logs(300..400)), ("t/h.parquet", logs(400..500))]);
        folder.pqskip(&format!("index {arguments} --bloom id"), 0).says("t/f.parquet: indexed id (bloom) in ");
        assert!(folder.path("t/sub/_pqskip/g.parquet.pqskip").exists() && !folder.path(INDEX).exists());
        assert_eq!(folder.kept("t", "id = 150"), only(F, group_of(150)));

        let written = folder.contents("t");
        folder.pqskip(&format!("index {arguments}"), 0).says("t/f.parquet: the index is current");
        assert!(folder.contents("t") == written);
    }
}

#[test]
fn a_changed_file_is_read_and_a_restored_one_is_bound_again() {
    let folder = Folder::with([(F, logs(0..300))]);
    folder.pqskip("index t/f.parquet --bloom id --substrings message", 0);
    folder.write(F, logs(1000..1300));
    assert!(!folder.pqskip("index t/f.parquet", 0).stdout.contains("bound again"));
    folder.restore(F);
    folder.pqskip("index t/f.parquet", 0).says("id (bloom), message (substrings)").says("bound again without decoding");
    assert_eq!(folder.kept(F, "id = 1150"), only(F, group_of(150)));
    folder.pqskip("verify t", 0).says("with its sidecar");
}

#[test]
fn a_damaged_sidecar_is_rebuilt() {
    let folder = Folder::with([(F, logs(0..300))]);
    folder.pqskip("index t/f.parquet --bloom id", 0);
    folder.damage(SIDECAR, 0.3);
    folder.pqskip("index t/f.parquet", 0).complains("the sidecar is rebuilt");
    folder.pqskip("verify t", 0);

    folder.write(SIDECAR, &folder.read(SIDECAR)[..30]);
    folder.pqskip("index t/f.parquet", 1).complains("name the columns to index again");
    folder.pqskip("index t/f.parquet --bloom id", 0).complains("its columns are not kept");
    assert_eq!(folder.kept(F, "id = 150"), only(F, group_of(150)));
}

#[test]
fn a_sidecar_that_is_not_ours_or_is_newer_is_never_replaced() {
    let folder = Folder::with([(F, logs(0..100)), ("t/g.parquet", logs(100..200))]);
    folder.pqskip("index t/f.parquet --bloom id", 0);
    for bytes in [newer(folder.read(SIDECAR)), b"these are somebody's notes, and no index".into()] {
        folder.write(SIDECAR, &bytes);
        let run = folder.pqskip("index t --per-file --tokens message", 1);
        run.complains("t/_pqskip/f.parquet.pqskip is left as it is").says("t/g.parquet: ");
        assert_eq!(folder.read(SIDECAR), bytes);
    }
}

fn frozen(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/compatibility/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_sidecar_of_release_1_0_is_not_believed_once_the_table_s_index_has_seen_a_change() {
    let folder = Folder::with([(F, frozen("orders.parquet")), (SIDECAR, frozen("orders.parquet.pqskip"))]);
    let as_indexed = UNIX_EPOCH + Duration::from_millis(1_700_000_000_123);
    let set_time = || File::open(folder.path(F)).unwrap().set_modified(as_indexed).unwrap();
    set_time();
    assert_eq!(folder.kept("t", "id = 1"), []);
    folder.pqskip("index t", 0);
    folder.restore(F);
    set_time();
    assert_eq!(folder.kept("t", "id = 1"), only(F, 0..1001));
}

#[test]
fn the_columns_of_release_1_0_s_sidecars_carry_over() {
    for path in ["t", F] {
        let folder = Folder::with([(F, frozen("orders.parquet")), (SIDECAR, frozen("orders.parquet.pqskip"))]);
        let old = folder.columns(&format!("{F} --ignore-tags"));
        assert!(old.len() > 1);
        let before = folder.contents("t");
        folder.pqskip(&format!("index {path}"), 0);
        // Values take the lower rate that is now the default.
        let at_new_rate = |column: &String| column.replace("bloom 1e-5", "bloom 1e-6");
        let [mut old, mut new] = [old.iter().map(at_new_rate).collect(), folder.columns(path)];
        old.sort();
        new.sort();
        assert_eq!(new, old);
        assert_eq!(folder.contents("t") == before, path == "t");
        folder.pqskip("verify t", 0);
    }
}
