//! A store that is slow, fails, or changes under a query.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::json;

use crate::bucket::{KEY_ID, SECRET};
use crate::proxy::Action;
use crate::run::{Run, SAMPLE, longs, parquet};
use crate::{Session, put, refusal, table};

#[test]
fn failures_are_retried() {
    let url = table("retried", 3);
    let faults: [fn() -> Action; 3] = [|| refusal("503 Slow Down"), || Action::CutAfter(0), || Action::CutAfter(800)];
    for fault in faults {
        let seen = Mutex::new(HashSet::new());
        let session = Session::with(move |request, _| {
            let is_new = seen.lock().unwrap().insert(request.line().to_owned());
            if is_new { fault() } else { Action::Forward }
        });
        assert_eq!(session.prune(&url, "id = 1").expect(0, "").each("keep"), json!([[], [0], []]));
    }
}

#[test]
fn a_file_that_never_answers_is_reported_and_the_others_go_on() {
    let url = table("broken", 3);
    let session =
        Session::with(|request, _| if request.is("GET", "/2.parquet") { refusal("500 Oops") } else { Action::Forward });
    let run = session.prune(&url, "id = 1").expect(1, "broken/2.parquet: ");
    assert_eq!(run.each("keep"), json!([[], [0], null]));
}

#[test]
fn a_listing_that_fails_is_never_an_empty_table() {
    let url = table("unlisted", 1);
    let session =
        Session::with(
            |request, _| if request.is("GET", "list-type") { refusal("403 Forbidden") } else { Action::Forward },
        );
    assert_eq!(session.prune(&url, "id = 0").expect(1, "403 Forbidden").each("keep"), json!([null]));
    assert_eq!(session.prune(&format!("{url}/0.parquet"), "id = 0").expect(0, "").each("keep"), json!([[0]]));
}

#[test]
fn a_file_replaced_in_mid_query_is_never_read_as_the_old_one() {
    let file = std::fs::read(SAMPLE).unwrap();
    // First the footer is read, and then the filters.
    for (replaced_at, status) in [(0, 1), (1, 0)] {
        put("replaced/a.parquet", &file);
        let (reads, size) = (AtomicUsize::new(0), file.len());
        let session = Session::with(move |request, _| {
            if request.is("GET", "a.parquet") && reads.fetch_add(1, SeqCst) == replaced_at {
                put("replaced/a.parquet", vec![0; size]);
            }
            Action::Forward
        });
        let run = session
            .prune("s3://lake/replaced", "user_id = 424242")
            .expect(status, "the file changed while it was being read");
        let keeps = |group: u64| run.each("keep")[0].as_array().is_none_or(|kept| kept.contains(&group.into()));
        assert!(keeps(2) && keeps(6), "{run:#?}");
    }
}

#[test]
fn find_never_gives_rows_of_two_versions() {
    // Larger than the guess at its footer, so that its pages take requests of their own.
    let file = |version: i64| {
        let column = || longs(&Vec::from_iter((0..200).map(|row| 1000 * version + row)));
        parquet([("a", column()), ("b", column())])
    };
    let find = ["find", "s3://lake/versions", "--where", "a IN (1003, 2003)", "--format", "csv"];
    for replaced_at in 0.. {
        put("versions/a.parquet", file(1));
        let reads = AtomicUsize::new(0);
        let session = Session::with(move |request, _| {
            if request.is("GET", "a.parquet") && reads.fetch_add(1, SeqCst) == replaced_at {
                put("versions/a.parquet", file(2));
            }
            Action::Forward
        });
        let run = session.run(&find);
        let is_whole = run.status == Some(0) && run.stdout == "a,b\n1003,1003\n";
        let is_refused =
            run.status == Some(1) && run.stderr.contains("the file changed") && !run.stdout.contains("003");
        assert!(is_whole || is_refused, "{run:#?}");
        if session.proxy.log.take().iter().filter(|request| request.is("GET", "a.parquet")).count() <= replaced_at {
            assert!(is_whole && replaced_at >= 2, "the footer and the pages are read apart");
            break;
        }
    }
}

#[test]
fn no_credential_is_shown() {
    const TOKEN: &str = "pqskip-test/token+";
    let url = table("secrets", 1);
    // As S3 does for a wrong signature, it quotes the request.
    let quoting = |refused: &'static str| {
        Session::with(move |request, _| match request.is("GET", refused) {
            true => Action::Answer(
                "400 Bad Request".into(),
                format!("<Error><Code>Quoted</Code>{}</Error>", request.0).into(),
            ),
            false => Action::Forward,
        })
    };
    let run = |session: Session, name, value| {
        Run::from(session.command(&["inspect", &url, "--json"]).env(name, value).output().unwrap())
    };
    for run in [
        run(quoting("list-type"), "AWS_SESSION_TOKEN", TOKEN).expect(1, "400 Bad Request (Quoted)"),
        run(quoting("0.parquet"), "AWS_REGION", "us-east-1").expect(1, "400 Bad Request (Quoted)"),
        run(Session::new(), "AWS_SECRET_ACCESS_KEY", "pqskip-test-wrong").expect(1, "SignatureDoesNotMatch"),
        run(Session::new(), "AWS_SESSION_TOKEN", "pqskip-test\ntoken").expect(1, "cannot"),
        Session::new()
            .run(&["inspect", &format!("s3://{KEY_ID}:{SECRET}@lake/secrets")])
            .expect(2, "in the environment"),
    ] {
        assert!(!format!("{run:?}").contains("pqskip-test"), "{run:#?}");
    }
}
