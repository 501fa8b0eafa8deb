//! The bucket of the server that `.ci/s3` starts.

use std::net::SocketAddr;
use std::sync::Arc;

use pqskip::host::Quiet;
use pqskip::host::store::{Access, Expect, Location, Store};

pub(crate) const BUCKET: &str = "s3://lake";
pub(crate) const KEY_ID: &str = "pqskip-test-id";
pub(crate) const SECRET: &str = "pqskip-test-secret";

pub(crate) fn server() -> SocketAddr {
    let address = std::env::var("PQSKIP_S3_SERVER").expect("run this under .ci/s3, which starts the server");
    address.parse().ok().filter(|address: &SocketAddr| address.ip().is_loopback()).expect("an address on loopback")
}

/// The variables that lead a client to `endpoint`. With static keys, it asks no metadata service.
pub(crate) fn settings(endpoint: SocketAddr) -> Vec<(String, String)> {
    let url = format!("http://{endpoint}");
    let settings = [
        ("AWS_ENDPOINT", &*url),
        ("AWS_ENDPOINT_URL_S3", &url),
        ("AWS_ALLOW_HTTP", "true"),
        ("AWS_REGION", "us-east-1"),
        ("AWS_ACCESS_KEY_ID", KEY_ID),
        ("AWS_SECRET_ACCESS_KEY", SECRET),
    ];
    settings.map(|(name, value)| (name.into(), value.into())).into()
}

pub(crate) fn store(endpoint: SocketAddr) -> Store {
    Store::new(settings(endpoint), Arc::new(Quiet))
}

pub(crate) fn at(key: &str) -> Location {
    Location::parse(format!("{BUCKET}/{key}")).unwrap()
}

pub(crate) fn upload(store: &Store, key: &str, bytes: &[u8]) {
    store.put(&at(key), bytes, &Access::default(), Expect::Anything).unwrap();
}
