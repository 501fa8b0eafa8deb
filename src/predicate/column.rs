//! How a predicate names a column.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Scalar;
use crate::error::{ensure, error};
use crate::footer::{Field, Leaf, NotFound, Schema, write_path};
use crate::{Error, Result, limits};

/// A column, by the parts of its path: `["s", "a"]` is the field `a` of the struct `s`, and `["s.a"]` is a column
/// with a dot in its name. A list is named by its own path, not by that of its element, so `["items", "sku"]` is the
/// field `sku` of the structs in the list `items`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    start: Start,
    ignore_case: bool,
    /// The way on from a map that `start` names.
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Start {
    Path(Arc<[String]>),
    FieldId(i32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    MapValue(MapKey),
    Field(Arc<str>),
}

/// Literals have no equality apart from a column's type, so a key equals only its own clones.
#[derive(Clone, Debug)]
struct MapKey(Arc<Scalar>);

impl PartialEq for MapKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for MapKey {}

impl Hash for MapKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl Column {
    /// A column by its path, which is not empty.
    pub fn new(path: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let path: Arc<[String]> = path.into_iter().map(Into::into).collect();
        ensure!(!path.is_empty(), InvalidArgument, "a column's path has no parts");
        check_length(path.len())?;
        Ok(Self::starting_at(Start::Path(path)))
    }

    /// A column by its field id, as Iceberg names them. A file that has no ids is kept.
    pub fn by_field_id(id: i32) -> Self {
        Self::starting_at(Start::FieldId(id))
    }

    /// Lets each part match a name that differs in letter case. A file where two names match is kept.
    #[must_use]
    pub fn ignoring_case(self) -> Self {
        Self { ignore_case: true, ..self }
    }

    /// The value that this map has for `key`. It is null where the map lacks the key.
    pub fn map_value(self, key: impl Into<Scalar>) -> Result<Self> {
        self.then(Step::MapValue(MapKey(Arc::new(key.into()))))
    }

    /// A field of this struct, which may be a map's value.
    pub fn field(self, name: &str) -> Result<Self> {
        match &self.start {
            Start::Path(path) if self.steps.is_empty() => {
                let start = Self::new(path.iter().map(String::as_str).chain([name]))?.start;
                Ok(Self { start, ..self })
            }
            _ => self.then(Step::Field(name.into())),
        }
    }

    /// The leaf that this names in `schema`: the column itself or, for a list, its element.
    pub fn find_leaf<'a>(&self, schema: &'a Schema) -> Result<Leaf<'a>> {
        let leaf = self.find(schema)?.named_leaf();
        leaf.ok_or_else(|| error!(InvalidArgument, "column {self} is a group of fields"))
    }

    /// The field. The error is [`OutOfRange`](crate::ErrorKind::OutOfRange) only if the file surely lacks it.
    pub(crate) fn find<'a>(&self, schema: &'a Schema) -> Result<Field<'a>> {
        let start = match &self.start {
            Start::Path(path) => schema.field(path, self.ignore_case),
            Start::FieldId(id) => schema.field_by_id(*id),
        };
        self.steps.iter().try_fold(start.map_err(|cause| self.not_found(cause))?, |field, step| match step {
            Step::MapValue(_) => field.map_value().ok_or_else(|| error!(InvalidArgument, "{self} is not in a map")),
            Step::Field(name) => field.child(name, self.ignore_case).map_err(|cause| self.not_found(cause)),
        })
    }

    /// Whether no engine finds it in `schema`, not even one that ignores the case of names.
    pub(crate) fn is_missing_from(&self, schema: &Schema) -> bool {
        let found = match &self.start {
            Start::Path(path) => schema.field(path, true),
            Start::FieldId(id) => schema.field_by_id(*id),
        };
        matches!(found, Err(NotFound::Missing))
    }

    /// Each map that this lies in, with the key that it must have.
    pub(super) fn maps(&self) -> impl Iterator<Item = (Self, &Scalar)> {
        self.steps.iter().enumerate().filter_map(|(place, step)| match step {
            Step::MapValue(key) => Some((Self { steps: self.steps[..place].to_vec(), ..self.clone() }, &*key.0)),
            Step::Field(_) => None,
        })
    }

    /// Whether this is `other`, if `Some(true)`, or a part of it, if `Some(false)`. Case counts as this column says.
    pub(super) fn is_or_lies_in(&self, other: &Self) -> Option<bool> {
        let is_same = |(ours, theirs): (&String, &String)| {
            ours == theirs || (self.ignore_case || other.ignore_case) && lower_case(ours).eq(lower_case(theirs))
        };
        let is_whole = match (&self.start, &other.start) {
            (Start::FieldId(ours), Start::FieldId(theirs)) => (ours == theirs).then_some(true),
            (Start::Path(ours), Start::Path(theirs)) if ours.len() >= theirs.len() => {
                ours.iter().zip(theirs.iter()).all(is_same).then_some(ours.len() == theirs.len())
            }
            _ => None,
        };
        is_whole.filter(|_| other.steps.is_empty()).map(|is_whole| is_whole && self.steps.is_empty())
    }

    /// The name of a top-level column.
    pub(super) fn as_name(&self) -> Option<&str> {
        match &self.start {
            Start::Path(path) if path.len() == 1 && self.steps.is_empty() => Some(&path[0]),
            _ => None,
        }
    }

    fn starting_at(start: Start) -> Self {
        Self { start, ignore_case: false, steps: Vec::new() }
    }

    fn then(mut self, step: Step) -> Result<Self> {
        check_length(self.steps.len() + 1)?;
        self.steps.push(step);
        Ok(self)
    }

    fn not_found(&self, cause: NotFound) -> Error {
        match cause {
            NotFound::Missing => error!(OutOfRange, "the file has no column {self}"),
            NotFound::Ambiguous => error!(InvalidArgument, "more than one column of the file is named {self}"),
            NotFound::Opaque => error!(Unsupported, "{self} lies in a column whose parts the schema does not list"),
            NotFound::NoFieldIds => error!(Unsupported, "the file has no field ids to find {self} by"),
        }
    }
}

fn lower_case(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

fn check_length(parts: usize) -> Result<()> {
    limits::check("the length of a column's path", parts as u64, limits::MAX_SCHEMA_DEPTH)
}

/// A top-level column. A dot in the name is part of it.
impl From<&str> for Column {
    fn from(name: &str) -> Self {
        Self::starting_at(Start::Path(Arc::new([name.to_owned()])))
    }
}

/// The path, as SQL writes it, but without a map's key.
impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Path(path) => write_path(f, path)?,
            Start::FieldId(id) => write!(f, "#{id}")?,
        }
        self.steps.iter().try_for_each(|step| match step {
            Step::MapValue(_) => f.write_str("[…]"),
            Step::Field(name) => f.write_str(".").and_then(|()| write_path(f, &[name])),
        })
    }
}
