//! Runs each job at one size and at ten times that, and prints how its time and its peak heap grow.
//!
//! An argument picks the jobs whose names hold it.

mod allocator;
#[path = "../../examples/dataset/host.rs"]
mod host;
#[path = "../tokens/logs.rs"]
mod logs;
mod text;
#[path = "../prune/workloads.rs"]
mod workloads;
#[path = "../../tests/dataset/writer.rs"]
mod writer;

use std::cell::LazyCell;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use parquet::file::properties::WriterProperties;
use pqskip::dataset::Dataset;
use pqskip::index::IndexKind;
use pqskip::predicate::{Comparison, Predicate, ScalarList};
use pqskip::push::ReadOptions;
use tempfile::TempDir;

use crate::host::Table;
use crate::text::Text;
use crate::workloads::{STORED_ID, prune_file, workload};

const RUNS: usize = 7;
/// No further run of a job starts after this long.
const PATIENCE: Duration = Duration::from_secs(20);

trait HasSize {
    fn size(&self) -> usize;
}

/// A folder of `size` of something.
struct Input {
    size: usize,
    folder: TempDir,
}

impl HasSize for Input {
    fn size(&self) -> usize {
        self.size
    }
}

impl Input {
    fn new(size: usize, files: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let input = Self { size, folder: tempfile::tempdir().unwrap() };
        files.into_iter().enumerate().for_each(|(index, bytes)| fs::write(input.file(index), bytes).unwrap());
        input
    }

    /// The files of `many`, and hard links to them up to `size`.
    fn files(size: usize) -> Self {
        let parts = (0..10_000).map(|index| fs::read(workload(&format!("many/part-{index:06}.parquet"))).unwrap());
        let input = Self::new(size, parts);
        (10_000..size).for_each(|index| fs::hard_link(input.file(index % 10_000), input.file(index)).unwrap());
        input
    }

    /// Files that have a column in common, and one of their own each.
    fn schemas(size: usize) -> Self {
        let file = |index| {
            let fields = format!("required int64 id; required int64 c{index};");
            writer::write(&fields, &[vec![0]], WriterProperties::builder())
        };
        Self::new(size, (0..size).map(file))
    }

    fn columns(size: usize) -> Self {
        let fields: String = (0..size).map(|index| format!("required int64 c{index};")).collect();
        let groups: Vec<_> = (0..10).map(|group| vec![2 * group, 2 * group + 1]).collect();
        Self::new(size, [writer::write(&fields, &groups, WriterProperties::builder())])
    }

    /// Every row group has the same bounds, so that only its filter can rule it out.
    fn row_groups(size: usize) -> Self {
        let groups: Vec<_> = (0..size as i64).map(|group| vec![0, 2 * group, i64::MAX]).collect();
        Self::new(size, [writer::write("required int64 id;", &groups, writer::with_filters())])
    }

    fn file(&self, index: usize) -> PathBuf {
        self.folder.path().join(format!("part-{index:06}.parquet"))
    }

    fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    /// Reads the footers that the cache lacks, and brings it up to date.
    fn open(&self) -> Dataset {
        let (paths, listing): (Vec<_>, _) = host::list(self.folder.path()).unwrap().into_iter().unzip();
        let decoder = Dataset::decoder(listing, fs::read(self.cache()).ok().as_deref(), &ReadOptions::default());
        let dataset = decoder.unwrap().run(|range| host::read(&paths, range)).unwrap();
        if !dataset.cache_is_current() {
            fs::write(self.cache(), dataset.encode_cache().unwrap()).unwrap();
        }
        dataset
    }

    fn open_afresh(&self) -> Dataset {
        _ = fs::remove_file(self.cache());
        self.open()
    }

    fn prune(&self, predicate: &Predicate) {
        black_box(Table::open(self.folder.path(), &self.cache()).unwrap().prune(predicate).unwrap());
    }
}

fn describe(dataset: &Dataset) {
    let differences: usize = dataset.drift_groups().iter().map(|group| group.differences().len()).sum();
    black_box((dataset.columns(), differences, dataset.notes()));
}

fn equals(column: &str, value: i64) -> Predicate {
    Predicate::compare(column, Comparison::Equal, value)
}

/// Odd values, spread over the range of the stored ones, which are all even.
fn absent_ids(column: &str, count: usize, end: i64) -> Predicate {
    let values = (0..count as i64).map(|index| (index * 2_654_435_761 % end) | 1);
    Predicate::is_in(column, ScalarList::new(values).unwrap())
}

/// Prints a row of the table. The runs of the two sizes take turns, and the quickest of each counts.
fn measure<T: HasSize>(name: &str, inputs: &LazyCell<[T; 2], impl FnOnce() -> [T; 2]>, job: impl Fn(&T)) {
    if env::args().skip(1).any(|wanted| !wanted.starts_with('-') && !name.contains(&wanted)) {
        return;
    }
    let (inputs, mut times, mut heaps, first_start) = (&**inputs, [Duration::MAX; 2], [0; 2], Instant::now());
    for _ in (0..RUNS).take_while(|_| first_start.elapsed() < PATIENCE) {
        for (index, input) in inputs.iter().enumerate() {
            let start = Instant::now();
            heaps[index] = allocator::peak_bytes(|| job(input));
            times[index] = times[index].min(start.elapsed());
        }
    }
    let cell = |[small, large]: [f64; 2]| format!("{small:.1} → {large:.1} | {:.1}x", large / small);
    let (times, heaps) = (times.map(|time| time.as_secs_f64() * 1e3), heaps.map(|bytes| bytes as f64 / 1e6));
    println!("| {name} | {} → {} | {} | {} |", inputs[0].size(), inputs[1].size(), cell(times), cell(heaps));
}

fn main() {
    println!("| Job | Size | Time, ms | Growth | Peak heap, MB | Growth |\n|---|---|--:|--:|--:|--:|");

    let files = LazyCell::new(|| [10_000, 100_000].map(Input::files));
    measure("files: open, and write the cache", &files, |input| drop(input.open_afresh()));
    measure("files: reopen and prune", &files, |input| input.prune(&equals("id", STORED_ID)));
    measure("files: reopen and describe", &files, |input| describe(&input.open()));

    let schemas = LazyCell::new(|| [1_000, 10_000].map(Input::schemas));
    measure("distinct schemas: reopen and describe", &schemas, |input| describe(&input.open()));

    let columns = LazyCell::new(|| [1_000, 10_000].map(Input::columns));
    measure("columns: prune on one", &columns, |input| assert_eq!(prune_file(&input.file(0), &equals("c7", 6)), [3]));
    measure("columns: prune on all", &columns, |input| {
        let any = Predicate::or((0..input.size).map(|index| equals(&format!("c{index}"), 6))).unwrap();
        assert_eq!(prune_file(&input.file(0), &any), [3]);
    });
    measure("columns: open as a dataset, and describe", &columns, |input| describe(&input.open_afresh()));

    let row_groups = LazyCell::new(|| [1_000, 10_000].map(Input::row_groups));
    measure("row groups: a lookup in their filters", &row_groups, |input| {
        assert!(prune_file(&input.file(0), &equals("id", 14)).contains(&7));
    });
    measure("row groups: an IN of 20", &row_groups, |input| {
        black_box(prune_file(&input.file(0), &absent_ids("id", 20, i64::MAX)));
    });

    let values = LazyCell::new(|| [100_000, 1_000_000].map(|size| Input::new(size, [])));
    measure("IN values: build the list, and probe 40 filters", &values, |input| {
        black_box(prune_file(&workload("filtered/logs.parquet"), &absent_ids("user_id", input.size, 1_000_000_000)));
    });

    let text = LazyCell::new(|| [100, 1_000].map(Text::new));
    measure("MB of text in one chunk: a tokens index", &text, |text| text.index(IndexKind::Tokens));
    measure("MB of text in one chunk: a substrings index", &text, |text| text.index(IndexKind::Substrings));
    let value = LazyCell::new(|| [10, 100].map(Text::in_one_value));
    measure("MB of text in one value: a substrings index", &value, |text| text.index(IndexKind::Substrings));
}
