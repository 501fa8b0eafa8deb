//! The output of `inspect --json`.

use pqskip::dataset::{DriftGroup, UnionColumn};
use pqskip::footer::{Chunk, Leaf, RowGroup, Schema};
use serde::Serialize;
use serde_json::{Value, json};

use super::coverage::{Coverage, Standing};
use super::{Sidecar, Survey, bound, columns_of, filter_status};
use crate::open::Entry;
use crate::terminal::{Lazily, Output};
use pqskip::host::store::Reads;

#[derive(Serialize)]
struct Document<Files> {
    files: Files,
    rows: u64,
    columns: Vec<Value>,
    schemas: Vec<Value>,
    indexes: Vec<Value>,
    notes: Vec<Value>,
    io: Reads,
}

#[derive(Serialize)]
#[serde(untagged)]
enum File<'a, Groups> {
    Readable {
        path: String,
        bytes: u64,
        created_by: Option<&'a str>,
        rows: u64,
        first_row: u64,
        schema: usize,
        index: Option<Standing>,
        sidecar: Option<Value>,
        row_groups: usize,
        groups: Groups,
    },
    Unreadable {
        path: String,
        error: String,
    },
}

#[derive(Serialize)]
struct Group {
    rows: u64,
    first_row: u64,
    offset: u64,
    compressed_bytes: u64,
    uncompressed_bytes: u64,
    chunks: Vec<Value>,
}

pub(super) fn print(survey: &Survey, output: &mut Output) {
    let dataset = &survey.opened.dataset;
    let mut schema_of = vec![0; dataset.files().len()];
    for (schema, group) in dataset.drift_groups().iter().enumerate() {
        group.files().iter().for_each(|&file| schema_of[file] = schema);
    }
    let file = |Entry { path, file }| {
        let footer = |index: usize| dataset.files()[index].footer().map_err(|error| error.to_string());
        match file.and_then(|index| Ok((index, dataset.files()[index].first_row(), footer(index)?))) {
            Ok((index, first_row, footer)) => File::Readable {
                path,
                bytes: footer.file_size(),
                created_by: footer.created_by(),
                rows: footer.row_count(),
                first_row,
                schema: schema_of[index],
                index: Standing::of(&survey.opened.table, &survey.opened.table.files()[index]),
                sidecar: survey.sidecars[index].as_ref().map(sidecar),
                row_groups: footer.row_group_count(),
                groups: Lazily(move || {
                    footer.row_groups().map(move |row_group| group(row_group, footer.schema(), first_row))
                }),
            },
            Err(error) => File::Unreadable { path, error },
        }
    };
    let notes = dataset.notes().iter().map(|note| {
        json!({"kind": note.kind().name(), "column": note.column(), "files": note.file_count(), "message": survey.message(note)})
    });
    output.json(&Document {
        files: Lazily(|| survey.opened.entries().map(&file)),
        rows: dataset.row_count(),
        columns: dataset.columns().iter().map(column).collect(),
        schemas: dataset.drift_groups().iter().map(schema).collect(),
        indexes: survey.indexes.iter().map(table_index).collect(),
        notes: notes.collect(),
        io: survey.opened.table.store().reads(),
    });
}

fn column(column: &UnionColumn) -> Value {
    json!({
        "name": column.to_string(),
        "path": column.path(),
        "type": column.column_type().to_string(),
        "nullable": column.is_nullable(),
        "repeated": column.is_repeated(),
        "files": column.file_count(),
        "compressed_bytes": column.compressed_bytes(),
        "uncompressed_bytes": column.uncompressed_bytes(),
    })
}

fn schema(group: &DriftGroup) -> Value {
    let differences = group.differences().iter().map(
        |difference| json!({"kind": difference.kind().name(), "column": difference.column(), "message": difference.message()}),
    );
    json!({
        "files": group.files().len(),
        "columns": columns_of(group),
        "differences": differences.collect::<Vec<_>>(),
    })
}

fn group(group: RowGroup<'_>, schema: &Schema, first_row_of_file: u64) -> Group {
    Group {
        rows: group.row_count(),
        first_row: first_row_of_file + group.first_row(),
        offset: group.offset(),
        compressed_bytes: group.compressed_bytes(),
        uncompressed_bytes: group.uncompressed_bytes(),
        chunks: schema.leaves().zip(group.chunks()).map(|(leaf, facts)| chunk(group, leaf, &facts)).collect(),
    }
}

fn chunk(group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Value {
    let [min, max] = bound::min_and_max(&chunk.statistics, leaf.column_type());
    let filter = filter_status(group, leaf.index()).map(|(status, detail)| {
        json!({"offset": chunk.filter_offset, "length": chunk.filter_length, "status": status, "detail": detail})
    });
    let set_aside = group.set_aside(leaf.index()).unwrap_or_default();
    json!({
        "column": leaf.to_string(),
        "compressed_bytes": chunk.compressed_bytes,
        "uncompressed_bytes": chunk.uncompressed_bytes,
        "nulls": chunk.statistics.null_count,
        "nans": chunk.statistics.nan_count,
        "min": min,
        "max": max,
        "set_aside": {"bounds": set_aside.bounds, "nulls": set_aside.null_count},
        "filter": filter,
    })
}

fn table_index(index: &Coverage) -> Value {
    let columns = index.columns.iter().flatten().map(|indexed| {
        json!({
            "path": indexed.column.path,
            "kind": indexed.column.kind.to_string(),
            "fpp": indexed.column.rate,
            "bytes": indexed.bytes,
            "files": indexed.files,
        })
    });
    json!({
        "path": index.path,
        "table": index.table,
        "bytes": index.bytes,
        "segments": index.segments,
        "current_files": index.current_files,
        "stale_files": index.stale_files,
        "uncovered_files": index.uncovered_files,
        "ignored": index.columns.as_ref().err().map(ToString::to_string),
        "columns": columns.collect::<Vec<_>>(),
    })
}

fn sidecar(Sidecar { path, bytes, columns }: &Sidecar) -> Value {
    let indexed = columns.iter().flatten().map(|column| {
        json!({
            "path": column.path,
            "kind": column.kind.to_string(),
            "fpp": column.rate,
            "bytes": column.bytes,
            "unindexed_row_groups": column.unindexed_chunks,
        })
    });
    let ignored = columns.as_ref().err().map(ToString::to_string);
    json!({"path": path, "bytes": bytes, "ignored": ignored, "columns": indexed.collect::<Vec<_>>()})
}
