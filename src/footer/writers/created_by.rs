//! Reads a writer and its version from a footer's `created_by`.

/// The writers that have known faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Writer {
    Arrow2,
    ArrowCpp,
    ArrowGo,
    ArrowRs,
    Fastparquet,
    ParquetGo,
    ParquetJava,
    Polars,
    Xitongsys,
    /// No `created_by` at all, as from cuDF before 24.02.
    Unnamed,
}

/// Major, minor, and whether it is past that release's pre-releases.
pub(super) type Version = (u32, u32, bool);

/// The usual form is `<application> version <version> (build <hash>)`, but any part after the first may be missing.
/// `None` for a writer without known faults.
pub(super) fn parse(created_by: &str) -> Option<(Writer, Option<Version>)> {
    let mut words = created_by.split([' ', '(', ')']).filter(|word| !word.is_empty());
    let Some(application) = words.next() else { return Some((Writer::Unnamed, None)) };
    let version_text = words.find(|&word| word == "version").and_then(|_| words.next());
    let version = version_text.and_then(parse_version);
    let is_module = |path| application.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with("/v"));
    Some(match application {
        "Arrow2" => (Writer::Arrow2, None),
        // Up to 3.0, Arrow C++ gave the last version of the project that it took in.
        "parquet-cpp" => (Writer::ArrowCpp, Some((0, 0, true))),
        "parquet-cpp-arrow" => (Writer::ArrowCpp, version),
        "parquet-go" => match version_text? {
            "latest" => (Writer::Xitongsys, None),
            _ => (Writer::ArrowGo, version),
        },
        "parquet-rs" => (Writer::ArrowRs, version),
        "fastparquet-python" => (Writer::Fastparquet, version),
        "parquet-mr" => (Writer::ParquetJava, version),
        "Polars" => (Writer::Polars, version),
        _ if is_module("github.com/parquet-go/parquet-go") || is_module("github.com/segmentio/parquet-go") => {
            (Writer::ParquetGo, version)
        }
        _ => return None,
    })
}

fn parse_version(text: &str) -> Option<Version> {
    let text = text.trim_start_matches('v');
    let (numbers, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let mut numbers = numbers.split('.').map(|number| number.parse::<u32>().ok());
    let (major, minor, patch) = (numbers.next()??, numbers.next()??, numbers.next().flatten());
    Some((major, minor, suffix.is_empty() || suffix.starts_with('+') || patch > Some(0)))
}

#[cfg(test)]
mod tests {
    use super::Writer::*;
    use super::*;

    #[test]
    fn every_form_is_read() {
        for (created_by, expected) in [
            ("", Some((Unnamed, None))),
            ("Polars", Some((Polars, None))),
            ("Polars (python) version 2.0.0 (build 22a147d)", Some((Polars, Some((2, 0, true))))),
            ("Polars (python) version 2.1.0rc1 (build 22a147d)", Some((Polars, Some((2, 1, false))))),
            ("Arrow2 - Native Rust implementation of Arrow", Some((Arrow2, None))),
            ("parquet-cpp version 1.5.1-SNAPSHOT", Some((ArrowCpp, Some((0, 0, true))))),
            ("parquet-cpp-arrow version 4.0.0-SNAPSHOT", Some((ArrowCpp, Some((4, 0, false))))),
            ("parquet-cpp-arrow version 4.0.1-SNAPSHOT", Some((ArrowCpp, Some((4, 0, true))))),
            ("parquet-go version 18.10.0", Some((ArrowGo, Some((18, 10, true))))),
            ("parquet-go version devel", Some((ArrowGo, None))),
            ("parquet-go version latest", Some((Xitongsys, None))),
            ("parquet-go", None),
            ("github.com/parquet-go/parquet-go", Some((ParquetGo, None))),
            ("github.com/parquet-go/parquet-go version 0.25.1(build )", Some((ParquetGo, Some((0, 25, true))))),
            ("github.com/segmentio/parquet-go version 0.0.0(build 5f68f1c)", Some((ParquetGo, Some((0, 0, true))))),
            ("parquet-mr version 1.5.0-cdh5.13.0 (build ${buildNumber})", Some((ParquetJava, Some((1, 5, false))))),
            ("parquet-mr (build 6aa21f8)", Some((ParquetJava, None))),
            ("parquet-mr-trino version 400 (build n/a)", None),
            ("ClickHouse v25.5.2.1-stable", None),
        ] {
            assert_eq!(parse(created_by), expected, "{created_by}");
        }
    }
}
