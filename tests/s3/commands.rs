//! Each subcommand on a bucket.

use serde_json::json;

use crate::proxy::Action;
use crate::run::ids;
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
