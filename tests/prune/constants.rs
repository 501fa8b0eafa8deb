//! Values that a whole file has: from its folders, from its host, or because it lacks a column.

use parquet::file::properties::WriterProperties;
use pqskip::predicate::Comparison::{Equal, Greater, GreaterOrEqual, Less, NotEqual};
use pqskip::predicate::{Column, Comparison, Constants, Predicate, Scalar, ScalarList};
use pqskip::prune::{Reason, Request};
use pqskip::values::TimeUnit;

use crate::host::{eq, not};
use crate::written::{longs, run, write};

/// 2026-01-03.
const DAY: i32 = 20_456;

fn c(op: Comparison, value: impl Into<Scalar>) -> Predicate {
    Predicate::compare("c", op, value)
}

/// A quoted number, as SQL has it.
fn quoted(text: &str) -> Scalar {
    Scalar::untyped([Scalar::string(text), Scalar::number(text).unwrap()])
}

/// The reason for a file whose `x` is 1 and 2, and whether every row matches.
fn verdict(constants: &Constants, predicate: &Predicate) -> (Reason, bool) {
    let file = write([("x", longs([1, 2]))], WriterProperties::builder());
    let (verdicts, _) = run(&file, &Request::new(predicate).constants(constants.clone()));
    (verdicts.row_groups()[0].reason(), verdicts.row_groups()[0].every_row_matches())
}

#[test]
fn a_folders_value_keeps_for_each_type_that_it_could_have() {
    let noon = Scalar::timestamp(i64::from(DAY) * 86_400 + 43_200, TimeUnit::Seconds);
    let cases = [
        ("10", c(GreaterOrEqual, quoted("9")), true),
        ("10", c(Less, quoted("9")), true),
        ("10", c(Equal, quoted("9")), false),
        ("10", c(Greater, 9), true),
        ("10", c(Greater, 10), false),
        ("03", c(Equal, 3), true),
        ("03", c(Equal, "03"), true),
        ("03", Predicate::like("c", "3", None), true),
        ("03", c(Equal, "4"), false),
        ("1.50", c(Equal, 1.5), true),
        ("1e3", c(Equal, 1000), true),
        ("-5", c(Greater, 0), false),
        ("NaN", c(Greater, 1e300), true),
        ("TRUE", c(Equal, true), true),
        ("TRUE", c(Equal, false), false),
        ("eu", c(Equal, "eu"), true),
        ("eu", c(NotEqual, "eu"), false),
        ("eu", c(Equal, 3), true),
        ("eu", Predicate::starts_with("c", "us"), false),
        ("eu", Predicate::is_not_in("c", ScalarList::new(["eu", "us"]).unwrap()), false),
        ("a%2Fb%20c", c(Equal, "a/b c"), true),
        ("a=b", c(Equal, "a=b"), true),
        ("2026-01-03", c(Equal, Scalar::date(DAY)), true),
        ("2026-1-3", c(Equal, Scalar::date(DAY)), true),
        ("2026-1-3", c(Equal, "2026-01-03"), true),
        ("2026-01-03", c(Greater, Scalar::date(DAY)), false),
        ("2026-01-03", c(Greater, noon.clone()), false),
        ("2026-01-03 12%3A00%3A00", c(Equal, noon.clone()), true),
        ("2026-01-03T12:00:01", c(Equal, noon.clone()), false),
        ("2026-01-03 13:00+01", c(Equal, noon), true),
        ("__HIVE_DEFAULT_PARTITION__", Predicate::is_null("c"), true),
        ("__HIVE_DEFAULT_PARTITION__", c(NotEqual, 1), false),
        ("NULL", Predicate::is_null("c"), true),
        ("NULL", c(Equal, "NULL"), true),
        ("NULL", c(Equal, "eu"), false),
        ("", c(Equal, ""), true),
        ("eu", Predicate::is_null("c"), false),
    ];
    for (case, (value, predicate, is_kept)) in cases.into_iter().enumerate() {
        let constants = Constants::from_path(format!("s3://bucket/logs/c={value}/part-0.parquet"));
        assert_eq!(constants.may_match(&predicate), is_kept, "case {case}: {value}");
        let expected = if is_kept { Reason::MayMatch } else { Reason::Constants };
        assert_eq!(verdict(&constants, &predicate).0, expected, "case {case}: {value}");
    }
}

#[test]
fn only_folders_give_values() {
    let constants = Constants::from_path("t/=1/a%20b=1/plain/C=2/c=3/d=4.parquet");
    assert!(constants.folders().eq([("a b", &b"1"[..]), ("C", b"2"), ("c", b"3")]));
    assert_eq!([2, 3, 4].map(|value| constants.may_match(&c(Equal, value))), [true, true, false]);
}

#[test]
fn a_column_in_both_the_folder_and_the_file_keeps_for_either() {
    let constants = Constants::from_path("t/x=130/a.parquet");
    assert_eq!(verdict(&constants, &eq(130)), (Reason::MayMatch, false));
    assert!(verdict(&constants, &eq(2)).0.keeps());
    assert_eq!(verdict(&constants, &eq(3)).0, Reason::Statistics);
    assert!(!verdict(&constants, &Predicate::compare("x", Less, 3)).1, "engines that read the folder match no row");
    assert!(verdict(&Constants::from_path("t/x=0.5/a.parquet"), &eq(Scalar::number("0.5").unwrap())).0.keeps());
}

#[test]
fn a_hosts_constant_overrules_the_file() {
    let mut constants = Constants::from_path("t/x=1/a.parquet");
    constants.set("x", 130);
    assert_eq!(verdict(&constants, &eq(130)), (Reason::MayMatch, true));
    assert_eq!(verdict(&constants, &eq(1)).0, Reason::Constants);
    constants.set("c", Scalar::number("12.345").unwrap());
    assert_eq!([12, 13].map(|value| constants.may_match(&c(Greater, value))), [true, false]);
}

#[test]
fn a_missing_column_is_null_only_if_the_host_says_so_and_no_engine_finds_it() {
    assert_eq!(verdict(&Constants::default(), &c(Equal, 1)).0, Reason::PredicateNotUsable);
    let mut constants = Constants::default();
    ["c", "x", "s"].into_iter().for_each(|name| constants.set_if_missing(name, Scalar::NULL));
    let in_struct = Predicate::compare(Column::new(["s", "a"]).unwrap(), Equal, 1);
    for predicate in [c(Equal, 1), not(c(Equal, 1)), in_struct, Predicate::list_contains("c", 1)] {
        assert_eq!(verdict(&constants, &predicate).0, Reason::Constants);
        assert!(constants.may_match(&predicate), "only a schema shows that it is missing");
    }
    assert_eq!(verdict(&constants, &Predicate::is_null("c")), (Reason::MayMatch, true));
    assert!(verdict(&constants, &eq(1)).0.keeps());

    let mut in_upper_case = Constants::default();
    in_upper_case.set_if_missing("X", Scalar::NULL);
    assert!(verdict(&in_upper_case, &Predicate::compare("X", Equal, 1)).0.keeps());

    constants.set_if_missing("c", 5);
    assert_eq!([5, 6].map(|value| verdict(&constants, &c(Equal, value)).0), [Reason::MayMatch, Reason::Constants]);
}
