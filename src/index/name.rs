//! Where a file's sidecar lives.

use crate::Result;
use crate::error::ensure;

/// The path or URI of the sidecar of `file`. Every host uses this, so that each finds the others' sidecars.
///
/// It is `_pqskip/<name>.pqskip` beside the file. With an `index_dir` it is `<index_dir>/<file>.pqskip`, so equal
/// names from different folders do not collide. `file` must then be absolute, and a URI loses its scheme:
/// `file:/data/x` and `/data/x` have one sidecar, as do `s3://bucket/x` and `s3a://bucket/x`.
/// Give paths as they are listed, not percent-encoded.
pub fn sidecar_path(file: &str, index_dir: Option<&str>) -> Result<String> {
    let (folder, name) = file.split_at(file.rfind(std::path::is_separator).map_or(0, |separator| separator + 1));
    ensure!(!matches!(name, "" | "." | ".."), InvalidArgument, "{file} does not name a file");
    let Some(index_dir) = index_dir else { return Ok(format!("{folder}_pqskip/{name}.pqskip")) };
    ensure!(!index_dir.is_empty(), InvalidArgument, "the index folder is empty");

    let is_scheme = |scheme: &str| scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let path = match folder.split_once(':') {
        // One letter is a Windows drive, which stays.
        Some((scheme, rest)) if scheme.len() > 1 && is_scheme(scheme) => rest,
        _ => folder,
    };
    let is_absolute = path.starts_with(std::path::is_separator) || std::path::Path::new(path).is_absolute();
    ensure!(is_absolute, InvalidArgument, "{file} is not absolute, as it must be with an index folder");

    let mut parts = vec![index_dir.trim_end_matches(std::path::is_separator).to_owned()];
    for part in path.split(std::path::is_separator) {
        match part {
            "" | "." => {}
            ".." => parts.truncate((parts.len() - 1).max(1)),
            // Neither Hadoop nor Windows takes the colon of a port or a drive in a folder's name.
            _ => parts.push(part.replace('%', "%25").replace(':', "%3A")),
        }
    }
    Ok(format!("{}/{name}.pqskip", parts.join("/")))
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
}
