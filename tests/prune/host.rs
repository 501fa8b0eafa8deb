//! A host that holds its file in memory, and hands the bytes over in each way that a host may.

use pqskip::Bytes;
use pqskip::footer::Footer;
use pqskip::predicate::{Comparison, Predicate, Scalar};
use pqskip::prune::{self, Reason, Verdict, Verdicts};
use pqskip::push::{Decoder, Range, ReadOptions, Step};

use crate::crafted;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arrival {
    AsAsked,
    /// Only the last range of each step, so that the decoder is asked again in between.
    OneAtATime,
    /// Each range in adjacent pieces, the later one first.
    InPieces,
    LargerThanAsked,
    WholeFileInAdvance,
}

impl Arrival {
    pub(crate) const ALL: [Self; 5] =
        [Self::AsAsked, Self::OneAtATime, Self::InPieces, Self::LargerThanAsked, Self::WholeFileInAdvance];
}

pub(crate) fn range(offset: u64, length: u64) -> Range {
    Range { source: 0, offset, length }
}

pub(crate) fn bytes_of(file: &Bytes, range: Range) -> Bytes {
    file.slice(range.offset as usize..(range.offset + range.length) as usize)
}

pub(crate) fn costing(request_cost: u64) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.request_cost = request_cost;
    options
}

/// The decoder's result, and the ranges that it asked for at each step.
pub(crate) fn drive<T>(
    mut decoder: Decoder<T>,
    file: &Bytes,
    arrival: Arrival,
) -> (pqskip::Result<T>, Vec<Vec<Range>>) {
    let (size, mut steps) = (file.len() as u64, Vec::new());
    let push = |decoder: &mut Decoder<T>, offset, end: u64| {
        let range = range(offset, end - offset);
        decoder.push(range, bytes_of(file, range)).unwrap();
    };
    if let Arrival::WholeFileInAdvance = arrival {
        push(&mut decoder, 0, size);
    }
    loop {
        let ranges = match decoder.decode() {
            Ok(Step::Need(ranges)) => ranges,
            Ok(Step::Ready(output)) => return (Ok(output), steps),
            Ok(Step::Finished) => panic!("finished without a result"),
            Err(error) => return (Err(error), steps),
        };
        for &Range { offset, length, .. } in ranges.iter().rev() {
            let end = offset + length;
            match arrival {
                Arrival::AsAsked => push(&mut decoder, offset, end),
                Arrival::OneAtATime => {
                    push(&mut decoder, offset, end);
                    break;
                }
                Arrival::InPieces => {
                    push(&mut decoder, offset + length / 3, end);
                    push(&mut decoder, offset, offset + length / 3);
                }
                Arrival::LargerThanAsked => push(&mut decoder, offset.saturating_sub(7), size.min(end + 50)),
                Arrival::WholeFileInAdvance => panic!("asked for bytes that it has"),
            }
        }
        steps.push(ranges);
    }
}

pub(crate) fn footer(file: &Bytes) -> Footer {
    Footer::from_file(file.clone()).unwrap()
}

/// The verdicts, once it is shown that they depend on neither the options nor how the bytes arrive.
pub(crate) fn verdicts(file: &Bytes, predicate: &Predicate) -> Verdicts {
    let footer = footer(file);
    let run = |options, arrival| drive(prune::decoder(&footer, predicate, None, &options), file, arrival).0.unwrap();
    let expected = run(ReadOptions::default(), Arrival::AsAsked);
    let mut trickle = costing(0);
    trickle.max_bytes_in_flight = 1;
    for options in [costing(0), costing(u64::MAX), trickle] {
        for arrival in Arrival::ALL {
            assert_eq!(run(options, arrival), expected, "{options:?}, {arrival:?}");
        }
    }
    expected
}

pub(crate) fn kept(file: &Bytes, predicate: &Predicate) -> Vec<usize> {
    verdicts(file, predicate).kept().collect()
}

/// Asserts which row groups of a crafted file are kept for each predicate.
#[track_caller]
pub(crate) fn assert_kept<const N: usize>(file: &crafted::File, cases: [(Predicate, &[usize]); N]) {
    let file = file.bytes();
    for (case, (predicate, expected)) in cases.into_iter().enumerate() {
        assert_eq!(kept(&file, &predicate), expected, "case {case}");
    }
}

pub(crate) fn reasons(file: &crafted::File, predicate: &Predicate) -> Vec<Reason> {
    verdicts(&file.bytes(), predicate).row_groups().iter().map(Verdict::reason).collect()
}

/// `x op value`.
pub(crate) fn x_is(op: Comparison, value: impl Into<Scalar>) -> Predicate {
    Predicate::compare("x", op, value)
}

/// `x = value`.
pub(crate) fn eq(value: impl Into<Scalar>) -> Predicate {
    x_is(Comparison::Equal, value)
}

pub(crate) fn number(text: &str) -> Scalar {
    Scalar::number(text).unwrap()
}

pub(crate) fn not(predicate: Predicate) -> Predicate {
    predicate.negate().unwrap()
}
