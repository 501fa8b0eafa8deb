//! Finds the column that a user means, among those of all the files and their partition folders.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::OnceLock;

use sqlparser::ast::Ident;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::condition::{Operand, Step};
use super::dialect::Dialect;
use super::zones::ColumnZones;
use super::{Literal, Zone, spelling, terms};
use crate::footer::{Field, LogicalType, NotFound, Schema};
use crate::host::Failure;
use crate::predicate::{Column, Scalar};
use crate::values::TimeUnit;

/// The columns that a clause may name.
#[derive(Default)]
pub struct Names<'a> {
    /// Each only once.
    schemas: Vec<&'a Schema>,
    partitions: Vec<&'a str>,
    zones: OnceLock<ColumnZones>,
}

/// What an operand names.
pub(super) struct Found {
    pub(super) column: Column,
    pub(super) shape: Shape,
    /// The name that it starts with, as files spell it.
    pub(super) top: String,
    /// Whether a file has timestamps in nanoseconds there.
    pub(super) has_nanos: bool,
    pub(super) has_decimals: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    List,
    Map,
    Other,
}

impl<'a> Names<'a> {
    /// The columns of these schemas.
    pub fn of(schemas: impl IntoIterator<Item = &'a Schema>) -> Self {
        let mut seen = HashSet::new();
        let schemas = schemas.into_iter().filter(|&schema| seen.insert(std::ptr::from_ref(schema))).collect();
        Self { schemas, ..Self::default() }
    }

    /// Adds the names of partition folders.
    #[must_use]
    pub fn with_partitions(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.partitions.extend(names);
        self.partitions.sort_unstable();
        self.partitions.dedup();
        self
    }

    /// Whether some schema has this top-level name, in any letter case.
    pub fn is_stored(&self, name: &str) -> bool {
        self.roots().iter().any(|root| !matches!(root.child(name, true), Err(NotFound::Missing)))
    }

    /// The column that an option names: as SQL writes it or, failing that, by its name as it stands. It may be a
    /// group, such as a map, whose parts are named `key` and `value`.
    pub fn resolve_option(&self, text: &str) -> Result<Column, Failure> {
        let resolve = |steps: &[Step]| {
            let path: Vec<_> = steps.iter().filter_map(Step::as_field).map(|(name, _)| name.to_owned()).collect();
            // This also finds a leaf by the names of the groups that its writer put around it.
            if self.schemas.iter().any(|schema| schema.field(&path, false).is_ok()) {
                return Column::new(path).map_err(Failure::usage);
            }
            let (mut fields, mut path) = (self.roots(), Vec::new());
            for (name, is_quoted) in steps.iter().filter_map(Step::as_field) {
                let name = spell(&fields, name, is_quoted)?.ok_or_else(|| self.not_found(text))?;
                fields = children(&fields, &name);
                path.push(name);
            }
            Column::new(path).map_err(Failure::usage)
        };
        let as_it_stands = || resolve(&[terms::name(&Ident::new(text))]);
        match option_steps(text) {
            Some(steps) => resolve(&steps).or_else(|failure| as_it_stands().map_err(|_| failure)),
            None => as_it_stands(),
        }
    }

    /// What `operand` names. `None` if it is a part that no file has evidence of, such as a place in a list.
    ///
    /// Files that spell a name in another case lack the column, and so are kept.
    pub(super) fn find(
        &self,
        operand: &Operand,
        read_key: impl Fn(&str, &Literal) -> crate::Result<Scalar>,
    ) -> Result<Option<Found>, Failure> {
        let Some((wanted, is_quoted)) = operand.steps[0].as_field() else { return Ok(None) };
        let top = match spell(&self.roots(), wanted, is_quoted)? {
            Some(stored) => stored,
            None => {
                let partition = spelling::choose(self.partitions.iter().copied(), wanted, is_quoted)?;
                partition.ok_or_else(|| self.not_found(operand))?.to_owned()
            }
        };
        let (mut fields, mut column) = (children(&self.roots(), &top), Column::from(top.as_str()));
        for step in &operand.steps[1..] {
            let values: Vec<_> = fields.iter().filter_map(|field| field.map_value()).collect();
            let next = if !values.is_empty() {
                fields = values;
                read_key(&top, &step.as_key()).and_then(|key| column.map_value(key))
            } else if let Some((wanted, is_quoted)) = step.as_field()
                && fields
                    .iter()
                    .all(|field| !field.is_map() && !matches!(field.child(wanted, true), Err(NotFound::Opaque)))
            {
                let name = spell(&fields, wanted, is_quoted)?.ok_or_else(|| self.not_found(operand))?;
                fields = children(&fields, &name);
                column.field(&name)
            } else {
                return Ok(None);
            };
            column = next.map_err(Failure::usage)?;
        }
        let shape = match fields.first() {
            Some(field) if field.is_map() => Shape::Map,
            Some(field) if field.list_element().is_some() => Shape::List,
            _ => Shape::Other,
        };
        let types = || fields.iter().flat_map(|field| field.named_leaf()).map(|leaf| leaf.column_type().logical);
        let has_nanos = types().any(|logical| matches!(logical, LogicalType::Timestamp { unit: TimeUnit::Nanos, .. }));
        let has_decimals = types().any(|logical| matches!(logical, LogicalType::Decimal { .. }));
        Ok(Some(Found { column, shape, top, has_nanos, has_decimals }))
    }

    /// The zones that files give the times at or under a top-level column.
    pub(super) fn zones_under(&self, column: &str) -> Vec<Zone> {
        self.zones.get_or_init(|| ColumnZones::of(&self.schemas)).under(column)
    }

    fn roots(&self) -> Vec<Field<'a>> {
        self.schemas.iter().map(|schema| schema.root()).collect()
    }

    fn not_found(&self, written: impl Display) -> Failure {
        let leaves = self.schemas.iter().flat_map(|schema| schema.leaves()).map(|leaf| leaf.to_string());
        spelling::not_found(written, leaves.chain(self.partitions.iter().map(|&name| Column::from(name).to_string())))
    }
}

/// The parts of a name that an option gives, if SQL could write it so.
fn option_steps(text: &str) -> Option<Vec<Step>> {
    let mut parser = Parser::new(&Dialect::Grammar).try_with_sql(text).ok()?;
    let parts = parser.parse_multipart_identifier().ok()?;
    (parser.peek_token_ref().token == Token::EOF).then(|| parts.iter().map(terms::name).collect())
}

/// How the one child of `fields` that `wanted` means is spelled.
fn spell(fields: &[Field<'_>], wanted: &str, is_quoted: bool) -> Result<Option<String>, Failure> {
    if fields.iter().any(|field| matches!(field.child(wanted, false), Ok(_) | Err(NotFound::Ambiguous))) {
        return Ok(Some(wanted.to_owned()));
    }
    let (lower, mut spellings) = (wanted.to_lowercase(), Vec::new());
    for &field in fields {
        match field.child(wanted, true) {
            Ok(_) if field.is_map() => spellings.push(lower.as_str()),
            Ok(child) => spellings.push(child.name()),
            Err(NotFound::Ambiguous) => spellings.extend(names_under(field)),
            Err(_) => {}
        }
    }
    Ok(spelling::choose(spellings.into_iter(), wanted, is_quoted)?.map(String::from))
}

/// The names of the first fields under `field` that are more than one, past the groups that wrap a list.
fn names_under<'a>(field: Field<'a>) -> impl Iterator<Item = &'a str> {
    let only_child = |field: &Field<'a>| field.children().next().filter(|_| field.children().nth(1).is_none());
    std::iter::successors(Some(field), only_child).last().into_iter().flat_map(Field::children).map(Field::name)
}

fn children<'a>(fields: &[Field<'a>], name: &str) -> Vec<Field<'a>> {
    fields.iter().filter_map(|field| field.child(name, false).ok()).collect()
}
