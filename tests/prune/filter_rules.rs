//! The rules for bloom filters. Each chunk holds 1; a damaged filter is made so that, if probed, it would deny that.

use pqskip::index::{IndexBuilder, IndexKind};
use pqskip::predicate::{Column, Comparison, Predicate};
use pqskip::prune::Reason::{Filter, FilterDamaged, MayMatch, NoFilter, Statistics, WriterDistrusted};
use pqskip::values::PhysicalType::{Boolean, Int64};

use crate::crafted::{Chunk, Element, File, Thrift, binary, bitset, fields, filter, long, tag, with_header, x};
use crate::host::{assert_kept, eq, reasons, verdicts};

/// One size that is read whole, and one that is read in blocks.
const SIZES: [usize; 2] = [64, 16 << 10];

fn denying(bytes: usize) -> Chunk {
    Chunk::default().filter(filter(bytes, [long(2)]))
}

#[test]
fn an_offset_of_zero_or_another_file_means_no_filter() {
    let chunks = [denying(64).metadata(14, Thrift::I64(0)), denying(64).outer(1, binary("other.parquet")), denying(64)];
    let file = File::of(x(), chunks);
    assert_eq!(reasons(&file, &eq(1)), [NoFilter, NoFilter, Filter]);
    assert!(verdicts(&file.bytes(), &eq(1)).warnings().is_empty());
}

#[test]
fn a_filter_that_does_not_fit_its_place_is_damaged() {
    for size in SIZES {
        let sized =
            |claimed: i32| Chunk::default().filter(with_header(&bitset(size, [long(2)]), [(1, Thrift::I32(claimed))]));
        let chunks = [
            denying(size).metadata(14, Thrift::I64(-4)),
            denying(size).metadata(14, Thrift::I64(1 << 40)),
            denying(size).metadata(15, Thrift::I32(0)),
            denying(size).metadata(15, Thrift::I32(-1)),
            denying(size).metadata(15, Thrift::I32(10)),
            denying(size).metadata(15, Thrift::I32(size as i32)),
            denying(size).metadata(15, Thrift::I32(i32::MAX)),
            sized(size as i32 / 2),
            sized(size as i32 * 2),
            sized(0).without_filter_length(),
            sized(-32).without_filter_length(),
            sized(1 << 29).without_filter_length(),
        ];
        let file = File::of(x(), chunks);
        assert_eq!(reasons(&file, &eq(1)), [FilterDamaged; 12]);
        assert_eq!(verdicts(&file.bytes(), &eq(1)).warnings().len(), 12);
    }
}

#[test]
fn any_size_has_its_whole_blocks() {
    for size in [32, 96, 100, 160, 8_200, 10_000] {
        let chunk = Chunk::default().filter(filter(size, (0..8).map(long)));
        let file = File::of(x(), [chunk.clone(), chunk.without_filter_length()]);
        (0..8).for_each(|value| assert_eq!(reasons(&file, &eq(value)), [MayMatch; 2], "{size}"));
        assert_eq!(reasons(&file, &eq(-1)), [Filter; 2], "{size}");
    }
}

#[test]
fn a_header_with_unknown_fields_moves_the_blocks() {
    for (size, extra) in SIZES.into_iter().flat_map(|size| [1, 30, 62, 700].map(|extra| (size, extra))) {
        let chunk = Chunk::default().filter(with_header(&bitset(size, [long(1)]), [(9, binary(vec![0; extra]))]));
        let file = File::of(x(), [chunk.clone(), chunk.without_filter_length()]);
        assert_kept(&file, [(eq(1), &[0, 1]), (eq(2), &[])]);
    }
}

#[test]
fn the_filter_of_a_boolean_is_never_probed() {
    let file = File::of(Element::leaf("x", Boolean), [Chunk::holding([[0]])]);
    assert_eq!(reasons(&file, &eq(true)), [NoFilter]);
}

#[test]
fn leaves_with_one_dotted_path_do_not_use_their_filters() {
    let elements = [Element::leaf("s.a", Int64), Element::group("s", 1), Element::leaf("a", Int64), x()];
    let file = File::new(3, elements).row_group(1, vec![denying(64); 3]);
    let is_one = |path: &[&str]| Predicate::compare(Column::new(path.to_vec()).unwrap(), Comparison::Equal, 1);
    assert_kept(&file, [(is_one(&["s.a"]), &[0]), (is_one(&["s", "a"]), &[0]), (is_one(&["x"]), &[])]);
}

#[test]
fn an_unknown_algorithm_hash_or_compression_keeps() {
    for size in SIZES {
        let chunks = [2, 3, 4].map(|id| Chunk::default().filter(with_header(&bitset(size, [long(2)]), [(id, tag(2))])));
        assert_eq!(reasons(&File::of(x(), chunks), &eq(1)), [FilterDamaged; 3]);
    }
}

#[test]
fn an_encrypted_column_keeps() {
    let chunk = || Chunk::from(long(2), long(2)).filter(filter(64, [long(2)]));
    assert_kept(
        &File::of(x(), [chunk().outer(8, tag(1)), chunk().outer(9, binary("sealed")), chunk()]),
        [(eq(1), &[0, 1])],
    );
}

#[test]
fn an_encrypted_column_is_not_indexed() {
    let file = File::of(x(), [Chunk::default().outer(8, tag(1)), Chunk::default()]).bytes();
    let builder = IndexBuilder::new(&crate::host::footer(&file), Default::default());
    builder.add_column(0, IndexKind::Bloom, 0.01).unwrap();
    assert_eq!(builder.chunk(0, 0).unwrap_err().kind(), pqskip::ErrorKind::Encrypted);
    assert!(builder.chunk(1, 0).is_ok());
}

#[test]
fn a_small_filter_with_no_bit_set_proves_nothing() {
    let empty = |size| Chunk::default().filter(filter(size, [[]; 0]));
    let file =
        File::of(x(), [empty(32), empty(4096).nulls(9), empty(4096).without_filter_length(), empty(32).nulls(10)]);
    assert_eq!(reasons(&file, &eq(1)), [FilterDamaged, FilterDamaged, FilterDamaged, Statistics]);
}

#[test]
fn writers_that_omit_values_are_distrusted() {
    const PLAIN: i32 = 0;
    const DICTIONARY: i32 = 8;
    let encoded = |encodings: &[i32]| {
        let pages = encodings.iter().map(|&encoding| fields([(1, Thrift::I32(0)), (2, Thrift::I32(encoding))]));
        let listed = encodings.iter().copied().map(Thrift::I32);
        denying(64).metadata(2, Thrift::List(listed.collect())).metadata(13, Thrift::List(pages.collect()))
    };
    let file = File::of(x(), [encoded(&[PLAIN]), encoded(&[DICTIONARY]), encoded(&[DICTIONARY, PLAIN])]);
    for (writer, expected) in [
        ("parquet-go version 18.4.1", [WriterDistrusted; 3]),
        ("parquet-go version 18.2.0", [Filter; 3]),
        ("parquet-go version 18.5.0-SNAPSHOT", [WriterDistrusted; 3]),
        ("parquet-go version devel", [WriterDistrusted; 3]),
        ("parquet-go version 18.6.0", [Filter, WriterDistrusted, WriterDistrusted]),
        ("parquet-go version 18.7.0", [WriterDistrusted; 3]),
        ("parquet-go version 18.8.0", [Filter; 3]),
        ("github.com/parquet-go/parquet-go version 0.33.0(build )", [Filter; 3]),
        ("github.com/parquet-go/parquet-go version 0.25.1(build )", [Filter, Filter, WriterDistrusted]),
        ("parquet-mr version 1.17.0 (build fac0c74)", [Filter; 3]),
    ] {
        assert_eq!(reasons(&file.clone().created_by(writer), &eq(1)), expected, "{writer}");
    }
}
