//! Which releases and which chunks each writer's fault reaches. `tests/writers` has files that show the faults.

use parquet::basic::ConvertedType::{UINT_16, UINT_32};
use pqskip::values::PhysicalType::{ByteArray, Double, Int32};

use crate::crafted::{Chunk, Element, File, Pages, Thrift, long, x};
use crate::host::footer;

/// Chunks with sound statistics, by name.
fn files() -> Vec<(&'static str, File)> {
    let dictionary = |chunk: Chunk| chunk.metadata(2, Thrift::List(vec![Thrift::I32(8)]));
    let (string, text) = (|| Element::leaf("x", ByteArray), || Chunk::from("a", "b"));
    let (double, reals) = (|| Element::leaf("x", Double), || Chunk::from(1f64.to_le_bytes(), 2f64.to_le_bytes()));
    let unsigned = |kind| File::of(Element::leaf("x", Int32).converted(kind), [Chunk::from([0; 4], [0; 4])]);
    let in_struct = |leaf, chunk| File::new(1, [Element::group("s", 1), leaf]).row_group(10, [chunk]);
    let longs = || Chunk::from(long(1), long(2));
    let one_page = |chunk: Chunk| chunk.pages(Pages::of(&[(0, "", "")]));
    vec![
        ("long", File::of(x(), [longs()])),
        ("long/dictionary", File::of(x(), [dictionary(longs())])),
        ("long/dictionary/nulls", File::of(x(), [dictionary(longs().nulls(2))])),
        ("long/struct", in_struct(x(), longs())),
        ("u16", unsigned(UINT_16)),
        ("u32", unsigned(UINT_32)),
        ("double", File::of(double(), [reals()])),
        ("double/one-page", File::of(double(), [one_page(reals())])),
        ("decimal", File::of(Element::fixed("x", 1).decimal(2, 0), [text()])),
        ("string", File::of(string(), [text()])),
        ("string/one-page", File::of(string(), [one_page(text())])),
        ("string/dictionary", File::of(string(), [dictionary(text())])),
        ("string/dictionary/struct", in_struct(string(), dictionary(text()))),
    ]
}

#[test]
fn no_more_is_set_aside_than_a_fault_can_reach() {
    const STRINGS: &str = "string string/one-page string/dictionary string/dictionary/struct";
    const DICTIONARY_STRINGS: &str = "string/dictionary string/dictionary/struct";
    const FLOATS: &str = "double double/one-page";
    let dictionaries = format!("long/dictionary long/dictionary/nulls {DICTIONARY_STRINGS}");
    for (writer, bounds, null_counts) in [
        ("parquet-cpp version 1.5.1-SNAPSHOT", "decimal", DICTIONARY_STRINGS),
        ("parquet-cpp-arrow version 5.0.0", "", DICTIONARY_STRINGS),
        ("parquet-cpp-arrow version 6.0.0-SNAPSHOT", DICTIONARY_STRINGS, DICTIONARY_STRINGS),
        ("parquet-cpp-arrow version 10.0.1", DICTIONARY_STRINGS, DICTIONARY_STRINGS),
        ("parquet-cpp-arrow version 11.0.0", "", "string/dictionary/struct"),
        ("parquet-cpp-arrow version 27.0.0", "", ""),
        ("parquet-go version 18.0.0-SNAPSHOT", &format!("decimal {STRINGS}"), ""),
        ("parquet-go version 18.7.0", "", ""),
        ("parquet-go version latest", FLOATS, &dictionaries),
        ("github.com/parquet-go/parquet-go", &format!("{FLOATS} decimal {STRINGS}"), ""),
        ("github.com/parquet-go/parquet-go version 0.20.1(build )", &format!("{FLOATS} {STRINGS}"), ""),
        ("github.com/parquet-go/parquet-go version 0.27.0(build )", FLOATS, ""),
        ("github.com/parquet-go/parquet-go version 0.28.0(build )", "", ""),
        (
            "Polars",
            &format!("u32 {FLOATS} decimal string {DICTIONARY_STRINGS}"),
            &format!("long/dictionary/nulls {DICTIONARY_STRINGS}"),
        ),
        ("Polars (python) version 2.0.0 (build 22a147d)", "u32 double", ""),
        ("Polars (python) version 2.1.0 (build 08b2814)", "", ""),
        (
            "Arrow2 - Native Rust implementation of Arrow",
            "",
            &format!("long/dictionary long/dictionary/nulls long/struct {DICTIONARY_STRINGS}"),
        ),
        ("parquet-mr version 1.9.0 (build 38262e2)", FLOATS, ""),
        ("parquet-mr version 1.10.0 (build 031a665)", "", ""),
        ("fastparquet-python version 2026.11.0 (build 0)", &dictionaries, ""),
        ("", "", "long/struct string/dictionary/struct"),
        ("cudf version 24.02.00", "", ""),
    ] {
        let found: Vec<_> = (files().into_iter())
            .map(|(name, file)| {
                (name, footer(&file.created_by(writer).bytes()).row_group(0).unwrap().set_aside(0).unwrap())
            })
            .collect();
        let with_bounds: Vec<_> = found.iter().filter(|it| it.1.bounds.is_some()).map(|it| it.0).collect();
        let with_counts: Vec<_> = found.iter().filter(|it| it.1.null_count.is_some()).map(|it| it.0).collect();
        assert_eq!([with_bounds.join(" "), with_counts.join(" ")], [bounds, null_counts], "{writer}");
    }
}
