//! How a prune finds a table's index, and what it says of one that it cannot use.

use serde_json::json;

use crate::run::{Folder, unsorted_ids};

const FILES: [&str; 3] = ["my lake/t/d=1/a.parquet", "my lake/t/d=2/a.parquet", "my lake/t/d=2/old/b"];

/// Only an index rules a file out for `id = 5`, which the second has.
fn indexed_table(options: &[&str]) -> Folder {
    let folder = Folder::new();
    FILES.iter().zip(4..).for_each(|(name, id)| folder.write(name, unsorted_ids(&[0, id, 9])));
    folder.run(&[&["index", "my lake/t", "--bloom", "id"], options].concat()).expect(0, "");
    folder
}

#[test]
fn any_part_of_a_table_finds_its_index() {
    for options in [&[][..], &["--index-dir", "indexes"]] {
        let folder = indexed_table(options);
        for (path, keep) in [
            ("my lake/t/", json!([[], [0], []])),
            ("my lake/../my lake/./t/d=2", json!([[0], []])),
            ("my lake/t/d=2/old", json!([[]])),
            ("my lake/t/*/a.parquet", json!([[], [0]])),
            (FILES[0], json!([[]])),
        ] {
            let run = folder.run(&[&["prune", path, "--json", "--where", "id = 5"], options].concat()).expect(0, "");
            assert_eq!(run.each("keep"), keep, "{path}");
        }
    }
    let run =
        indexed_table(&[]).run_after("cd 'my lake/t/d=2'", &["prune", ".", "../d=1", "--json", "--where", "id = 5"]);
    assert_eq!(run.expect(0, "").each("keep"), json!([[0], [], []]));
}

#[test]
fn a_file_that_the_index_rules_out_still_has_its_row_groups() {
    let folder = indexed_table(&[]);
    let file = &folder.prune("my lake/t", "id = 5").expect(0, "").json()["files"][0];
    let expected = json!({
        "path": FILES[0], "row_groups": 1, "keep": [], "rows": [], "verdicts": [{"keep": false, "reason": "index"}],
        "reason": "index", "warnings": [],
    });
    assert_eq!(file, &expected);
    let text = folder.run(&["prune", "my lake/t", "--where", "id = 5"]).expect(0, "").stdout;
    assert!(text.starts_with(&format!("{}: skip unread: ruled out by the index\n", FILES[0])), "{text}");
    assert!(text.contains("Kept 1 of 3 files, 1 of 3 row groups, 3 of 9 rows"), "{text}");
}

#[test]
fn stale_files_are_kept_with_one_warning_that_says_what_to_run() {
    for options in [&[][..], &["--per-file"]] {
        let folder = indexed_table(options);
        folder.write(FILES[0], folder.read(FILES[0]));
        folder.write(FILES[2], unsorted_ids(&[0, 5, 6, 9]));
        let command = [&["pqskip index 'my lake/t'"], options].concat().join(" ");
        let run = folder.prune("my lake/t", "id = 5").expect(0, "and 1 other file").expect(0, &format!("`{command}`"));
        assert_eq!((run.each("keep"), run.stderr.lines().count()), (json!([[0], [0], [0]]), 1));

        folder.run(&[&["index", "my lake/t"], options].concat()).expect(0, "");
        assert_eq!(folder.prune("my lake/t", "id = 5").expect(0, "").each("keep"), json!([[], [0], [0]]));
    }
}

#[test]
fn a_damaged_manifest_is_ignored_with_a_warning() {
    let (folder, manifest) = (indexed_table(&[]), "my lake/_t.pqskip/_manifest");
    folder.write(manifest, &folder.read(manifest)[..40]);
    let run = folder.prune("my lake/t", "id = 5").expect(0, "_t.pqskip: the index is ignored");
    assert_eq!(run.each("keep"), json!([[0], [0], [0]]));
}
