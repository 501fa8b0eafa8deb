//! The columns that an index remembers, and the leaves that they are in each file.

use std::collections::BTreeMap;
use std::fmt;

use super::kind::IndexKind;
use crate::error::{ensure, error};
use crate::footer::{Leaf, Schema, write_path};
use crate::predicate::{Column, Domain, Meaning};
use crate::{Error, Result};

const LOWEST_RATE: f64 = 1e-9;

/// A column that is to have one kind of index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WantedColumn {
    /// The path by which a predicate names it.
    pub path: Vec<String>,
    /// What it is to serve.
    pub kind: IndexKind,
    /// The chance that one absent key keeps one granule.
    pub rate: f64,
}

impl WantedColumn {
    /// A column with a `rate` from 1e-9 to below 1, or with its kind's default.
    pub fn new(path: impl IntoIterator<Item = impl Into<String>>, kind: IndexKind, rate: Option<f64>) -> Result<Self> {
        let path: Vec<String> = path.into_iter().map(Into::into).collect();
        Column::new(&path)?;
        Ok(Self { path, kind, rate: checked_rate(rate.unwrap_or(kind.default_rate()))? })
    }

    /// The leaves that it is in a file: one, or a map's key and value.
    ///
    /// The error is [`OutOfRange`](crate::ErrorKind::OutOfRange) if the file lacks the column. Any other says why no
    /// predicate could use such an index.
    pub fn leaves(&self, schema: &Schema) -> Result<Vec<usize>> {
        let column = Column::new(&self.path)?;
        let candidates: Vec<_> = match schema.field(&self.path, false) {
            Ok(field) if field.is_map() => field.leaves().collect(),
            _ => vec![column.find_leaf(schema)?],
        };
        let (mut leaves, mut refusal) = (Vec::new(), None);
        for leaf in candidates {
            match domain_to_index(schema, leaf, self.kind) {
                Ok(_) => leaves.push(leaf.index()),
                Err(error) => refusal = Some(error),
            }
        }
        if leaves.is_empty() { Err(refusal.unwrap_or_else(|| untestable(&column))) } else { Ok(leaves) }
    }
}

/// The path, as SQL writes it.
impl fmt::Display for WantedColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_path(f, &self.path)
    }
}

pub(super) fn checked_rate(rate: f64) -> Result<f64> {
    ensure!(rate > 0.0 && rate < 1.0, InvalidArgument, "the false-positive rate {rate} is not between 0 and 1");
    ensure!(rate >= LOWEST_RATE, LimitExceeded, "the rate {rate:e} is below an index's limit of {LOWEST_RATE:e}");
    Ok(rate)
}

/// The domain of a leaf, if some predicate could use this kind of index of it.
pub(super) fn domain_to_index(schema: &Schema, leaf: Leaf<'_>, kind: IndexKind) -> Result<Domain> {
    let column = leaf.column_type();
    let domain =
        Domain::of(column).ok_or_else(|| error!(Unsupported, "column {leaf} is {column}, which cannot be indexed"))?;
    let needs_text = matches!(kind, IndexKind::Tokens | IndexKind::Substrings);
    ensure!(
        !needs_text || domain.meaning == Meaning::Bytes,
        InvalidArgument,
        "column {leaf} is {column}, and a {kind} index needs text"
    );
    if is_testable(schema, leaf).is_some() { Ok(domain) } else { Err(untestable(&leaf)) }
}

/// Follows a leaf's name as a predicate would: through structs, at most one list, and the entries of maps.
fn is_testable(schema: &Schema, leaf: Leaf<'_>) -> Option<()> {
    let mut field = schema.root();
    for name in leaf.column_path() {
        field = match name {
            "key" if field.is_map() => return field.map_key().map(|_| ()),
            _ if field.is_map() => field.map_value()?,
            _ => field.child(name, false).ok()?,
        };
    }
    field.single_value().or_else(|| field.list_element()).map(|_| ()).filter(|()| !leaf.is_opaque())
}

fn untestable(column: &dyn fmt::Display) -> Error {
    error!(InvalidArgument, "no predicate can test column {column}, so an index of it would never be used")
}

/// The rate of each leaf and kind.
pub(super) type LeafRates = BTreeMap<(usize, IndexKind), f64>;

/// What `columns` ask of the files with one schema, and why some of them ask nothing.
pub(super) fn leaf_rates(columns: &[WantedColumn], schema: &Schema) -> (LeafRates, Vec<Error>) {
    let (mut rates, mut notes) = (LeafRates::new(), Vec::new());
    for column in columns {
        for leaf in column.leaves(schema).map_err(|error| notes.push(error)).unwrap_or_default() {
            let rate = rates.entry((leaf, column.kind)).or_insert(column.rate);
            *rate = rate.min(column.rate);
        }
    }
    (rates, notes)
}

/// What a refresh changes in the columns that an index remembers.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// One that is there already, and is given here with its kind's default rate, keeps the rate that it has.
    pub add: Vec<WantedColumn>,
    /// The paths of columns that lose every kind of index.
    pub drop: Vec<Vec<String>>,
    /// The rate of the columns in `add` or, if there are none, of all.
    pub rate: Option<f64>,
    /// The columns of a table's sidecars, with which its first index starts.
    pub inherited: Vec<WantedColumn>,
}

impl Changes {
    /// The columns after these changes. `earlier` is `None` for a new index.
    pub(super) fn apply(&self, earlier: Option<Vec<WantedColumn>>) -> Result<Vec<WantedColumn>> {
        let mut rates = BTreeMap::new();
        for column in earlier.as_ref().unwrap_or(&self.inherited) {
            let rate = rates.entry((&column.path, column.kind)).or_insert(column.rate);
            *rate = rate.min(column.rate);
        }
        rates.retain(|(path, _), _| !self.drop.iter().any(|dropped| path.starts_with(dropped)));
        if let Some(rate) = self.rate.filter(|_| self.add.is_empty()) {
            rates.values_mut().for_each(|earlier| *earlier = rate);
        }
        for column in &self.add {
            let given = self.rate.or(Some(column.rate).filter(|&rate| rate != column.kind.default_rate()));
            let rate = rates.entry((&column.path, column.kind)).or_insert(column.rate);
            *rate = given.unwrap_or(*rate);
        }
        let column = |((path, kind), rate)| WantedColumn::new(path, kind, (kind != IndexKind::Bounds).then_some(rate));
        rates.into_iter().map(column).collect()
    }

    /// Refuses to drop what is not among `columns`, which is likely a slip of the pen.
    pub(super) fn check_drops(&self, columns: &[WantedColumn]) -> Result<()> {
        for path in &self.drop {
            let name = Column::new(path)?;
            let is_indexed = columns.iter().any(|column| column.path.starts_with(path));
            ensure!(is_indexed, InvalidArgument, "the index has no column {name} to drop");
        }
        Ok(())
    }
}
