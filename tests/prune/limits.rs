//! Inputs at the limits work on a small stack, and those past them are refused by name.

use pqskip::ErrorKind::LimitExceeded;
use pqskip::footer::Footer;
use pqskip::limits::{MAX_PREDICATE_DEPTH, MAX_SCHEMA_DEPTH};
use pqskip::predicate::{Column, Comparison, Predicate, Scalar, ScalarList};
use pqskip::prune;

use crate::crafted::{Chunk, Element, File, Thrift, fields, long, x};
use crate::host::{Arrival, assert_kept, costing, drive, eq, footer};

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

fn one_and_two() -> File {
    File::of(x(), [Chunk::holding([long(1)]), Chunk::holding([long(2)])])
}

#[test]
fn a_schema_may_nest_to_the_limit() {
    on_a_small_stack(|| {
        let nested = |depth: usize| {
            let elements = std::iter::repeat_n(Element::group("x", 1), depth - 1).chain([x()]);
            File::new(1, elements).row_group(1, [Chunk::from(long(1), long(1))])
        };
        let depth = MAX_SCHEMA_DEPTH as usize;
        let is = |value| Predicate::compare(Column::new(vec!["x"; depth]).unwrap(), Comparison::Equal, value);
        assert_kept(&nested(depth), [(is(1), &[0]), (is(2), &[])]);
        for depth in [depth + 1, 50_000] {
            let error = Footer::from_file(nested(depth).bytes()).unwrap_err();
            assert!(error.kind() == LimitExceeded && error.message().contains("nesting depth"), "{error}");
        }
    });
}

#[test]
fn deep_unknown_fields_are_refused() {
    let file = one_and_two().with(99, (0..500).fold(Thrift::I32(0), |inner, _| fields([(1, inner)]))).bytes();
    on_a_small_stack(|| assert!(Footer::from_file(file).is_err()));
}

#[test]
fn a_predicate_may_nest_to_the_limit() {
    on_a_small_stack(|| {
        let deeper = |inner, level: u64| match level % 2 {
            0 => Predicate::and([inner, eq(1)]),
            _ => Predicate::or([inner, eq(3)]),
        };
        let deepest = (1..MAX_PREDICATE_DEPTH).try_fold(eq(1), deeper).unwrap();
        assert_kept(&one_and_two(), [(deepest.clone(), &[0])]);
        assert_eq!(deeper(deepest, MAX_PREDICATE_DEPTH).unwrap_err().kind(), LimitExceeded);
    });
}

#[test]
fn a_chain_adds_no_depth() {
    on_a_small_stack(|| {
        let chain = (3..50_000).try_fold(eq(2), |chain, value| Predicate::or([chain, eq(value)])).unwrap();
        let file = File::of(x(), [Chunk::from(long(1), long(1)), Chunk::from(long(2), long(2))]);
        assert_kept(&file, [(chain, &[1])]);
    });
}

#[test]
fn shared_nodes_count_for_each_use() {
    let doubled = (0..64).try_fold(eq(1), |half, _| Predicate::and([half.clone(), half]));
    assert!(doubled.unwrap_err().message().contains("nodes"));
}

#[test]
fn a_number_has_a_limit_on_its_digits() {
    for text in ["9".repeat(1001), "1e1001".into(), "1e-2147483648".into()] {
        assert_eq!(Scalar::number(&text).unwrap_err().kind(), LimitExceeded);
    }
}

/// With work for each value in each row group, this would take minutes.
#[test]
fn a_long_list_meets_many_row_groups() {
    let file = File::of(x(), (0..5_000).map(|group| Chunk::from(long(group * 10), long(group * 10 + 5)))).bytes();
    let list = Predicate::is_in("x", ScalarList::new((0..200_000).map(|value| value * 20)).unwrap());
    let verdicts = drive(prune::decoder(&footer(&file), &list, None, &costing(0)), &file, Arrival::AsAsked).0.unwrap();
    assert!(verdicts.kept().eq((0..5_000).step_by(2)));
}
