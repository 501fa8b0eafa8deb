//! What a user should know about a dataset.

use std::fmt;

use super::{Dataset, readable};
use crate::footer::{Footer, RowGroup};

/// Where even a file's largest row group is smaller, opening and seeking cost more than reading.
const SMALL_ROW_GROUP_BYTES: u64 = 1 << 20;
/// The most that the format's authors recommend. One match in such a row group keeps all of it.
const LARGE_ROW_GROUP_BYTES: u64 = 1 << 30;

/// One thing that a user should know. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    kind: NoteKind,
    column: Option<usize>,
    files: Tally,
    message: String,
}

/// What a [`Note`] is about, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// A file is unreadable. Each has its own note.
    Unreadable,
    /// Some files have a column in another type than most do.
    ColumnRetyped,
    /// Some files lack a column.
    ColumnMissing,
    /// Some files' filters, statistics or page indexes are set aside, because their writer is known to get them wrong.
    WriterDistrusted,
    /// Some files have no usable bloom filter for a column or, if the note names none, no file has any.
    NoFilters,
    /// Some files have no row group of 1 MiB or more, before compression.
    SmallRowGroups,
    /// Some files have a row group of more than 1 GiB, as stored.
    LargeRowGroups,
}

impl Note {
    /// What it is about.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }

    /// The place in the union schema of the column that it is about, if it is about one.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// How many files it is about.
    pub fn file_count(&self) -> usize {
        self.files.count
    }

    /// The place in the listing of the first of them.
    pub fn first_file(&self) -> usize {
        self.files.first
    }

    /// The note, in words. It may quote names, so escape it before printing to a terminal.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl NoteKind {
    /// A name that never changes, such as `column_missing`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::ColumnRetyped => "column_retyped",
            Self::ColumnMissing => "column_missing",
            Self::WriterDistrusted => "writer_distrusted",
            Self::NoFilters => "no_filters",
            Self::SmallRowGroups => "small_row_groups",
            Self::LargeRowGroups => "large_row_groups",
        }
    }
}

/// Some files: how many, and the first. Lists of them could come to files times columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Tally {
    count: usize,
    first: usize,
}

impl Tally {
    fn add(&mut self, first: usize, count: usize) {
        self.first = if self.count == 0 { first } else { self.first.min(first) };
        self.count += count;
    }

    fn of(files: impl Iterator<Item = usize>) -> Self {
        let mut tally = Self::default();
        files.for_each(|file| tally.add(file, 1));
        tally
    }
}

pub(super) fn collect(dataset: &Dataset) -> Vec<Note> {
    let mut notes = Notes { dataset, readable_files: readable(dataset.files()).count(), list: Vec::new() };
    notes.on_unreadable_files();
    notes.on_retyped_columns();
    notes.on_missing_columns();
    notes.on_evidence();
    notes.on_row_group_sizes();
    notes.list
}

struct Notes<'a> {
    dataset: &'a Dataset,
    readable_files: usize,
    list: Vec<Note>,
}

impl Notes<'_> {
    /// Notes that `files` have something in common, unless there are none. `message` gets a phrase for them.
    fn add(&mut self, kind: NoteKind, column: Option<usize>, files: Tally, message: impl FnOnce(&str) -> String) {
        let name = || String::from_utf8_lossy(&self.dataset.files()[files.first].entry().name);
        let which = match files.count {
            0 => return,
            1 => name().into_owned(),
            all if all == self.readable_files => format!("all {all} files"),
            some => format!("{some} of {} files (such as {})", self.readable_files, name()),
        };
        self.list.push(Note { kind, column, files, message: message(&which) });
    }

    fn on_unreadable_files(&mut self) {
        for (first, file) in self.dataset.files().iter().enumerate() {
            if let Err(error) = file.footer() {
                let files = Tally { count: 1, first };
                self.add(NoteKind::Unreadable, None, files, |name| format!("{name} is unreadable: {error}"));
            }
        }
    }

    fn on_retyped_columns(&mut self) {
        let columns = self.dataset.columns();
        let mut retyped = vec![Tally::default(); columns.len()];
        for group in self.dataset.drift_groups() {
            for slot in group.slots().iter().filter(|slot| slot.column_type != columns[slot.column].column_type()) {
                retyped[slot.column].add(group.files()[0], group.files().len());
            }
        }
        for (index, (column, files)) in columns.iter().zip(retyped).enumerate() {
            self.add(NoteKind::ColumnRetyped, Some(index), files, |which| {
                let others: Vec<_> = column.types()[1..].iter().map(|(other, _)| other.to_string()).collect();
                format!("column {column} is {}, but {} in {which}", column.column_type(), others.join(" or "))
            });
        }
    }

    fn on_missing_columns(&mut self) {
        let columns = self.dataset.columns();
        let mut groups: Vec<_> = self.dataset.drift_groups().iter().collect();
        groups.sort_by_key(|group| group.files()[0]);
        // How many groups from the start have each column. The next one holds the first file that lacks it.
        let mut runs = vec![0; columns.len()];
        for (place, group) in groups.iter().enumerate() {
            group.columns().for_each(|column| runs[column] += usize::from(runs[column] == place));
        }
        for (index, (column, run)) in columns.iter().zip(runs).enumerate() {
            let Some(lacking) = groups.get(run) else { continue };
            let files = Tally { count: self.readable_files - column.file_count(), first: lacking.files()[0] };
            self.add(NoteKind::ColumnMissing, Some(index), files, |which| {
                format!("column {column} is missing from {which}")
            });
        }
    }

    fn on_evidence(&mut self) {
        let dataset = self.dataset;
        let unfiltered = vec![Tally::default(); dataset.columns().len()];
        let mut survey = Survey { unfiltered, has_filters: false, faults: Vec::new() };
        for group in dataset.drift_groups() {
            for (file, footer) in group.files().iter().filter_map(|&file| Some((file, with_rows(dataset, file)?))) {
                survey.add(file, footer, group.columns());
            }
        }
        for (fault, files) in survey.faults {
            self.add(NoteKind::WriterDistrusted, None, files, |which| {
                format!("the writer of {which} is distrusted: {fault}")
            });
        }
        if !survey.has_filters {
            let files = Tally::of((0..dataset.files().len()).filter(|&file| with_rows(dataset, file).is_some()));
            return self.add(NoteKind::NoFilters, None, files, |_| "no column has a usable bloom filter".to_owned());
        }
        for (index, (column, files)) in dataset.columns().iter().zip(survey.unfiltered).enumerate() {
            self.add(NoteKind::NoFilters, Some(index), files, |which| {
                format!("column {column} has no usable bloom filter in {which}")
            });
        }
    }

    fn on_row_group_sizes(&mut self) {
        let dataset = self.dataset;
        let files_where = |holds: fn(&Footer) -> bool| {
            Tally::of((0..dataset.files().len()).filter(|&file| with_rows(dataset, file).is_some_and(holds)))
        };
        let small = files_where(|footer| footer.row_groups().all(is_small));
        self.add(NoteKind::SmallRowGroups, None, small, |which| {
            format!("row groups are very small, under 1 MiB, in {which}")
        });
        let large = files_where(|footer| footer.row_groups().any(is_large));
        self.add(NoteKind::LargeRowGroups, None, large, |which| {
            format!("a row group is very large, over 1 GiB, in {which}")
        });
    }
}

fn with_rows(dataset: &Dataset, file: usize) -> Option<&Footer> {
    dataset.files()[file].footer().ok().filter(|footer| footer.row_count() > 0)
}

fn is_small(group: RowGroup<'_>) -> bool {
    group.uncompressed_bytes() < SMALL_ROW_GROUP_BYTES
}

fn is_large(group: RowGroup<'_>) -> bool {
    group.compressed_bytes() > LARGE_ROW_GROUP_BYTES
}

/// Which evidence the files have to prune by.
struct Survey {
    /// For each column, the files where a filter would serve and no chunk has one.
    unfiltered: Vec<Tally>,
    has_filters: bool,
    /// There are only a few kinds.
    faults: Vec<(&'static str, Tally)>,
}

impl Survey {
    fn add(&mut self, file: usize, footer: &Footer, columns: impl Iterator<Item = usize>) {
        let mut faults = Vec::new();
        for (leaf, column) in footer.schema().leaves().zip(columns) {
            let mut has_filter = false;
            for group in footer.row_groups() {
                let chunk = group.chunk_of(leaf);
                has_filter |= group.usable_filter(0, leaf, &chunk).is_ok();
                for fault in group.faults_in_written(leaf, &chunk) {
                    if !faults.contains(&fault) {
                        faults.push(fault);
                    }
                }
            }
            self.has_filters |= has_filter;
            if !has_filter && leaf.why_filters_prove_nothing().is_none() {
                self.unfiltered[column].add(file, 1);
            }
        }
        for fault in faults {
            let known = self.faults.iter().position(|&(known, _)| known == fault);
            let place = known.unwrap_or_else(|| {
                self.faults.push((fault, Tally::default()));
                self.faults.len() - 1
            });
            self.faults[place].1.add(file, 1);
        }
    }
}
