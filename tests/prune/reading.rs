//! A prune reads little, and keeps whatever it could not read.

use pqskip::Bytes;
use pqskip::predicate::{Comparison, Predicate, ScalarList};
use pqskip::prune::{self, Reason, Verdict};
use pqskip::push::ReadOptions;
use pqskip::values::PhysicalType;

use crate::crafted::{Chunk, Element, File, filter, long, x};
use crate::host::{Arrival, bytes_of, costing, drive, eq, footer};

const BITSET_BYTES: u64 = 64 << 10;
const HEADER_BYTES: u64 = 17;

/// It holds `low` and `low + 100`.
fn chunk(low: i64) -> Chunk {
    Chunk::from(long(low), long(low + 100)).filter(filter(BITSET_BYTES as usize, [long(low), long(low + 100)]))
}

/// The length of each range of each round.
fn reads(file: &File, predicate: &Predicate, options: ReadOptions) -> Vec<Vec<u64>> {
    let file = file.bytes();
    let (_, rounds) = drive(prune::decoder(&footer(&file), predicate, None, &options), &file, Arrival::AsAsked);
    rounds.iter().map(|round| round.iter().map(|range| range.length).collect()).collect()
}

#[test]
fn a_header_and_its_block_come_in_one_round_and_only_for_row_groups_in_doubt() {
    let file = File::of(x(), [chunk(0), chunk(1000), chunk(10)]);
    assert_eq!(reads(&file, &eq(50), costing(0)), [[HEADER_BYTES, 32, HEADER_BYTES, 32]]);
    assert!(reads(&file, &eq(500), costing(0)).is_empty());
}

#[test]
fn without_a_length_the_header_comes_first() {
    assert_eq!(reads(&File::of(x(), [chunk(0).without_filter_length()]), &eq(50), costing(0)), [[20], [32]]);
}

#[test]
fn only_values_within_the_bounds_are_probed() {
    let list = Predicate::is_in("x", ScalarList::new((0..100_000).map(|value| value * 1000 + 50)).unwrap());
    assert_eq!(reads(&File::of(x(), [chunk(0)]), &list, costing(0)), [[HEADER_BYTES, 32]]);
}

#[test]
fn a_filter_is_read_whole_where_that_is_cheaper() {
    let (file, whole) = (File::of(x(), [chunk(0), chunk(10)]), HEADER_BYTES + BITSET_BYTES);
    assert_eq!(reads(&file, &eq(50), costing(1 << 20)), [[2 * whole]]);
    let list = Predicate::is_in("x", ScalarList::new(101..110).unwrap());
    assert_eq!(reads(&file, &list, costing(8 << 10)), [[whole]]);
}

#[test]
fn no_filter_is_read_that_cannot_change_the_verdict() {
    let file = File::new(2, [x(), Element::leaf("y", PhysicalType::Int64)]).row_group(10, [chunk(0), Chunk::default()]);
    let either = Predicate::or([eq(50), Predicate::compare("y", Comparison::Equal, 1)]).unwrap();
    assert!(reads(&file, &either, costing(0)).is_empty());
}

#[test]
fn a_failed_or_short_read_keeps_what_rested_on_it() {
    let file = File::of(x(), [chunk(0), chunk(10)]).bytes();
    for spoiled in 0..4 {
        for is_short in [false, true] {
            let mut reads = 0..;
            let verdicts = prune::decoder(&footer(&file), &eq(50), None, &costing(0)).run(|range| match reads.next() {
                Some(read) if read != spoiled => Ok(bytes_of(&file, range)),
                _ if is_short => Ok(Bytes::from(vec![0; range.length as usize - 1])),
                _ => Err("the disk is gone"),
            });
            let verdicts = verdicts.unwrap();
            let mut expected = [Reason::Filter; 2];
            expected[spoiled / 2] = Reason::ReadFailed;
            assert_eq!(verdicts.row_groups().iter().map(Verdict::reason).collect::<Vec<_>>(), expected);
            assert_eq!(verdicts.warnings().len(), 1);
        }
    }
}
