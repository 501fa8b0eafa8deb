//! A request's scope and evidence decide what is read.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use pqskip::predicate::{Column, Comparison, Predicate, ScalarList};
use pqskip::prune::{self, EvidenceKind, Reason, Request, Verdict};
use pqskip::rows::RowSet;
use pqskip::{Bytes, ErrorKind};

use crate::host::{Arrival, costing, drive, eq, footer, x_is};
use crate::written::{bytes_in, longs, run, write, write_batch};

const GROUPS: i64 = 8;
const ROWS: i64 = 30_000;

fn with_filters(rate: f64) -> WriterPropertiesBuilder {
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(ROWS as usize));
    properties.set_dictionary_enabled(false).set_bloom_filter_max_ndv(ROWS as u64).set_bloom_filter_fpp(rate)
}

/// Even numbers, spread so that every page's bounds hold nearly all of them.
fn scattered(row: i64) -> i64 {
    row * 7919 % (GROUPS * ROWS) * 2
}

fn scattered_file(rate: f64) -> Bytes {
    write([("x", longs((0..GROUPS * ROWS).map(scattered)))], with_filters(rate))
}

fn by_filters(predicate: &Predicate) -> Request {
    Request::new(predicate).evidence([EvidenceKind::Statistics, EvidenceKind::BloomFilters])
}

#[test]
fn splits_share_the_row_groups_and_the_reads_out() {
    let file = scattered_file(0.001);
    let request = by_filters(&eq(scattered(5 * ROWS + 17)));
    let (whole, whole_reads) = run(&file, &request);
    assert_eq!(whole.kept().collect::<Vec<_>>(), [5]);

    for splits in [1, 3, 4, 100] {
        let (size, mut covered, mut reads) = ((file.len() as u64).div_ceil(splits), Vec::new(), Vec::new());
        for split in 0..splits {
            let (verdicts, ranges) = run(&file, &request.clone().split(split * size..(split + 1) * size));
            covered
                .extend(verdicts.row_groups().iter().filter(|verdict| verdict.reason() != Reason::OutOfScope).cloned());
            reads.extend(ranges);
        }
        assert_eq!((&covered[..], &reads), (whole.row_groups(), &whole_reads));
    }
}

#[test]
fn nothing_is_read_outside_the_scope() {
    let file = scattered_file(0.001);
    let (footer, request) = (footer(&file), by_filters(&eq(scattered(5 * ROWS + 17))));
    let filter_of = |group: usize| {
        let chunk = footer.row_group(group).unwrap().chunk(0).unwrap();
        chunk.filter_offset.unwrap() as u64
            ..(chunk.filter_offset.unwrap() + i64::from(chunk.filter_length.unwrap())) as u64
    };
    let first = 5 * ROWS as u64;
    for (scoped, rows) in [
        (request.clone().row_groups([5, 2]), RowSet::from(first..first + ROWS as u64)),
        (
            request.clone().rows(RowSet::from_iter([60_000..60_001, first + 10..first + 20])),
            (first + 10..first + 20).into(),
        ),
    ] {
        let (verdicts, reads) = run(&file, &scoped);
        assert_eq!(verdicts.rows(), rows);
        assert_eq!([0, 2].map(|group| verdicts.row_groups()[group].reason()), [Reason::OutOfScope, Reason::Filter]);
        assert!(reads.iter().all(|read| [2, 5].iter().any(|&group| filter_of(group).contains(&read.offset))));
    }
    let beyond = request.row_groups([GROUPS as usize]).decoder(&footer, &costing(0)).decode();
    assert_eq!(beyond.unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
fn only_the_named_evidence_is_used() {
    let file = write([("x", longs((0..2 * ROWS).map(|row| 2 * row)))], with_filters(0.001));
    let reasons = |kinds: &[EvidenceKind]| {
        let (verdicts, reads) = run(&file, &Request::new(&eq(7)).evidence(kinds.iter().copied()));
        (verdicts.row_groups().iter().map(Verdict::reason).collect::<Vec<_>>(), reads.is_empty())
    };
    assert_eq!(reasons(&[]), (vec![Reason::MayMatch; 2], true));
    assert_eq!(reasons(&[EvidenceKind::Statistics]), (vec![Reason::MayMatch, Reason::Statistics], true));
    assert_eq!(reasons(&[EvidenceKind::PageIndex]), (vec![Reason::MayMatch, Reason::PageIndex], false));
    assert_eq!(reasons(EvidenceKind::ALL), (vec![Reason::Filter, Reason::Statistics], false));
}

#[test]
fn filters_that_cannot_pay_are_only_sampled() {
    let absent = |count: i64| Predicate::is_in("x", ScalarList::new((0..count).map(|key| 94 * key + 1001)).unwrap());
    let poor = scattered_file(0.1);
    let (verdicts, reads) = run(&poor, &by_filters(&absent(5000)));
    let (in_full, all_reads) =
        drive(prune::decoder(&footer(&poor), &absent(5000), None, &costing(0)), &poor, Arrival::AsAsked);
    assert_eq!((verdicts.kept().count(), in_full.unwrap().kept().count()), (8, 8));
    assert!(verdicts.row_groups().iter().all(|verdict| verdict.detail().unwrap().contains("so many keys")));
    assert!(bytes_in(&reads) * 7 < bytes_in(&all_reads.concat()), "{reads:?}");

    let good = scattered_file(1e-9);
    let request = by_filters(&absent(5000));
    assert_eq!(run(&good, &request).0.kept().count(), 0);
    for (file, cost) in [(&poor, 1 << 20), (&good, 1 << 20), (&poor, 4096)] {
        let verdicts = drive(request.decoder(&footer(file), &costing(cost)), file, Arrival::InPieces).0;
        assert_eq!(verdicts.unwrap(), run(file, &request).0);
    }
}

#[test]
fn a_field_id_finds_a_renamed_column() {
    let field = |name: &str, id: &str| {
        Field::new(name, DataType::Int64, false)
            .with_metadata(HashMap::from([("PARQUET:field_id".to_owned(), id.to_owned())]))
    };
    let schema = Arc::new(Schema::new(vec![field("old_name", "7"), field("x", "8")]));
    let with_ids =
        write_batch(&RecordBatch::try_new(schema, vec![longs([1]), longs([2])]).unwrap(), with_filters(0.01));
    let without_ids = write([("x", longs([1]))], with_filters(0.01));
    let reason = |file, id, value: i64| {
        let predicate = Predicate::compare(Column::by_field_id(id), Comparison::Equal, value);
        run(file, &Request::new(&predicate)).0.row_groups()[0].reason()
    };
    assert_eq!([reason(&with_ids, 7, 1), reason(&with_ids, 7, 2)], [Reason::MayMatch, Reason::Statistics]);
    assert_eq!([reason(&with_ids, 9, 2), reason(&without_ids, 7, 2)], [Reason::PredicateNotUsable; 2]);
}

#[test]
fn a_verdict_says_when_every_row_matches() {
    let file = write([("x", longs(0..2 * ROWS))], with_filters(0.01));
    let sure = |predicate: &Predicate| {
        let (verdicts, reads) = run(&file, &Request::new(predicate));
        (verdicts.row_groups().iter().map(Verdict::every_row_matches).collect::<Vec<_>>(), reads.is_empty())
    };
    let (first, second) = (x_is(Comparison::Less, ROWS), x_is(Comparison::GreaterOrEqual, ROWS));
    assert_eq!(sure(&first), (vec![true, false], true));
    assert_eq!(sure(&x_is(Comparison::Less, ROWS + 1)).0, [true, false]);
    assert_eq!(sure(&Predicate::or([first.clone(), second.clone()]).unwrap()).0, [true, true]);
    assert_eq!(sure(&Predicate::and([first.clone(), Predicate::unknown()]).unwrap()).0, [false, false]);

    let either = Predicate::any_reading([first, second]).unwrap();
    for predicate in [either.clone(), either.negate().unwrap()] {
        assert_eq!(sure(&predicate).0, [false, false]);
        assert_eq!(run(&file, &Request::new(&predicate)).0.kept().count(), 2);
    }
}
