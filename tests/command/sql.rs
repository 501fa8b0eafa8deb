//! The grammar of `--where`. Each row is a row group, so what is kept is what matches, or may.

use std::fs::File;
use std::sync::Arc;

use arrow_array::builder::{Int64Builder, ListBuilder};
use arrow_array::{
    Array, ArrayRef, BinaryArray, BooleanArray, Date32Array, Decimal128Array, Float64Array, StringArray, StructArray,
    Time64MicrosecondArray, TimestampMillisecondArray,
};
use arrow_schema::Field;
use serde_json::json;

use crate::run::{Folder, Run, longs, parquet};

const ALL: &[usize] = &[0, 1, 2];

fn table() -> Folder {
    let mut list = ListBuilder::new(Int64Builder::new());
    list.extend([vec![Some(1), Some(2)], vec![Some(3)], vec![]].map(Some));
    let field = Arc::new(Field::new("a", longs(&[]).data_type().clone(), false));
    let columns: [(&str, ArrayRef); 15] = [
        ("n", longs(&[-1, 2, i64::MAX])),
        ("real", Arc::new(Float64Array::from(vec![0.5, f64::NAN, f64::NEG_INFINITY]))),
        ("price", Arc::new(Decimal128Array::from(vec![150, 151, -5]).with_precision_and_scale(9, 2).unwrap())),
        ("flag", Arc::new(BooleanArray::from(vec![Some(true), Some(false), None]))),
        ("text", Arc::new(StringArray::from(vec!["it's", "a%b", "a\\b"]))),
        ("blob", Arc::new(BinaryArray::from(vec![&b"\0\xff"[..], b"", b"7"]))),
        // These are 1969-12-31, 1970-01-01 and 2024-01-31, and noon of each. Their names are keywords too.
        ("date", Arc::new(Date32Array::from(vec![-1, 0, 19_753]))),
        ("timestamp", Arc::new(TimestampMillisecondArray::from(vec![-43_200_000, 43_200_000, 1_706_702_400_000]))),
        ("time", Arc::new(Time64MicrosecondArray::from(vec![0, 45_000_000_001, 86_399_000_000]))),
        ("s", Arc::new(StructArray::from(vec![(field, longs(&[1, 2, 3]))]))),
        ("s.a", longs(&[3, 2, 1])),
        ("tags", Arc::new(list.finish())),
        ("user", longs(&[1, 2, 3])),
        ("Twin", longs(&[1, 2, 3])),
        ("TWIN", longs(&[3, 2, 1])),
    ];
    let folder = Folder::new();
    folder.write("t.parquet", parquet(columns));
    folder
}

#[track_caller]
fn assert_kept(warning: &str, cases: &[(&str, &[usize])]) {
    let folder = table();
    for (sql, expected) in cases {
        assert_eq!(folder.prune("t.parquet", sql).expect(0, warning).each("keep"), json!([expected]), "{sql}");
    }
}

#[test]
fn operators() {
    assert_kept(
        "",
        &[
            ("n = 2", &[1]),
            ("n <> 2 AND n != -1", &[2]),
            ("n < 2 OR n >= 3", &[0, 2]),
            ("-1 < n and (2 >= n)", &[1]),
            ("n BETWEEN -1 AND 2", &[0, 1]),
            ("n NOT BETWEEN 0 AND 2", &[0, 2]),
            ("n IN (2, NULL, -1)", &[0, 1]),
            ("n NOT IN (2)", &[0, 2]),
            ("n NOT IN (2, NULL)", &[]),
            ("n IN ()", &[]),
            ("NOT n = 2 AND NOT (n = -1 OR FALSE)", &[2]),
            ("TRUE", ALL),
            ("flag", &[0]),
            ("NOT flag", &[1]),
            ("flag IS NULL", &[2]),
            ("flag IS NOT NULL", &[0, 1]),
            ("flag IS NOT TRUE", &[1, 2]),
            ("flag IS DISTINCT FROM FALSE", &[0, 2]),
            ("flag IS NOT DISTINCT FROM NULL", &[2]),
            ("list_contains(tags, 3)", &[1]),
            ("NOT ARRAY_CONTAINS(tags, 3)", ALL),
        ],
    );
}

#[test]
fn literals_take_the_type_of_their_column() {
    assert_kept(
        "",
        &[
            ("n = '2'", &[1]),
            ("n = 2.0 OR n = +.2e1", &[1]),
            ("n = 9223372036854775806", &[]),
            ("n < 9223372036854775808000000000000000000000000", ALL),
            ("price = 1.5", &[0]),
            ("price > 1.505", &[1]),
            ("price = -0.05", &[2]),
            ("real = .5", &[0]),
            ("real = 'NaN'", &[1]),
            ("real = '-Infinity'", &[2]),
            ("flag = 'TRUE'", &[0]),
            ("text = 'it''s'", &[0]),
            ("text = 'a\\b'", &[2]),
            ("blob IN (X'00FF', '7')", &[0, 2]),
            ("blob = X''", &[1]),
            ("date = '2024-01-31'", &[2]),
            ("date < DATE '1970-01-01'", &[0]),
            ("date < '1969-12-31 12:00:00'", &[0]),
            ("date > '1969-12-31 12:00:00'", &[1, 2]),
            ("timestamp = '2024-01-31 12:00:00'", &[2]),
            ("timestamp = '2024-01-31T14:00+02:00'", &[2]),
            ("timestamp = '1969-12-31 12:00:00.001'", &[]),
            ("timestamp < '1970-01-01'", &[0]),
            ("timestamp > TIMESTAMP '1970-01-01 12:00:00Z'", &[2]),
            ("timestamp >= '2024-01-31'::DATE", &[2]),
            ("time = '12:30:00.000001'", &[1]),
            ("time > CAST('12:31' AS TIME)", &[2]),
        ],
    );
}

#[test]
fn a_literal_that_does_not_fit_keeps_with_a_warning() {
    let cases = ["n = 'two'", "text = 2", "time = '12:30:00+02'", "time = '2024-01-31 12:30'", "time = '23:59:60'"];
    assert_kept("cannot be compared", &cases.map(|sql| (sql, ALL)));
}

#[test]
fn patterns() {
    assert_kept(
        "",
        &[
            ("text LIKE 'it%'", &[0]),
            ("text NOT LIKE 'a%'", &[0]),
            ("starts_with(text, 'a%')", &[1]),
            ("text LIKE 'a!%%' ESCAPE '!'", &[1]),
            ("text LIKE 'a\\%' ESCAPE ''", &[2]),
            ("text ILIKE 'IT''S' OR contains(text, 'abc') OR ends_with(text, 's') OR has_token(text, 'it')", ALL),
        ],
    );
}

#[test]
fn a_backslash_without_escape_is_read_both_ways() {
    let cases: [(_, &[_]); 3] =
        [("text LIKE 'a\\%%'", &[1, 2]), ("text NOT LIKE 'a\\%%'", ALL), ("NOT (text NOT LIKE 'a\\%%')", &[1, 2])];
    assert_kept("", &cases);
}

#[test]
fn what_cannot_prune_keeps_and_says_why() {
    let cases = ["abs(n) = 7", "NOT n + 1 = 7", "n = user", "n IN (7, user)", "text GLOB 'x'", "n = 7.4::INT"];
    assert_kept("cannot prune", &cases.map(|sql| (sql, ALL)));
    assert_kept("`n % 2 = 1` cannot prune", &[("n % 2 = 1 AND n > 0", &[1, 2])]);
    let verdict = &table().prune("t.parquet", "abs(n) = 7").each("verdicts")[0][0];
    assert!(
        verdict["reason"] == "predicate_not_usable" && verdict["detail"].to_string().contains("abs(n)"),
        "{verdict}"
    );
}

#[test]
fn names() {
    assert_kept(
        "",
        &[
            ("s.a = 1", &[0]),
            ("S.A = 1", &[0]),
            ("\"s.a\" = 1", &[2]),
            ("`s.a` = 1", &[2]),
            ("USER = 2", &[1]),
            ("TWIN = 1", &[2]),
        ],
    );
}

#[test]
fn a_wrong_predicate_is_status_2() {
    let folder = table();
    for (sql, message) in [
        ("prize = 1", "no file has a column prize; the nearest names are: price,"),
        ("\"PRICE\" = 1", "the nearest names are: price,"),
        ("twin = 1", "twin could be Twin or TWIN"),
        ("text = \"abc\"", "single quotes"),
        ("", "not valid SQL"),
        ("n =", "not valid SQL"),
        ("n = 1 n = 2", "not valid SQL"),
        ("n = 1; n = 2", "not valid SQL"),
        ("text = 'open", "not valid SQL"),
        ("blob = X'abc'", "X'abc' is not valid"),
        ("date = DATE '2024-02-30'", "'2024-02-30' is not a valid DATE"),
        ("text LIKE 'a' ESCAPE '!!'", "one character"),
        ("has_token(text)", "two arguments"),
        (&format!("n = {}", "9".repeat(1001)), "past the limit"),
    ] {
        assert_eq!(folder.prune("t.parquet", sql).expect(2, message).stdout, "");
    }
}

#[test]
fn a_time_may_be_in_the_zone_of_the_machine_unless_one_is_named() {
    let folder = Folder::new();
    // Midnight in Tokyo, in UTC and in Denver.
    let midnights = TimestampMillisecondArray::from_iter_values([-9, 0, 7].map(|hour| hour * 3_600_000));
    folder.write("t.parquet", parquet([("c", Arc::new(midnights.with_timezone("UTC")))]));
    let kept = |options: &[&str]| {
        let mut command = folder.command(&["prune", "t.parquet", "--json", "--where", "c = '1970-01-01'"]);
        Run::from(command.args(options).env("TZ", "America/Denver").output().unwrap()).expect(0, "").each("keep")
    };
    assert_eq!(kept(&[]), json!([[1, 2]]));
    assert_eq!(kept(&["--time-zone", "Asia/Tokyo"]), json!([[0]]));
    folder.run(&["prune", "t.parquet", "--where", "true", "--time-zone", "Mars"]).expect(2, "not a known time zone");
}

fn from_standard_input(folder: &Folder, sql: &str) -> Run {
    folder.write("where.sql", sql);
    let mut command = folder.command(&["prune", "t.parquet", "--json", "--where-file", "-"]);
    command.stdin(File::open(folder.path("where.sql")).unwrap()).output().unwrap().into()
}

#[test]
fn long_predicates_work() {
    let folder = table();
    let list = format!("n IN ({}2)", "7, ".repeat(50_000));
    let chain = format!("{}n = 2", "n = 7 OR ".repeat(20_000));
    let nested_chain = format!("{}n = 2{}", "(".repeat(1000), " OR n = 7)".repeat(1000));
    for sql in [list, chain, nested_chain] {
        assert_eq!(from_standard_input(&folder, &sql).expect(0, "").each("keep"), json!([[1]]));
    }
    let sum = format!("n{}", "+1".repeat(150_000));
    assert_eq!(
        from_standard_input(&folder, &format!("{sum} = 2")).expect(0, "cannot prune").each("keep"),
        json!([ALL])
    );
    from_standard_input(&folder, &format!("{sum} =")).expect(2, "not valid SQL");
}

#[test]
fn deep_predicates_are_refused() {
    let folder = table();
    for sql in [
        format!("{}n = 2{}", "(".repeat(20_000), ")".repeat(20_000)),
        format!("{}n = 2", "NOT ".repeat(300)),
        format!("{}n = 2", "NOT ".repeat(20_000)),
        format!("{}n = 2{}", "n = 1 AND (n = 2 OR (".repeat(200), "))".repeat(200)),
    ] {
        from_standard_input(&folder, &sql).expect(2, "past the limit");
    }
}

/// Prunes with so many MiB of writable memory.
fn capped(mib: usize, sql: &str) -> Run {
    let folder = table();
    folder.write("where.sql", sql);
    let setup = format!("export RAYON_NUM_THREADS=2; ulimit -d {}", mib << 10);
    folder.run_after(&setup, &["prune", "t.parquet", "--json", "--where-file", "where.sql"])
}

#[test]
fn too_long_a_chain_is_refused_in_little_memory() {
    capped(64, &format!("{}flag", "flag OR ".repeat(1_100_000)))
        .expect(2, "terms in the predicate is 1000001, past the limit");
}

#[test]
fn a_long_list_takes_little_memory() {
    // The stack of the parser's thread counts too, and takes 80 MiB.
    let keys: String = (3..400_000).map(|key| format!("{key},")).collect();
    assert_eq!(capped(160, &format!("n IN ({keys}2)")).expect(0, "").each("keep"), json!([[1]]));
}
