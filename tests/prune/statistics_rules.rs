//! The rules for statistics. Where a test gives a chunk wrong bounds, it says which value the chunk really holds.

use parquet::basic::ConvertedType;
use pqskip::predicate::Comparison::{Greater, NotEqual};
use pqskip::predicate::{Predicate, Scalar};
use pqskip::prune::Reason;
use pqskip::values::PhysicalType::{Boolean, ByteArray, Double, Int32, Int96};
use pqskip::values::TimeUnit;

use crate::crafted::{Chunk, Element, File, Thrift, binary, list_of_longs, long, tag, x};
use crate::host::{assert_kept, eq, not, reasons, verdicts, x_is};

fn text() -> Element {
    Element::leaf("x", ByteArray).converted(ConvertedType::UTF8)
}

#[test]
fn legacy_bounds_serve_only_signed_numbers() {
    let legacy = |column, min: &[u8], max: &[u8]| File::of(column, [Chunk::legacy_from(min, max)]).order(None);
    assert_kept(&legacy(x(), &long(-1), &long(1)), [(eq(-1), &[0]), (eq(2), &[])]);
    assert_kept(&legacy(Element::leaf("x", Boolean), &[1], &[1]), [(eq(false), &[])]);
    assert_kept(&legacy(Element::leaf("x", Double), &1f64.to_le_bytes(), &2f64.to_le_bytes()), [(eq(3.0), &[])]);

    // As signed bytes, "aé" < "ab" < "b".
    assert_kept(&legacy(text(), "aé".as_bytes(), b"b"), [(eq("ab"), &[0])]);
    assert_kept(&legacy(x().converted(ConvertedType::UINT_64), &long(1), &long(2)), [(eq(3), &[0])]);
    // As signed bytes, 128 < 1 < 256.
    assert_kept(&legacy(Element::fixed("x", 2).decimal(4, 0), &[0, 128], &[1, 0]), [(eq(1), &[0])]);
}

#[test]
fn bounds_need_an_order_that_is_declared_and_known() {
    let file = File::of(x(), [Chunk::from(long(1), long(2))]);
    assert_kept(&file, [(eq(3), &[])]);
    for order in [None, Some(2), Some(3), Some(99)] {
        assert_kept(&file.clone().order(order), [(eq(3), &[0])]);
    }
    assert_kept(&file.with(7, Thrift::List(vec![tag(1); 2])), [(eq(3), &[0])]);
}

#[test]
fn int96_bounds_need_their_own_order() {
    let noon = [&43_200_000_000_000i64.to_le_bytes()[..], &2_440_588i32.to_le_bytes()].concat();
    let file = File::of(
        Element::leaf("x", Int96),
        [Chunk::from(&noon, &noon).statistic(1, binary(&noon)).statistic(2, binary(&noon))],
    );
    let at = |seconds| eq(Scalar::timestamp(seconds, TimeUnit::Seconds));
    assert_kept(&file, [(at(0), &[0])]);
    assert_kept(&file.clone().order(None), [(at(0), &[0])]);
    assert_kept(&file.order(Some(3)), [(at(0), &[]), (at(43_200), &[0])]);
}

#[test]
fn decimal_bounds_are_ignored_from_writers_that_misorder_them() {
    let reason = |column: Element, writer| {
        reasons(
            &File::of(column.decimal(4, 0), [Chunk::from([0, 128], [1, 0])]).created_by(writer),
            &x_is(Greater, 300),
        )[0]
    };
    let (fixed, variable) = (|| Element::fixed("x", 2), || Element::leaf("x", ByteArray));
    for writer in ["parquet-cpp version 1.5.1-SNAPSHOT", "parquet-cpp-arrow version 3.0.0"] {
        assert_eq!([reason(fixed(), writer), reason(variable(), writer)], [Reason::WriterDistrusted; 2]);
    }
    assert_eq!(reason(fixed(), "parquet-cpp-arrow version 4.0.0"), Reason::Statistics);
    assert_eq!(reason(variable(), "parquet-rs version 59.0.0"), Reason::WriterDistrusted);
    assert_eq!(reason(fixed(), "parquet-rs version 59.0.0"), Reason::Statistics);
    assert_eq!(reason(variable(), "parquet-rs version 60.2.0"), Reason::Statistics);
}

#[test]
fn bounds_that_cannot_be_right_are_ignored() {
    let five = 5i32.to_le_bytes();
    let file = File::of(x(), [Chunk::from(long(9), long(1)), Chunk::from(five, five), Chunk::from([], [])]);
    assert_kept(&file, [(eq(20), &[0, 1, 2])]);
    let verdicts = verdicts(&file.bytes(), &x_is(Greater, 20));
    assert_eq!(verdicts.row_groups()[0].detail(), Some("column x: it has no usable min and max"));

    let [one, nan] = [1.0, f64::NAN].map(f64::to_le_bytes);
    let file = File::of(Element::leaf("x", Double), [Chunk::from(one, nan), Chunk::from(nan, one).nans(0)]);
    assert_kept(&file, [(eq(0.0), &[0, 1]), (eq(2.0), &[0, 1]), (eq(f64::NAN), &[0, 1])]);

    // A reader that narrows 300 to its annotation gives 44.
    let wide = 300i32.to_le_bytes();
    let file = File::of(Element::leaf("x", Int32).converted(ConvertedType::INT_8), [Chunk::from(wide, wide)]);
    assert_kept(&file, [(eq(44), &[0])]);
}

#[test]
fn a_truncated_number_bounds_nothing() {
    // Both hold 0x010203.
    assert_kept(&File::of(Element::fixed("x", 3).decimal(6, 0), [Chunk::from([1], [2])]), [(eq(0x010203), &[0])]);
    let variable = Element::leaf("x", ByteArray).decimal(6, 0);
    assert_kept(&File::of(variable, [Chunk::from([1], [2]).exact(false)]), [(eq(0x010203), &[0])]);
}

#[test]
fn equal_bounds_of_text_prove_a_constant_only_if_both_are_exact() {
    let same = || Chunk::from("ab", "ab");
    let file =
        File::of(text(), [same(), same().exact(false), same().statistic(7, Thrift::Bool(true)), same().exact(true)]);
    assert_kept(&file, [(x_is(NotEqual, "ab"), &[0, 1, 2])]);
    assert_kept(&File::of(x(), [Chunk::from(long(1), long(1))]), [(x_is(NotEqual, 1), &[])]);
}

#[test]
fn a_prefix_prunes_by_bounds() {
    let file = File::of(
        text(),
        [Chunk::from("aa", "ab"), Chunk::from("ab1", "ab9"), Chunk::from("ac", "b"), Chunk::from([0xff; 2], [0xff; 3])],
    );
    assert_kept(
        &file,
        [
            (Predicate::starts_with("x", "ab"), &[0, 1]),
            (Predicate::starts_with("x", [0xff]), &[3]),
            (Predicate::like("x", "ab_", None), &[0, 1]),
            (Predicate::ilike("x", "AB%", None), &[0, 1, 2, 3]),
            (not(Predicate::like("x", "ab%", None)), &[0, 2, 3]),
            (not(Predicate::like("x", "ab_", None)), &[0, 1, 2, 3]),
        ],
    );
}

#[test]
fn a_pattern_that_engines_read_differently_is_declined() {
    let file = File::of(text(), [Chunk::from("x", "y")]);
    for (pattern, escape) in [("ab%", 'b'), ("a1%", '1'), ("aé%", 'é'), ("a!", '!'), ("a!b", '!')] {
        assert_eq!(
            reasons(&file, &Predicate::like("x", pattern, Some(escape))),
            [Reason::PredicateNotUsable],
            "{pattern}"
        );
    }
    assert_kept(&file, [(Predicate::like("x", "a!%", Some('!')), &[])]);
}

#[test]
fn a_missing_or_impossible_null_count_is_unknown() {
    let counts = [Chunk::default(), Chunk::default().nulls(-1), Chunk::default().nulls(11)];
    let file = File::of(x(), counts.into_iter().chain([Chunk::default().nulls(0), Chunk::default().nulls(10)]));
    assert_kept(&file, [(Predicate::is_null("x"), &[0, 1, 2, 4]), (Predicate::is_not_null("x"), &[0, 1, 2, 3])]);
}

#[test]
fn a_null_count_says_nothing_of_a_list_itself() {
    // The first has null lists from a writer that does not count them, and the second only empty lists.
    let file = list_of_longs().row_group(2, [Chunk::default().nulls(0)]).row_group(2, [Chunk::default().nulls(2)]);
    let contains = || Predicate::list_contains("x", 1);
    assert_kept(&file, [(Predicate::is_null("x"), &[0, 1]), (Predicate::is_not_null("x"), &[0, 1])]);
    assert_kept(&file, [(contains(), &[0]), (not(contains()), &[0, 1])]);
}

#[test]
fn only_nulls_pass_no_comparison() {
    let file = File::of(text(), [Chunk::default().nulls(10)]);
    let like = || Predicate::like("x", "%", None);
    assert_kept(
        &file,
        [(eq("a"), &[]), (x_is(NotEqual, "a"), &[]), (x_is(Greater, ""), &[]), (like(), &[]), (not(like()), &[])],
    );
}

#[test]
fn no_rows_match_nothing() {
    let file = File::new(1, [x()]).row_group(0, [Chunk::default()]);
    assert_eq!(reasons(&file, &Predicate::unknown()), [Reason::NoRows]);
}

#[test]
fn a_chunk_that_describes_another_leaf_proves_nothing() {
    let chunk = || Chunk::from(long(1), long(1)).filter(crate::crafted::filter(32, [long(1)]));
    let path = |name| Thrift::List(vec![binary(name)]);
    let file = File::of(
        x(),
        [chunk().metadata(1, Thrift::I32(5)), chunk().metadata(3, path("y")), chunk().metadata(3, path("x"))],
    );
    assert_kept(&file, [(eq(2), &[0, 1])]);
}

#[test]
fn a_type_that_is_not_known_is_not_compared() {
    let file = File::of(x().with(10, tag(99)), [Chunk::from(long(1), long(1))]);
    assert_kept(&file, [(eq(2), &[0]), (Predicate::is_null("x"), &[])]);
}
