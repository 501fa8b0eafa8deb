//! A row group is kept for each way in which an engine reads a literal, and for no other.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, Date32Array, Decimal128Array, RecordBatch, Time32MillisecondArray,
    TimestampMicrosecondArray, TimestampMillisecondArray, TimestampNanosecondArray,
};
use parquet::data_type::{Int96, Int96Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::table::{Table, longs};

/// 2025-03-20, in days since 1970.
const DAY: i64 = 20_167;
const HOUR: i64 = 3_600_000_000;

/// Timestamps at these hours of `day`.
fn hours(day: i64, hours: &[i64], zone: Option<&str>) -> ArrayRef {
    let micros = hours.iter().map(|hour| (day * 24 + hour) * HOUR);
    Arc::new(TimestampMicrosecondArray::from_iter_values(micros).with_timezone_opt(zone))
}

fn decimals(unscaled: &[i128], precision: u8, scale: i8) -> ArrayRef {
    Arc::new(Decimal128Array::from(unscaled.to_vec()).with_precision_and_scale(precision, scale).unwrap())
}

#[test]
fn an_offset_may_be_applied_or_dropped() {
    let at = [5, 11, 12, 18];
    let table = Table::new([("local", hours(DAY, &at, None)), ("utc", hours(DAY, &at, Some("UTC")))]);
    let table = table.in_zone("America/Denver");
    table.assert_keeps(&[
        ("local = '2025-03-20 12:00:00'", &[2]),
        ("local = '2025-03-20 12:00:00+01:00'", &[0, 1, 2]),
        ("local = TIMESTAMP '2025-03-20 12:00:00+01:00'", &[0, 1, 2]),
        ("utc = '2025-03-20 12:00:00+01:00'", &[1]),
        ("utc = TIMESTAMPTZ '2025-03-20 12:00:00+01'", &[1]),
        ("utc = TIMESTAMP '2025-03-20 12:00:00+01:00'", &[1, 3]),
    ]);
    table.assert_matches(&[
        ("local = '2025-03-20 12:00:00+01:00'", &[2]),
        ("local = TIMESTAMPTZ '2025-03-20 12:00:00+01:00'", &[0]),
        ("utc = '2025-03-20 12:00:00+01:00'", &[1]),
        ("utc = TIMESTAMP '2025-03-20 12:00:00+01:00'", &[3]),
    ]);
}

#[test]
fn a_time_may_be_written_loosely() {
    let table = Table::new([("c", hours(DAY - 15, &[0, 9, 10], Some("UTC")))]).in_zone("+01:00");
    table.assert_exact(&[
        ("c = ' 2025/3/5 9:0 utc '", &[1]),
        ("c = '2025-03-05T10:00:00.0000000001'", &[1]),
        ("c = '2025-3-5 08:00:00 -0200'", &[2]),
        ("c > DATE '2025-3-5' AND c < '2025-03-05 00:00:01Z'", &[0]),
    ]);
}

#[test]
fn an_offset_may_move_a_date() {
    let table = Table::new([("c", Arc::new(Date32Array::from_iter_values((-1..3).map(|day| DAY as i32 + day))))]);
    table.assert_keeps(&[
        ("c = '2025-03-20 20:00:00-08:00'", &[1, 2]),
        ("c = DATE '2025-03-20 20:00:00-08:00'", &[1, 2]),
    ]);
    table
        .assert_matches(&[("c = '2025-03-20 20:00:00-08:00'", &[1]), ("c < TIMESTAMP '2025-03-20 00:00:01'", &[0, 1])]);
}

#[test]
fn a_time_may_be_in_the_zone_of_its_column_unless_one_is_named() {
    // Clocks at 12:00 in Kiritimati, in a zone that no machine has, and in UTC.
    let columns = [("named", "Pacific/Kiritimati"), ("offset", "+15:00"), ("unknown", "Mars/Olympus")];
    let mut table = Table::new(columns.map(|(name, zone)| (name, hours(DAY, &[-2, -3, 12, 99], Some(zone)))));
    table.assert_exact(&[("named = '2025-03-20 12:00'", &[2])]);
    table.context.time_zone = None;
    table.assert_keeps(&[("named = '2025-03-20 12:00'", &[0, 2]), ("unknown = '2025-03-20 12:00'", &[0, 2])]);
    // DataFusion makes this 12:00 with no zone.
    table.assert_keeps(&[("named = TIMESTAMPTZ '2025-03-20 13:00+01'", &[0, 2])]);
    let (kept, _) = table.prune("\"offset\" = '2025-03-20 12:00'").unwrap();
    assert!(kept.ends_with(&[1, 2]), "{kept:?}");
}

#[test]
fn clocks_that_change_give_two_readings() {
    // Denver skipped 02:00 on 2025-03-09, at 09:00 in UTC, and had 01:00 twice on 2025-11-02, at 07:00 and 08:00.
    let (spring, autumn) = (DAY - 11, DAY + 227);
    let table = Table::new([
        ("spring", hours(spring, &[7, 8, 9, 10], Some("UTC"))),
        ("autumn", hours(autumn, &[6, 7, 8, 9], Some("UTC"))),
        ("local", hours(spring, &[1, 2, 3, 4], None)),
    ]);
    let table = table.in_zone("America/Denver");
    table.assert_keeps(&[
        ("spring = '2025-03-09 02:00'", &[1, 2]),
        ("autumn = '2025-11-02 01:00'", &[1, 2]),
        ("autumn <> '2025-11-02 01:00'", &[0, 1, 2, 3]),
        ("autumn < '2025-11-02 01:00'", &[0, 1]),
        ("autumn > '2025-11-02 01:00'", &[2, 3]),
        ("autumn = '2025-11-02 02:00'", &[3]),
    ]);
    table.assert_matches(&[
        ("spring = '2025-03-09 02:00'", &[2]),
        ("autumn = '2025-11-02 01:00'", &[2]),
        ("local = TIMESTAMPTZ '2025-03-09 09:00Z'", &[1, 2]),
    ]);
}

#[test]
fn each_reading_is_looked_up_in_the_filter() {
    let batch = RecordBatch::try_from_iter([("c", hours(DAY, &[0, 11, 23, 0, 12, 23, 0, 13, 23], None))]).unwrap();
    Table::in_groups_of(3, batch).assert_keeps(&[("c = '2025-03-20 12:00:00+01:00'", &[0, 1])]);
}

#[test]
fn a_finer_time_may_be_cut_or_rounded() {
    let table = Table::new([
        ("c", Arc::new(TimestampMillisecondArray::from(vec![-2, -1, 0, 1])) as _),
        ("t", Arc::new(Time32MillisecondArray::from(vec![0, 1, 2, 3])) as _),
    ]);
    table.assert_keeps(&[
        ("c = '1970-01-01 00:00:00.0004'", &[2]),
        ("c = '1970-01-01 00:00:00.0005'", &[2, 3]),
        ("c = '1969-12-31 23:59:59.9981'", &[0, 1]),
        ("c BETWEEN '1970-01-01 00:00:00.0004' AND '1970-01-01 00:00:00.5'", &[2, 3]),
        ("c < TIMESTAMP '1970-01-01 00:00:00.0004'", &[0, 1, 2]),
        ("t = '00:00:00.0016'", &[1, 2]),
    ]);
    table.assert_matches(&[("c = '1970-01-01 00:00:00.0004'", &[]), ("c = '1970-01-01 00:00:00.0010009'", &[3])]);
}

#[test]
fn nanoseconds_may_be_cut_to_meet_a_timestamp() {
    let table = Table::new([("c", Arc::new(TimestampNanosecondArray::from(vec![0, 1000, 1999, 2000])))]);
    table.assert_exact(&[("c = '1970-01-01 00:00:00.000001'", &[1]), ("c = '1970-01-01 00:00:00.000001999'", &[2])]);
    table.assert_keeps(&[
        ("c = TIMESTAMP '1970-01-01 00:00:00.000001'", &[1, 2]),
        ("c IN ('1970-01-01 00:00:00.000001999', TIMESTAMP '2000-01-01')", &[1, 2]),
    ]);
    table.assert_matches(&[("c = TIMESTAMP '1970-01-01 00:00:00.000001999'", &[1])]);
}

#[test]
fn duckdb_reads_a_typed_time_in_utc_against_nanoseconds() {
    let instants = TimestampNanosecondArray::from(vec![0, 7 * HOUR * 1000]).with_timezone("UTC");
    let table = Table::new([("c", Arc::new(instants))]).in_zone("America/Denver");
    table.assert_exact(&[("c = '1970-01-01'", &[1]), ("c = TIMESTAMPTZ '1970-01-01'", &[1])]);
    table.assert_matches(&[("c = DATE '1970-01-01'", &[0]), ("c = TIMESTAMP '1970-01-01'", &[0])]);
}

#[test]
fn int96_may_be_cut_to_microseconds() {
    let schema = Arc::new(parse_message_type("message m { required int96 c; }").unwrap());
    let properties = WriterProperties::builder().set_bloom_filter_max_ndv(1).build();
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties)).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int96Type>().write_batch(&[Int96::from(vec![1678, 0, 2_440_588])], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    let table = Table { file: writer.into_inner().unwrap().into(), ..Table::new([("c", longs([0]))]) };
    table.assert_keeps(&[("c = '1970-01-01 00:00:00.000001'", &[0]), ("c = '1970-01-01 00:00:00.000001001'", &[0])]);
}

#[test]
fn a_quoted_number_may_be_cut_or_rounded() {
    let table = Table::new([("n", longs([-131, -130, 130, 131])), ("d", decimals(&[13_098, 13_099, 13_100, 0], 9, 2))]);
    table.assert_keeps(&[
        ("n = '130.5'", &[2, 3]),
        ("n = ' 130.4 '", &[2]),
        ("n = '-130.5'", &[0, 1]),
        ("n >= '130.4'", &[2, 3]),
        ("n <> '130.4'", &[0, 1, 2, 3]),
        ("n = 130.5", &[]),
        ("d = '130.991'", &[1]),
        ("d = '130.995'", &[1, 2]),
    ]);
    table.assert_matches(&[
        ("n = '130.5'", &[3]),
        ("n = '-130.5'", &[0]),
        ("n IN ('130.5', 0.5)", &[]),
        ("d = '130.995'", &[2]),
    ]);
}

#[test]
fn a_decimal_may_meet_a_quoted_number_as_text() {
    let table = Table::new([("d", decimals(&[950, 1000, 13_099], 9, 2))]);
    // As text, "9.50" follows "10", and "10.00" differs from it.
    for sql in ["d > '10'", "d BETWEEN '10' AND '95'", "d <> '10'", "NOT d = '10'"] {
        assert_eq!(table.prune(sql).unwrap().0, [0, 1, 2], "{sql}");
    }
    table.assert_exact(&[("d = '10'", &[1]), ("d > 10", &[2])]);
}

#[test]
fn a_number_with_an_exponent_is_a_double() {
    const LARGE: i64 = 1_000_000_000_000_000_000;
    let table = Table::new([("c", longs([5, LARGE + 1, LARGE + 64, LARGE + 1000]))]);
    table.assert_exact(&[
        ("c <= 1e18", &[0, 1, 2]),
        ("c <= 1000000000000000000", &[0]),
        ("c = 5e0", &[0]),
        ("c IN (1000000000000000000, 5e0)", &[0, 1, 2]),
        ("c BETWEEN 6e0 AND 1000000000000000000", &[1, 2]),
    ]);
}

#[test]
fn a_long_fraction_may_be_a_double() {
    let table = Table::new([("c", longs([131, 9_007_199_254_740_992]))]);
    table.assert_keeps(&[("c = 131.00000000000000000001", &[0]), ("c = 9007199254740993.0", &[1])]);
    table.assert_matches(&[("c = 131.00000000000000000001", &[]), ("c = 9007199254740993.0", &[])]);
}

#[test]
fn a_string_may_hold_spark_s_escapes() {
    let table = Table::new([("c", Arc::new(BinaryArray::from(vec![&b"a\tb"[..], br"a\tb", b"atb"])))]);
    table.assert_keeps(&[(r"c = 'a\tb'", &[0, 1]), (r"starts_with(c, 'a\t')", &[0, 1])]);
}

#[test]
fn a_string_may_hold_a_blob_s_escapes() {
    let table = Table::new([("c", Arc::new(BinaryArray::from(vec![&b"\xaa\x82z"[..], br"\xAA\x82z", b"z"])))]);
    table.assert_keeps(&[(r"c = '\xAA\x82z'", &[0, 1])]);
    table.assert_exact(&[(r"c = '\xAA\x82z'::BLOB", &[0]), ("c = X'7a'", &[2])]);
    table.assert_matches(&[(r"c = '\xAA\x82z'", &[0]), (r"c <> '\xAA\x82z'", &[1, 2])]);
}
