//! Release 1.0 wrote `footers.cache`, for the listing that [`listing`] gives.
//!
//! `readings.parquet` has the columns `id` (with filters), `level` and the list `marks`. Each holds [`READINGS`].

use pqskip::dataset::{Dataset, FileEntry, SidecarCheck};
use pqskip::footer::{FileTags, Footer};
use pqskip::predicate::{Comparison, Predicate};
use pqskip::push::{Range, ReadOptions};
use pqskip::{Bytes, ErrorKind, Result};

const CACHE: &[u8] = include_bytes!("footers.cache");
const FILES: [&[u8]; 3] =
    [include_bytes!("orders.parquet"), include_bytes!("readings.parquet"), b"this is not Parquet"];
const READINGS: [[i64; 3]; 3] = [[0, 2, 8], [10, 14, 18], [1, 4, 19]];

fn listing() -> Vec<FileEntry> {
    let entry = |name: &str, file: usize, mtime_ms, etag: Option<&str>| {
        FileEntry::new(name, FILES[file].len() as u64, FileTags { mtime_ms, etag: etag.map(Into::into) })
    };
    vec![
        entry("table/orders.parquet", 0, Some(1_700_000_000_123), None),
        entry("table/readings.parquet", 1, None, Some("\"v1\"")),
        entry("table/junk", 2, Some(-1), Some("\"v2\"")),
    ]
}

fn read(range: Range) -> Result<&'static [u8]> {
    Ok(&FILES[range.source as usize / 2][range.offset as usize..][..range.length as usize])
}

fn reopen() -> Dataset {
    Dataset::decoder(listing(), Some(CACHE), &ReadOptions::default()).unwrap().run(read).unwrap()
}

/// All that a footer says.
fn facts(footer: &Footer) -> String {
    let groups = footer.row_groups().map(|group| {
        let sizes = (group.row_count(), group.offset(), group.compressed_bytes(), group.uncompressed_bytes());
        (sizes, group.chunks().collect::<Vec<_>>())
    });
    format!("{:?}", (footer.hash(), footer.created_by(), footer.schema(), groups.collect::<Vec<_>>()))
}

#[test]
fn it_gives_the_footers_that_the_files_have() {
    let dataset = reopen();
    assert_eq!(dataset.cache_warning(), None);
    for (file, bytes) in dataset.files().iter().zip(FILES).take(2) {
        assert!(file.is_from_cache());
        assert_eq!(facts(file.footer().unwrap()), facts(&Footer::from_file(Bytes::from_static(bytes)).unwrap()));
    }
    // A later release reads this one again, to the same end.
    assert_eq!(dataset.files()[2].footer().unwrap_err().kind(), ErrorKind::Corrupt);
    assert_eq!(dataset.row_count(), 1001 + 9);
}

#[test]
fn its_bounds_and_filter_locations_prune() {
    let dataset = reopen();
    let kept = |column: &str, value: i64| -> Vec<usize> {
        let predicate = Predicate::compare(column, Comparison::Equal, value);
        let answers = dataset.prune_decoder(&predicate, SidecarCheck::WithTags, &ReadOptions::default()).run(read);
        answers.unwrap()[1].as_ref().unwrap().kept().collect()
    };
    let groups = |test: &dyn Fn([i64; 3]) -> bool| (0..3).filter(|&group| test(READINGS[group])).collect::<Vec<_>>();
    for value in -1..21 {
        assert_eq!(kept("id", value), groups(&|values| values.contains(&value)));
        assert_eq!(kept("level", value), groups(&|[min, _, max]| (min..=max).contains(&value)));
    }
}
