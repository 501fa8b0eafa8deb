//! Writers that are known to put wrong evidence in a file, by their `created_by`.

use super::{Chunk, ColumnType, Footer};
use crate::values::PhysicalType;

/// Major, minor, and whether it is past that release's pre-releases.
type Version = (u32, u32, bool);

const FIRST: Version = (0, 0, false);
const LAST: Version = (u32::MAX, u32::MAX, true);

struct Fault {
    application: &'static str,
    /// The first version that has it, and the first that does not.
    versions: std::ops::Range<Version>,
    spoils: Evidence,
    reason: &'static str,
}

enum Evidence {
    Filters(fn(&Chunk<'_>) -> bool),
    Bounds(fn(ColumnType) -> bool),
}

const SIGNED_BYTE_DECIMALS: Evidence = Evidence::Bounds(|column| column.is_byte_array() && column.is_decimal());

const FAULTS: [Fault; 6] = [
    // apache/arrow-go#525
    Fault {
        application: "parquet-go",
        versions: (18, 3, false)..(18, 5, true),
        spoils: Evidence::Filters(|_| true),
        reason: "arrow-go 18.3 and 18.4 leave values out of their bloom filters",
    },
    // apache/arrow-go#1164
    Fault {
        application: "parquet-go",
        versions: (18, 5, true)..(18, 8, true),
        spoils: Evidence::Filters(|chunk| chunk.may_have_dictionary()),
        reason: "arrow-go up to 18.7 leaves values out of the bloom filters of dictionary-encoded chunks",
    },
    // parquet-go/parquet-go#346
    Fault {
        application: "github.com/parquet-go/parquet-go",
        versions: FIRST..LAST,
        spoils: Evidence::Filters(|chunk| chunk.may_have_left_dictionary()),
        reason: "parquet-go leaves values out of the bloom filters of chunks that outgrow their dictionary",
    },
    // apache/arrow#42906
    Fault {
        application: "parquet-cpp",
        versions: FIRST..LAST,
        spoils: SIGNED_BYTE_DECIMALS,
        reason: "parquet-cpp orders byte-array decimals as signed bytes",
    },
    Fault {
        application: "parquet-cpp-arrow",
        versions: FIRST..(4, 0, true),
        spoils: SIGNED_BYTE_DECIMALS,
        reason: "Arrow C++ before 4.0 orders byte-array decimals as signed bytes",
    },
    // apache/arrow-rs#11073. The source of 60.2 has the fix.
    Fault {
        application: "parquet-rs",
        versions: FIRST..(60, 2, true),
        spoils: Evidence::Bounds(|column| column.physical == PhysicalType::ByteArray && column.is_decimal()),
        reason: "arrow-rs before 60.2 may order the bounds of BYTE_ARRAY decimals as unsigned bytes",
    },
];

impl Footer {
    /// Why this file's writer cannot be trusted with the filter of `chunk`.
    pub(super) fn filter_fault(&self, chunk: &Chunk<'_>) -> Option<&'static str> {
        find_fault(self.created_by()?, |evidence| matches!(evidence, Evidence::Filters(spoils) if spoils(chunk)))
    }

    /// Why this file's writer cannot be trusted with the bounds of a column of this type.
    pub(crate) fn bounds_fault(&self, column: ColumnType) -> Option<&'static str> {
        find_fault(self.created_by()?, |evidence| matches!(evidence, Evidence::Bounds(spoils) if spoils(column)))
    }
}

/// `created_by` reads `<application> version <version> (build <hash>)`. A version that does not parse may be any.
fn find_fault(created_by: &str, applies: impl Fn(&Evidence) -> bool) -> Option<&'static str> {
    let fault = FAULTS.iter().find(|fault| {
        let Some(rest) = created_by.strip_prefix(fault.application) else { return false };
        (rest.is_empty() || rest.starts_with([' ', '(', '/']))
            && applies(&fault.spoils)
            && parse_version(rest).is_none_or(|version| fault.versions.contains(&version))
    });
    fault.map(|fault| fault.reason)
}

fn parse_version(text: &str) -> Option<Version> {
    let version = text.trim_start().strip_prefix("version")?.trim_start().split([' ', '(']).next()?;
    let (numbers, is_release) = version.split_once('-').map_or((version, true), |(numbers, _)| (numbers, false));
    let mut numbers = numbers.trim_start_matches('v').split('.').map(str::parse::<u32>);
    let (major, minor) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
    Some((major, minor, is_release || numbers.next().is_some_and(|patch| patch.is_ok_and(|patch| patch > 0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_are_distrusted_by_writer_version_and_encoding() {
        const PLAIN: u32 = 1;
        const DICTIONARY: u32 = 1 << 8;
        let chunk = |used| Chunk { encodings: used | PLAIN, data_page_encodings: Some(used), ..Chunk::default() };
        let chunks = [chunk(PLAIN), chunk(DICTIONARY), chunk(DICTIONARY | PLAIN)];
        for (created_by, distrusted) in [
            ("parquet-go version 18.2.0", [false, false, false]),
            ("parquet-go version 18.3.0", [true, true, true]),
            ("parquet-go version 18.5.0-SNAPSHOT", [true, true, true]),
            ("parquet-go version latest", [true, true, true]),
            ("parquet-go version 18.5.0", [false, true, true]),
            ("parquet-go version 18.7.3", [false, true, true]),
            ("parquet-go version 18.8.0", [false, false, false]),
            ("parquet-go version 18.10.0", [false, false, false]),
            ("github.com/parquet-go/parquet-go", [false, false, true]),
            ("github.com/parquet-go/parquet-go version 0.25.1(build )", [false, false, true]),
            ("parquet-mr version 1.12.2 (build 77e30c8)", [false, false, false]),
        ] {
            let found = chunks.each_ref().map(|chunk| {
                find_fault(created_by, |evidence| matches!(evidence, Evidence::Filters(spoils) if spoils(chunk)))
                    .is_some()
            });
            assert_eq!(found, distrusted, "{created_by}");
        }
    }

    #[test]
    fn decimal_bounds_are_distrusted_before_arrow_4() {
        for (created_by, distrusted) in [
            ("parquet-cpp version 1.5.1-SNAPSHOT", true),
            ("parquet-cpp-arrow version 3.0.0", true),
            ("parquet-cpp-arrow version 4.0.0-SNAPSHOT", true),
            ("parquet-cpp-arrow version 4.0.0", false),
            ("parquet-cpp-arrow version 27.0.0", false),
        ] {
            let found = find_fault(created_by, |evidence| matches!(evidence, Evidence::Bounds(_)));
            assert_eq!(found.is_some(), distrusted, "{created_by}");
        }
    }
}
