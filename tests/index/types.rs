//! Every type, through views of its PLAIN bytes and through each Arrow type that a host may have it in.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::*;
use arrow_buffer::i256;
use arrow_schema::{DataType, Field};
use half::f16;
use parquet::arrow::ArrowWriter;
use pqskip::index::{ChunkBuilder, IndexBuilder, IndexKind};
use pqskip::predicate::{Predicate, Scalar};
use pqskip::values::{BinaryView, TimeUnit};
use pqskip::{Bytes, Result, footer::Footer};

use crate::support::{EXACT, TAGS, Table, add_arrow, bare, equal, i64s, prune};

const DAY_MS: i64 = 86_400_000;
const JULIAN_1970: i64 = 2_440_588;

/// Some values of a column `x`, each as PLAIN bytes and as a literal, and arrays of them that end in a null.
pub(crate) struct Case {
    pub(crate) field: &'static str,
    plain: Vec<Vec<u8>>,
    pub(crate) literals: Vec<Scalar>,
    arrays: Vec<ArrayRef>,
}

impl Case {
    /// A row group for each value, and one for a null.
    pub(crate) fn table(&self) -> Table {
        let rows = self.plain.iter().cloned().map(Some).chain([None]);
        Table::new(&format!("optional {};", self.field), rows.map(|row| vec![vec![row]]).collect())
    }
}

fn case<T: Copy, P: Into<Vec<u8>>>(
    field: &'static str,
    values: &[T],
    plain: impl Fn(T) -> P,
    literal: impl Fn(T) -> Scalar,
    arrays: impl IntoIterator<Item = ArrayRef>,
) -> Case {
    let (plain, literals) = values.iter().map(|&value| (plain(value).into(), literal(value))).unzip();
    Case { field, plain, literals, arrays: arrays.into_iter().collect() }
}

fn then_null<T>(values: impl IntoIterator<Item = T>) -> impl Iterator<Item = Option<T>> {
    values.into_iter().map(Some).chain([None])
}

fn array<T: ArrowPrimitiveType>(values: impl IntoIterator<Item = T::Native>) -> ArrayRef {
    Arc::new(then_null(values).collect::<PrimitiveArray<T>>())
}

fn decimals<T: DecimalType>(values: impl IntoIterator<Item = T::Native>, scale: i8) -> ArrayRef {
    let array = then_null(values).collect::<PrimitiveArray<T>>();
    Arc::new(array.with_precision_and_scale(T::MAX_PRECISION, scale).unwrap())
}

fn fixed(values: impl IntoIterator<Item = impl AsRef<[u8]>>, width: i32) -> ArrayRef {
    Arc::new(FixedSizeBinaryArray::try_from_sparse_iter_with_size(then_null(values), width).unwrap())
}

fn int32(value: i64) -> [u8; 4] {
    (value as i32).to_le_bytes()
}

fn big_endian(value: i64, width: usize) -> Vec<u8> {
    i256::from(value).to_be_bytes()[32 - width..].into()
}

/// Milliseconds since 1970, counted from the midnight `days_on` days after the one before them.
fn int96(millis: i64, days_on: i64) -> Vec<u8> {
    let day = millis.div_euclid(DAY_MS) + days_on;
    [&((millis - day * DAY_MS) * 1_000_000).to_le_bytes()[..], &int32(day + JULIAN_1970)].concat()
}

fn integers() -> Vec<Case> {
    let (small, short) = ([-128, 0, 127], [-32_768, 1, 32_767]);
    let (int, long) = ([i32::MIN, -1, i32::MAX], [i64::MIN, -1, i64::MAX]);
    let (uint, ulong) = ([0, 1 << 31, u32::MAX], [0, 1 << 63, u64::MAX]);
    vec![
        case(
            "boolean x",
            &[false, true],
            |v| [u8::from(v)],
            Scalar::from,
            [Arc::new(then_null([false, true]).collect::<BooleanArray>()) as _],
        ),
        case("int32 x (INT_8)", &small, |v| int32(v.into()), Scalar::from, [array::<Int8Type>(small)]),
        case("int32 x (INT_16)", &short, |v| int32(v.into()), Scalar::from, [array::<Int16Type>(short)]),
        case("int32 x (UINT_8)", &[0, 255], |v: u8| int32(v.into()), Scalar::from, [array::<UInt8Type>([0, 255])]),
        case(
            "int32 x (UINT_16)",
            &[1, u16::MAX],
            |v| int32(v.into()),
            Scalar::from,
            [array::<UInt16Type>([1, u16::MAX])],
        ),
        case(
            "int32 x",
            &int,
            i32::to_le_bytes,
            Scalar::from,
            [array::<Int32Type>(int), array::<Int64Type>(int.map(i64::from))],
        ),
        case(
            "int32 x (UINT_32)",
            &uint,
            u32::to_le_bytes,
            Scalar::from,
            [array::<UInt32Type>(uint), array::<Int64Type>(uint.map(i64::from))],
        ),
        // As old writers store an unsigned 32-bit integer.
        case("int64 x", &uint, |v| i64::from(v).to_le_bytes(), Scalar::from, [array::<UInt32Type>(uint)]),
        case(
            "int64 x",
            &long,
            i64::to_le_bytes,
            Scalar::from,
            [
                array::<Int64Type>(long),
                array::<DurationMillisecondType>(long),
                array::<TimestampSecondType>(long),
                array::<Date64Type>(long),
            ],
        ),
        case("int64 x (UINT_64)", &ulong, u64::to_le_bytes, Scalar::from, [array::<UInt64Type>(ulong)]),
    ]
}

fn floats() -> Vec<Case> {
    let singles = [-0.0, 1.5, f32::NEG_INFINITY];
    let (halves, doubles) = (singles.map(f16::from_f32), [0.0, 0.1, f64::MAX]);
    // Adding zero makes the literal for -0.0 a plain 0.0.
    let literal = |value: f32| Scalar::from(value + 0.0);
    vec![
        case(
            "fixed_len_byte_array(2) x (FLOAT16)",
            &halves,
            f16::to_le_bytes,
            |v| literal(v.into()),
            [array::<Float16Type>(halves), array::<Float32Type>(singles)],
        ),
        case(
            "float x",
            &singles,
            f32::to_le_bytes,
            literal,
            [array::<Float32Type>(singles), array::<Float64Type>(singles.map(f64::from))],
        ),
        case("double x", &doubles, f64::to_le_bytes, Scalar::from, [array::<Float64Type>(doubles)]),
    ]
}

fn decimals_of_every_storage() -> Vec<Case> {
    let cents = [-12_345, 0, 128, -129, 9_999_999];
    let literal = |cents: i64| Scalar::decimal(cents.into(), 2).unwrap();
    let arrays = || {
        [
            decimals::<Decimal32Type>(cents.map(|v| v as i32), 2),
            decimals::<Decimal64Type>(cents, 2),
            decimals::<Decimal128Type>(cents.map(i128::from), 2),
            decimals::<Decimal128Type>(cents.map(|v| i128::from(v) * 1000), 5),
            decimals::<Decimal256Type>(cents.map(i256::from), 2),
        ]
    };
    let wide = [i256::from_i128(i128::MAX) * i256::from(1000), i256::from_i128(i128::MIN) * i256::from(7)];
    let wide_literal = |value: i256| Scalar::decimal_from_be_bytes(&value.to_be_bytes(), 2).unwrap();
    vec![
        case("int32 x (DECIMAL(9,2))", &cents, int32, literal, arrays()),
        case("int64 x (DECIMAL(18,2))", &cents, i64::to_le_bytes, literal, arrays()),
        case("fixed_len_byte_array(5) x (DECIMAL(9,2))", &cents, |v| big_endian(v, 5), literal, arrays()),
        case("fixed_len_byte_array(16) x (DECIMAL(9,2))", &cents, |v| big_endian(v, 16), literal, arrays()),
        // With more sign bytes than the values need.
        case("binary x (DECIMAL(20,2))", &cents, |v| big_endian(v, 6), literal, arrays()),
        case(
            "fixed_len_byte_array(32) x (DECIMAL(76,2))",
            &wide,
            i256::to_be_bytes,
            wide_literal,
            [decimals::<Decimal256Type>(wide, 2)],
        ),
    ]
}

fn times() -> Vec<Case> {
    let (days, seconds, instants) = ([-719_162, 0, 20_000], [0, 1, 86_399], [-2_000_000_001, 0, 1_700_000_000]);
    let times_in = |per_second: i64| seconds.map(|v| i64::from(v) * per_second);
    let time_arrays = || {
        [
            array::<Time32SecondType>(seconds),
            array::<Time32MillisecondType>(seconds.map(|v| v * 1000)),
            array::<Time64MicrosecondType>(times_in(1_000_000)),
            array::<Time64NanosecondType>(times_in(1_000_000_000)),
        ]
    };
    let instants_in = |per_second: i64| instants.map(|v| v * per_second);
    let nanos = || array::<TimestampNanosecondType>(instants_in(1_000_000_000));
    let instant_arrays = || {
        [
            array::<TimestampSecondType>(instants),
            array::<TimestampMillisecondType>(instants_in(1000)),
            array::<TimestampMicrosecondType>(instants_in(1_000_000)),
            nanos(),
        ]
    };
    let time = |unit| move |value| Scalar::time(value, unit);
    let instant = |unit| move |value: i64| Scalar::timestamp(value, unit);
    let in_nanos = |millis: i64| Scalar::timestamp(millis * 1_000_000, TimeUnit::Nanos);
    // The year 9999 does not fit in 64 bits of nanoseconds, and Arrow's readers let it wrap.
    let far = [253_402_214_400_000, -62_135_596_800_000];
    vec![
        case(
            "int32 x (DATE)",
            &days,
            i32::to_le_bytes,
            Scalar::date,
            [array::<Date32Type>(days), array::<Date64Type>(days.map(|v| i64::from(v) * DAY_MS))],
        ),
        case("int32 x (TIME(MILLIS,true))", &times_in(1000), int32, time(TimeUnit::Millis), time_arrays()),
        case(
            "int64 x (TIME(MICROS,true))",
            &times_in(1_000_000),
            i64::to_le_bytes,
            time(TimeUnit::Micros),
            time_arrays(),
        ),
        case(
            "int64 x (TIME(NANOS,true))",
            &times_in(1_000_000_000),
            i64::to_le_bytes,
            time(TimeUnit::Nanos),
            time_arrays().into_iter().skip(3),
        ),
        case(
            "int64 x (TIMESTAMP(MILLIS,true))",
            &instants_in(1000),
            i64::to_le_bytes,
            instant(TimeUnit::Millis),
            instant_arrays(),
        ),
        case(
            "int64 x (TIMESTAMP(MICROS,false))",
            &instants_in(1_000_000),
            i64::to_le_bytes,
            instant(TimeUnit::Micros),
            instant_arrays(),
        ),
        case(
            "int64 x (TIMESTAMP(NANOS,true))",
            &instants_in(1_000_000_000),
            i64::to_le_bytes,
            instant(TimeUnit::Nanos),
            [nanos()],
        ),
        case(
            "int96 x",
            &instants_in(1000),
            |v| int96(v, 0),
            in_nanos,
            [nanos(), fixed(instants_in(1000).map(|v| int96(v, 0)), 12)],
        ),
        // Some writers count back from the next midnight.
        case("int96 x", &instants_in(1000), |v| int96(v, 1), in_nanos, [nanos()]),
        case(
            "int96 x",
            &far,
            |v| int96(v, 0),
            |v| Scalar::int96(int96(v, 0).try_into().unwrap()),
            [array::<TimestampNanosecondType>(far.map(|v: i64| v.wrapping_mul(1_000_000)))],
        ),
    ]
}

fn bytes() -> Vec<Case> {
    let (words, ids) = (["", "é", "longer than the twelve bytes of a view"], [[0; 16], [0xab; 16]]);
    let binary = || then_null(words.map(str::as_bytes));
    let arrays = || -> [ArrayRef; 6] {
        [
            Arc::new(StringArray::from_iter(then_null(words))),
            Arc::new(LargeStringArray::from_iter(then_null(words))),
            Arc::new(StringViewArray::from_iter(then_null(words))),
            Arc::new(BinaryArray::from_iter(binary())),
            Arc::new(LargeBinaryArray::from_iter(binary())),
            Arc::new(BinaryViewArray::from_iter(binary())),
        ]
    };
    vec![
        case("binary x (STRING)", &words, |v| v, Scalar::string, arrays()),
        case("binary x (ENUM)", &words, |v| v, Scalar::string, arrays()),
        case("binary x", &words, |v| v, Scalar::binary, arrays()),
        case(
            "fixed_len_byte_array(4) x",
            &["abcd", "\0\0\0\0"],
            |v| v,
            Scalar::binary,
            [fixed(["abcd", "\0\0\0\0"], 4)],
        ),
        case("fixed_len_byte_array(16) x (UUID)", &ids, |v| v, Scalar::uuid, [fixed(ids, 16)]),
    ]
}

pub(crate) fn cases() -> impl Iterator<Item = Case> {
    [integers(), floats(), decimals_of_every_storage(), times(), bytes()].into_iter().flatten()
}

/// The bloom index of leaf 0, whose chunks `feed` fills.
fn build(footer: &Footer, feed: impl Fn(&mut ChunkBuilder, usize) -> Result<()>) -> Result<Vec<u8>> {
    let builder = IndexBuilder::new(footer, TAGS);
    builder.add_column(0, IndexKind::Bloom, EXACT)?;
    for row_group in 0..footer.row_group_count() {
        let mut chunk = builder.chunk(row_group, 0)?;
        feed(&mut chunk, row_group)?;
        chunk.close()?;
    }
    builder.finish()
}

#[test]
fn each_value_keeps_only_its_row_group_whichever_way_it_came() {
    for case in cases() {
        let (table, field) = (case.table(), case.field);
        let from_views = table.index(&[(0, IndexKind::Bloom)], EXACT);
        for (row_group, literal) in case.literals.iter().enumerate() {
            assert_eq!(table.kept(&from_views, &equal("x", literal.clone())), [row_group], "{field}, {literal:?}");
        }
        for array in case.arrays {
            // Each row group uses one entry, and must not take in the others.
            let keys = Int8Array::from_iter_values(0..array.len() as i8);
            for array in [Arc::new(DictionaryArray::new(keys, array.clone())), array] {
                let from_arrow = build(&table.footer, |chunk, row| add_arrow(chunk, &array, row, 1));
                assert!(
                    from_arrow.as_ref() == Ok(&from_views),
                    "{field} from {}: {:?}",
                    array.data_type(),
                    from_arrow.err()
                );
            }
        }
    }
}

#[test]
fn numbers_and_fixed_views_give_the_same_index_as_slices() {
    macro_rules! check {
        ($field:literal, $number:ty, $add:ident) => {
            let values: Vec<_> = (-700..700).map(|value| value as $number).collect();
            let rows = values.iter().map(|value| Some(value.to_le_bytes().into())).collect();
            let table = Table::new($field, vec![vec![rows]]);
            let expected = table.index(&[(0, IndexKind::Bloom)], EXACT);
            assert!(build(&table.footer, |chunk, _| chunk.$add(&values)).unwrap() == expected, $field);
            let data: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
            let view = BinaryView::from_fixed(&data, size_of::<$number>(), values.len(), None).unwrap();
            assert!(build(&table.footer, |chunk, _| chunk.add_view(&view)).unwrap() == expected, $field);
        };
    }
    check!("optional int32 x;", i32, add_i32s);
    check!("optional int64 x;", i64, add_i64s);
    check!("optional float x;", f32, add_f32s);
    check!("optional double x;", f64, add_f64s);
}

#[test]
fn booleans_without_a_validity_bitmap_are_read_from_any_bit() {
    let flags: Vec<_> = (0..30).map(|row| (10..20).contains(&row) || row == 29).collect();
    let groups = flags.chunks(10).map(|flags| vec![flags.iter().map(|&flag| Some(vec![flag.into()])).collect()]);
    let (table, array) = (Table::new("optional boolean x;", groups.collect()), BooleanArray::from(flags.clone()));
    let sidecar = build(&table.footer, |chunk, group| add_arrow(chunk, &array, group * 10, 10)).unwrap();
    assert_eq!(table.kept(&sidecar, &equal("x", true)), [1, 2]);
    assert_eq!(table.kept(&sidecar, &equal("x", false)), [0, 2]);
}

#[test]
fn a_long_array_that_needs_converting_loses_no_value() {
    let table =
        Table::new("optional int64 x (TIMESTAMP(MILLIS,true));", vec![vec![i64s((0..20_000).map(|v| v * 1000))]]);
    let seconds = TimestampSecondArray::from_iter_values(0..20_000);
    let sidecar = build(&table.footer, |chunk, _| add_arrow(chunk, &seconds, 0, 20_000)).unwrap();
    assert!(sidecar == table.index(&[(0, IndexKind::Bloom)], EXACT));
}

#[test]
fn no_index_rules_nan_out() {
    let values = [1.0, f64::NAN];
    let table = Table::new("optional double x;", values.map(|v| vec![vec![Some(v.to_le_bytes().into())]]).into());
    let sidecar = build(&table.footer, |chunk, row| chunk.add_f64s(&values[row..=row])).unwrap();
    assert!(table.kept(&sidecar, &equal("x", -f64::NAN)).contains(&1));
    assert_eq!(table.kept(&sidecar, &equal("x", 1.0)), [0]);
}

/// A list column `x` of two rows in each row group, and the file that holds it.
pub(crate) fn lists() -> (ListArray, Bytes) {
    let rows = [Some(vec![Some(1), None, Some(2)]), None, Some(vec![]), Some(vec![Some(3)]), None, None];
    let lists = ListArray::from_iter_primitive::<Int16Type, _, _>(rows);
    let field = Field::new("x", DataType::new_list(DataType::Int16, true), true);
    let batch =
        RecordBatch::try_new(arrow_schema::Schema::new(vec![field]).into(), vec![Arc::new(lists.clone())]).unwrap();
    let properties = bare().set_max_row_group_row_count(Some(2)).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    (lists, writer.into_inner().unwrap().into())
}

#[test]
fn a_list_counts_its_own_rows_and_indexes_its_elements() {
    let (lists, file) = lists();
    let footer = Footer::from_file(file.clone()).unwrap();
    let sidecar = build(&footer, |chunk, group| add_arrow(chunk, &lists, group * 2, 2)).unwrap();
    for (element, expected) in [(1, &[0][..]), (2, &[0]), (3, &[1]), (4, &[])] {
        let verdicts = prune(&file, &sidecar, Some(TAGS), &Predicate::list_contains("x", element)).0;
        assert_eq!(verdicts.kept().collect::<Vec<_>>(), expected);
    }

    let elements = |chunk: &mut ChunkBuilder, group: usize| chunk.add_i32s([&[1, 2][..], &[3], &[]][group]);
    assert!(build(&footer, elements).unwrap_err().message().contains("0 rows were added"));
    let with_rows = build(&footer, |chunk, group| elements(chunk, group).map(|()| chunk.add_rows(2)));
    assert!(with_rows.unwrap() == sidecar);
}

#[test]
fn an_array_that_may_not_hold_the_stored_values_is_refused() {
    let refusals = [
        ("int32 x", array::<Int64Type>([1 << 31]), "exactly"),
        ("int32 x (UINT_32)", array::<Int32Type>([-1]), "exactly"),
        ("int64 x", array::<Float64Type>([1.0]), "exactly"),
        ("int64 x", Arc::new(StringArray::from(vec!["1"])), "exactly"),
        ("float x", array::<Float64Type>([0.1]), "exactly"),
        ("double x", array::<Float32Type>([0.5]), "rounded"),
        ("int32 x (DECIMAL(9,2))", decimals::<Decimal128Type>([1001], 3), "exactly"),
        ("int32 x (DECIMAL(9,2))", array::<Int32Type>([100]), "unscaled"),
        ("int32 x (DATE)", array::<Date64Type>([DAY_MS + 1]), "not a date"),
        ("int64 x (TIMESTAMP(MILLIS,true))", array::<TimestampMicrosecondType>([1001]), "exactly"),
        ("int64 x (TIMESTAMP(MILLIS,true))", array::<Int64Type>([1]), "exactly"),
        ("int64 x (TIMESTAMP(NANOS,true))", array::<TimestampMicrosecondType>([1]), "nanoseconds"),
        ("int96 x", array::<TimestampMicrosecondType>([1]), "nanoseconds"),
        ("fixed_len_byte_array(4) x", fixed(["abc"], 3), "3 bytes"),
        ("int32 x", Arc::new(lists().0), "a list"),
    ];
    for (field, array, cause) in refusals {
        let table = Table::new(&format!("optional {field};"), vec![vec![vec![None]]]);
        let error = build(&table.footer, |chunk, _| add_arrow(chunk, &array, 0, 1)).unwrap_err();
        assert!(error.message().contains(cause), "{field} from {}: {error}", array.data_type());
    }
}
