//! `pqskip index` on the log workload, beside the parquet crate decoding the same column alone. Each has one thread.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{ByteArrayType, DataType, Int64Type};
use parquet::file::reader::{FileReader, SerializedFileReader};

/// As the command reads them.
const BATCH_ROWS: usize = 4096;
/// The two sides take turns, so that a slow spell of the machine falls on both.
const ROUNDS: usize = 5;

/// Decodes a column in batches, and counts its rows.
fn decode<T: DataType>(path: &Path, name: &str) -> u64 {
    let file = SerializedFileReader::new(File::open(path).unwrap()).unwrap();
    let columns = file.metadata().file_metadata().schema_descr().columns();
    let leaf = columns.iter().position(|column| column.name() == name).unwrap();
    let (mut levels, mut values, mut rows) = (Vec::new(), Vec::new(), 0);
    for row_group in 0..file.num_row_groups() {
        let column = file.get_row_group(row_group).unwrap().get_column_reader(leaf).unwrap();
        let mut reader = get_typed_column_reader::<T>(column);
        while let (read @ 1.., ..) = reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values).unwrap() {
            rows += read as u64;
            black_box(&mut values).clear();
            levels.clear();
        }
    }
    rows
}

/// The whole command, from its start to the sidecar on disk.
fn index(path: &Path, kind: &str, column: &str, index_dir: &Path) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pqskip"));
    command.arg("index").arg(path).arg(format!("--{kind}={column}")).arg("--index-dir").arg(index_dir);
    assert!(command.env("RAYON_NUM_THREADS", "1").stdout(Stdio::null()).status().unwrap().success());
}

fn main() {
    let workloads = std::env::var_os("PQSKIP_WORKLOADS").expect("PQSKIP_WORKLOADS names the output of workloads.py");
    let path = fs::canonicalize(PathBuf::from(workloads).join("filtered/logs.parquet")).unwrap();
    let rows = SerializedFileReader::new(File::open(&path).unwrap()).unwrap().metadata().file_metadata().num_rows();
    // The command makes glibc keep its buffers in this way, so the decoder has that too.
    drop(black_box(Vec::<u8>::with_capacity(16 << 20)));
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(600))
        .nresamples(2_000)
        .configure_from_args();
    for (kind, column, decode) in [
        ("bloom", "user_id", decode::<Int64Type> as fn(&Path, &str) -> u64),
        ("bloom", "trace_id", decode::<ByteArrayType>),
        ("tokens", "message", decode::<ByteArrayType>),
        ("substrings", "message", decode::<ByteArrayType>),
    ] {
        let mut group = criterion.benchmark_group(format!("index_{kind}"));
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(rows as u64));
        for case in (1..=ROUNDS).map(|round| format!("{column} #{round}")) {
            group.bench_function(BenchmarkId::new("pqskip", &case), |b| {
                let empty_folder = || tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
                b.iter_batched_ref(
                    empty_folder,
                    |folder| index(&path, kind, column, folder.path()),
                    BatchSize::PerIteration,
                );
            });
            group.bench_function(BenchmarkId::new("decoding-alone", &case), |b| b.iter(|| decode(&path, column)));
        }
        group.finish();
    }
    criterion.final_summary();
}
