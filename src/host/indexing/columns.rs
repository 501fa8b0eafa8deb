//! Turns the names that a caller gave into columns, and refuses those that would be of no use.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use rayon::prelude::*;

use super::Options;
use crate::ErrorKind;
use crate::footer::{Footer, Schema};
use crate::host::sql::Names;
use crate::host::{DataFile, Failure, Problem, Table};
use crate::index::{Changes, Index, IndexKind, TableIndex, WantedColumn};
use crate::predicate::Column;

/// Footers are read this many at a time, until every name is found.
const FOOTERS_AT_A_TIME: usize = 32;

/// What is to change in every index.
pub(super) struct Request {
    add: Vec<WantedColumn>,
    drop: Vec<Vec<String>>,
    rate: Option<f64>,
}

impl Request {
    /// `indexes` are those of the tables that will be refreshed.
    pub(super) fn new(
        table: &Table,
        options: &Options,
        indexes: &[&crate::Result<TableIndex>],
    ) -> Result<Self, Failure> {
        // This checks the rate where no column is named.
        WantedColumn::new(["any"], IndexKind::Bloom, options.rate).map_err(Failure::usage)?;
        let kinds = [
            (&options.bloom, IndexKind::Bloom),
            (&options.tokens, IndexKind::Tokens),
            (&options.substrings, IndexKind::Substrings),
            (&options.bounds, IndexKind::Bounds),
        ];
        let named: Vec<_> =
            kinds.iter().flat_map(|&(names, kind)| names.iter().map(move |name| (&**name, kind))).collect();
        let has_index = !indexes.is_empty() || table.files().iter().any(|file| file.sidecar.is_some());
        if named.is_empty() && !has_index && table.unlisted().is_empty() {
            let message = "nothing is indexed yet: name a column with --bloom, --tokens, --substrings or --bounds";
            return Err(Failure::usage(message));
        }

        let mut drop = Vec::new();
        if !options.drop.is_empty() {
            let of_tables = indexes.iter().copied().flatten().flat_map(TableIndex::columns).map(|found| found.column);
            let remembered = of_tables.chain(of_sidecars(table, &table.files().iter().collect::<Vec<_>>()));
            let paths: Vec<_> = remembered.map(|column| column.path).collect();
            for name in &options.drop {
                drop.extend(to_drop(name, &paths)?);
            }
        }
        Ok(Self { add: to_add(table, &named, options.rate)?, drop, rate: options.rate })
    }

    pub(super) fn adds_columns(&self) -> bool {
        !self.add.is_empty()
    }

    /// The changes to an index that remembers some columns, or else inherits some.
    pub(super) fn changes(&self, remembered: &[WantedColumn], inherited: Vec<WantedColumn>) -> Changes {
        let has = |path: &&Vec<String>| remembered.iter().chain(&inherited).any(|column| column.path == **path);
        Changes {
            add: self.add.clone(),
            drop: self.drop.iter().filter(has).cloned().collect(),
            rate: self.rate,
            inherited,
        }
    }
}

/// The columns of these files' sidecars.
pub(super) fn of_sidecars(table: &Table, files: &[&DataFile]) -> Vec<WantedColumn> {
    let read = |file: &&DataFile| {
        let sidecar = file.sidecar.as_ref()?;
        let index = table.store().run(Index::directory_decoder(sidecar.size, &table.read_options()), sidecar);
        Some(index.ok()?.wanted_columns())
    };
    let mut columns: Vec<_> = files.par_iter().filter_map(read).flatten_iter().collect();
    tidy(&mut columns);
    columns
}

/// Sorts columns, and keeps each once, at the lowest of its rates.
pub(super) fn tidy(columns: &mut Vec<WantedColumn>) {
    columns.sort_by(|a, b| (&a.path, a.kind).cmp(&(&b.path, b.kind)).then(a.rate.total_cmp(&b.rate)));
    columns.dedup_by(|a, b| (&a.path, a.kind) == (&b.path, b.kind));
}

/// The remembered paths that `name` names or holds. It is matched with those alone: no file may have it any more.
fn to_drop(name: &str, remembered: &[Vec<String>]) -> Result<Vec<Vec<String>>, Failure> {
    let spellings = |path: &[String]| {
        let quoted: Vec<_> = path.iter().map(|part| format!("\"{}\"", part.replace('"', "\"\""))).collect();
        [path.join("."), quoted.join("."), Column::new(path).map(|column| column.to_string()).unwrap_or_default()]
    };
    let named_if = |is_same: &dyn Fn(&String) -> bool| -> Vec<_> {
        let is_named =
            |path: &&Vec<String>| (1..=path.len()).any(|parts| spellings(&path[..parts]).iter().any(is_same));
        remembered.iter().filter(is_named).cloned().collect()
    };
    let ways =
        [named_if(&|spelling| spelling == name), named_if(&|spelling| spelling.to_lowercase() == name.to_lowercase())];
    ways.into_iter().find(|paths| !paths.is_empty()).ok_or_else(|| {
        let mut names: Vec<_> = remembered.iter().map(|path| path.join(".")).collect();
        names.dedup();
        Failure::usage(format_args!("cannot drop {name}: the indexed columns are {}", names.join(", ")))
    })
}

fn to_add(table: &Table, named: &[(&str, IndexKind)], rate: Option<f64>) -> Result<Vec<WantedColumn>, Failure> {
    let (mut schemas, mut seen, hasher) = (Vec::<Arc<Schema>>::new(), HashSet::new(), RandomState::new());
    let mut outcome = Ok(Vec::new());
    for files in table.files().chunks(FOOTERS_AT_A_TIME).take_while(|_| !named.is_empty()) {
        let read = |file: &DataFile| {
            let footer = table.store().run(Footer::decoder(file.object.size, &table.read_options()), &file.object);
            footer
                .map(|footer| footer.shared_schema().clone())
                .map_err(|error| Failure::failed(Problem::new(file, error)))
        };
        let found: Vec<_> = files.par_iter().map(read).collect();
        // This stands only if no file can be read. Otherwise each is reported when its turn comes.
        if let (Ok([]), Err(failure)) = (outcome.as_deref(), &found[0]) {
            outcome = Err(failure.clone());
        }
        table.store().check_cancelled()?;
        let known = schemas.len();
        schemas.extend(found.into_iter().flatten().filter(|schema| seen.insert(hasher.hash_one(schema.source()))));
        if schemas.len() > known {
            let names = Names::of(schemas.iter().map(|schema| &**schema));
            outcome = named.iter().map(|&(name, kind)| resolve(name, kind, rate, &names, &schemas)).collect();
            // A name that was found in another letter case may yet be found as it is written.
            let is_exact =
                |(column, (name, _)): (&WantedColumn, &(&str, _))| column.path.join(".") == name.replace('"', "");
            if outcome.as_ref().is_ok_and(|columns| columns.iter().zip(named).all(is_exact)) {
                break;
            }
        }
    }
    outcome
}

/// Refuses a column that no file can have such an index of.
fn resolve(
    name: &str,
    kind: IndexKind,
    rate: Option<f64>,
    names: &Names<'_>,
    schemas: &[Arc<Schema>],
) -> Result<WantedColumn, Failure> {
    let column = names.resolve_option(name)?;
    let in_schema = |schema: &Schema| {
        let wanted = WantedColumn::new(path_of(&column, schema)?, kind, rate)?;
        wanted.leaves(schema).map(|_| wanted)
    };
    // That one file lacks it says the least.
    let outcomes = schemas.iter().map(|schema| in_schema(schema));
    let best = outcomes.min_by_key(|outcome| outcome.as_ref().err().map(|error| error.kind() == ErrorKind::OutOfRange));
    best.expect("there is a schema").map_err(Failure::usage)
}

/// The path of a leaf or a map, as every writer's files have it.
fn path_of<'a>(column: &Column, schema: &'a Schema) -> crate::Result<Vec<&'a str>> {
    let Some(key) = column.find(schema)?.map_key() else { return Ok(column.find_leaf(schema)?.column_path()) };
    let mut path = key.column_path();
    path.pop();
    Ok(path)
}
