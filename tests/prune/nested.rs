//! Random maps and lists of structs, and no lost row by a plain evaluation in which a missing key is null.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::builder::{Int64Builder, ListBuilder, MapBuilder, StringBuilder, StructBuilder};
use arrow_schema::{DataType, Field};
use parquet::file::properties::WriterProperties;
use pqskip::predicate::{Column, Comparison, Predicate, ScalarList};
use pqskip::prune::{Reason, Request};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::host::not;
use crate::written::{run, write};

const ROWS: usize = 60;

struct Row {
    attributes: Option<Vec<(String, Option<i64>)>>,
    skus: Option<Vec<Option<i64>>>,
}

fn key(rng: &mut StdRng) -> String {
    format!("k{}", rng.random_range(0..12))
}

fn value(rng: &mut StdRng) -> i64 {
    rng.random_range(0..40)
}

fn row(rng: &mut StdRng) -> Row {
    let maybe = |rng: &mut StdRng| rng.random_bool(0.8).then(|| value(rng));
    let mut entries: Vec<_> = (0..rng.random_range(0..3)).map(|_| (key(rng), maybe(rng))).collect();
    entries.dedup_by(|a, b| a.0 == b.0);
    let skus = (0..rng.random_range(0..3)).map(|_| maybe(rng)).collect();
    Row { attributes: rng.random_bool(0.8).then_some(entries), skus: rng.random_bool(0.8).then_some(skus) }
}

fn columns(rows: &[Row]) -> [(&'static str, ArrayRef); 2] {
    let mut maps = MapBuilder::new(None, StringBuilder::new(), Int64Builder::new());
    let mut lists = ListBuilder::new(StructBuilder::from_fields(vec![Field::new("sku", DataType::Int64, true)], 0));
    for row in rows {
        for (key, value) in row.attributes.iter().flatten() {
            maps.keys().append_value(key);
            maps.values().append_option(*value);
        }
        maps.append(row.attributes.is_some()).unwrap();
        for &sku in row.skus.iter().flatten() {
            lists.values().field_builder::<Int64Builder>(0).unwrap().append_option(sku);
            lists.values().append(true);
        }
        lists.append(row.skus.is_some());
    }
    [("attributes", Arc::new(maps.finish())), ("items", Arc::new(lists.finish()))]
}

type Truth = Box<dyn Fn(&Row) -> Option<bool>>;

fn test(rng: &mut StdRng) -> (Predicate, Truth) {
    let (name, a, b) = (key(rng), value(rng), value(rng));
    let (entry, skus) = (Column::from("attributes").map_value(&*name).unwrap(), Column::new(["items", "sku"]).unwrap());
    let has_key = Predicate::map_has_key("attributes", &*name);
    let look_up =
        move |row: &Row| Some(row.attributes.as_ref()?.iter().find(|(key, _)| *key == name).map(|entry| entry.1));
    let of_entry = |holds: fn(i64, i64, i64) -> bool| -> Truth {
        let look_up = look_up.clone();
        Box::new(move |row| Some(holds(look_up(row)???, a, b)))
    };
    match rng.random_range(0..7) {
        0 => (Predicate::compare(entry, Comparison::Equal, a), of_entry(|value, a, _| value == a)),
        1 => (Predicate::compare(entry, Comparison::Greater, a), of_entry(|value, a, _| value > a)),
        2 => (Predicate::between(entry, a, b), of_entry(|value, a, b| (a..=b).contains(&value))),
        3 => (Predicate::is_null(entry), Box::new(move |row| Some(look_up(row).flatten().flatten().is_none()))),
        4 => (has_key, Box::new(move |row| Some(look_up(row)?.is_some()))),
        5 => (Predicate::list_contains(skus, a), Box::new(move |row| Some(row.skus.as_ref()?.contains(&Some(a))))),
        _ => (
            Predicate::list_overlaps(skus, ScalarList::new([a, b]).unwrap()),
            Box::new(move |row| Some(row.skus.as_ref()?.iter().any(|&sku| sku == Some(a) || sku == Some(b)))),
        ),
    }
}

fn expression(depth: u32, rng: &mut StdRng) -> (Predicate, Truth) {
    if depth == 0 {
        return test(rng);
    }
    let ((left, is_left), (right, is_right)) = (expression(depth - 1, rng), expression(0, rng));
    match rng.random_range(0..3) {
        0 => (not(left), Box::new(move |row| is_left(row).map(|truth| !truth))),
        choice => {
            // The value that decides an OR, or an AND.
            let decides = choice == 1;
            let joined = if decides { Predicate::or([left, right]) } else { Predicate::and([left, right]) };
            let truth = move |row: &Row| match [is_left(row), is_right(row)] {
                both if both.contains(&Some(decides)) => Some(decides),
                both => (!both.contains(&None)).then_some(!decides),
            };
            (joined.unwrap(), Box::new(truth))
        }
    }
}

#[test]
fn no_row_of_nested_data_is_lost() {
    let mut reasons = HashMap::<Reason, usize>::new();
    for seed in 0..12 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let rows: Vec<_> = (0..ROWS).map(|_| row(rng)).collect();
        let properties = WriterProperties::builder().set_max_row_group_row_count(Some(6)).set_write_batch_size(1);
        let properties = properties.set_data_page_row_count_limit(2).set_bloom_filter_max_ndv(20);
        let file = write(columns(&rows), properties.set_bloom_filter_enabled(seed % 2 == 0));
        for case in 0..150 {
            let (predicate, truth) = expression(case % 3, rng);
            let (verdicts, _) = run(&file, &Request::new(&predicate));
            for (number, row) in rows.iter().enumerate() {
                let (verdict, matches) = (&verdicts.row_groups()[number / 6], truth(row) == Some(true));
                let is_kept = verdict.rows().contains(number as u64);
                assert!(is_kept || !matches, "seed {seed}, case {case}: row {number} is lost");
                assert!(matches || !(is_kept && verdict.every_row_matches()), "seed {seed}, case {case}: row {number}");
            }
            verdicts.row_groups().iter().for_each(|verdict| *reasons.entry(verdict.reason()).or_default() += 1);
        }
    }
    assert!([Reason::Statistics, Reason::Filter, Reason::PageIndex].iter().all(|reason| reasons[reason] > 100));
}
