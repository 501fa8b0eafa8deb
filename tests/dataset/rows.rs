//! The numbering of rows, and the limits that keep it from overflowing.

use parquet::file::properties::WriterProperties;
use pqskip::ErrorKind;
use pqskip::dataset::{Dataset, FileEntry, RowLocation};
use pqskip::limits::{MAX_DATASET_FILE_ROWS, MAX_FILE_NAME_BYTES};
use pqskip::push::ReadOptions;

use crate::store::{ID, Store, claiming, id_is, tags};
use crate::writer::write;

#[test]
fn every_row_is_found_past_empty_and_unreadable_files() {
    let sizes: [&[usize]; 7] = [&[], &[2, 0, 3], &[0], &[], &[0, 1], &[4], &[]];
    let mut store = Store::of(sizes.map(|sizes| {
        write(ID, &sizes.iter().map(|&rows| vec![7; rows]).collect::<Vec<_>>(), WriterProperties::builder())
    }));
    store.files[3].bytes = "junk".into();
    let dataset = store.open();

    let mut number = 0;
    for (file, groups) in sizes.into_iter().enumerate() {
        assert_eq!(dataset.file(file).unwrap().first_row(), number);
        for (row_group, &rows) in groups.iter().enumerate() {
            for row in 0..rows as u64 {
                assert_eq!(dataset.locate_row(number), Ok(RowLocation { file, row_group, row }));
                number += 1;
            }
        }
    }
    assert_eq!((number, dataset.row_count()), (10, 10));
    assert_eq!(dataset.locate_row(10).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(dataset.file(7).unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
fn an_empty_listing_is_an_empty_dataset() {
    let store = Store::default();
    let (dataset, _) = store.reopen(&store.cache());
    assert!(dataset.columns().is_empty() && dataset.drift_groups().is_empty() && dataset.notes().is_empty());
    assert!(dataset.locate_row(0).is_err() && store.prune(&dataset, &id_is(1)).0.is_empty());
}

#[test]
fn a_file_that_claims_too_many_rows_is_set_aside() {
    let most = MAX_DATASET_FILE_ROWS as i64;
    let store = Store::of([i64::MAX, i64::MAX, most + 1, most].map(|rows| claiming(rows, 1)));
    let (dataset, _) = store.reopen(&store.cache());
    assert!(dataset.files()[..3].iter().all(|file| file.footer().unwrap_err().kind() == ErrorKind::LimitExceeded));
    assert_eq!(dataset.row_count(), MAX_DATASET_FILE_ROWS);
}

#[test]
fn a_name_past_the_limit_is_refused() {
    let decoder = |length: u64| {
        let entry = FileEntry::new(vec![b'a'; length as usize], 0, tags(None, None));
        Dataset::decoder(vec![entry], None, &ReadOptions::default())
    };
    assert!(decoder(MAX_FILE_NAME_BYTES).is_ok());
    assert_eq!(decoder(MAX_FILE_NAME_BYTES + 1).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
