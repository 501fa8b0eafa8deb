//! The requests that are made of one bucket, through the `object_store` crate.

use std::io;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::azure::MicrosoftAzureBuilder;
use object_store::gcp::GoogleCloudStorageBuilder;
use object_store::http::HttpBuilder;
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Path;
use object_store::{
    BackoffConfig, ClientConfigKey, Error, GetOptions, GetResult, MultipartUpload, ObjectStore, ObjectStoreExt,
    PutMode, RetryConfig,
};
use tokio::sync::Semaphore;

use super::location::{Location, Origin, Service};
use super::object::{self, Object};
use super::secrets::Secrets;

/// The most reads of one bucket that are under way at once.
const MAX_READS_IN_FLIGHT: usize = 64;
/// A longer range is read in parts side by side, since one connection carries only a share of the bandwidth.
const PART_BYTES: u64 = 8 << 20;
/// The crate's own would keep a query waiting for minutes on a store that is down.
const RETRIES: RetryConfig = RetryConfig {
    backoff: BackoffConfig { init_backoff: Duration::from_millis(50), max_backoff: Duration::from_secs(3), base: 3.0 },
    max_retries: 6,
    retry_timeout: Duration::from_secs(120),
};

pub(super) struct Client {
    store: Arc<dyn ObjectStore>,
    /// The web has none.
    pages: Option<Arc<dyn PaginatedListStore>>,
    secrets: Secrets,
    reads: Semaphore,
}

pub(super) struct Page {
    pub(super) objects: Vec<Object>,
    /// The token that asks for the next page, if there is one.
    pub(super) next: Option<String>,
}

impl Client {
    /// It takes the crate's usual settings from the environment, and then from `options`.
    pub(super) fn new(origin: &Origin, options: &[(String, String)]) -> io::Result<Self> {
        // An application that chose another provider keeps it.
        #[allow(deprecated, reason = "the other provider is a large C library, which every build would compile")]
        let provider = rustls::crypto::ring::default_provider();
        _ = provider.install_default();
        let is_setting = |name: &str| ["AWS_", "GOOGLE_", "AZURE_"].iter().any(|start| name.starts_with(start));
        let environment =
            std::env::vars_os().flat_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let settings: Vec<_> =
            environment.filter(|(name, _)| is_setting(name)).chain(options.iter().cloned()).collect();
        let secrets = Secrets::of(&origin.url, &settings);
        // The crate would panic on making a header of it. A secret that was read from a file often ends so.
        let breaks_a_header = |(name, value): &&(String, String)| {
            ["token", "access_key_id", "region"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
                && value.contains(char::is_control)
        };
        if let Some((name, _)) = settings.iter().find(breaks_a_header) {
            return Err(io::Error::other(format!(
                "cannot use {name}: it holds a line break or another control character"
            )));
        }
        let (store, pages) = build(origin, options).map_err(|error| io::Error::other(secrets.describe(&error)))?;
        Ok(Self { store, pages, secrets, reads: Semaphore::new(MAX_READS_IN_FLIGHT) })
    }

    pub(super) async fn stat(&self, location: &Location) -> io::Result<Object> {
        // A signed URL allows only GET.
        let options = match location.is_on_the_web() {
            true => GetOptions::new().with_range(Some(0..1)),
            false => GetOptions::new().with_head(true),
        };
        Ok(Object::remote(location.clone(), self.request(location, options).await?.meta))
    }

    pub(super) async fn get(&self, location: &Location, max_bytes: u64) -> io::Result<(Object, Bytes)> {
        let response = self.request(location, GetOptions::new()).await?;
        let object = Object::remote(location.clone(), response.meta.clone());
        object.check_size(max_bytes)?;
        Ok((object, response.bytes().await.map_err(|error| self.error(error))?))
    }

    pub(super) async fn read(&self, object: &Object, range: Range<u64>) -> io::Result<Bytes> {
        if range.end - range.start <= 2 * PART_BYTES {
            return self.read_part(object, range).await;
        }
        let mut whole = object::buffer(range.end - range.start)?;
        let starts = range.clone().step_by(PART_BYTES as usize);
        let mut parts = stream::iter(starts)
            .map(|start| self.read_part(object, start..range.end.min(start + PART_BYTES)))
            .buffered(8);
        while let Some(part) = parts.try_next().await? {
            whole.extend_from_slice(&part);
        }
        Ok(whole.into())
    }

    async fn read_part(&self, object: &Object, range: Range<u64>) -> io::Result<Bytes> {
        let _turn = self.reads.acquire().await;
        // A weak ETag never matches, and a server may ignore the condition. So the answer is checked too.
        let etag = object.tags().etag.filter(|etag| !etag.starts_with("W/"));
        let response = self
            .request(&object.location, GetOptions::new().with_range(Some(range.clone())).with_if_match(etag))
            .await?;
        object.check_matches(&Object::remote(object.location.clone(), response.meta.clone()))?;
        let bytes = response.bytes().await.map_err(|error| self.error(error))?;
        if bytes.len() as u64 == range.end - range.start { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    /// One page of a folder's listing.
    pub(super) async fn list(&self, folder: &Location, options: &PaginatedListOptions) -> io::Result<Page> {
        let pages = self.pages.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        let prefix = Some(format!("{}/", key(folder)?)).filter(|prefix| prefix != "/");
        let page = self.retrying(|| pages.list_paginated(prefix.as_deref(), options.clone())).await?;
        let objects =
            page.result.objects.into_iter().map(|meta| Object::remote(folder.with_key(meta.location.as_ref()), meta));
        // Some tools make an empty object for a folder.
        let objects = objects.filter(|object| object.location != *folder).collect();
        Ok(Page { objects, next: page.page_token.filter(|token| !token.is_empty()) })
    }

    pub(super) async fn put(&self, location: &Location, bytes: Bytes, mode: PutMode) -> io::Result<()> {
        let is_conditional = mode != PutMode::Overwrite;
        match self.store.put_opts(&key(location)?, bytes.clone().into(), mode.into()).await {
            Ok(_) => Ok(()),
            Err(Error::Precondition { .. } | Error::AlreadyExists { .. }) if is_conditional => {
                // If the answer to a write was lost, its retry fails on that very write.
                let stands = self.get(location, bytes.len() as u64).await.is_ok_and(|(_, stored)| stored == bytes);
                if stands { Ok(()) } else { Err(object::conflict()) }
            }
            Err(error) => Err(self.error(error)),
        }
    }

    pub(super) async fn start_upload(&self, location: &Location) -> io::Result<Box<dyn MultipartUpload>> {
        self.store.put_multipart(&key(location)?).await.map_err(|error| self.error(error))
    }

    pub(super) async fn delete(&self, location: &Location) -> io::Result<()> {
        self.store.delete(&key(location)?).await.map_err(|error| self.error(error))
    }

    async fn request(&self, location: &Location, options: GetOptions) -> io::Result<GetResult> {
        let key = key(location)?;
        self.retrying(|| self.store.get_opts(&key, options.clone())).await
    }

    /// The crate retries all else, but not a page of a listing or a refusal that breaks off.
    async fn retrying<T, Answer: Future<Output = object_store::Result<T>>>(
        &self,
        request: impl Fn() -> Answer,
    ) -> io::Result<T> {
        let mut retries = 0..RETRIES.max_retries;
        loop {
            match request().await {
                Err(error) if error.to_string().contains("response body") && retries.next().is_some() => {}
                answer => return answer.map_err(|error| self.error(error)),
            }
        }
    }

    pub(super) fn error(&self, error: Error) -> io::Error {
        let message = self.secrets.describe(&error);
        let kind = match error {
            Error::Precondition { .. } => return object::changed(),
            Error::NotFound { .. } => io::ErrorKind::NotFound,
            Error::PermissionDenied { .. } | Error::Unauthenticated { .. } => io::ErrorKind::PermissionDenied,
            // The crate gives a listing's errors no kind.
            _ if message.contains("403 Forbidden") => io::ErrorKind::PermissionDenied,
            _ => io::ErrorKind::Other,
        };
        io::Error::new(kind, message)
    }
}

fn key(location: &Location) -> io::Result<Path> {
    let invalid = |why: String| io::Error::new(io::ErrorKind::InvalidFilename, why);
    Path::parse(str::from_utf8(location.key()).map_err(|error| invalid(error.to_string()))?)
        .map_err(|error| invalid(error.to_string()))
}

type Built = (Arc<dyn ObjectStore>, Option<Arc<dyn PaginatedListStore>>);

fn build(origin: &Origin, options: &[(String, String)]) -> object_store::Result<Built> {
    fn bucket(store: impl ObjectStore + PaginatedListStore) -> Built {
        let store = Arc::new(store);
        (store.clone(), Some(store))
    }

    let url = origin.url.as_str();
    Ok(match origin.service {
        Service::S3 => {
            let builder = configure(AmazonS3Builder::from_env(), AmazonS3Builder::with_config, options)?;
            bucket(without_unused_certificates(builder).with_url(url).with_retry(RETRIES).build()?)
        }
        Service::Google => {
            let builder =
                configure(GoogleCloudStorageBuilder::from_env(), GoogleCloudStorageBuilder::with_config, options)?;
            bucket(builder.with_url(url).with_retry(RETRIES).build()?)
        }
        Service::Azure => {
            let builder = configure(MicrosoftAzureBuilder::from_env(), MicrosoftAzureBuilder::with_config, options)?;
            bucket(builder.with_url(url).with_retry(RETRIES).build()?)
        }
        Service::Web => {
            let allow_http = (origin.url.scheme() == "http").to_string();
            let builder = HttpBuilder::new().with_config(ClientConfigKey::AllowHttp, allow_http);
            (
                Arc::new(
                    configure(builder, HttpBuilder::with_config, options)?.with_url(url).with_retry(RETRIES).build()?,
                ),
                None,
            )
        }
    })
}

fn configure<Builder, Key: FromStr<Err = Error>>(
    builder: Builder,
    set: impl Fn(Builder, Key, String) -> Builder,
    options: &[(String, String)],
) -> object_store::Result<Builder> {
    options
        .iter()
        .try_fold(builder, |builder, (name, value)| Ok(set(builder, name.to_ascii_lowercase().parse()?, value.clone())))
}

/// Loading the system's certificates takes longer than a lookup. A plain endpoint with static keys needs none.
fn without_unused_certificates(builder: AmazonS3Builder) -> AmazonS3Builder {
    let setting = |key| builder.get_config_value(&key);
    let endpoint = setting(AmazonS3ConfigKey::S3Endpoint).or(setting(AmazonS3ConfigKey::Endpoint));
    if endpoint.is_some_and(|url| url.starts_with("http://")) && setting(AmazonS3ConfigKey::AccessKeyId).is_some() {
        builder.with_config(AmazonS3ConfigKey::Client(ClientConfigKey::NoSystemCertificates), "true")
    } else {
        builder
    }
}
