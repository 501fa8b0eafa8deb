//! The output of `inspect` for people.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use pqskip::dataset::{Dataset, NoteKind};
use pqskip::footer::{FilterStatus, Footer, SetAside};
use pqskip::index::IndexKind;

use super::coverage::Coverage;
use super::{Survey, bound, columns_of, filter_status};
use crate::table::Table;
use crate::terminal::{Output, count, size};

/// A longer list of files, row groups, writers or notes of one kind is cut short. The JSON never is.
const MAX_LINES: usize = 20;
const MAX_BOUND_CHARS: usize = 36;

pub(super) fn print(survey: &Survey, with_chunks: bool, output: &mut Output) {
    let dataset = &survey.opened.dataset;
    let readable: Vec<_> =
        dataset.files().iter().enumerate().filter_map(|(index, file)| Some((index, file.footer().ok()?))).collect();
    if readable.is_empty() {
        return;
    }
    print_heading(survey, &readable, output);
    print_columns(survey, output);
    survey.indexes.iter().for_each(|index| print_index(index, output));
    match readable[..] {
        [(_, footer)] => print_row_groups(footer, output),
        _ => print_files(survey, &readable, output),
    }
    print_drift(survey, output);
    for &(index, footer) in readable.iter().filter(|_| with_chunks) {
        output.line("");
        output.line(format_args!("Chunks of {}:", survey.opened.table.files()[index]));
        print_chunks(footer, output);
    }
    print_notes(survey, output);
    output.line("");
    output.line(crate::terminal::reads(survey.opened.table.store().reads()));
}

fn number(number: u64) -> String {
    HumanCount(number).to_string()
}

fn print_rest(all: usize, noun: &str, output: &mut Output) {
    if all > MAX_LINES {
        output.line(format_args!("  and {}", count(all - MAX_LINES, &format!("more {noun}"))));
    }
}

fn print_heading(survey: &Survey, readable: &[(usize, &Footer)], output: &mut Output) {
    let mut what = match readable {
        [(index, _)] => survey.opened.table.files()[*index].to_string(),
        _ => count(readable.len(), "file"),
    };
    if let unreadable @ 1.. = survey.opened.unreadable_count() {
        what += &format!(" (and {unreadable} unreadable)");
    }
    let (mut row_groups, mut bytes, mut writers) = (0, 0u64, BTreeMap::<_, usize>::new());
    for (_, footer) in readable {
        row_groups += footer.row_group_count();
        bytes = bytes.saturating_add(footer.file_size());
        *writers.entry(footer.created_by().unwrap_or("an unnamed writer")).or_default() += 1;
    }
    let rows = count(survey.opened.dataset.row_count(), "row");
    output.line(format_args!("{what}: {rows} in {}, {}", count(row_groups, "row group"), size(bytes)));
    for (writer, &files) in writers.iter().take(MAX_LINES) {
        let which = if writers.len() > 1 { format!("{} ", count(files, "file")) } else { String::new() };
        output.line(format_args!("  {which}written by {writer}"));
    }
    print_rest(writers.len(), "writer", output);
}

/// What a column of the union schema has to prune by.
#[derive(Clone, Default)]
struct Evidence {
    chunks: u64,
    filters: u64,
    /// How many files have each kind of index for it, and their size.
    indexes: BTreeMap<IndexKind, (usize, u64)>,
}

fn evidence(survey: &Survey, dataset: &Dataset) -> Vec<Evidence> {
    let mut evidence = vec![Evidence::default(); dataset.columns().len()];
    for drift in dataset.drift_groups() {
        let columns = columns_of(drift);
        for &file in drift.files() {
            for group in dataset.files()[file].footer().into_iter().flat_map(Footer::row_groups) {
                for (leaf, &column) in columns.iter().enumerate() {
                    evidence[column].chunks += 1;
                    evidence[column].filters += u64::from(group.filter_status(leaf) == Ok(FilterStatus::Usable));
                }
            }
            for indexed in survey.sidecars[file].iter().flat_map(|sidecar| &sidecar.columns).flatten() {
                let Some(&column) = columns.get(indexed.leaf) else { continue };
                let (files, bytes) = evidence[column].indexes.entry(indexed.kind).or_default();
                (*files, *bytes) = (*files + 1, *bytes + indexed.bytes);
            }
        }
    }
    evidence
}

fn print_columns(survey: &Survey, output: &mut Output) {
    let dataset = &survey.opened.dataset;
    let mut table = Table::new(["column", "type", ">files", ">stored", ">raw", ">bloom filters", "sidecar index"]);
    for (column, evidence) in dataset.columns().iter().zip(evidence(survey, dataset)) {
        let shape = match (column.is_repeated(), column.is_nullable()) {
            (true, _) => ", repeated",
            (_, true) => "",
            _ => ", required",
        };
        let indexes = evidence.indexes.iter().map(|(kind, &(files, bytes))| match files == column.file_count() {
            true => format!("{kind} ({})", size(bytes)),
            false => format!("{kind} ({} in {})", size(bytes), count(files, "file")),
        });
        table.row([
            column.to_string(),
            format!("{}{shape}", column.column_type()),
            if dataset.drift_groups().len() > 1 { number(column.file_count() as u64) } else { String::new() },
            size(column.compressed_bytes()),
            size(column.uncompressed_bytes()),
            match evidence.filters {
                0 => String::new(),
                some => format!("{} of {}", number(some), number(evidence.chunks)),
            },
            indexes.collect::<Vec<_>>().join(", "),
        ]);
    }
    table.print(output);
}

fn print_index(index: &Coverage, output: &mut Output) {
    output.line("");
    let columns = match &index.columns {
        Ok(columns) => columns,
        Err(why) => return output.line(format_args!("The index {} is ignored: {why}", index.path)),
    };
    let files = index.current_files + index.stale_files + index.uncovered_files;
    let mut covered = format!("{} of {}", number(index.current_files as u64), count(files, "file"));
    if index.current_files < files {
        let [stale, uncovered] = [index.stale_files, index.uncovered_files].map(|files| number(files as u64));
        covered += &format!(" ({stale} changed, {uncovered} new)");
    }
    let segments = count(index.segments, "segment");
    output.line(format_args!("The index {} covers {covered}, with {} in {segments}:", index.path, size(index.bytes)));
    let mut table = Table::new(["column", "kind", ">fpp", ">files", ">size"]);
    for indexed in columns {
        let (column, kind) = (&indexed.column, indexed.column.kind);
        let has_rate = matches!(kind, IndexKind::Bloom | IndexKind::Tokens);
        let rate = if has_rate { format!("{:e}", column.rate) } else { String::new() };
        table.row([column.to_string(), kind.to_string(), rate, number(indexed.files as u64), size(indexed.bytes)]);
    }
    table.print(output);
}

fn print_row_groups(footer: &Footer, output: &mut Output) {
    let mut table = Table::new([">row group", ">first row", ">rows", ">offset", ">stored"]);
    for group in footer.row_groups().take(MAX_LINES) {
        let [first_row, rows, offset] = [group.first_row(), group.row_count(), group.offset()].map(number);
        table.row([group.index().to_string(), first_row, rows, offset, size(group.compressed_bytes())]);
    }
    table.print(output);
    print_rest(footer.row_group_count(), "row group", output);
}

fn print_files(survey: &Survey, readable: &[(usize, &Footer)], output: &mut Output) {
    let mut table = Table::new(["file", ">first row", ">rows", ">row groups", ">size"]);
    for &(index, footer) in readable.iter().take(MAX_LINES) {
        let first_row = survey.opened.dataset.files()[index].first_row();
        let [first_row, rows, groups] = [first_row, footer.row_count(), footer.row_group_count() as u64].map(number);
        table.row([survey.opened.table.files()[index].to_string(), first_row, rows, groups, size(footer.file_size())]);
    }
    table.print(output);
    print_rest(readable.len(), "file", output);
}

fn print_drift(survey: &Survey, output: &mut Output) {
    let groups @ [_, _, ..] = survey.opened.dataset.drift_groups() else { return };
    let mut table = Table::new([">files", "such as", "schema"]);
    for group in groups.iter().take(MAX_LINES) {
        let differences: Vec<_> = group.differences().iter().map(ToString::to_string).collect();
        table.row([
            number(group.files().len() as u64),
            survey.opened.table.files()[group.files()[0]].to_string(),
            match differences.split_at_checked(MAX_LINES) {
                _ if differences.is_empty() => "the most common".into(),
                Some((first, rest @ [_, ..])) => format!("{}; and {} more", first.join("; "), rest.len()),
                _ => differences.join("; "),
            },
        ]);
    }
    table.print(output);
    print_rest(groups.len(), "schema", output);
}

fn print_chunks(footer: &Footer, output: &mut Output) {
    let mut table =
        Table::new([">row group", "column", ">stored", ">nulls", "min", "max", "bloom filter", "set aside"]);
    let abridged = |bound: Option<String>| {
        let bound = bound.unwrap_or_default();
        bound
            .char_indices()
            .nth(MAX_BOUND_CHARS)
            .map_or_else(|| bound.clone(), |(cut, _)| format!("{}...", &bound[..cut]))
    };
    for group in footer.row_groups() {
        for (leaf, chunk) in footer.schema().leaves().zip(group.chunks()) {
            let [min, max] = bound::min_and_max(&chunk.statistics, leaf.column_type()).map(abridged);
            let filter = filter_status(group, leaf.index()).map(|status| match (status, chunk.filter_length) {
                ((status, Some(why)), _) => format!("{status}: {why}"),
                (_, Some(length)) => format!("{} at {}", size(length as u64), chunk.filter_offset.unwrap_or(0)),
                (_, None) => format!("at {}", chunk.filter_offset.unwrap_or(0)),
            });
            let (stored, nulls) = (size(chunk.compressed_bytes), chunk.statistics.null_count.map(number));
            let [nulls, filter] = [nulls, filter].map(Option::unwrap_or_default);
            let set_aside = describe_set_aside(group.set_aside(leaf.index()).unwrap_or_default());
            table.row([group.index().to_string(), leaf.to_string(), stored, nulls, min, max, filter, set_aside]);
        }
    }
    table.print(output);
}

fn describe_set_aside(set_aside: SetAside) -> String {
    match (set_aside.null_count, set_aside.bounds) {
        (None, None) => String::new(),
        (Some(why), None) => format!("nulls: {why}"),
        (None, Some(why)) => format!("min and max: {why}"),
        (Some(why), Some(same)) if why == same => format!("nulls, min and max: {why}"),
        (Some(why), Some(other)) => format!("nulls: {why}; min and max: {other}"),
    }
}

fn print_notes(survey: &Survey, output: &mut Output) {
    // Each unreadable file has had its error.
    let notes = survey.opened.dataset.notes().chunk_by(|a, b| a.kind() == b.kind());
    let of_files = notes.filter(|alike| alike[0].kind() != NoteKind::Unreadable);
    let of_sidecars = survey.sidecars.iter().flatten().filter_map(|sidecar| {
        Some(format!("the sidecar {} is ignored: {}", sidecar.path, sidecar.columns.as_ref().err()?))
    });
    let mut kinds: Vec<Vec<_>> =
        of_files.map(|alike| alike.iter().map(|note| survey.message(note)).collect()).collect();
    kinds.push(of_sidecars.collect());
    if kinds.iter().any(|alike| !alike.is_empty()) {
        output.line("");
        output.line("Notes:");
    }
    for alike in kinds {
        alike.iter().take(MAX_LINES).for_each(|message| output.line(format_args!("  {message}")));
        print_rest(alike.len(), "such note", output);
    }
}
