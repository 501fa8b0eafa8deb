//! What a store says about a file, to tell one version of it from the next.

/// The tags that bind a sidecar or a cached footer to one version of a file.
///
/// An edit can leave a file's size and footer as they were, so those alone do not prove that it is unchanged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileTags {
    /// The modification time, in whole milliseconds since 1970.
    pub mtime_ms: Option<i64>,
    /// The store's ETag, or any other version string. An empty one counts as none.
    pub etag: Option<String>,
}

impl FileTags {
    /// Whether both name the same version: the ETag decides where both have one, else the mtime.
    /// `None` if they have neither in common.
    pub(crate) fn same_version(&self, other: &Self) -> Option<bool> {
        let by_etag = self.known_etag().zip(other.known_etag()).map(|(ours, theirs)| ours == theirs);
        by_etag.or_else(|| Some(self.mtime_ms? == other.mtime_ms?))
    }

    fn known_etag(&self) -> Option<&str> {
        self.etag.as_deref().filter(|etag| !etag.is_empty())
    }
}
