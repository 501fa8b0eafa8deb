//! The forms that a clause may take, however long it is, and its names.

use std::sync::Arc;

use arrow_array::{RecordBatch, StructArray};
use arrow_schema::{DataType, Field};
use pqskip::host::filter::find_field;
use pqskip::host::sql::{Clause, Names};

use crate::table::{Table, Warnings, assert_refused, longs, texts};

fn table() -> Table {
    Table::new([("n", longs([Some(1), Some(2), Some(3), None])), ("s", texts(["a\n", "it's", "é, b", "z"]))])
}

#[test]
fn a_clause_may_be_pasted() {
    table().assert_exact(&[
        ("n = 2;", &[1]),
        ("where n = 2 ; -- done", &[1]),
        ("n = 2 /* /* */ AND n = 0 -- */\n", &[1]),
        ("n = 1 -- note\r OR n = 2", &[0, 1]),
        ("s = '--\r' OR n = 2", &[1]),
        ("1 = 1 AND n == 2", &[1]),
        ("n=-1 OR n<+2", &[0]),
    ]);
}

#[test]
fn duckdb_s_spellings_prune() {
    table().assert_exact(&[
        (r"s = E'a\n'", &[0]),
        ("s = $$it's$$", &[1]),
        ("n < 1_0 AND n IN (2, 3,)", &[1, 2]),
        ("n ISNULL", &[3]),
        ("n NOTNULL AND n NOT NULL", &[0, 1, 2]),
        ("n IN [1, NULL] OR n = ANY([3])", &[0, 2]),
        ("s ^@ 'it' OR s ~~ 'z%'", &[1, 3]),
        ("n IS DISTINCT FROM 1 AND s < 'j'", &[1]),
        ("(n > 1) IS TRUE", &[1, 2]),
    ]);
    table().assert_matches(&[("(n > 1) IS NOT TRUE", &[0, 3]), ("n NOT IN [1, NULL]", &[1, 2]), ("NOT NULL", &[])]);
}

#[test]
fn duckdb_s_other_syntax_leaves_the_rest_to_prune() {
    for other in [
        "len(list_filter([1], lambda x: x = 1)) > 0",
        "len(list_filter([1], x -> x = 1)) > 0",
        "list_reduce([1], (a, b) -> a + b) > 0",
        "len([x + 1 FOR x IN [1, 2] IF x > 1]) > 0",
        "s -> 'a' = '1'",
        "s ->> '$.a' = '1'",
        r"s = E'\u00e9'",
        "n // 2 = 1",
        "n ** 2 = 4",
        "n! = 2",
        "s GLOB 'a*'",
        "s[1:2] = 'a'",
        "s.lower() = 'a'",
        "{'a': n}.a = 1",
        "MAP {'a': 1}['a'] = n",
        "[1] <-> [2] > 0",
        "[1] @> [1]",
        "@n = 1",
        "n::VARCHAR COLLATE NOCASE = '1'",
        "TRY_CAST(s AS INTEGER[]) IS NULL",
        "now() - INTERVAL 1 DAY > TIMESTAMP 'epoch'",
        "COLUMNS(*) IS NOT NULL",
        "n IN (FROM range(3))",
        "CASE WHEN n = 1 OR n = 2 THEN true END",
        "struct_pack(a := n).a = 1",
    ] {
        let (kept, warnings) =
            table().prune(&format!("n = 2 AND {other} OR n = 3")).unwrap_or_else(|e| panic!("{other}: {e}"));
        assert!(kept == [1, 2] && warnings.len() == 1 && warnings[0].contains("cannot prune"), "{other}: {warnings:?}");
        assert_refused(table().filter(other), "cannot be evaluated exactly");
    }
}

#[test]
fn rows_are_keys_of_several_columns() {
    let table = table();
    table.assert_exact(&[
        ("(n, s) IN ((1, 'z'), (2, 'it''s'), (3, 'é, b'))", &[1, 2]),
        ("(s, n) = ('z', NULL)", &[3]),
        ("(n, s) IN ((2.5, 'it''s'))", &[]),
    ]);
    table.assert_matches(&[("(n, s) NOT IN ((2, 'it''s'), (1, 'z'))", &[0, 2, 3])]);
    assert_refused(table.prune("(n, s) IN ((1, 'a', 2))"), "needs 2 values");
    assert_refused(table.prune("(n, s) IN ((1, 'a'), (2))"), "not as wide");
}

/// Wherever the pieces and batches of a long clause end, it means what a short one would.
#[test]
fn long_clauses_keep_their_meaning() {
    let table = table();
    for padding in 0..4 {
        let long = |start: &str, each: &str, end: &str| {
            format!("{}{start}{}{end}", " ".repeat(padding * 3), each.repeat(1200 + padding))
        };
        table.assert_exact(&[
            (&long("n IN (1, ", "-7, 1e1, '8', /* , */ ", "3)"), &[0, 2]),
            (&long("s IN ['z', ", "'é, b, ', $$, '$$, -- ,\n", "'é, b']"), &[2, 3]),
            (&long("(n, s) IN ((2, 'it''s'), ", "(1, 'z'), ", "(3, 'é, b'))"), &[1, 2]),
            (&long("n = 1 OR ", "n = 2 AND s = 'z' OR ", "n = 3"), &[0, 2]),
            (&long("n = 1 OR ", "n BETWEEN 2 AND 3 AND ", "n = 3"), &[0, 2]),
            (&long("NOT n = 1 AND ", "n BETWEEN 1 AND 2 AND ", "n > 0 OR n = 3"), &[1, 2]),
            (&long("s < 'j' AND NOT (", "n = 1 OR ", "n = 3)"), &[1]),
        ]);
    }
    let in_case = format!("n = 2 AND CASE WHEN {}n = 1 THEN true END", "n = 7 OR ".repeat(2000));
    assert_eq!(table.prune(&in_case).unwrap().0, [1]);
    assert_refused(table.prune(&format!("{}n = 1 n", "n = 7 OR\n ".repeat(5000))), "Line: 5001, Column: 8");
    assert_refused(table.prune(&format!("{}s = 'open", "n = 7 OR ".repeat(5000))), "Line: 1, Column: 45005");
}

#[test]
fn partitions_are_names_too() {
    let (footer, clause) = (table().footer(), Clause::parse("DAY = 3 AND n = 2 AND abs(hour) = 1").unwrap());
    let folders = Names::default().with_partitions(["day"]);
    assert!(clause.uses("Day") && clause.uses("n") && !clause.uses("s"));
    assert!(!clause.resolves(&folders) && clause.partition_predicate(&folders).is_ok());
    assert_refused(
        clause.predicate(&folders, &Warnings::default()),
        "no file has a column n; the nearest names are: day",
    );
    let both = Names::of([footer.schema()]).with_partitions(["day"]);
    assert!(clause.resolves(&both) && both.is_stored("N") && !both.is_stored("day"));
}

#[test]
fn many_names_may_differ_only_in_case() {
    let spelling = |bits: u32| (0..14).map(|place| if bits >> place & 1 == 0 { 'a' } else { 'A' }).collect::<String>();
    let columns = (1..3000).map(|bits| (spelling(bits), longs([i64::from(bits)])));
    let table = Table::in_groups_of(1, RecordBatch::try_from_iter(columns).unwrap());
    table.assert_exact(&[(&format!("{} = 5", spelling(5)), &[0]), (&format!("{} = 5", spelling(6)), &[])]);
    let ambiguous = table.prune(&format!("{} = 5", spelling(0))).unwrap_err().to_string();
    assert!(ambiguous.ends_with("spell it exactly") && ambiguous.len() < 200, "{ambiguous}");
}

#[test]
fn a_long_name_is_abridged_among_the_nearest() {
    let inner = Arc::new(Field::new("leaf", DataType::Int64, true));
    let table = Table::new([(&"x".repeat(50_000), Arc::new(StructArray::from(vec![(inner, longs([1]))])))]);
    let unknown = table.prune("leaf = 1").unwrap_err().to_string();
    assert!(unknown.ends_with("xx.leaf") && unknown.len() < 200, "{unknown}");
}

#[test]
fn an_option_names_a_field_as_sql_does() {
    let schema = Table::new([("Id", longs([1])), ("a b", longs([1]))]).batch.schema();
    assert_eq!(["id", "a b", "\"a b\""].map(|name| find_field(&schema, name)), [Ok(0), Ok(1), Ok(1)]);
    assert_refused(find_field(&schema, "\"id\""), "the nearest names are: Id");
}
