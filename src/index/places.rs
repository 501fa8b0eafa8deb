//! Where a file's sidecar lives, and a table's index.

use std::path::{Path, is_separator};

use crate::Result;
use crate::error::{ensure, error};

/// The path or URI of the sidecar of `file`. Every host uses this, so that each finds the others' sidecars.
///
/// It is `_pqskip/<name>.pqskip` beside the file. With an `index_dir` it is `<index_dir>/<file>.pqskip`, so equal
/// names from different folders do not collide. `file` must then be absolute, and a URI loses its scheme:
/// `file:/data/x` and `/data/x` have one sidecar, as do `s3://bucket/x` and `s3a://bucket/x`.
/// Give paths as they are listed, not percent-encoded.
pub fn sidecar_path(file: &str, index_dir: Option<&str>) -> Result<String> {
    let (folder, name) = file.split_at(file.rfind(is_separator).map_or(0, |separator| separator + 1));
    ensure!(!matches!(name, "" | "." | ".."), InvalidArgument, "{file} does not name a file");
    let Some(index_dir) = index_dir else { return Ok(format!("{folder}_pqskip/{name}.pqskip")) };
    let folder = Folder::parse(folder);
    let folder =
        folder.ok_or_else(|| error!(InvalidArgument, "{file} is not absolute, as it must be with an index folder"))?;
    Ok(format!("{}/{name}.pqskip", folder.mirror(index_dir, folder.parts.len())?))
}

/// A table, and the folder of its index.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IndexPlace {
    /// The folder from which the index names files.
    pub table: String,
    /// The folder of the manifest and the segments.
    pub folder: String,
    /// How the names of the files in the folder that was asked about start: empty, or with a `/` at its end.
    pub prefix: String,
}

/// Where a new index of `folder`, an absolute path or a URI, goes.
///
/// The index of `/data/logs` is `/data/_logs.pqskip`, where no reader of the table meets it, or the same path under
/// an `index_dir`. Partition folders at the end of the path, such as `day=1`, belong to the table above them.
pub fn index_place(folder: &str, index_dir: Option<&str>) -> Result<IndexPlace> {
    index_candidates(folder, index_dir)?.into_iter().next().ok_or_else(|| {
        error!(InvalidArgument, "{folder} has no parent folder to hold its index: name a place with --index-dir")
    })
}

/// The places of every index that may cover the files in `folder`, the nearest first.
///
/// Use the first that has a manifest, both to prune and to refresh.
pub fn index_candidates(folder: &str, index_dir: Option<&str>) -> Result<Vec<IndexPlace>> {
    let path = Folder::parse(folder).ok_or_else(|| error!(InvalidArgument, "{folder} is not absolute"))?;
    let is_partition = |name: &str| name.split_once('=').is_some_and(|(key, _)| !key.is_empty());
    let mut places = Vec::new();
    for depth in (path.root_parts..=path.parts.len()).rev() {
        let name = path.parts[..depth].last().copied().unwrap_or_default();
        let is_root = depth == path.root_parts;
        let index = match index_dir {
            _ if is_partition(name) && !is_root => continue,
            Some(index_dir) => format!("{}/_{}.pqskip", path.mirror(index_dir, depth.saturating_sub(1))?, escape(name)),
            None if is_root => continue,
            None => {
                path.first(depth).strip_suffix(name).map(|parent| format!("{parent}_{name}.pqskip")).unwrap_or_default()
            }
        };
        let prefix = path.parts[depth..].iter().flat_map(|part| [part, "/"]).collect();
        places.push(IndexPlace { table: path.first(depth), folder: index, prefix });
    }
    Ok(places)
}

/// An absolute path or a URI, without `.` and `..`.
struct Folder<'a> {
    /// All that comes before the first part, such as `/` or `s3://`.
    start: &'a str,
    parts: Vec<&'a str>,
    /// 1 if the first part is a bucket, a host or a drive, which has no parent.
    root_parts: usize,
}

impl<'a> Folder<'a> {
    fn parse(folder: &'a str) -> Option<Self> {
        let is_scheme = |scheme: &str| scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let path = match folder.split_once(':') {
            // One letter is a Windows drive, which stays.
            Some((scheme, rest)) if scheme.len() > 1 && is_scheme(scheme) => rest,
            _ => folder,
        };
        if !path.starts_with(is_separator) && !Path::new(path).is_absolute() {
            return None;
        }
        let names = path.trim_start_matches(is_separator);
        let start = &folder[..folder.len() - names.len()];
        let mut parts = Vec::new();
        for part in names.split(is_separator) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        let root_parts = usize::from(start.is_empty() || start.ends_with("://")).min(parts.len());
        Some(Self { start, parts, root_parts })
    }

    /// The folder that its first `depth` parts name.
    fn first(&self, depth: usize) -> String {
        format!("{}{}", self.start, self.parts[..depth].join("/"))
    }

    /// The same, under `index_dir`.
    fn mirror(&self, index_dir: &str, depth: usize) -> Result<String> {
        ensure!(!index_dir.is_empty(), InvalidArgument, "the index folder is empty");
        let root = index_dir.trim_end_matches(is_separator).to_owned();
        Ok(self.parts[..depth].iter().fold(root, |path, part| path + "/" + &escape(part)))
    }
}

/// Neither Hadoop nor Windows takes the colon of a port or a drive in a folder's name.
fn escape(name: &str) -> String {
    name.replace('%', "%25").replace(':', "%3A")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sidecar_lives_beside_its_file_or_in_a_mirror_of_its_path() {
        for (file, index_dir, expected) in [
            ("x.parquet", None, "_pqskip/x.parquet.pqskip"),
            ("s3://bucket/a/x.parquet", None, "s3://bucket/a/_pqskip/x.parquet.pqskip"),
            ("/data/a/x.parquet", Some("/idx/"), "/idx/data/a/x.parquet.pqskip"),
            ("file:/data/a/x.parquet", Some("/idx"), "/idx/data/a/x.parquet.pqskip"),
            ("file:///data/b/../a/./x.parquet", Some("/idx"), "/idx/data/a/x.parquet.pqskip"),
            ("/../../x.parquet", Some("idx"), "idx/x.parquet.pqskip"),
            ("hdfs://host:9000/x.parquet", Some("s3://idx"), "s3://idx/host%3A9000/x.parquet.pqskip"),
        ] {
            assert_eq!(sidecar_path(file, index_dir).unwrap(), expected);
        }
        assert!(sidecar_path("a/x.parquet", Some("/idx")).is_err());
        assert!(sidecar_path("/data/", None).is_err());
    }

    #[test]
    fn a_tables_index_lives_beside_it_and_a_partition_belongs_to_its_table() {
        for (folder, index_dir, expected) in [
            ("/data/logs/", None, ["/data/logs", "/data/_logs.pqskip", ""]),
            ("/logs/day=1/hour=2", None, ["/logs", "/_logs.pqskip", "day=1/hour=2/"]),
            ("/home/user=a/logs", None, ["/home/user=a/logs", "/home/user=a/_logs.pqskip", ""]),
            ("s3://bucket/logs/day=1", None, ["s3://bucket/logs", "s3://bucket/_logs.pqskip", "day=1/"]),
            ("file:///logs", None, ["file:///logs", "file:///_logs.pqskip", ""]),
            ("file:/data/logs", Some("/idx/"), ["file:/data/logs", "/idx/data/_logs.pqskip", ""]),
            ("hdfs://host:9000/day=1", Some("/idx"), ["hdfs://host:9000", "/idx/_host%3A9000.pqskip", "day=1/"]),
            ("/", Some("/idx"), ["/", "/idx/_.pqskip", ""]),
        ] {
            let place = index_place(folder, index_dir).unwrap();
            assert_eq!([place.table, place.folder, place.prefix], expected);
        }
        for root in ["/", "/day=1", "s3://bucket", "s3://bucket/day=1/"] {
            assert!(index_place(root, None).unwrap_err().message().contains("--index-dir"));
        }
    }

    #[test]
    fn a_subfolder_may_belong_to_any_table_above_it() {
        let places = index_candidates("s3://bucket/logs/day=1/late", None).unwrap();
        let places: Vec<_> = places.iter().map(|place| (&*place.folder, &*place.prefix)).collect();
        assert_eq!(places, [("s3://bucket/logs/day=1/_late.pqskip", ""), ("s3://bucket/_logs.pqskip", "day=1/late/")]);
    }
}
