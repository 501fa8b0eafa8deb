//! Writes batches of rows in one of the four formats.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use pqskip::host::filter::Filter;
use pqskip::host::find::export::{self, ParquetFile};

use super::aligned::Aligned;
use crate::terminal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Csv,
    Jsonl,
    Parquet,
}

impl Format {
    /// The one that a file's name stands for.
    pub(super) fn of_file(name: &OsStr) -> Option<Self> {
        match &*Path::new(name).extension()?.to_str()?.to_lowercase() {
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }
}

/// What rows are written to.
pub(super) struct Screen<'a> {
    pub(super) is_terminal: bool,
    /// It says what to highlight, if anything is to be.
    pub(super) highlighting: Option<&'a Filter>,
}

/// Turns rows into bytes, which it holds until [`drain`](Self::drain).
pub(super) struct Encoder<'a> {
    kind: Kind<'a>,
    bytes: Vec<u8>,
}

enum Kind<'a> {
    Table(Aligned<'a>),
    Csv { is_terminal: bool },
    Jsonl,
    Parquet(Box<ParquetFile>),
}

impl<'a> Encoder<'a> {
    pub(super) fn new(format: Format, schema: &SchemaRef, screen: &Screen<'a>) -> Result<Self, ArrowError> {
        let mut bytes = Vec::new();
        let kind = match format {
            Format::Table => Kind::Table(Aligned::new(schema, screen.highlighting)),
            Format::Csv => {
                csv(&RecordBatch::new_empty(schema.clone()), true, screen.is_terminal, &mut bytes)?;
                Kind::Csv { is_terminal: screen.is_terminal }
            }
            Format::Jsonl => Kind::Jsonl,
            Format::Parquet => Kind::Parquet(ParquetFile::new(schema)?.into()),
        };
        Ok(Self { kind, bytes })
    }

    pub(super) fn write(&mut self, batch: &RecordBatch) -> Result<(), ArrowError> {
        match &mut self.kind {
            Kind::Table(table) => table.write(batch, &mut self.bytes),
            Kind::Csv { is_terminal } => csv(batch, false, *is_terminal, &mut self.bytes),
            Kind::Jsonl => json_lines(batch, &mut self.bytes),
            Kind::Parquet(file) => Ok(file.write(batch, &mut self.bytes)?),
        }
    }

    /// No more rows are ready for now, so none should wait for others.
    pub(super) fn pause(&mut self) {
        if let Kind::Table(table) = &mut self.kind
            && table.has_rows()
        {
            table.flush(&mut self.bytes);
        }
    }

    /// There are no more rows.
    pub(super) fn finish(&mut self) -> Result<(), ArrowError> {
        match &mut self.kind {
            Kind::Table(table) => table.flush(&mut self.bytes),
            Kind::Parquet(file) => file.finish(&mut self.bytes)?,
            Kind::Csv { .. } | Kind::Jsonl => {}
        }
        Ok(())
    }

    pub(super) fn drain(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.bytes.is_empty() {
            terminal::without_progress(|| out.write_all(&self.bytes))?;
            self.bytes.clear();
        }
        Ok(())
    }
}

fn csv(batch: &RecordBatch, has_header: bool, is_terminal: bool, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let lines = export::csv(batch, has_header)?;
    if is_terminal {
        lines.split_terminator('\n').try_for_each(|line| writeln!(out, "{}", terminal::safe(line)))?;
    } else {
        out.extend(lines.as_bytes());
    }
    Ok(())
}

fn json_lines(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    for line in export::json_lines(batch)?.split_terminator('\n') {
        terminal::write_safe_json(out, line)?;
        out.push(b'\n');
    }
    Ok(())
}
