//! What a dataset says that a user should know.

use pqskip::dataset::NoteKind::{self, *};

use crate::store::{ID, Store, claiming, filtered, mixed, plain};

/// The column, the first file and the number of files of each note of one kind.
fn subjects(store: &Store, kind: NoteKind) -> Vec<(Option<usize>, usize, usize)> {
    let dataset = store.open();
    let notes = dataset.notes().iter().filter(|note| note.kind() == kind);
    notes.map(|note| (note.column(), note.first_file(), note.file_count())).collect()
}

#[test]
fn each_note_names_its_files_and_its_cause() {
    let dataset = mixed().open();
    let expected = [
        (Unreadable, "table/part-1 is unreadable: not a Parquet file"),
        (Unreadable, "table/part-5 is unreadable: the footer is encrypted"),
        (ColumnRetyped, "column id is INT64, but INT32 in table/part-2"),
        (ColumnMissing, "column tags is missing from 4 of 5 files (such as table/part-0)"),
        (WriterDistrusted, "the writer of table/part-4 is distrusted: arrow-go 18.3"),
        (NoFilters, "column id has no usable bloom filter in 2 of 5 files (such as table/part-2)"),
        (NoFilters, "column tags has no usable bloom filter in table/part-2"),
        (SmallRowGroups, "row groups are very small, under 1 MiB, in 4 of 5 files"),
    ];
    assert_eq!(dataset.notes().len(), expected.len(), "{:#?}", dataset.notes());
    for (note, (kind, start)) in dataset.notes().iter().zip(expected) {
        assert!(note.kind() == kind && note.message().starts_with(start), "{note:?}");
    }
}

#[test]
fn a_missing_column_points_to_the_first_file_without_it() {
    let [a, b] = ["required int64 a;", "required int64 b;"];
    let both = [a, b].concat();
    let store = Store::of([&both, &both, a, b, b, b, &both].map(plain));
    assert_eq!(subjects(&store, ColumnMissing), [(Some(0), 3, 3), (Some(1), 2, 1)]);
}

#[test]
fn a_dataset_without_any_filter_gets_one_note() {
    let mut store = Store::of(["required int64 id; required int64 a;"; 2].map(plain));
    assert_eq!(subjects(&store, NoFilters), [(None, 0, 2)]);
    store.add(filtered(0));
    assert_eq!(subjects(&store, NoFilters), [(Some(0), 0, 2), (Some(1), 0, 2)]);
    assert_eq!(subjects(&Store::of([filtered(0)]), NoFilters), []);
}

#[test]
fn row_groups_are_small_under_a_mebibyte_and_large_over_a_gibibyte() {
    let mut store = Store::of([1 << 20, 1 << 30].map(|bytes| claiming(1000, bytes)));
    assert_eq!((subjects(&store, SmallRowGroups), subjects(&store, LargeRowGroups)), (vec![], vec![]));
    for file in [claiming(1000, (1 << 30) + 1), claiming(1000, (1 << 20) - 1), plain(ID)] {
        store.add(file);
    }
    assert_eq!(subjects(&store, LargeRowGroups), [(None, 2, 1)]);
    assert_eq!(subjects(&store, SmallRowGroups), [(None, 3, 2)]);
}
