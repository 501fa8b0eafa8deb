//! How a predicate names a column.

use std::fmt;
use std::sync::Arc;

use crate::error::{ensure, error};
use crate::footer::{Field, Leaf, Lookup, Schema, write_path};
use crate::{Result, limits};

/// A column, by the parts of its path: `["s", "a"]` is the field `a` of the struct `s`, and `["s.a"]` is a column
/// with a dot in its name. A list is named by its own path, not by that of its element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    path: Arc<[String]>,
    ignore_case: bool,
}

impl Column {
    /// A column by its path, which is not empty.
    pub fn new(path: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let path: Arc<[String]> = path.into_iter().map(Into::into).collect();
        ensure!(!path.is_empty(), InvalidArgument, "a column's path has no parts");
        limits::check("the length of a column's path", path.len() as u64, limits::MAX_SCHEMA_DEPTH)?;
        Ok(Self { path, ignore_case: false })
    }

    /// Lets each part match a name that differs in letter case. A file where two names match is kept.
    #[must_use]
    pub fn ignoring_case(self) -> Self {
        Self { ignore_case: true, ..self }
    }

    /// The leaf that this names in `schema`: the column itself or, for a list of primitives, its element.
    pub fn find_leaf<'a>(&self, schema: &'a Schema) -> Result<Leaf<'a>> {
        let field = self.find(schema)?;
        let leaf = field.as_leaf().or_else(|| field.list_element());
        leaf.ok_or_else(|| error!(InvalidArgument, "column {self} is a group of fields"))
    }

    pub(crate) fn find<'a>(&self, schema: &'a Schema) -> Result<Field<'a>> {
        match schema.find(&self.path, self.ignore_case) {
            Lookup::Found(field) => Ok(field),
            Lookup::Missing => Err(error!(OutOfRange, "the file has no column {self}")),
            Lookup::Ambiguous => Err(error!(InvalidArgument, "more than one column of the file is named {self}")),
        }
    }
}

/// A top-level column. A dot in the name is part of it.
impl From<&str> for Column {
    fn from(name: &str) -> Self {
        Self { path: Arc::new([name.to_owned()]), ignore_case: false }
    }
}

/// The path, as SQL writes it.
impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_path(f, &self.path)
    }
}
