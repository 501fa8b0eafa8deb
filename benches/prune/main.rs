//! From closed files to verdicts, beside the parquet crate and DuckDB.

#[path = "../../examples/dataset/host.rs"]
mod host;
mod many_files;
mod one_file;
mod workloads;

use std::time::Duration;

use criterion::Criterion;

/// The sides take turns, so that a slow spell of the machine falls on all of them.
const ROUNDS: usize = 5;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(10)
        .nresamples(2_000)
        .configure_from_args();
    one_file::wide(&mut criterion);
    one_file::filters(&mut criterion);
    many_files::reopen(&mut criterion);
    criterion.final_summary();
}
