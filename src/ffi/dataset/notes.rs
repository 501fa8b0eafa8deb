//! What a user should know about a dataset.

use std::mem::MaybeUninit;

use super::files::{dataset_of, pqskip_dataset};
use crate::Result;
use crate::dataset::{Note, NoteKind};
use crate::ffi::boundary::{answer, call, item, pqskip_error, pqskip_slice, pqskip_status, set};

/// What a note is about: one of the `PQSKIP_NOTE_` constants. Later releases may add some.
pub type pqskip_note_kind = i32;
/// A file is unreadable. Each has its own note.
pub const PQSKIP_NOTE_UNREADABLE: pqskip_note_kind = 0;
/// Some files have a column in another type than most do.
pub const PQSKIP_NOTE_COLUMN_RETYPED: pqskip_note_kind = 1;
/// Some files lack a column.
pub const PQSKIP_NOTE_COLUMN_MISSING: pqskip_note_kind = 2;
/// Some files' filters or bounds are set aside, because their writer is known to get them wrong.
pub const PQSKIP_NOTE_WRITER_DISTRUSTED: pqskip_note_kind = 3;
/// Some files have no usable bloom filter for a column or, if the note names none, no file has any.
pub const PQSKIP_NOTE_NO_FILTERS: pqskip_note_kind = 4;
/// Some files have no row group of 1 MiB or more, before compression.
pub const PQSKIP_NOTE_SMALL_ROW_GROUPS: pqskip_note_kind = 5;
/// Some files have a row group of more than 1 GiB, as stored.
pub const PQSKIP_NOTE_LARGE_ROW_GROUPS: pqskip_note_kind = 6;

fn kind_code(note: &Note) -> pqskip_note_kind {
    match note.kind() {
        NoteKind::Unreadable => PQSKIP_NOTE_UNREADABLE,
        NoteKind::ColumnRetyped => PQSKIP_NOTE_COLUMN_RETYPED,
        NoteKind::ColumnMissing => PQSKIP_NOTE_COLUMN_MISSING,
        NoteKind::WriterDistrusted => PQSKIP_NOTE_WRITER_DISTRUSTED,
        NoteKind::NoFilters => PQSKIP_NOTE_NO_FILTERS,
        NoteKind::SmallRowGroups => PQSKIP_NOTE_SMALL_ROW_GROUPS,
        NoteKind::LargeRowGroups => PQSKIP_NOTE_LARGE_ROW_GROUPS,
    }
}

fn note_of(dataset: Option<&pqskip_dataset>, index: usize) -> Result<&Note> {
    item(dataset_of(dataset)?.notes(), index, "note")
}

/// How many things a user should know about the files. The gravest come first.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_note_count(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(dataset_of(dataset)?.notes().len()))
}

/// One of those notes. `column` is a column of the union schema, or `SIZE_MAX` if it is about no single one. `message`
/// may quote names. Any output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_note(
    dataset: Option<&pqskip_dataset>,
    index: usize,
    mut kind: Option<&mut MaybeUninit<pqskip_note_kind>>,
    mut column: Option<&mut MaybeUninit<usize>>,
    mut message: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = note_of(dataset, index);
        let note = found.as_deref().ok();
        set(&mut kind, note.map_or(0, kind_code));
        set(&mut column, note.and_then(Note::column).unwrap_or(usize::MAX));
        set(&mut message, pqskip_slice::of(note.map_or("", Note::message)));
        found.map(drop)
    })
}

/// The first of the files that a note is about, and how many there are. Either output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_note_files(
    dataset: Option<&pqskip_dataset>,
    index: usize,
    mut first_file: Option<&mut MaybeUninit<usize>>,
    mut file_count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = note_of(dataset, index);
        set(&mut first_file, found.as_deref().map_or(0, Note::first_file));
        set(&mut file_count, found.as_deref().map_or(0, Note::file_count));
        found.map(drop)
    })
}
