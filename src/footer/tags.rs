//! What a store says about a file, to tell one version of it from the next.

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

/// How long a file system may give one time to every change. Linux's clock for files ticks at least 100 times a second.
const TICK_US: i64 = 20_000;
/// The same, where it keeps only whole seconds. FAT keeps only even ones.
const COARSE_TICK_US: i64 = 2_000_000 + TICK_US;

/// The tags that bind an index or a cached footer to one version of a file.
///
/// An edit can leave a file's size and footer as they were, so those alone do not prove that it is unchanged.
/// [`LocalFile::tags`] makes them for a file on a local disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileTags {
    /// The modification time, in whole milliseconds since 1970.
    pub mtime_ms: Option<i64>,
    /// The store's ETag, or any other version string. An empty one counts as none, and quotes around it are ignored.
    pub etag: Option<String>,
}

impl FileTags {
    /// Whether both name the same version: the ETag decides where both have one, else the mtime.
    /// `None` if they have neither in common.
    pub(crate) fn same_version(&self, other: &Self) -> Option<bool> {
        let by_etag = self.known_etag().zip(other.known_etag()).map(|(ours, theirs)| ours == theirs);
        by_etag.or_else(|| Some(self.mtime_ms? == other.mtime_ms?))
    }

    /// HTTP quotes an ETag, and only some clients take the quotes off.
    fn known_etag(&self) -> Option<&str> {
        self.etag.as_deref().map(|etag| etag.trim_matches('"')).filter(|etag| !etag.is_empty())
    }
}

/// What `stat` says of a local file, with links followed. Times are in microseconds since 1970.
///
/// A modification time alone does not identify a file: `mv`, `tar` and `cp -p` all keep it. No program can set the
/// change time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalFile {
    /// `st_ino`. The device is left out, since its number may change with each mount.
    pub inode: u64,
    /// `st_mtime`.
    pub modified_us: i64,
    /// `st_ctime`.
    pub changed_us: i64,
}

impl LocalFile {
    /// Its tags. Every host uses this, so that each believes the others' indexes.
    pub fn tags(&self) -> FileTags {
        let fields = [self.inode.to_le_bytes(), self.modified_us.to_le_bytes(), self.changed_us.to_le_bytes()];
        let etag = format!("local-{:016x}", xxh3_64(fields.as_flattened()));
        FileTags { mtime_ms: Some(self.modified_us.div_euclid(1000)), etag: Some(etag) }
    }

    /// How long after `now_us` a further change could still leave the tags as they are. It is zero unless the file
    /// has only just changed.
    ///
    /// Wait that long before reading anything that will be stored under them.
    pub fn settles_in(&self, now_us: i64) -> Duration {
        let tick = if self.changed_us % 1_000_000 == 0 { COARSE_TICK_US } else { TICK_US };
        // A time in the future is from another machine's clock, which also moves on within a tick.
        let age = now_us.saturating_sub(self.changed_us).clamp(0, tick);
        Duration::from_micros((tick - age) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: LocalFile = LocalFile { inode: 7, modified_us: 1_000_500, changed_us: 9_000_001 };

    #[test]
    fn each_field_tells_versions_apart() {
        let others = [
            LocalFile { inode: 8, ..FILE },
            LocalFile { modified_us: 1_000_501, ..FILE },
            LocalFile { changed_us: 1, ..FILE },
        ];
        assert!(others.iter().all(|other| other.tags().same_version(&FILE.tags()) == Some(false)));
        assert_eq!(FILE.tags().same_version(&FILE.tags()), Some(true));
    }

    #[test]
    fn a_file_settles_once_its_tick_has_passed() {
        let wait_ms = |changed_us, now_us| LocalFile { changed_us, ..FILE }.settles_in(now_us).as_millis();
        assert_eq!([wait_ms(1, 1), wait_ms(1, 15_001), wait_ms(1, 20_001)], [20, 5, 0]);
        assert_eq!([wait_ms(1_000_000, 2_000_000), wait_ms(i64::MAX, i64::MIN)], [1020, 20]);
    }
}
