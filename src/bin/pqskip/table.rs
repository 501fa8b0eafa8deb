//! Text in aligned columns.

use std::fmt::Write;

use crate::terminal::{self, Output};

/// A cell longer than this pushes its own line along, and does not widen the others.
const WIDEST_CELL: usize = 48;

/// Rows of cells. A heading that starts with `>` is that of a column of numbers, which is aligned right.
pub(crate) struct Table<const COLUMNS: usize> {
    rows: Vec<[String; COLUMNS]>,
    is_numeric: [bool; COLUMNS],
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub(crate) fn new(headings: [&str; COLUMNS]) -> Self {
        Self {
            rows: vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())],
            is_numeric: headings.map(|heading| heading.starts_with('>')),
        }
    }

    pub(crate) fn row(&mut self, cells: [String; COLUMNS]) {
        self.rows.push(cells.map(|cell| terminal::safe(&cell).into_owned()));
    }

    /// Prints it after an empty line, leaving out each column that has only a heading.
    pub(crate) fn print(&self, output: &mut Output) {
        let width = |column: usize| {
            let widths = self.rows.iter().map(|row| row[column].chars().count().min(WIDEST_CELL));
            widths.max().filter(|_| self.rows[1..].iter().any(|row| !row[column].is_empty()))
        };
        let columns: Vec<_> = (0..COLUMNS).filter_map(|column| Some((column, width(column)?))).collect();
        if columns.is_empty() {
            return;
        }
        output.line("");
        for row in &self.rows {
            let mut line = String::new();
            for &(column, width) in &columns {
                let cell = &row[column];
                _ = if self.is_numeric[column] {
                    write!(line, "  {cell:>width$}")
                } else {
                    write!(line, "  {cell:width$}")
                };
            }
            output.line(line.trim_end());
        }
    }
}
