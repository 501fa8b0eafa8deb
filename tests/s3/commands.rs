//! Each subcommand on a bucket.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use pqskip::host::store::side_by_side;
use pqskip::index::TableIndex;
use serde_json::json;

use crate::bucket::{self, at};
use crate::proxy::{Action, Request};
use crate::run::{ids, longs, parquet, unsorted_ids};
use crate::{Session, put, refusal, table};

#[test]
fn a_bucket_is_listed_as_a_folder_is() {
    let session = Session::new();
    let data = ["a/b.parquet", "a b+%20é[1].parquet", "a.parquet/part-0.parquet", "part-0"];
    let hidden = ["_backfill/b.parquet", "_c.parquet"];
    for name in data.iter().chain(&hidden).chain(&["_temporary/0/a.parquet"]) {
        put(&format!("listed/{name}"), ids(&[1]));
    }
    ["listed/README", "listed/_SUCCESS", "listed-too/a.parquet"].iter().for_each(|key| put(key, "not Parquet"));
    let urls = |names: &[&str]| json!(names.iter().map(|name| format!("s3://lake/listed/{name}")).collect::<Vec<_>>());

    let run = session.prune("s3://lake/listed/", "id = 1").expect(0, "_c.parquet");
    assert_eq!((run.each("path"), &run.json()["hidden"]), (urls(&data), &urls(&hidden)));
    for (path, expected) in
        [("a.parquet", &data[2..3]), ("part-0", &data[3..]), (data[1], &data[1..2]), ("_?.parquet", &hidden[1..])]
    {
        assert_eq!(
            session.prune(&format!("s3://lake/listed/{path}"), "id = 1").expect(0, "").each("path"),
            urls(expected)
        );
    }
    session.prune("s3://lake/listed/gone", "id = 1").expect(1, "404 Not Found");
    session.prune("s3://no-such-bucket", "id = 1").expect(1, "NoSuchBucket");
}

#[test]
fn a_round_is_read_side_by_side() {
    let url = table("together", 8);
    let session = Session::with(|request, log| {
        let all_have_come = || (0..8).all(|file| log.awaits(|other| other.is("GET", &format!("/{file}.parquet"))));
        if request.is("GET", ".parquet") && !all_have_come() { refusal("400 Alone") } else { Action::Forward }
    });
    assert_eq!(session.run(&["inspect", &url, "--json"]).expect(0, "").json()["rows"], 16);
}

#[test]
fn a_cache_of_a_bucket_is_private_and_follows_its_etags() {
    let (session, url) = (Session::new(), table("cached", 3));
    let prune = || session.run(&["prune", &url, "--json", "--where", "id < 1", "--cache", "footers"]).expect(0, "");
    assert_eq!([prune(), prune()].map(|run| run.json()["io"]["reads"].clone()), [3, 0]);
    assert_eq!(session.folder.mode("footers"), 0o600);
    put("cached/2.parquet", ids(&[100, 0]));
    assert_eq!(prune().each("keep"), json!([[0], [], [1]]));
}

#[test]
fn a_table_is_indexed_inspected_verified_and_searched() {
    let (session, store, url) = (Session::new(), bucket::store(bucket::server()), "s3://lake/whole/t");
    (1..4).for_each(|day| put(&format!("whole/t/day={day}/a.parquet"), unsorted_ids(&[0, day + 3, 9])));
    session.run(&["index", url, "--bloom", "id"]).expect(0, "");
    assert!(store.stat(&at("whole/_t.pqskip/_manifest")).unwrap().is_some());

    assert_eq!(session.prune(url, "id = 5").expect(0, "").each("reason"), json!(["index", null, "index"]));
    assert_eq!(
        session.prune(&format!("{url}/day=1/a.parquet"), "id = 5").expect(0, "").each("reason"),
        json!(["index"])
    );
    assert!(session.run(&["inspect", url]).expect(0, "").stdout.contains("s3://lake/whole/_t.pqskip"));
    session.run(&["verify", url]).expect(0, "");
    let find = ["find", url, "--where", "id = 5", "--format", "csv"];
    assert_eq!(session.run(&find).expect(0, "Read ").stdout, "id,day\n5,2\n");

    put("whole/t/day=3/a.parquet", unsorted_ids(&[0, 5, 9]));
    session
        .run(&[&find[..], &["--output", "s3://lake/whole/rows.csv"]].concat())
        .expect(0, "`pqskip index s3://lake/whole/t`");
    assert_eq!(store.get(&at("whole/rows.csv"), 100).unwrap().unwrap().1, "id,day\n5,2\n5,3\n");
    session.run(&[&find[..], &["--output", "s3a://lake/whole/t/day=1/a.parquet"]].concat()).expect(2, "--output");

    put("whole/t/_delta_log/0.json", "{}");
    for path in [url, &format!("{url}/day=2")] {
        session.run(&["find", path, "--where", "id = 5"]).expect(2, "Delta");
    }
}

#[test]
fn sidecars_and_index_folders_may_be_in_the_bucket_or_on_the_disk() {
    let session = Session::new();
    for (name, place) in [
        ("beside", &[][..]),
        ("mirrored", &["--index-dir", "s3://lake/mirror"]),
        ("local", &["--index-dir", "indexes"]),
    ] {
        for (form, options) in [("table", &[][..]), ("files", &["--per-file"])] {
            let (key, url) = (format!("placed/{name}-{form}/a.parquet"), format!("s3://lake/placed/{name}-{form}"));
            put(&key, unsorted_ids(&[0, 9]));
            session.run(&[&["index", &url, "--bloom", "id"], place, options].concat()).expect(0, "");
            for path in [url, at(&key).to_string()] {
                let run = session.run(&[&["prune", &path, "--json", "--where", "id = 5"], place].concat());
                assert_eq!(run.expect(0, "").each("keep"), json!([[]]), "{path}");
            }
        }
    }
}

#[test]
fn two_index_runs_at_once_keep_both_columns() {
    let column = |last| longs(&[0, last]);
    put("raced/t/a.parquet", parquet([("a", column(1)), ("b", column(2))]));
    // Neither writes its manifest before both have seen that there is none.
    let (arrived, both) = (AtomicUsize::new(0), Barrier::new(2));
    let session = Session::with(move |request, _| {
        if request.is("PUT", "_manifest") && arrived.fetch_add(1, SeqCst) < 2 {
            both.wait();
        }
        Action::Forward
    });
    side_by_side(&["a", "b"], |name| session.run(&["index", "s3://lake/raced/t", "--bloom", name]).expect(0, ""));

    let (_, manifest) =
        bucket::store(bucket::server()).get(&at("raced/_t.pqskip/_manifest"), 1 << 20).unwrap().unwrap();
    let columns = TableIndex::open(&manifest).unwrap().columns();
    let mut indexed: Vec<_> = columns.iter().map(|column| (column.column.path.concat(), column.files)).collect();
    indexed.sort();
    assert_eq!(indexed, [("a".into(), 1), ("b".into(), 1)]);
    session.run(&["verify", "s3://lake/raced/t"]).expect(0, "");
}

#[test]
fn one_id_among_2000_files_takes_at_most_20_requests() {
    let (store, url) = (bucket::store(bucket::server()), "s3://lake/many/logs");
    let key = |file: i64| format!("many/logs/day={}/{file:04}.parquet", file / 1000);
    let add = |files: Vec<i64>| {
        side_by_side(&files, |&file| bucket::upload(&store, &key(file), &unsorted_ids(&[-1, file, 9999])));
        Session::new().run(&["index", url, "--bloom", "id"]).expect(0, "");
    };
    add((0..2000).collect());
    // The listing and the manifest each wait for the other.
    let session = Session::with(|request, log| {
        let other = if request.is("GET", "list-type") { "_manifest" } else { "list-type" };
        if log.awaits(|request| request.is("GET", other)) { Action::Forward } else { refusal("400 Alone") }
    });
    assert_eq!(
        session.run(&["find", url, "--where", "id = 1234", "--format", "csv"]).expect(0, "Read ").stdout,
        "id,day\n1234,1\n"
    );
    let requests = session.proxy.log.take();
    assert!(requests.len() <= 20, "{:#?}", requests.iter().map(Request::line).collect::<Vec<_>>());

    // A longer listing is asked for from the names that the index knows, whatever has changed since.
    add((2000..2200).collect());
    let (gone, new) = (1930..1945, (0..100).map(|file| format!("many/logs/day=1/1500-{file:02}.parquet")));
    gone.clone().for_each(|file| store.delete(&at(&key(file))).unwrap());
    let mut keys: Vec<_> = new.inspect(|key| bucket::upload(&store, key, &ids(&[1]))).collect();
    keys.extend((0..2200).filter(|file| !gone.contains(file)).map(key));
    keys.sort();
    let urls: Vec<_> = keys.iter().map(|key| at(key).to_string()).collect();
    assert!(session.prune(url, "id = 7").expect(0, "").each("path") == json!(urls));
    assert_eq!(session.proxy.log.take().iter().filter(|request| request.is("GET", "start-after")).count(), 2);
}
