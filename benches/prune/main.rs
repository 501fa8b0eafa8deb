//! From closed files to verdicts, beside the parquet crate and DuckDB.

#[path = "../../examples/dataset/host.rs"]
mod host;
mod many_files;
mod one_file;
mod workloads;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .configure_from_args();
    one_file::wide(&mut criterion);
    one_file::filters(&mut criterion);
    many_files::reopen(&mut criterion);
    criterion.final_summary();
}
