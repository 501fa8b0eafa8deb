//! Which of the files under a folder belong to its table.

use std::fmt;

use memchr::memmem;

/// The names that engines, file systems and pqskip keep for their own files and folders. `*` is any text.
const MACHINERY: &[&str] = &[
    // Hadoop, Hive, Spark, Impala and Flink: markers, summaries, and output that is not committed.
    "_SUCCESS",
    "_metadata",
    "_common_metadata",
    "_temporary",
    "_spark_metadata",
    "_impala_insert_staging",
    "_committed_*",
    "_started_*",
    "__magic*",
    "_tmp.*",
    "_task_tmp.*",
    ".hive-staging*",
    ".spark-staging*",
    ".*.inprogress*",
    "*.crc",
    "*._COPYING_",
    "*_$folder$",
    // Delta and Hudi.
    "_delta_log",
    "_change_data",
    "_symlink_format_manifest",
    ".hoodie*",
    // Other versions of the same files, and macOS's attributes.
    ".git",
    ".snapshot",
    ".zfs",
    ".Trash*",
    "._*",
    // Ours.
    "_pqskip",
    "*.pqskip",
    ".pqskip-*",
];

/// What a file under a table's folder is to the table, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Membership {
    /// It belongs. If it is not Parquet, it is damaged.
    Data,
    /// It belongs if it [starts as Parquet](starts_as_parquet). If not, it is a README or the like.
    DataIfParquet,
    /// It is left out, as Spark, Hive and Arrow do. DuckDB and Polars would read it, so tell the user.
    Hidden,
    /// It is left out. Tell the user if it starts as Parquet.
    HiddenIfParquet,
    /// It is an engine's or pqskip's own. Leave it out in silence.
    Machinery,
}

impl Membership {
    /// Judges the path of a file from the folder that the user named, with `/` between its parts.
    pub fn of(relative_path: &[u8]) -> Self {
        let mut parts = relative_path.rsplit(|&byte| byte == b'/');
        if parts.clone().any(Self::is_machinery) {
            return Self::Machinery;
        }
        let name = parts.next().unwrap_or_default();
        // A partition column's name may start with an underscore.
        let hides = |folder: &[u8]| folder.starts_with(b".") || folder.starts_with(b"_") && !folder.contains(&b'=');
        match (matches!(name, [b'.' | b'_', ..]) || parts.any(hides), is_named_as_parquet(name)) {
            (false, true) => Self::Data,
            (false, false) => Self::DataIfParquet,
            (true, true) => Self::Hidden,
            (true, false) => Self::HiddenIfParquet,
        }
    }

    /// Whether a file or folder of this name is machinery. Such a folder need not be listed.
    pub fn is_machinery(name: &[u8]) -> bool {
        // A partition's value may be any text, such as `format=x.crc`.
        let could_be = !name.contains(&b'=') || name.starts_with(b".") || name.ends_with(b"_$folder$");
        let is_data = name.ends_with(b".parquet") && !name.starts_with(b"._");
        could_be && !is_data && MACHINERY.iter().any(|pattern| fits(pattern.as_bytes(), name))
    }
}

/// Whether a file whose first four bytes are `head` is Parquet, whole or damaged.
pub fn starts_as_parquet(head: &[u8]) -> bool {
    head.starts_with(b"PAR1") || head.starts_with(b"PARE")
}

fn fits(pattern: &[u8], name: &[u8]) -> bool {
    match pattern {
        [] => name.is_empty(),
        [b'*', rest @ ..] => (0..=name.len()).any(|skipped| fits(rest, &name[skipped..])),
        [first, rest @ ..] => name.first() == Some(first) && fits(rest, &name[1..]),
    }
}

fn is_named_as_parquet(name: &[u8]) -> bool {
    match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot) => ["parquet", "parq", "pq"].iter().any(|end| name[dot + 1..].eq_ignore_ascii_case(end.as_bytes())),
        // Hive writes `000000_0`, and Trino `20260103_…`.
        None => name.iter().position(|byte| !byte.is_ascii_digit()).is_some_and(|end| end >= 6 && name[end] == b'_'),
    }
}

/// A format whose log says which files and rows are live. Its folder also holds rows that were deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// Delta Lake.
    Delta,
    /// Apache Iceberg.
    Iceberg,
    /// Apache Hudi.
    Hudi,
}

impl TableFormat {
    /// The folders in which the formats keep their logs, directly under the table's.
    pub const LOG_FOLDERS: [&str; 3] = ["_delta_log", "metadata", ".hoodie"];

    /// The format whose log holds the file or folder at `path`, and the start of `path` that is its table's folder.
    pub fn marked_by(path: &[u8]) -> Option<(Self, &[u8])> {
        let (mut start, mut parts) = (0, path.split(|&byte| byte == b'/').peekable());
        while let Some(part) = parts.next() {
            let format = match part {
                b"_delta_log" => Some(Self::Delta),
                b".hoodie" => Some(Self::Hudi),
                b"metadata" => {
                    parts.peek().and_then(|name| memmem::find(name, b".metadata.json")).map(|_| Self::Iceberg)
                }
                _ => None,
            };
            if let Some(format) = format {
                return Some((format, &path[..start]));
            }
            start += part.len() + 1;
        }
        None
    }
}

impl fmt::Display for TableFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::Membership::*;
    use super::*;

    #[test]
    fn names_are_judged_by_every_part() {
        for (paths, expected) in [
            ("a.parquet B.PARQUET _day=1/a.pq x=a.crc/a.snappy.parquet 000000_0 metadata/a.parquet", Data),
            ("README.md manifest 2026_notes day=1/part-0 a.parquet.gz", DataIfParquet),
            ("_c.parquet _tmp.parquet .c.parquet _backfill/b.parquet a/.old/000000_0 _temporary2/a.parquet", Hidden),
            ("_notes .DS_Store _backfill/README", HiddenIfParquet),
            ("_SUCCESS _metadata .a.parquet.crc ._a.parquet day=1_$folder$ a.parquet._COPYING_", Machinery),
            ("_temporary/0/a.parquet d=1/_delta_log/1.checkpoint.parquet .hive-staging_1/000000_0", Machinery),
            ("_pqskip/a=1.parquet.pqskip _logs.pqskip/_manifest .part-0.inprogress.1f", Machinery),
        ] {
            paths.split(' ').for_each(|path| assert_eq!(Membership::of(path.as_bytes()), expected, "{path}"));
        }
    }

    #[test]
    fn a_log_marks_the_folder_above_it() {
        let marked = |path: &'static str| TableFormat::marked_by(path.as_bytes());
        assert_eq!(marked("_delta_log/0.json"), Some((TableFormat::Delta, &b""[..])));
        assert_eq!(marked("db/t/metadata/v1.metadata.json"), Some((TableFormat::Iceberg, &b"db/t/"[..])));
        assert_eq!(marked("t/.hoodie"), Some((TableFormat::Hudi, &b"t/"[..])));
        assert_eq!(marked("metadata/a.parquet"), None);
    }
}
