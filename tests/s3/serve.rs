//! The tests' bucket and proxy, for a benchmark in any language. Run it under `.ci/s3`:
//!
//! `s3_proxy DELAY_MS [FOLDER]...` uploads each folder as `s3://lake/<its name>`, and prints one line of JSON: the
//! environment that leads a client through a proxy with that delay. Then, for each line on standard input, it prints
//! the requests since the last as a JSON array. It ends with its input.

#[allow(dead_code, reason = "only the tests break requests")]
mod proxy;

mod bucket;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io, thread};

use pqskip::host::store::side_by_side;
use serde_json::json;

use crate::proxy::{Action, Proxy, Request};

fn main() {
    let mut args = env::args().skip(1);
    let delay = args.next().and_then(|millis| millis.parse().ok()).expect("usage: s3_proxy DELAY_MS [FOLDER]...");
    let store = bucket::store(bucket::server());
    for folder in args.map(|folder| fs::canonicalize(folder).unwrap()) {
        side_by_side(&files_under(&folder), |file| {
            let key = file.strip_prefix(folder.parent().unwrap()).unwrap();
            bucket::upload(&store, key.to_str().unwrap(), &fs::read(file).unwrap());
        });
    }

    let proxy = Proxy::start(bucket::server(), move |_, _| {
        thread::sleep(Duration::from_millis(delay));
        Action::Forward
    });
    println!("{}", json!(BTreeMap::from_iter(bucket::settings(proxy.address))));
    for _ in io::stdin().lines() {
        println!("{}", json!(proxy.log.take().iter().map(Request::line).collect::<Vec<_>>()));
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}
