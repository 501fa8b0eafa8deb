//! Each known fault: which releases have it, what it spoils, and which chunks it can reach.
//!
//! A fault that the general rules always catch has no line. Bounds that are all ordered unsigned, as ClickHouse did
//! with decimals, are either right or inverted.

use super::Evidence::{self, ChunkBounds, Filter, NullCounts, PageBounds, PageLocations};
use super::{Fault, Version, Writer};
use crate::footer::{Chunk, Leaf, LogicalType};
use crate::values::PhysicalType::{ByteArray, Double, FixedLenByteArray, Float};

const FIRST: Version = (0, 0, false);
const LAST: Version = (u32::MAX, u32::MAX, true);
const ALL_BOUNDS: &[Evidence] = &[ChunkBounds, PageBounds];

/// The first version that may have a fault of this release, which is a pre-release.
const fn from(major: u32, minor: u32) -> Version {
    (major, minor, false)
}

/// The first version that surely has a fix of this release.
const fn fixed_in(major: u32, minor: u32) -> Version {
    (major, minor, true)
}

fn is_float(leaf: Leaf<'_>) -> bool {
    let column = leaf.column_type();
    matches!(column.physical, Float | Double) || column.logical == LogicalType::Float16
}

fn is_byte_array(leaf: Leaf<'_>) -> bool {
    leaf.column_type().is_byte_array()
}

fn is_variable_length(leaf: Leaf<'_>) -> bool {
    leaf.column_type().physical == ByteArray
}

/// Arrow C++ writes an array's dictionary as it is only for these.
fn may_be_dictionary_array(leaf: Leaf<'_>, chunk: &Chunk<'_>) -> bool {
    is_variable_length(leaf) && chunk.may_have_dictionary()
}

/// Whether it is null wherever a struct above it is. Under a list no count is used to find nulls.
fn is_in_nullable_struct(leaf: Leaf<'_>) -> bool {
    leaf.has_nullable_ancestor() && !leaf.is_repeated()
}

pub(super) const FAULTS: &[Fault] = &[
    // apache/arrow#42906
    Fault {
        writer: Writer::ArrowCpp,
        versions: FIRST..fixed_in(4, 0),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_byte_array(leaf) && leaf.column_type().is_decimal(),
        reason: "Arrow C++ before 4.0 orders byte-array decimals as signed bytes",
    },
    // apache/arrow#10729
    Fault {
        writer: Writer::ArrowCpp,
        versions: FIRST..fixed_in(6, 0),
        spoils: &[NullCounts],
        reaches: may_be_dictionary_array,
        reason: "Arrow C++ before 6.0 counts no nulls in a dictionary array",
    },
    // apache/arrow#15042
    Fault {
        writer: Writer::ArrowCpp,
        versions: from(6, 0)..fixed_in(11, 0),
        spoils: &[ChunkBounds, PageBounds, NullCounts],
        reaches: may_be_dictionary_array,
        reason: "Arrow C++ 6 to 10 takes a dictionary array's statistics from its first batch",
    },
    // apache/arrow#42980, apache/arrow#51097
    Fault {
        writer: Writer::ArrowCpp,
        versions: FIRST..fixed_in(27, 0),
        spoils: &[NullCounts],
        reaches: |leaf, chunk| is_in_nullable_struct(leaf) && may_be_dictionary_array(leaf, chunk),
        reason: "Arrow C++ before 27 does not count a null struct in its dictionary field",
    },
    // apache/arrow-go#525
    Fault {
        writer: Writer::ArrowGo,
        versions: from(18, 3)..fixed_in(18, 5),
        spoils: &[Filter],
        reaches: |_, _| true,
        reason: "arrow-go 18.3 and 18.4 leave values out of their bloom filters",
    },
    // apache/arrow-go#1164
    Fault {
        writer: Writer::ArrowGo,
        versions: from(18, 5)..fixed_in(18, 8),
        spoils: &[Filter],
        reaches: |_, chunk| chunk.may_have_dictionary(),
        reason: "arrow-go up to 18.7 leaves values out of the bloom filters of dictionary-encoded chunks",
    },
    // Since 18.7, a dictionary that is given up before the first page leaves no trace.
    Fault {
        writer: Writer::ArrowGo,
        versions: from(18, 7)..fixed_in(18, 8),
        spoils: &[Filter],
        reaches: |_, _| true,
        reason: "arrow-go 18.7 leaves values out of the bloom filters of chunks that began with a dictionary",
    },
    // apache/arrow-go#917
    Fault {
        writer: Writer::ArrowGo,
        versions: FIRST..fixed_in(18, 7),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_byte_array(leaf),
        reason: "arrow-go before 18.7 keeps byte-array bounds in a buffer that its caller may reuse",
    },
    // apache/arrow-go#887, apache/arrow-go#1075
    Fault {
        writer: Writer::ArrowGo,
        versions: FIRST..fixed_in(18, 8),
        spoils: &[PageLocations],
        reaches: |leaf, _| leaf.is_repeated(),
        reason: "arrow-go before 18.8 splits the rows of a repeated column between pages",
    },
    // apache/arrow-rs#11073
    Fault {
        writer: Writer::ArrowRs,
        versions: FIRST..fixed_in(60, 2),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_variable_length(leaf) && leaf.column_type().is_decimal(),
        reason: "arrow-rs before 60.2 may order the bounds of BYTE_ARRAY decimals as unsigned bytes",
    },
    Fault {
        writer: Writer::ArrowRs,
        versions: FIRST..fixed_in(41, 0),
        spoils: &[PageLocations],
        reaches: |leaf, _| leaf.is_repeated(),
        reason: "arrow-rs before 41 splits the rows of a repeated column between pages",
    },
    // jorgecarleitao/arrow2#1414. It declares no column order, so its bounds are never used.
    Fault {
        writer: Writer::Arrow2,
        versions: FIRST..LAST,
        spoils: &[NullCounts],
        reaches: |leaf, chunk| chunk.may_have_dictionary() || is_in_nullable_struct(leaf),
        reason: "arrow2 counts no nulls in a dictionary array, and none above the leaf",
    },
    // Polars gives no version before 2.0, so each of these stands for all that came before. Most lie in how it merges
    // its pages' statistics. One page's unsigned or 128-bit bounds are either right or inverted.
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 0),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_float(leaf),
        reason: "Polars before 2.0 lets a NaN hide other values from float bounds",
    },
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 1),
        spoils: &[ChunkBounds],
        reaches: |leaf, chunk| is_float(leaf) && !chunk.surely_has_one_page(),
        reason: "Polars before 2.1 leaves any page that holds a NaN out of float bounds",
    },
    // pola-rs/polars#15323, pola-rs/polars#16683
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 1),
        spoils: &[ChunkBounds],
        reaches: |leaf, chunk| {
            matches!(leaf.column_type().logical, LogicalType::Integer { bits: 32.., signed: false })
                && !chunk.surely_has_one_page()
        },
        reason: "Polars before 2.1 merges the bounds of unsigned integers as signed",
    },
    // pola-rs/polars#29347
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 0),
        spoils: &[ChunkBounds],
        reaches: |leaf, chunk| leaf.column_type().physical == FixedLenByteArray && !chunk.surely_has_one_page(),
        reason: "Polars before 2.0 merges the bounds of decimals and 128-bit integers as bytes",
    },
    // pola-rs/polars#25886
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 0),
        spoils: &[ChunkBounds],
        reaches: |leaf, chunk| is_variable_length(leaf) && !chunk.surely_has_one_page(),
        reason: "Polars before 1.37, which later 1.x cannot be told from, takes a string for equal to its prefix",
    },
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 0),
        spoils: &[NullCounts],
        reaches: |leaf, chunk| is_byte_array(leaf) && chunk.may_have_dictionary(),
        reason: "Polars before 2.0 miscounts the nulls of dictionary-encoded strings",
    },
    // pola-rs/polars#29321
    Fault {
        writer: Writer::Polars,
        versions: FIRST..fixed_in(2, 0),
        spoils: &[NullCounts],
        reaches: |_, chunk| {
            chunk.may_have_dictionary() && chunk.statistics.null_count != Some(0) && !chunk.surely_has_one_page()
        },
        reason: "Polars before 2.0 counts a dictionary-encoded chunk's nulls once for each page",
    },
    // parquet-go/parquet-go#346
    Fault {
        writer: Writer::ParquetGo,
        versions: FIRST..fixed_in(0, 33),
        spoils: &[Filter],
        reaches: |_, chunk| chunk.may_have_left_dictionary(),
        reason: "parquet-go before 0.33 leaves values out of the bloom filters of chunks that outgrow their dictionary",
    },
    // parquet-go/parquet-go#54, segmentio/parquet-go#496
    Fault {
        writer: Writer::ParquetGo,
        versions: FIRST..fixed_in(0, 18),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_byte_array(leaf),
        reason: "parquet-go before 0.18 keeps byte-array bounds in a buffer that it reuses",
    },
    // parquet-go/parquet-go#131
    Fault {
        writer: Writer::ParquetGo,
        versions: FIRST..fixed_in(0, 21),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_variable_length(leaf),
        reason: "parquet-go before 0.21 leaves the empty string out of its bounds",
    },
    // parquet-go/parquet-go#459
    Fault {
        writer: Writer::ParquetGo,
        versions: FIRST..fixed_in(0, 28),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_float(leaf),
        reason: "parquet-go before 0.28 lets a NaN hide other values from float bounds",
    },
    // parquet-go/parquet-go#595. At a fixed length such bounds are either right or inverted.
    Fault {
        writer: Writer::ParquetGo,
        versions: FIRST..fixed_in(0, 33),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_variable_length(leaf) && leaf.column_type().is_decimal(),
        reason: "parquet-go before 0.33 orders BYTE_ARRAY decimals as unsigned bytes",
    },
    // xitongsys/parquet-go#515
    Fault {
        writer: Writer::Xitongsys,
        versions: FIRST..LAST,
        spoils: &[NullCounts],
        reaches: |_, chunk| chunk.may_have_dictionary(),
        reason: "xitongsys/parquet-go counts no nulls in a dictionary-encoded chunk",
    },
    Fault {
        writer: Writer::Xitongsys,
        versions: FIRST..LAST,
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_float(leaf),
        reason: "xitongsys/parquet-go lets a NaN hide other values from float bounds",
    },
    // xitongsys/parquet-go#547, xitongsys/parquet-go#567
    Fault {
        writer: Writer::Xitongsys,
        versions: FIRST..LAST,
        spoils: &[PageLocations],
        reaches: |_, _| true,
        reason: "xitongsys/parquet-go leaves the header out of a page's size, and counts values for rows",
    },
    // apache/parquet-java#2145
    Fault {
        writer: Writer::ParquetJava,
        versions: FIRST..fixed_in(1, 10),
        spoils: ALL_BOUNDS,
        reaches: |leaf, _| is_float(leaf),
        reason: "parquet-mr before 1.10 leaves a page that starts with NaN out of float bounds",
    },
    Fault {
        writer: Writer::Fastparquet,
        versions: FIRST..LAST,
        spoils: ALL_BOUNDS,
        reaches: |_, chunk| chunk.may_have_dictionary(),
        reason: "fastparquet orders a categorical's bounds by its categories",
    },
    // rapidsai/cudf#12938
    Fault {
        writer: Writer::Unnamed,
        versions: FIRST..LAST,
        spoils: &[NullCounts],
        reaches: |leaf, _| is_in_nullable_struct(leaf),
        reason: "the file names no writer, and cuDF before 23.04, which names none, counts no nulls above the leaf",
    },
    // rapidsai/cudf#12404
    Fault {
        writer: Writer::Unnamed,
        versions: FIRST..LAST,
        spoils: &[PageBounds],
        reaches: |_, _| true,
        reason: "the file names no writer, and cuDF before 23.02, which names none, gives pages the wrong bounds",
    },
];
