//! Tells exactly which rows match a clause. SQL means here what it does in DuckDB.
//!
//! What cannot be evaluated exactly is refused when the filter is made, never guessed.

mod case;
mod casts;
mod compare;
mod compile;
mod keys;
mod node;
mod path;
mod pattern;
mod re2;

use std::ops::Range;

use arrow_array::{Array, BooleanArray, RecordBatch};
use arrow_schema::Schema;
use regex::bytes::Regex;

use super::Failure;
use super::sql::{Clause, Zone, spelling};
use compile::Compiler;
use node::Node;

/// A clause, compiled for the columns of a table.
#[derive(Debug)]
pub struct Filter {
    root: Node,
    columns: Vec<usize>,
    /// With the name of the column that each is for.
    highlights: Vec<(String, Regex)>,
}

impl Filter {
    /// Compiles `clause`. A name that `schema` lacks is an error, and so is what cannot be evaluated exactly.
    pub fn new(clause: &Clause, schema: &Schema) -> Result<Self, Failure> {
        let mut compiler = Compiler::new(schema, clause.time_zone.clone().unwrap_or_else(Zone::of_machine));
        let root = compiler.condition(&clause.condition, false)?;
        Ok(Self { root, columns: compiler.columns.into_iter().collect(), highlights: compiler.highlights })
    }

    /// The places in the schema of the top-level fields that it reads, sorted.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// Whether each row matches. No answer is null.
    ///
    /// Columns are found by name, and have the schema's types. Their layout may differ: large, view and dictionary
    /// arrays all do.
    pub fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanArray, Failure> {
        let answers = self.root.evaluate(batch);
        let answers = answers.map_err(|error| Failure::failed(format_args!("cannot test the rows: {error}")))?;
        Ok(if answers.nulls().is_some() { node::is_true(&answers) } else { answers })
    }

    /// The bytes of `text`, a value of `column`, that the clause's patterns match. The ranges are sorted and apart.
    pub fn highlights(&self, column: &str, text: &str) -> Vec<Range<usize>> {
        let patterns = self.highlights.iter().filter(|(name, _)| name == column).map(|(_, pattern)| pattern);
        let found = patterns.flat_map(|pattern| pattern.find_iter(text.as_bytes())).map(|found| found.range());
        let mut ranges: Vec<_> = found.filter(|range| !range.is_empty() && text.get(range.clone()).is_some()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        ranges
    }
}

/// The place of the top-level field that an option names: as it stands or, failing that, as SQL writes it.
pub fn find_field(schema: &Schema, name: &str) -> Result<usize, Failure> {
    let quoted =
        name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map(|inner| inner.replace("\"\"", "\""));
    let place = match (path::place_of(schema.fields(), name, false)?, quoted) {
        (None, Some(inner)) => path::place_of(schema.fields(), &inner, true)?,
        (place, _) => place,
    };
    place.ok_or_else(|| spelling::not_found(name, schema.fields().iter().map(|field| field.name().clone())))
}
