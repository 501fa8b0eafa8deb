//! Adding a column's tokens to a filter, beside a plain scalar implementation of the same filter.

mod logs;

use std::array;
use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use pqskip::text::{TokenFilter, TokenFilterBuilder};
use pqskip::values::BinaryView;
use xxhash_rust::xxh3::xxh3_128;

use crate::logs::Column;

const ROWS: usize = 50_000;
const RATE: f64 = 0.01;
/// The two sides take turns, so that a slow spell of the machine falls on both.
const ROUNDS: usize = 3;

/// The filter as its format defines it: a table lookup for each byte, a reused buffer, and a hash for each token.
fn scalar_bitset(column: &Column, bits: u64, hashes: u64) -> Vec<u64> {
    let mut words = vec![0_u64; bits as usize / 64];
    let folded: [u8; 256] = array::from_fn(|byte| match byte as u8 {
        byte if byte.is_ascii_alphanumeric() => byte.to_ascii_lowercase(),
        _ => 0,
    });
    let mut token = Vec::new();
    for line in column.lines() {
        for run in line.split(|&byte| folded[byte as usize] == 0).filter(|run| !run.is_empty()) {
            token.clear();
            token.extend(run.iter().map(|&byte| folded[byte as usize]));
            let hash = xxh3_128(&token);
            for i in 0..hashes {
                let bit = ((hash >> 64) as u64).wrapping_add(i.wrapping_mul(hash as u64)) % bits;
                words[bit as usize / 64] |= 1 << (bit % 64);
            }
        }
    }
    words
}

fn view(column: &Column) -> BinaryView<'_> {
    BinaryView::from_offsets32(&column.data, &column.offsets, None).unwrap()
}

fn pqskip_filter(column: &Column, distinct: u64) -> TokenFilter {
    let mut filter = TokenFilter::new(distinct, RATE).unwrap();
    filter.add_view(&view(column)).unwrap();
    filter
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(300))
        .sample_size(10)
        .nresamples(2_000)
        .configure_from_args();
    let mut group = criterion.benchmark_group("add_tokens");
    for (name, unique_ids) in [("repetitive", false), ("ids", true)] {
        let column = Column::generate(ROWS, unique_ids);
        let mut builder = TokenFilterBuilder::new(RATE).unwrap();
        builder.add_view(&view(&column)).unwrap();
        let distinct = builder.distinct_count() as u64;

        // Both sides must do the same work.
        let filter = pqskip_filter(&column, distinct);
        let (bits, hashes) = (filter.num_bits(), filter.num_hashes().into());
        let bitset: Vec<_> = scalar_bitset(&column, bits, hashes).into_iter().flat_map(u64::to_le_bytes).collect();
        let encoded = filter.encode().unwrap();
        assert!(encoded[..encoded.len() - 4].ends_with(&bitset));

        group.throughput(Throughput::Bytes(column.data.len() as u64)).sampling_mode(SamplingMode::Flat);
        for case in (1..=ROUNDS).map(|round| format!("{name} #{round}")) {
            group.bench_function(BenchmarkId::new("pqskip", &case), |b| {
                b.iter(|| pqskip_filter(black_box(&column), distinct))
            });
            group.bench_function(BenchmarkId::new("scalar-rust", &case), |b| {
                b.iter(|| scalar_bitset(black_box(&column), black_box(bits), black_box(hashes)));
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
