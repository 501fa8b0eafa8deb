//! The store and the command against a real S3 server, behind a proxy. `.ci/s3` starts the server and runs these.

mod bucket;
mod commands;
mod faults;
mod proxy;
#[allow(dead_code, reason = "it also serves the tests on a disk")]
#[path = "../command/run.rs"]
mod run;
mod store;
mod web;

use std::process::Command;

use self::proxy::{Action, Log, Proxy, Request};
use self::run::{Folder, Run, ids};

/// A proxy in front of the server, and a folder to run the command in.
struct Session {
    proxy: Proxy,
    folder: Folder,
}

impl Session {
    fn new() -> Self {
        Self::with(|_, _| Action::Forward)
    }

    fn with(rule: impl Fn(&Request, &Log) -> Action + Send + Sync + 'static) -> Self {
        Self { proxy: Proxy::start(bucket::server(), rule), folder: Folder::new() }
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.folder.command(args);
        command.env_clear().envs(bucket::settings(self.proxy.address));
        command
    }

    fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    fn prune(&self, path: &str, sql: &str) -> Run {
        self.run(&["prune", path, "--json", "--where", sql])
    }
}

/// Puts an object, past any proxy.
fn put(key: &str, bytes: impl AsRef<[u8]>) {
    bucket::upload(&bucket::store(bucket::server()), key, bytes.as_ref());
}

/// Puts `<name>/<n>.parquet` for each n below `files`, with the ids n and 100 in a row group each. Gives its URL.
fn table(name: &str, files: i64) -> String {
    (0..files).for_each(|file| put(&format!("{name}/{file}.parquet"), ids(&[file, 100])));
    bucket::at(name).to_string()
}

fn refusal(status: &str) -> Action {
    Action::Answer(status.into(), Vec::new())
}
