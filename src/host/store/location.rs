//! Where a file or a folder is: a local path, or a URL.

use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write as _};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use crate::host::Failure;
use crate::push::ReadOptions;

/// Measured. It is below the library's default, since a new process also pays to fault in a large buffer's pages.
const LOCAL_REQUEST_COST: u64 = 2 << 10;
/// About what one connection carries in the time that a request takes to start.
const REMOTE_REQUEST_COST: u64 = 1 << 20;

/// A local path or a URL. No credential is ever part of its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Location {
    text: OsString,
    origin: Option<Arc<Origin>>,
}

/// What one client talks to: a bucket, or one file on the web.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Origin {
    pub(super) service: Service,
    /// It may hold a password or a signature.
    pub(super) url: Url,
    /// How much of a location's text names the origin. The rest is the object's key.
    text_length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Service {
    S3,
    Google,
    Azure,
    Web,
}

impl Location {
    /// Reads a path or a URL. A bucket's keys are taken as they are written, not percent-decoded.
    pub fn parse(text: impl AsRef<OsStr>) -> Result<Self, Failure> {
        let is_scheme = |scheme: &str| !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let parts = text.as_ref().to_str().and_then(|text| text.split_once("://"));
        let Some((scheme, rest)) = parts.filter(|(scheme, _)| is_scheme(scheme)) else {
            return Ok(PathBuf::from(text.as_ref()).into());
        };
        // The rest may hold a credential, so no message quotes it.
        let refuse = |why: &dyn fmt::Display| Failure::usage(format_args!("cannot use the {scheme}:// URL: {why}"));
        let parse = |rest: &str| Url::parse(&format!("{scheme}://{rest}")).map_err(|error| refuse(&error));
        let service = match &*scheme.to_ascii_lowercase() {
            "file" => return parse(rest)?.to_file_path().map(Self::from).map_err(|()| refuse(&"it names a host")),
            "s3" | "s3a" => Service::S3,
            "gs" => Service::Google,
            "az" | "azure" | "abfs" | "abfss" | "adl" => Service::Azure,
            "http" | "https" => {
                let url = parse(rest)?;
                let text = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath]);
                let origin = Origin { service: Service::Web, url, text_length: text.len() };
                return Ok(Self { text: text.into(), origin: Some(origin.into()) });
            }
            _ => return Err(refuse(&"the schemes are s3, gs, az and https")),
        };
        let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
        let url = parse(bucket)?;
        // Azure writes `container@account`, and signs a URL in its query.
        let has_login = url.password().is_some() || service != Service::Azure && !url.username().is_empty();
        if has_login || url.query().is_some() || service == Service::Azure && key.contains("sig=") && key.contains('?')
        {
            return Err(refuse(&"give credentials in the environment, not in the URL"));
        } else if url.host().is_none() {
            return Err(refuse(&"it names no bucket"));
        }
        let text = format!("{}://{bucket}", url.scheme());
        let origin = Some(Origin { service, url, text_length: text.len() }.into());
        Ok(Self { text: text.into(), origin }.join(key.trim_matches('/')))
    }

    /// What is at a path from this folder.
    #[must_use]
    pub fn join(&self, relative: impl AsRef<[u8]>) -> Self {
        let (folder, relative) = (self.as_bytes(), relative.as_ref());
        let is_joined = folder.is_empty() || folder.ends_with(b"/") || relative.is_empty();
        self.with_text([folder, if is_joined { b"" } else { b"/" }, relative].concat())
    }

    /// The folder that holds it, by its text alone. A bucket and a file on the web have none.
    pub fn parent(&self) -> Option<Self> {
        let parent = Path::new(&self.text).parent().filter(|_| self.origin.is_none() || !self.key().is_empty())?;
        Some(self.with_text(parent.as_os_str().as_bytes()))
    }

    /// Its last part.
    pub fn name(&self) -> &[u8] {
        Path::new(&self.text).file_name().unwrap_or_default().as_bytes()
    }

    /// Its text.
    pub fn as_bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// Its path, if it is local.
    pub fn as_local(&self) -> Option<&Path> {
        self.origin.is_none().then(|| Path::new(if self.text.is_empty() { OsStr::new(".") } else { &self.text }))
    }

    /// Whether each read of it waits for a network.
    pub fn is_remote(&self) -> bool {
        self.origin.is_some()
    }

    /// Whether it is a file on the web, which has no folder around it.
    pub fn is_on_the_web(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.service == Service::Web)
    }

    /// A name for it that does not depend on the working directory.
    #[must_use]
    pub fn absolute(&self) -> Self {
        if let Some(path) = self.as_local() {
            let mut absolute = PathBuf::new();
            for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
                absolute.push(part);
                // Only the file system knows where `..` leads after a link.
                if part == Component::ParentDir {
                    absolute = absolute.canonicalize().unwrap_or(absolute);
                }
            }
            return absolute.into();
        }
        match self.origin.as_ref().and_then(|origin| origin.url.query()) {
            // A query may choose the file, and may be a secret.
            Some(query) => self.with_text(format!("{self}-{:016x}", xxh3_64(query.as_bytes()))),
            None => self.clone(),
        }
    }

    /// The options that suit its store.
    pub fn read_options(&self) -> ReadOptions {
        let request_cost = if self.is_remote() { REMOTE_REQUEST_COST } else { LOCAL_REQUEST_COST };
        ReadOptions { request_cost, ..ReadOptions::default() }
    }

    /// Another place in the same bucket or file system.
    pub(crate) fn with_text(&self, text: impl Into<Vec<u8>>) -> Self {
        Self { text: OsString::from_vec(text.into()), origin: self.origin.clone() }
    }

    /// The length of the start of its text that names its bucket.
    pub(crate) fn origin_length(&self) -> usize {
        self.origin.as_ref().map_or(0, |origin| origin.text_length)
    }

    pub(super) fn origin(&self) -> Option<&Arc<Origin>> {
        self.origin.as_ref()
    }

    /// Its name within its bucket.
    pub(super) fn key(&self) -> &[u8] {
        self.as_bytes().get(self.origin_length() + 1..).filter(|_| !self.is_on_the_web()).unwrap_or_default()
    }

    /// The object with this name in the same bucket.
    pub(super) fn with_key(&self, key: &str) -> Self {
        self.with_text([&self.as_bytes()[..self.origin_length()], b"/", key.as_bytes()].concat())
    }
}

impl From<PathBuf> for Location {
    fn from(path: PathBuf) -> Self {
        Self { text: path.into(), origin: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text_of(if self.text.is_empty() { b"." } else { self.as_bytes() }))
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// `bytes` as text, with whatever is not UTF-8 written as `\xff`.
pub fn text_of(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_keeps_its_key_and_shows_no_credential() {
        for (given, shown, key) in [
            ("s3://bucket/a b/day=1%2F/?.parquet", "s3://bucket/a b/day=1%2F/?.parquet", "a b/day=1%2F/?.parquet"),
            ("S3://bucket/", "s3://bucket", ""),
            ("https://me:secret@host.test:8/a.parquet?sig=secret#x", "https://host.test:8/a.parquet", ""),
        ] {
            let location = Location::parse(given).unwrap();
            assert_eq!((&*location.to_string(), location.key()), (shown, key.as_bytes()));
            assert!(!format!("{location:?} {}", location.absolute()).contains("secret"));
        }
        for refused in ["s3://id:secret@bucket/a", "s3://id:secret/1@bucket", "az://c/a?sig=secret", "ftp://secret"] {
            assert!(!Location::parse(refused).unwrap_err().to_string().contains("secret"));
        }
    }

    #[test]
    fn parents_end_at_the_bucket() {
        let parents = |text| std::iter::successors(Location::parse(text).ok(), Location::parent).map(|p| p.to_string());
        assert!(parents("s3://bucket/a/b").eq(["s3://bucket/a/b", "s3://bucket/a", "s3://bucket"]));
        assert!(parents("file:///a%20b").eq(["/a b", "/"]));
    }
}
