//! The table's columns: those of its files and of its partition folders, joined by name.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use arrow_array::timezone::Tz;
use arrow_array::{ArrayRef, NullArray};
use arrow_schema::{DataType, Field, Schema as ArrowSchema, SchemaRef};

use super::folders::{self, Folders};
use super::stored::StoredColumn;
use super::types;
use crate::footer::{self, Schema};
use crate::host::filter::{Filter, find_field};
use crate::host::sql::{Clause, ColumnZones};
use crate::host::{DataFile, Failure};
use crate::predicate::Constants;

/// The names of the table's columns, and which files have each.
pub(super) struct Catalog<'a> {
    names: Vec<&'a str>,
    /// By the place of their name.
    folders: HashMap<usize, Folders<'a>>,
    shapes: Vec<Shape<'a>>,
    /// The shape of each file that has a say.
    shape_of: HashMap<usize, usize>,
}

/// The files that have the same schema and the same names of folders.
struct Shape<'a> {
    first: &'a DataFile,
    zones: ColumnZones,
    /// Its top-level fields, by the place of their name.
    fields: HashMap<usize, footer::Field<'a>>,
}

/// The columns that one search uses.
pub(super) struct Columns {
    used: Vec<Column>,
    shape_of: HashMap<usize, usize>,
    pub(super) filter: Filter,
    pub(super) tested: Projection,
    pub(super) output: Projection,
}

/// Some of the [`Columns`], with the types that they are wanted in.
pub(super) struct Projection {
    pub(super) schema: SchemaRef,
    /// For each field, its place in [`Columns::sources`].
    pub(super) places: Vec<usize>,
}

struct Column {
    field: Field,
    /// The name and the type that its folders have, if it has any.
    folder: Option<Field>,
    /// By shape.
    stored: Vec<Option<StoredColumn>>,
}

/// Where one file has the values of a column.
pub(super) enum Source<'a> {
    Stored(&'a StoredColumn),
    /// One row, which all are like.
    Constant(ArrayRef),
}

impl<'a> Catalog<'a> {
    /// `schemas` has those of the files that have a say, each with its place in `files`.
    pub(super) fn new(files: &'a [DataFile], schemas: impl Iterator<Item = (usize, &'a Schema)>) -> Self {
        let mut catalog =
            Self { names: Vec::new(), folders: HashMap::new(), shapes: Vec::new(), shape_of: HashMap::new() };
        let (mut known, mut previous) = (HashMap::new(), None);
        for (place, schema) in schemas {
            let (file, constants) = (&files[place], &files[place].constants);
            let shape = match previous {
                Some((shape, same, same_constants)) if std::ptr::eq(same, schema) && same_constants == constants => {
                    shape
                }
                _ => {
                    let folder_names: Vec<_> = constants.folders().map(|(name, _)| name).collect();
                    *known
                        .entry((schema.source().elements, folder_names))
                        .or_insert_with(|| catalog.add_shape(file, schema))
                }
            };
            catalog.shape_of.insert(place, shape);
            previous = Some((shape, schema, constants));
        }
        let folders = Folders::of(files.iter().map(|file| &file.constants));
        let places = catalog.add_names(&folders.iter().map(Folders::name).collect::<Vec<_>>());
        catalog.folders = places.into_iter().zip(folders).collect();
        catalog
    }

    fn add_shape(&mut self, first: &'a DataFile, schema: &'a Schema) -> usize {
        let fields: Vec<_> = schema.root().children().filter(|field| !field.leaf_range().is_empty()).collect();
        let places = self.add_names(&fields.iter().map(|field| field.name()).collect::<Vec<_>>());
        self.shapes.push(Shape {
            first,
            zones: ColumnZones::of(&[schema]),
            fields: places.into_iter().zip(fields).collect(),
        });
        self.shapes.len() - 1
    }

    fn add_names(&mut self, names: &[&'a str]) -> Vec<usize> {
        let places = types::places(names, &self.names);
        let add = |(&name, place): (&&'a str, Option<usize>)| {
            place.unwrap_or_else(|| {
                self.names.push(name);
                self.names.len() - 1
            })
        };
        names.iter().zip(places).map(add).collect()
    }

    /// Joins the types of the columns that `clause` tests, and of those `wanted`, which by default are all.
    pub(super) fn choose(self, clause: &Clause, wanted: Option<&[String]>) -> Result<Columns, Failure> {
        let output = wanted.map_or_else(|| Ok((0..self.names.len()).collect()), |wanted| self.find(wanted))?;
        let named: Vec<_> = (0..self.names.len()).filter(|&place| clause.uses(self.names[place])).collect();
        let mut places = [&output[..], &named].concat();
        places.sort_unstable();
        places.dedup();
        let used = places.iter().map(|&place| self.join(place)).collect::<Result<Vec<_>, _>>()?;

        let project = |chosen: &mut dyn Iterator<Item = usize>, layout: fn(&Field) -> Field| {
            let places: Vec<_> = chosen.map(|name| places.partition_point(|&place| place < name)).collect();
            let fields: Vec<_> = places.iter().map(|&place| layout(&used[place].field)).collect();
            Projection { schema: Arc::new(ArrowSchema::new(fields)), places }
        };
        let filter = Filter::new(clause, &project(&mut named.iter().copied(), Field::clone).schema)?;
        let tested = project(&mut filter.columns().iter().map(|&column| named[column]), Field::clone);
        let output = project(&mut output.into_iter(), types::without_views);
        Ok(Columns { used, shape_of: self.shape_of, filter, tested, output })
    }

    fn find(&self, wanted: &[String]) -> Result<Vec<usize>, Failure> {
        let untyped = self.names.iter().map(|&name| Field::new(name, DataType::Null, true));
        let (schema, mut places) = (ArrowSchema::new(untyped.collect::<Vec<_>>()), Vec::new());
        for name in wanted {
            let place = find_field(&schema, name)?;
            if places.contains(&place) {
                return Err(Failure::usage(format_args!("the column {name} is asked for twice")));
            }
            places.push(place);
        }
        Ok(places)
    }

    fn join(&self, place: usize) -> Result<Column, Failure> {
        let name = self.names[place];
        let folder = self.folders.get(&place).map(Folders::field);
        // Each type that differs from those before it, and where it was seen first.
        let mut seen: Vec<(Field, &dyn Display)> =
            folder.iter().map(|field| (field.clone(), &"the folders' names" as _)).collect();
        let mut joined = folder.clone().unwrap_or_else(|| Field::new(name, DataType::Null, true));
        let mut stored = Vec::new();
        for shape in &self.shapes {
            let column = shape.stored(place, name)?;
            let field = column.as_ref().map(|column| types::neutral(&column.field));
            if let Some(field) = field.filter(|field| seen.iter().all(|(known, _)| known != field)) {
                joined = types::join(&joined, &field).ok_or_else(|| conflict(name, &seen, (&field, shape.first)))?;
                seen.push((field, shape.first));
            }
            stored.push(column);
        }
        Ok(Column { field: joined.with_name(name), folder, stored })
    }
}

fn conflict(name: &str, seen: &[(Field, &dyn Display)], (field, file): (&Field, &DataFile)) -> Failure {
    let clashing = seen.iter().find(|(earlier, _)| types::join(earlier, field).is_none()).or(seen.last());
    let (earlier, place) = clashing.expect("the first type joins with null");
    let [earlier, field] = [earlier, field].map(types::described);
    Failure::failed(format_args!("the column {name} is {earlier} in {place} and {field} in {file}: no type holds both"))
}

impl Shape<'_> {
    /// The time zone in which the writer showed a column, if Arrow knows it.
    fn zone(&self, column: &str) -> Option<&str> {
        self.zones.only_name(column).filter(|name| name.parse::<Tz>().is_ok())
    }

    /// `None` if the files lack the column, or a folder gives it.
    fn stored(&self, place: usize, name: &str) -> Result<Option<StoredColumn>, Failure> {
        let field = self.fields.get(&place).filter(|_| folders::value_in(&self.first.constants, name).is_none());
        let column = field.map(|&field| StoredColumn::new(field, self.zone(field.name())));
        column
            .transpose()
            .map_err(|error| Failure::failed(format_args!("{}: cannot read the column {name}: {error}", self.first)))
    }
}

impl Columns {
    /// Where a file that had a say in the [`Catalog`] has each column.
    pub(super) fn sources(&self, file: usize, constants: &Constants) -> Vec<Source<'_>> {
        let shape = self.shape_of[&file];
        let in_folder = |Column { folder, .. }: &Column| {
            let folder = folder.as_ref()?;
            Some(folders::one_row(folders::value_in(constants, folder.name())?, folder.data_type()))
        };
        let sources = self.used.iter().map(|column| match &column.stored[shape] {
            Some(stored) => Source::Stored(stored),
            None => Source::Constant(in_folder(column).unwrap_or_else(|| Arc::new(NullArray::new(1)))),
        });
        sources.collect()
    }
}
