//! Rows in aligned columns, for people, with what the predicate found highlighted.

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Schema};
use pqskip::host::filter::Filter;
use pqskip::host::find::export;
use unicode_width::UnicodeWidthStr;

use crate::terminal;

/// A cell wider than this pushes its own line along, and does not widen the others. No value is cut.
const WIDEST_CELL: usize = 100;
/// Rows are held back until they have this much text, or no more are ready, so that their columns line up.
const HELD_BYTES: usize = 256 << 10;
const GAP: &str = "  ";

const BOLD: &str = "\x1b[1m";
const FAINT: &str = "\x1b[2m";
const BOLD_RED: &str = "\x1b[1;31m";
const PLAIN: &str = "\x1b[0m";

pub(super) struct Aligned<'a> {
    /// It says what to highlight. `None` for no styles at all.
    filter: Option<&'a Filter>,
    columns: Vec<Column>,
    /// Row after row. The headings are the first.
    held: Vec<Cell>,
    held_bytes: usize,
    has_rows: bool,
}

struct Column {
    width: usize,
    is_numeric: bool,
}

#[derive(Default)]
struct Cell {
    text: String,
    width: usize,
}

impl<'a> Aligned<'a> {
    pub(super) fn new(schema: &Schema, filter: Option<&'a Filter>) -> Self {
        let columns =
            schema.fields().iter().map(|field| Column { width: 0, is_numeric: field.data_type().is_numeric() });
        let mut aligned = Self { filter, columns: columns.collect(), held: Vec::new(), held_bytes: 0, has_rows: false };
        for field in schema.fields() {
            aligned.hold(aligned.styled(field.name(), BOLD));
        }
        aligned
    }

    pub(super) fn write(&mut self, batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
        self.has_rows = true;
        for row in export::cells(batch)?.chunks(self.columns.len()) {
            for (text, field) in row.iter().zip(batch.schema_ref().fields()) {
                let cell = text.as_ref().map(|text| self.highlighted(field.name(), text));
                self.hold(cell.unwrap_or_else(|| self.styled("NULL", FAINT)));
            }
            if self.held_bytes >= HELD_BYTES {
                self.flush(out);
            }
        }
        Ok(())
    }

    /// Whether it has been given any row.
    pub(super) fn has_rows(&self) -> bool {
        self.has_rows
    }

    /// Writes the rows that are held.
    pub(super) fn flush(&mut self, out: &mut Vec<u8>) {
        let pad = |out: &mut Vec<u8>, spaces: usize| out.resize(out.len() + spaces, b' ');
        for row in self.held.chunks(self.columns.len()) {
            // They are written only if text follows them.
            let mut spaces = 0;
            for (cell, column) in row.iter().zip(&self.columns) {
                let padding = column.width.saturating_sub(cell.width);
                let (before, after) = if column.is_numeric { (padding, 0) } else { (0, padding) };
                pad(out, spaces + before);
                out.extend(cell.text.as_bytes());
                spaces = after + GAP.len();
            }
            out.push(b'\n');
        }
        self.held.clear();
        self.held_bytes = 0;
    }

    fn hold(&mut self, cell: Cell) {
        let place = self.held.len() % self.columns.len();
        let column = &mut self.columns[place];
        column.width = column.width.max(cell.width.min(WIDEST_CELL));
        self.held_bytes += cell.text.len() + GAP.len();
        self.held.push(cell);
    }

    fn styled(&self, text: &str, style: &str) -> Cell {
        let mut cell = Cell::default();
        cell.push(text, self.filter.and(Some(style)));
        cell
    }

    fn highlighted(&self, column: &str, text: &str) -> Cell {
        let (mut cell, mut shown) = (Cell::default(), 0);
        for Range { start, end } in self.filter.map_or(Vec::new(), |filter| filter.highlights(column, text)) {
            cell.push(&text[shown..start], None);
            cell.push(&text[start..end], Some(BOLD_RED));
            shown = end;
        }
        cell.push(&text[shown..], None);
        cell
    }
}

impl Cell {
    fn push(&mut self, text: &str, style: Option<&str>) {
        let text = terminal::safe(text);
        self.width += text.width();
        match style {
            Some(style) => self.text.extend([style, &text, PLAIN]),
            None => self.text.push_str(&text),
        }
    }
}
