//! A quick, seeded run of each fuzz target. `fuzz/run` runs the same targets for longer, under libFuzzer.

mod targets;

use std::panic::catch_unwind;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{
    ArrayRef, BooleanArray, Decimal128Array, Float32Array, ListArray, RecordBatch, StructArray, Time64MicrosecondArray,
};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// Bytes at which the formats' numbers and tags change meaning.
const EDGES: [u8; 8] = [0, 1, 0x0c, 0x19, 0x7f, 0x80, 0xfc, 0xff];

/// A file with what the sample lacks: nesting, nulls and more types.
fn varied_file() -> Vec<u8> {
    let floats: ArrayRef = Arc::new(Float32Array::from(vec![Some(-0.0), None]));
    let columns: [(&str, ArrayRef); 5] = [
        ("list", Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1)]), None]))),
        ("struct", Arc::new(StructArray::try_from(vec![("float", floats)]).unwrap())),
        ("decimal", Arc::new(Decimal128Array::from(vec![-5, 7]).with_precision_and_scale(30, 2).unwrap())),
        ("time", Arc::new(Time64MicrosecondArray::from(vec![1, 2]))),
        ("flag", Arc::new(BooleanArray::from(vec![true, true]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder().set_bloom_filter_enabled(true).set_bloom_filter_max_ndv(2).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn mutate(input: &mut Vec<u8>, random: &mut StdRng) {
    let at = random.random_range(0..=input.len());
    let end = input.len().min(at + random.random_range(1..8));
    match random.random_range(0..8) {
        0 => input.truncate(at),
        1 => drop(input.drain(at..end)),
        2 => drop(input.splice(at..at, input[at..end].to_vec())),
        3 => input.insert(at, random.random()),
        4 => input[at..end].fill(EDGES[random.random_range(0..EDGES.len())]),
        _ => input.get_mut(at).into_iter().for_each(|byte| *byte ^= 1 << random.random_range(0..8)),
    }
}

fn fuzz(name: &str, rounds: usize) {
    let target = targets::target(name);
    let seeds = (target.seeds)(&[include_bytes!("../../samples/logs.parquet").to_vec(), varied_file()]);
    let mut random = StdRng::seed_from_u64(1);
    for round in 0..rounds {
        let mut input = seeds[round % seeds.len()].clone();
        for _ in 0..round / seeds.len() % 4 {
            mutate(&mut input, &mut random);
        }
        assert!(catch_unwind(|| (target.run)(&input)).is_ok(), "{name} fails on {}", hex::encode(&input));
    }
}

macro_rules! quick_runs {
    ($($name:ident: $rounds:literal,)*) => {$(
        #[test]
        fn $name() {
            fuzz(stringify!($name), $rounds);
        }
    )*};
}

quick_runs! {
    filter_header: 10_000,
    token_filter: 10_000,
    footer: 400,
    page_index: 3_000,
    sidecar: 400,
    sidecar_1: 400,
    manifest: 400,
    index_blocks: 200,
    cache: 200,
    like: 1_000,
    regex: 600,
    push_loop: 1_000,
}
