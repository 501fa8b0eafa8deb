//! The split-block bloom filter, through the C ABI, beside its peers. `benches/run` runs this and reports it.
//!
//! An iteration is one batch. Batches come in turn from a pool that is too large for the branch predictor to learn,
//! and that touches the whole of the filter.

#![allow(unsafe_code)]

mod arrow_cpp;
mod ours;
mod peers;
mod workload;

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use pqskip::sbbf::Kernel;

use crate::arrow_cpp::ArrowCpp;
use crate::ours::{OneByOne, Ours};
use crate::peers::{LoadsAlone, Parquet, SbbfRs};
use crate::workload::{BATCH, Batch, Kind, Workload, nearly_full};

const SIZES: [(&str, usize); 3] = [("32KiB", 32 << 10), ("1MiB", 1 << 20), ("128MiB", 128 << 20)];

/// The libraries take turns, so that a slow spell of the machine falls on all of them.
const ROUNDS: usize = 5;

/// One library's filter, used in the fastest way that its API allows.
trait Filter {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]);

    fn insert(&mut self, _: Batch<'_>) {
        unimplemented!("no row inserts with this");
    }

    /// Whether `check` gives a filter's answers.
    fn is_real(&self) -> bool {
        true
    }
}

/// A name, and how to make that filter from a bitset.
type Contender = (&'static str, fn(&[u8]) -> Box<dyn Filter>);

const OURS: Contender = ("pqskip", |bitset| Box::new(Ours::new(bitset)));
const OURS_ONE_BY_ONE: Contender = ("pqskip", |bitset| Box::new(OneByOne(Ours::new(bitset))));
const OURS_IN_PLACE: Contender = ("pqskip", |bitset| Box::new(Ours::in_place(bitset)));
const SBBF_RS: Contender = ("sbbf-rs", |bitset| Box::new(SbbfRs::<false>::new(bitset)));
const SBBF_RS_INLINED: Contender = ("sbbf-rs-inlined", |bitset| Box::new(SbbfRs::<true>::new(bitset)));
const PARQUET: Contender = ("parquet", |bitset| Box::new(Parquet::new(bitset)));
const ARROW_CPP: Contender = ("arrow-cpp", |bitset| Box::new(ArrowCpp::new(bitset)));
const LOADS_ALONE: Contender = ("loads-alone", |bitset| Box::new(LoadsAlone::new(bitset)));

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Check,
    Insert,
}

const ROWS: [(&str, Work, Kind, &[Contender]); 12] = [
    ("check_i64", Work::Check, Kind::I64, &[OURS, SBBF_RS, SBBF_RS_INLINED, PARQUET, ARROW_CPP]),
    ("insert_i64", Work::Insert, Kind::I64, &[OURS, SBBF_RS, SBBF_RS_INLINED, PARQUET, ARROW_CPP]),
    ("check_i32", Work::Check, Kind::I32, &[OURS, SBBF_RS, SBBF_RS_INLINED, PARQUET, ARROW_CPP]),
    ("insert_i32", Work::Insert, Kind::I32, &[OURS, SBBF_RS, SBBF_RS_INLINED, PARQUET, ARROW_CPP]),
    ("check_hashes", Work::Check, Kind::Hashes, &[OURS, SBBF_RS, PARQUET, LOADS_ALONE]),
    ("check_in_place", Work::Check, Kind::I64, &[OURS_IN_PLACE, SBBF_RS, SBBF_RS_INLINED]),
    ("check_strings", Work::Check, Kind::Strings(8, 64), &[OURS, SBBF_RS, PARQUET]),
    ("insert_strings", Work::Insert, Kind::Strings(8, 64), &[OURS, SBBF_RS, PARQUET]),
    ("check_strings_of_16", Work::Check, Kind::Strings(16, 16), &[OURS, SBBF_RS, PARQUET]),
    ("check_strings_of_36", Work::Check, Kind::Strings(36, 36), &[OURS, SBBF_RS, PARQUET]),
    ("check_long_strings", Work::Check, Kind::Strings(128, 256), &[OURS, SBBF_RS, PARQUET]),
    ("check_one", Work::Check, Kind::I64, &[OURS_ONE_BY_ONE, SBBF_RS, SBBF_RS_INLINED]),
];

/// Makes a contender's filter, and sees that it does the work before it is timed.
fn prepare((name, make): Contender, work: Work, workload: &Workload) -> Box<dyn Filter> {
    let (mut filter, mut bitmap) = (make(workload.bitset()), [0; BATCH / 8]);
    filter.check(workload.batch(0), &mut bitmap);
    assert!(!filter.is_real() || bitmap == workload.first_answers(), "{name} gives other answers");
    if work == Work::Insert {
        filter.insert(workload.batch(0));
        filter.check(workload.batch(0), &mut bitmap);
        assert!(bitmap == [0xff; BATCH / 8], "{name} loses values");
    }
    filter
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(30))
        .measurement_time(Duration::from_millis(90))
        .sample_size(10)
        .nresamples(2_000)
        .configure_from_args();
    println!("kernel: {}", Kernel::active().unwrap());
    let has_arrow_cpp = arrow_cpp::is_built();
    // All is lazy, so that a run of some rows does not set up the others.
    let filters = SIZES.map(|(label, size)| (label, LazyCell::new(move || nearly_full(size))));

    for (row, work, kind, contenders) in ROWS {
        let mut group = criterion.benchmark_group(row);
        group.throughput(Throughput::Elements(BATCH as u64)).sampling_mode(SamplingMode::Flat);
        for (label, nearly_full) in &filters {
            let workload = LazyCell::new(|| Workload::new(kind, nearly_full));
            let contenders = contenders.iter().filter(|(name, _)| has_arrow_cpp || *name != ARROW_CPP.0);
            let mut contenders: Vec<_> = contenders.map(|&contender| (contender, None, 0..)).collect();
            for round in 1..=ROUNDS {
                for (contender, filter, turns) in &mut contenders {
                    group.bench_function(BenchmarkId::new(contender.0, format!("{label} #{round}")), |bencher| {
                        let filter = filter.get_or_insert_with(|| prepare(*contender, work, &workload));
                        let mut bitmap = [0; BATCH / 8];
                        bencher.iter(|| {
                            let batch = workload.batch(turns.next().unwrap());
                            match work {
                                Work::Check => filter.check(batch, black_box(&mut bitmap)),
                                Work::Insert => filter.insert(batch),
                            }
                        });
                    });
                }
            }
        }
    }
    criterion.final_summary();
}
