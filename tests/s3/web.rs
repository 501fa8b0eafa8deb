//! One file on the web. The proxy is the web server.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::json;

use crate::proxy::{Action, Request};
use crate::run::ids;
use crate::{Session, refusal};

/// As a plain server does, it ignores conditions.
fn serve(request: &Request, file: &[u8], etag: &str) -> Action {
    let (first, last) = request.header("range").unwrap().strip_prefix("bytes=").unwrap().split_once('-').unwrap();
    let head = format!("206 Partial Content\r\nETag: {etag}\r\nContent-Range: bytes {first}-{last}/{}", file.len());
    Action::Answer(head, file[first.parse().unwrap()..=last.parse().unwrap()].to_vec())
}

fn url(session: &Session) -> String {
    format!("http://me:hush@{}/a%20b.parquet?signature=hush", session.proxy.address)
}

#[test]
fn a_signed_url_is_read_and_never_shown() {
    let session = Session::with(|request, _| match request.is("GET", " /a%20b.parquet?signature=hush ") {
        true => serve(request, &ids(&[1, 2]), "W/\"1\""),
        false => refusal("403 Forbidden"),
    });
    let pruned = session.prune(&url(&session), "id = 2").expect(0, "");
    assert_eq!(pruned.each("keep"), json!([[1]]));
    assert_eq!(pruned.each("path"), json!([format!("http://{}/a%20b.parquet", session.proxy.address)]));

    let runs = [
        session.run(&["index", &url(&session), "--bloom", "id", "--index-dir", "indexes"]).expect(0, ""),
        session.run(&["verify", &url(&session), "--index-dir", "indexes"]).expect(0, ""),
        session.prune(&format!("{}more", url(&session)), "id = 2").expect(1, "403 Forbidden"),
    ];
    assert!(!format!("{runs:?}").contains("hush"), "{runs:#?}");
}

#[test]
fn a_change_is_seen_where_the_server_ignores_conditions() {
    let requests = AtomicUsize::new(0);
    let session = Session::with(move |request, _| match requests.fetch_add(1, SeqCst) {
        0 => serve(request, &ids(&[1, 2]), "\"1\""),
        _ => serve(request, &ids(&[3, 4]), "\"2\""),
    });
    assert_eq!(session.prune(&url(&session), "id = 2").expect(1, "the file changed").each("keep"), json!([null]));
}
