//! One file, beside the parquet crate doing the same reads and tests.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use parquet::bloom_filter::Sbbf;
use parquet::data_type::AsBytes;
use parquet::file::metadata::ParquetStatisticsPolicy::{self, SkipAll};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaDataOptions, ParquetMetaDataReader};
use parquet::file::statistics::Statistics;
use pqskip::predicate::{Comparison, Predicate, ScalarList};
use pqskip::push::Range;
use serde_json::Value;

use crate::ROUNDS;
use crate::workloads::{prune_file, prune_through, read_range, workload};

/// The row groups whose chunk of `leaf` the parquet crate `keeps`.
fn peer(
    path: &Path,
    leaf: usize,
    options: Option<ParquetMetaDataOptions>,
    keeps: impl Fn(&File, &ColumnChunkMetaData) -> bool,
) -> Vec<usize> {
    let file = File::open(path).unwrap();
    let metadata = ParquetMetaDataReader::new().with_metadata_options(options).parse_and_finish(&file).unwrap();
    (0..metadata.num_row_groups()).filter(|&group| keeps(&file, metadata.row_group(group).column(leaf))).collect()
}

/// The least that the parquet crate can be told to decode for a predicate on `leaf`.
fn only_statistics_of(leaf: usize) -> Option<ParquetMetaDataOptions> {
    let options = ParquetMetaDataOptions::new().with_encoding_stats_policy(SkipAll).with_size_stats_policy(SkipAll);
    Some(options.with_column_stats_policy(ParquetStatisticsPolicy::skip_except(&[leaf])))
}

/// Times each way to get the kept row groups, once it is seen to give `expected`.
fn compare(criterion: &mut Criterion, row: (&str, &str), expected: &[usize], ways: &[(&str, &dyn Fn() -> Vec<usize>)]) {
    let mut group = criterion.benchmark_group(row.0);
    group.sampling_mode(SamplingMode::Flat);
    for round in 1..=ROUNDS {
        for (name, kept) in ways {
            assert_eq!(kept(), expected, "{name}");
            group.bench_function(BenchmarkId::new(*name, format!("{} #{round}", row.1)), |b| b.iter(kept));
        }
    }
}

pub(crate) fn wide(criterion: &mut Criterion) {
    // Column i holds i, i + 1 and so on, ten to a row group.
    let (path, leaf, value) = (workload("wide.parquet"), 500, 575);
    let in_bounds = |_: &File, chunk: &ColumnChunkMetaData| match chunk.statistics() {
        Some(Statistics::Int64(bounds)) => bounds.min_opt() <= Some(&value) && Some(&value) <= bounds.max_opt(),
        _ => true,
    };
    let ways: [(_, &dyn Fn() -> _); 3] = [
        ("pqskip", &|| prune_file(&path, &Predicate::compare("c500", Comparison::Equal, value))),
        ("parquet", &|| peer(&path, leaf, None, in_bounds)),
        ("parquet-one-column", &|| peer(&path, leaf, only_statistics_of(leaf), in_bounds)),
    ];
    compare(criterion, ("prune_wide", "1000 columns"), &[7], &ways);
}

pub(crate) fn filters(criterion: &mut Criterion) {
    let path = workload("filtered/logs.parquet");
    let needles: Value = serde_json::from_slice(&fs::read(workload("needles.json")).unwrap()).unwrap();

    let trace_id = needles["trace_id"]["value"].as_str().unwrap();
    let ours = || prune_file(&path, &Predicate::compare("trace_id", Comparison::Equal, trace_id));
    let theirs = || probe(&path, 1, &[trace_id]);
    assert!(ours().contains(&(needles["trace_id"]["groups"][0].as_u64().unwrap() as usize)));
    let (kept, ranges) = (theirs(), ranges_read(&path, &Predicate::compare("trace_id", Comparison::Equal, trace_id)));
    let reads_alone = || {
        let file = File::open(&path).unwrap();
        ranges.iter().for_each(|&range| drop(black_box(read_range(&file, range))));
        kept.clone()
    };
    let ways: [(_, &dyn Fn() -> _); 3] = [("pqskip", &ours), ("parquet", &theirs), ("reads-alone", &reads_alone)];
    compare(criterion, ("prune_lookup", "40 filters"), &kept, &ways);

    let ids: Vec<_> = (0..20).map(|index| needles["absent_user_ids"][index].as_i64().unwrap()).collect();
    let ours = || prune_file(&path, &Predicate::is_in("user_id", ScalarList::new(ids.iter().copied()).unwrap()));
    let theirs = || probe(&path, 2, &ids);
    compare(criterion, ("prune_in_20", "40 filters"), &theirs(), &[("pqskip", &ours), ("parquet", &theirs)]);
}

fn ranges_read(path: &Path, predicate: &Predicate) -> Vec<Range> {
    let (file, mut ranges) = (File::open(path).unwrap(), Vec::new());
    prune_through(file.metadata().unwrap().len(), predicate, |range| {
        ranges.push(range);
        read_range(&file, range)
    });
    ranges
}

fn probe(path: &Path, leaf: usize, values: &[impl AsBytes]) -> Vec<usize> {
    peer(path, leaf, only_statistics_of(leaf), |file, chunk| {
        let filter = Sbbf::read_from_column_chunk(chunk, file).unwrap().unwrap();
        values.iter().any(|value| filter.check(value))
    })
}
