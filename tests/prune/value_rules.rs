//! The rules for literals and columns. Each test says what its chunks hold, and expects what those values match.

use half::f16;
use num_bigint::BigInt;
use parquet::basic::ConvertedType;
use pqskip::predicate::Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use pqskip::predicate::{Column, Predicate, Scalar, ScalarList};
use pqskip::prune::Reason;
use pqskip::values::PhysicalType::{ByteArray, Double, Float, Int32, Int64, Int96};
use pqskip::values::TimeUnit::{Micros, Millis, Nanos};

use crate::crafted::{Chunk, Element, File, list_of_longs, long, tag, x};
use crate::host::{assert_kept, eq, footer, not, number, reasons, verdicts, x_is};

/// A row group for each value, which only its filter tells of.
fn filtered<T: AsRef<[u8]>>(column: Element, values: impl IntoIterator<Item = T>) -> File {
    File::of(column, values.into_iter().map(|value| Chunk::holding([value])))
}

/// A row group for each value, which only its statistics tell of.
fn bounded<T: AsRef<[u8]>>(column: Element, values: impl IntoIterator<Item = T>) -> File {
    File::of(column, values.into_iter().map(|value| Chunk::from(&value, &value).nans(0)))
}

#[test]
fn narrow_integers_are_hashed_as_four_bytes() {
    let file = filtered(Element::leaf("x", Int32).converted(ConvertedType::INT_8), [-3i32, 4].map(i32::to_le_bytes));
    assert_kept(&file, [(eq(-3i8), &[0]), (eq(4u64), &[1]), (eq(253), &[])]);
}

#[test]
fn unsigned_values_keep_their_bits() {
    let column = Element::leaf("x", Int64).converted(ConvertedType::UINT_64);
    let values = [u64::MAX, 1].map(u64::to_le_bytes);
    assert_kept(&filtered(column.clone(), values), [(eq(u64::MAX), &[0]), (eq(-1), &[])]);
    assert_kept(&bounded(column, values), [(x_is(Greater, i64::MAX), &[0]), (x_is(Less, 0), &[])]);
}

#[test]
fn float16_is_hashed_as_two_bytes() {
    let values = [1.5, 2.5].map(|value| f16::from_f32(value).to_le_bytes());
    let file = filtered(Element::fixed("x", 2).with(10, tag(15)), values);
    assert_kept(&file, [(eq(1.5), &[0]), (eq(Scalar::float16(f16::from_f32(2.5).to_bits())), &[1])]);
}

#[test]
fn text_is_hashed_without_a_length() {
    let file = filtered(Element::leaf("x", ByteArray).converted(ConvertedType::UTF8), ["", "é"]);
    assert_kept(
        &file,
        [(eq(""), &[0]), (eq("é"), &[1]), (eq(Scalar::binary("é")), &[1]), (eq(Scalar::raw("é")), &[1])],
    );
}

#[test]
fn a_decimal_has_the_width_that_its_file_gives_it() {
    let padded = [-129i128, 129].map(i128::to_be_bytes);
    assert_kept(&filtered(Element::fixed("x", 16).decimal(4, 2), padded), [(eq(number("-1.29")), &[0])]);
    assert_kept(&filtered(x().decimal(4, 2), [long(-129), long(129)]), [(eq(number("1.290")), &[1])]);
}

#[test]
fn a_decimal_wider_than_16_bytes_prunes() {
    let large = format!("1{}", "0".repeat(45));
    let values =
        [large.clone(), format!("-{large}")].map(|digits| digits.parse::<BigInt>().unwrap().to_signed_bytes_be());
    let column = Element::fixed("x", values[0].len() as i32).decimal(46, 0);
    assert_kept(&filtered(column.clone(), &values), [(eq(number(&large)), &[0]), (eq(number("-1e45")), &[1])]);
    assert_kept(&bounded(column, &values), [(x_is(Less, i128::MIN), &[1]), (x_is(Greater, number(&large)), &[])]);
}

#[test]
fn the_filter_of_a_byte_array_decimal_proves_nothing() {
    let file = filtered(Element::leaf("x", ByteArray).decimal(9, 0), [[0, 0, 0, 5]]);
    assert_eq!(reasons(&file, &eq(5)), [Reason::NoFilter]);
}

#[test]
fn either_zero_finds_both() {
    let (column, values) = (Element::leaf("x", Double), [-0.0, 0.0, 1.0].map(f64::to_le_bytes));
    for file in [filtered(column.clone(), values), bounded(column.clone(), values)] {
        assert_kept(&file, [(eq(0.0), &[0, 1]), (eq(-0.0), &[0, 1]), (eq(0), &[0, 1]), (eq(number("-0")), &[0, 1])]);
    }
    // A bound of zero stands for both, and -0.0 may sort below 0.0.
    let cases: [(_, &[_]); 3] =
        [(x_is(Less, 0.0), &[0, 1]), (x_is(Greater, -0.0), &[0, 1, 2]), (x_is(NotEqual, 0.0), &[0, 1, 2])];
    assert_kept(&bounded(column, values), cases);
}

#[test]
fn a_filter_never_rules_out_nan() {
    let odd_nan = f64::from_bits(0xfff8_0000_0000_0123);
    assert_kept(&filtered(Element::leaf("x", Double), [odd_nan.to_le_bytes()]), [(eq(f64::NAN), &[0]), (eq(1.0), &[])]);
}

#[test]
fn without_a_count_of_nan_it_may_lie_above_or_below_everything() {
    let one_to_two = || Chunk::from(1f64.to_le_bytes(), 2f64.to_le_bytes());
    let only_nan = Chunk::default().nulls(4).nans(6);
    let file =
        File::of(Element::leaf("x", Double), [one_to_two(), one_to_two().nans(0), one_to_two().nans(1), only_nan]);
    assert_kept(
        &file,
        [
            (x_is(Greater, 5.0), &[0, 2, 3]),
            (x_is(Less, 0.5), &[0, 2, 3]),
            (eq(f64::NAN), &[0, 2, 3]),
            (eq(1.5), &[0, 1, 2]),
            (Predicate::between("x", 3.0, 4.0), &[]),
        ],
    );
    let verdicts = verdicts(&file.bytes(), &x_is(Greater, 5.0));
    assert!(verdicts.row_groups()[0].detail().unwrap().contains("NaN"));
}

#[test]
fn a_literal_against_a_float_is_a_double_or_the_nearest_float() {
    // As a double, 0.1 is less than the float nearest to it.
    let file = bounded(Element::leaf("x", Float), [0.1, 0.1f32.next_down(), 0.1f32.next_up()].map(f32::to_le_bytes));
    assert_kept(&file, [(eq(0.1), &[0]), (x_is(Greater, 0.1), &[0, 2]), (x_is(LessOrEqual, number("0.1")), &[0, 1])]);
    assert_kept(&file, [(x_is(NotEqual, 0.1), &[0, 1, 2])]);
}

#[test]
fn a_literal_out_of_range_is_never_wrapped() {
    let (column, wraps_to_five) = (Element::leaf("x", Int32), (1i64 << 32) + 5);
    assert_kept(
        &bounded(column, [5i32.to_le_bytes()]),
        [
            (eq(wraps_to_five), &[]),
            (x_is(NotEqual, wraps_to_five), &[0]),
            (x_is(Less, wraps_to_five), &[0]),
            (x_is(Greater, number("-1e50")), &[0]),
            (x_is(GreaterOrEqual, wraps_to_five), &[]),
        ],
    );
}

#[test]
fn a_literal_finer_than_its_column_is_never_truncated() {
    let half = || number("5.5");
    let cases: [(_, &[_]); 4] = [
        (eq(half()), &[]),
        (x_is(Less, half()), &[0]),
        (x_is(GreaterOrEqual, half()), &[1]),
        (x_is(NotEqual, half()), &[0, 1]),
    ];
    assert_kept(&bounded(x(), [long(5), long(6)]), cases);

    let between = || Scalar::timestamp(5_500, Micros);
    let file = bounded(x().converted(ConvertedType::TIMESTAMP_MILLIS), [long(5), long(6)]);
    assert_kept(
        &file,
        [(eq(between()), &[]), (x_is(Less, between()), &[0]), (eq(Scalar::timestamp(6_000, Micros)), &[1])],
    );
}

#[test]
fn a_moment_during_a_date_may_be_cut_down_to_it() {
    let file = bounded(Element::leaf("x", Int32).converted(ConvertedType::DATE), [4, 5, 6].map(i32::to_le_bytes));
    let noon = || Scalar::during_date(5);
    assert_kept(&file, [(eq(noon()), &[1]), (x_is(Less, noon()), &[0, 1]), (x_is(Greater, noon()), &[2])]);
    assert_kept(&file, [(x_is(GreaterOrEqual, noon()), &[1, 2]), (x_is(NotEqual, noon()), &[0, 1, 2])]);
}

#[test]
fn a_coarse_time_stands_for_all_that_truncates_or_rounds_to_it() {
    let column = x().converted(ConvertedType::TIMESTAMP_MICROS);
    let values = [4_499, 4_500, 5_999, 6_000, -4_001, -4_000].map(long);
    let at = |millis| eq(Scalar::timestamp(millis, Millis));
    assert_kept(&bounded(column.clone(), values), [(at(5), &[1, 2]), (at(-5), &[4]), (at(-4), &[4, 5])]);
    assert_kept(&filtered(column, [long(5_999)]), [(at(5), &[0])]);
}

#[test]
fn int96_is_probed_only_for_nanoseconds() {
    let int96 = |nanos: i64, day: i32| [&nanos.to_le_bytes()[..], &day.to_le_bytes()].concat();
    // Both of the last two are a nanosecond before 1970.
    let values = [int96(1_001, 2_440_588), int96(86_399_999_999_999, 2_440_587), int96(-1, 2_440_588)];
    let at = |ticks, unit| eq(Scalar::timestamp(ticks, unit));
    let file = filtered(Element::leaf("x", Int96), values);
    assert_kept(&file, [(at(1_001, Nanos), &[0]), (at(-1, Nanos), &[1, 2]), (at(1, Micros), &[0, 1, 2])]);
}

#[test]
fn a_float_against_integers_keeps_all_that_round_to_it() {
    let values = [1 << 60, (1 << 60) + 1, (1 << 60) + 1000].map(long);
    assert_kept(&bounded(x(), values), [(eq((1u64 << 60) as f64), &[0, 1]), (eq(1u64 << 60), &[0])]);
    assert_kept(&filtered(x(), [long((1 << 60) + 1)]), [(eq((1u64 << 60) as f64), &[0])]);
    assert_kept(&bounded(x().decimal(18, 1), [long(1), long(2)]), [(eq(0.1), &[0])]);
}

#[test]
fn a_leaf_is_found_by_the_parts_of_its_path() {
    let (dotted, nested) = (Element::leaf("s.a", Int64), [Element::group("s", 1), Element::leaf("a", Int64)]);
    let [one, two] = [1, 2].map(|value| Chunk::from(long(value), long(value)));
    let dotted_first =
        File::new(2, [dotted.clone()].into_iter().chain(nested.clone())).row_group(1, [one.clone(), two.clone()]);
    let dotted_last = File::new(2, nested.into_iter().chain([dotted])).row_group(1, [two, one]);
    let is = |path: &[&str], value| {
        Predicate::compare(Column::new(path.to_vec()).unwrap(), pqskip::predicate::Comparison::Equal, value)
    };
    for file in [dotted_first, dotted_last] {
        assert_kept(
            &file,
            [(is(&["s.a"], 1), &[0]), (is(&["s.a"], 2), &[]), (is(&["s", "a"], 2), &[0]), (is(&["s", "a"], 1), &[])],
        );
    }
}

#[test]
fn a_name_that_two_columns_have_keeps() {
    let chunks = [Chunk::from(long(1), long(1)), Chunk::from(long(2), long(2))];
    assert_kept(&File::new(2, [x(), x()]).row_group(1, chunks.clone()), [(eq(1), &[0]), (eq(2), &[0])]);
    let any_case = || Predicate::is_null(Column::from("x").ignoring_case());
    assert_kept(&File::new(2, [x(), Element::leaf("X", Int64)]).row_group(1, chunks), [(any_case(), &[0])]);
    assert_kept(&bounded(Element::leaf("X", Int64), [long(1)]), [(any_case(), &[]), (Predicate::is_null("x"), &[0])]);
}

#[test]
fn a_missing_column_keeps_without_a_warning() {
    let file = bounded(Element::leaf("y", Int64), [long(1)]).bytes();
    for predicate in [eq(1), Predicate::is_null("x"), Predicate::is_not_null("x")] {
        let verdicts = verdicts(&file, &predicate);
        assert_eq!((verdicts.row_groups()[0].reason(), verdicts.warnings()), (Reason::PredicateNotUsable, &[][..]));
    }
}

#[test]
fn a_literal_of_another_type_keeps_with_a_warning() {
    let verdicts = verdicts(&bounded(x(), [long(1)]).bytes(), &eq("abc"));
    assert_eq!(verdicts.row_groups()[0].reason(), Reason::PredicateNotUsable);
    assert_eq!(verdicts.warnings(), ["column x is INT64: the string 'abc' cannot be compared with it"]);
}

#[test]
fn negation_follows_three_valued_logic() {
    let one_to_two = Chunk::from(long(1), long(2));
    let file = File::of(x(), [Chunk::from(long(1), long(1)).nulls(3), one_to_two, Chunk::default().nulls(10)]);
    let not_in = |values: &[Scalar]| Predicate::is_not_in("x", ScalarList::new(values.to_vec()).unwrap());
    let or_unknown = |predicate| Predicate::or([predicate, Predicate::unknown()]).unwrap();
    assert_kept(
        &file,
        [
            (not(eq(1)), &[1]),
            (not(not(eq(2))), &[1]),
            (not_in(&[1.into(), 2.into()]), &[]),
            (not_in(&[7.into(), Scalar::NULL]), &[]),
            (not_in(&[]), &[0, 1, 2]),
            (not(eq(Scalar::NULL)), &[]),
            (not(Predicate::between("x", Scalar::NULL, 1)), &[1]),
            (not(Predicate::unknown()), &[0, 1, 2]),
            (or_unknown(eq(7)), &[0, 1, 2]),
            (not(or_unknown(eq(1))), &[1]),
        ],
    );
}

#[test]
fn a_list_is_found_in_each_layout() {
    let list = || Element::group("x", 1).converted(ConvertedType::LIST);
    let contains = |value| Predicate::list_contains("x", value);
    let two_levels = File::new(1, [list(), Element::leaf("array", Int64).repeated()]);
    for file in [list_of_longs(), two_levels, File::new(1, [x().repeated()])] {
        assert_kept(
            &file.row_group(1, [Chunk::holding([long(1)])]),
            [(contains(1), &[0]), (contains(2), &[]), (eq(2), &[0])],
        );
    }
    let of_structs = File::new(1, [list(), Element::group("array", 1).repeated(), Element::leaf("a", Int64)]);
    assert_kept(&of_structs.row_group(1, [Chunk::holding([long(1)])]), [(contains(2), &[0])]);
}

#[test]
fn one_value_probes_one_filter() {
    let file = filtered(Element::leaf("x", Float), [(-0f32).to_le_bytes()]).bytes();
    let footer = footer(&file);
    let filter = footer.row_group(0).unwrap().read_filter(0, file).unwrap().unwrap();
    let may_hold = |value: Scalar| value.may_be_in(&filter, footer.schema().leaf(0).unwrap());
    assert_eq!([0.0, f64::NAN, 1.0].map(|value| may_hold(value.into()).unwrap()), [true, true, false]);
    assert!(may_hold("text".into()).is_err());
}
