//! What is believed of a page index. Each chunk has 30 rows, in pages of 10 unless it says otherwise.

use std::ops::Range;

use pqskip::predicate::Comparison::{Equal, Greater, GreaterOrEqual, NotEqual};
use pqskip::predicate::{Predicate, Scalar};
use pqskip::prune::Request;
use pqskip::push::ReadOptions;
use pqskip::values::PhysicalType::{ByteArray, Double};

use crate::crafted::{Chunk, Element, File, Pages, Thrift, binary, fields, list_of_longs, long, x};
use crate::host::{Arrival, drive, eq, footer, x_is};

const WRITER: &str = "a sound writer";
const ALL: &[u64] = &[0, 1, 2];

fn file(column: Element, chunk: Chunk) -> File {
    File::new(1, [column]).created_by(WRITER).row_group(30, [chunk])
}

/// Asserts which runs of ten rows are kept.
#[track_caller]
fn assert_pages(file: &File, predicate: Predicate, pages: &[u64]) {
    assert_rows(file, predicate, pages.iter().map(|page| page * 10..page * 10 + 10));
}

#[track_caller]
fn assert_rows(file: &File, predicate: Predicate, rows: impl IntoIterator<Item = Range<u64>>) {
    let file = file.bytes();
    let decoder = Request::new(&predicate).decoder(&footer(&file), &ReadOptions::default());
    assert_eq!(drive(decoder, &file, Arrival::AsAsked).0.unwrap().rows(), rows.into_iter().collect());
}

fn pages<T: AsRef<[u8]> + Copy>(bounds: [(T, T); 3]) -> Pages {
    Pages::of(&[0, 1, 2].map(|page| (page as i64 * 10, bounds[page].0, bounds[page].1)))
}

fn longs(bounds: [(i64, i64); 3]) -> Pages {
    pages(bounds.map(|(min, max)| (long(min), long(max))))
}

/// Each row holds its own number.
fn counting() -> Pages {
    longs([(0, 9), (10, 19), (20, 29)])
}

fn chunk(pages: Pages) -> Chunk {
    Chunk::from(long(0), long(29)).pages(pages)
}

#[test]
fn rows_count_from_the_file_and_the_last_page_ends_with_its_row_group() {
    let two = file(x(), chunk(counting())).row_group(35, [chunk(counting())]);
    assert_rows(&two, eq(25), [20..30, 50..65]);
    let list = list_of_longs().created_by(WRITER).row_group(30, [chunk(counting()).metadata(5, Thrift::I64(90))]);
    assert_pages(&list, Predicate::list_contains("x", 25), &[2]);
}

#[test]
fn pages_may_be_in_any_order_and_overlap() {
    assert_pages(&file(x(), chunk(longs([(20, 29), (0, 9), (5, 25)]))), eq(22), &[0, 2]);
}

#[test]
fn columns_break_their_pages_at_different_rows() {
    let both = File::new(2, [x(), x().with(4, binary("y"))]).created_by(WRITER);
    let both = both.row_group(30, [chunk(counting()), chunk(counting().first_rows(&[0, 4, 13]))]);
    let y = || Predicate::compare("y", Equal, 15);
    assert_rows(&both, Predicate::and([eq(15), y()]).unwrap(), Some(10..13));
    assert_rows(&both, Predicate::or([eq(25), y()]).unwrap(), [4..13, 20..30]);
}

#[test]
fn locations_must_cover_the_rows_and_the_bytes_of_their_chunk() {
    assert_pages(&file(x(), chunk(counting())), eq(15), &[1]);
    let first_rows = [&[][..], &[1, 10, 20], &[0, 10, 10], &[0, 20, 10], &[0, 10, 30], &[0, -1, 20]];
    let misplacings: [fn(_, _) -> _; 5] = [
        |at: i64, size: i32| (at, size - 1),
        |at, size| (at, size + 1),
        |at, size| (at + 1, size),
        |_, size| (4, size),
        |at, size| (-at, size),
    ];
    let wrong = first_rows.map(|rows| counting().first_rows(rows)).into_iter();
    for pages in wrong.chain(misplacings.map(|misplace| counting().misplaced(misplace))) {
        assert_pages(&file(x(), chunk(pages)), eq(15), ALL);
    }
}

#[test]
fn an_index_that_is_missing_in_part_elsewhere_or_encrypted_is_not_used() {
    for (id, value) in [
        (4, Thrift::I64(0)),
        (4, Thrift::I64(i64::MAX)),
        (5, Thrift::I32(3)),
        (6, Thrift::I64(-4)),
        (7, Thrift::I32(i32::MAX)),
        (1, binary("other.parquet")),
        (8, fields([])),
    ] {
        assert_pages(&file(x(), chunk(counting()).outer(id, value)), eq(15), ALL);
    }
}

#[test]
fn every_list_has_an_entry_for_each_page() {
    let histograms = |id, length| counting().list(id, vec![Thrift::I64(0); length]);
    for pages in [histograms(6, 3), histograms(7, 6), counting().without(5)] {
        assert_pages(&file(x(), chunk(pages)), eq(15), &[1]);
    }
    for pages in [
        counting().null_pages(&[false; 2]),
        counting().without(1),
        counting().list(2, [0, 20].map(|min| binary(long(min)))),
        counting().list(3, [9, 19, 29, 29].map(|max| binary(long(max)))),
        counting().nulls(&[0; 2]),
        counting().nans(&[0; 4]),
        histograms(6, 2),
        histograms(7, 3),
    ] {
        assert_pages(&file(x(), chunk(pages)), eq(15), ALL);
    }
}

#[test]
fn bounds_need_an_order_a_full_width_and_min_below_max() {
    for order in [None, Some(2), Some(9)] {
        assert_pages(&file(x(), chunk(counting())).order(order), eq(15), ALL);
    }
    let narrow = counting().list(2, [binary(long(0)), binary(long(10)), binary(20i32.to_le_bytes())]);
    for pages in [narrow, longs([(0, 9), (10, 29), (29, 20)])] {
        assert_pages(&file(x(), chunk(pages)), eq(15), ALL);
    }
    let decimals = || Chunk::from([0], [29]).pages(pages([([0], [9]), ([10], [19]), ([20], [29])]));
    assert_pages(&file(Element::fixed("x", 1).decimal(2, 0), decimals()), eq(15), &[1]);
    assert_pages(&file(Element::leaf("x", ByteArray).decimal(2, 0), decimals()), eq(15), ALL);
}

#[test]
fn a_null_page_is_believed_only_with_its_count() {
    let marked = || longs([(0, 9), (7, -7), (20, 29)]).null_pages(&[false, true, false]);
    let confirmed = file(x(), chunk(marked().nulls(&[0, 10, 1])).nulls(11));
    assert_pages(&confirmed, Predicate::is_not_null("x"), &[0, 2]);
    assert_pages(&confirmed, Predicate::is_null("x"), &[1, 2]);
    assert_pages(&confirmed, x_is(GreaterOrEqual, 15), &[2]);
    for (pages, nulls) in [(marked(), 0), (marked().without(5), 10), (marked().nulls(&[-1; 3]), 10)] {
        assert_pages(&file(x(), chunk(pages).nulls(nulls)), eq(15), ALL);
    }
    let required = x().with(3, Thrift::I32(0));
    assert_pages(&file(required, chunk(marked().nulls(&[0, 10, 0])).nulls(10)), eq(15), ALL);
    let unmarked = file(x(), chunk(longs([(0, 9), (0, 0), (20, 29)]).nulls(&[0, 10, 0])).nulls(10));
    assert_pages(&unmarked, eq(25), &[1, 2]);
}

#[test]
fn counts_of_nulls_fit_their_pages_and_add_up() {
    assert_pages(&file(x(), chunk(counting().nulls(&[0, 3, 0])).nulls(3)), Predicate::is_null("x"), &[1]);
    for (counts, of_chunk) in [([0, 3, 0], 4), ([0, 11, 0], 11), ([0, 4, -1], 3)] {
        let file = file(x(), chunk(counting().nulls(&counts)).nulls(of_chunk));
        assert_pages(&file, Predicate::is_null("x"), ALL);
        assert_pages(&file, eq(25), &[2]);
    }
}

#[test]
fn pages_must_reach_the_bounds_of_their_chunk() {
    for pages in [longs([(0, 9), (10, 19), (20, 28)]), longs([(1, 9), (10, 19), (20, 29)])] {
        assert_pages(&file(x(), chunk(pages)), eq(15), ALL);
    }
    assert_pages(&file(x(), Chunk::default().pages(counting())), eq(15), &[1]);
    assert_pages(&file(x(), Chunk::default().pages(longs([(0, 0); 3]))), eq(15), ALL);

    let strings = |exact| Chunk::from("a", "z").exact(exact).pages(pages([("a", "b"), ("c", "d"), ("e", "f")]));
    assert_pages(&file(Element::leaf("x", ByteArray), strings(false)), eq("c"), &[1]);
    assert_pages(&file(Element::leaf("x", ByteArray), strings(true)), eq("c"), ALL);
}

#[test]
fn a_byte_array_bound_may_be_truncated_or_left_empty() {
    let strings =
        |bounds: [(&[u8], &[u8]); 3]| file(Element::leaf("x", ByteArray), Chunk::default().pages(pages(bounds)));
    assert_pages(&strings([(b"a", b"a"), (b"c", b"d\xc3"), (b"e", b"f")]), x_is(NotEqual, "a"), ALL);
    assert_pages(&strings([(b"a", b"b"), (b"", b""), (b"e", b"f")]), eq("e"), &[1, 2]);
    let above = Scalar::raw(b"\xff\xff\x01");
    assert_pages(&strings([(b"a", b"b"), (b"c", b"\xff\xff"), (b"e", b"f")]), eq(above), &[1]);
}

#[test]
fn a_float_page_may_hold_nan_and_either_zero() {
    let doubles = |bounds: [(f64, f64); 3]| pages(bounds.map(|(min, max)| (min.to_le_bytes(), max.to_le_bytes())));
    let of = |pages, nans| file(Element::leaf("x", Double), Chunk::default().nulls(0).nans(nans).pages(pages));
    let plain = || doubles([(-5.0, -0.0), (0.0, 1.0), (2.0, 3.0)]);
    assert_pages(&of(plain(), 1), eq(0.0), &[0, 1]);
    assert_pages(&of(plain(), 1), x_is(Greater, 1.5), ALL);
    assert_pages(&of(plain(), 0), x_is(Greater, 1.5), &[2]);
    assert_pages(&of(plain().nans(&[1, 0, 0]), 1), x_is(Greater, 1.5), &[0, 2]);
    assert_pages(&of(plain().nans(&[1, 0, 0]), 2), x_is(Greater, 1.5), ALL);

    let with_nan = || of(doubles([(1.0, 2.0), (f64::NAN, f64::NAN), (3.0, 4.0)]), 10);
    assert_pages(&with_nan(), eq(3.0), &[1, 2]);
    assert_pages(&with_nan().order(Some(2)), eq(3.0), &[2]);
    assert_pages(&with_nan().order(Some(2)), eq(f64::NAN), ALL);
}

#[test]
fn a_known_fault_spoils_pages_too_unless_it_lies_in_their_merging() {
    let unsigned = file(x().converted(parquet::basic::ConvertedType::UINT_64), chunk(counting()));
    assert_pages(&unsigned.clone().created_by("Polars"), eq(15), &[1]);
    for writer in ["", "parquet-go version latest"] {
        assert_pages(&unsigned.clone().created_by(writer), eq(15), ALL);
    }
    let strings =
        file(Element::leaf("x", ByteArray), Chunk::default().pages(pages([("a", "b"), ("c", "d"), ("e", "f")])));
    assert_pages(&strings.clone().created_by("parquet-go version 18.6.0"), eq("c"), ALL);
    assert_pages(&strings.created_by("parquet-go version 18.7.0"), eq("c"), &[1]);

    let list = list_of_longs().row_group(30, [chunk(counting())]);
    for (writer, pages) in [
        ("parquet-go version 18.7.0", ALL),
        ("parquet-go version 18.8.0", &[1]),
        ("parquet-rs version 40.0.0", ALL),
        ("parquet-rs version 41.0.0", &[1]),
    ] {
        assert_pages(&list.clone().created_by(writer), Predicate::list_contains("x", 15), pages);
    }
}
