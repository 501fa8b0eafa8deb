//! Finds the column that a user means, among those of all the files.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::footer::Schema;
use crate::predicate::Column;
use sqlparser::ast::Ident;

use sqlparser::parser::Parser;

use crate::host::Failure;
use crate::host::sql::Dialect;

const NEAREST_NAMES: usize = 5;

/// The path of every leaf and group that some file has.
pub struct Names<'a> {
    /// The root is first.
    fields: Vec<Field<'a>>,
    /// From a field and a lower-cased name to its children of that name.
    children: HashMap<(usize, String), Vec<usize>>,
    /// The leaves, as SQL names them.
    leaves: BTreeSet<String>,
}

struct Field<'a> {
    parent: usize,
    name: &'a str,
}

impl<'a> Names<'a> {
    pub fn of(schemas: impl IntoIterator<Item = &'a Schema>) -> Self {
        let root = Field { parent: 0, name: "" };
        let mut names = Self { fields: vec![root], children: HashMap::new(), leaves: BTreeSet::new() };
        let mut seen = HashSet::new();
        for schema in schemas.into_iter().filter(|&schema| seen.insert(std::ptr::from_ref(schema))) {
            for leaf in schema.leaves() {
                leaf.path().into_iter().fold(0, |parent, name| names.add(parent, name));
                names.leaves.insert(leaf.to_string());
            }
        }
        names
    }

    /// The column that an option names: as SQL writes it or, failing that, by its name as it stands.
    pub fn resolve_option(&self, text: &str) -> Result<Column, Failure> {
        let as_it_stands = || self.resolve(&[Ident::new(text)]);
        match Parser::new(&Dialect).try_with_sql(text).and_then(|mut sql| sql.parse_multipart_identifier()) {
            Ok(parts) => self.resolve(&parts).or_else(|failure| as_it_stands().map_err(|_| failure)),
            Err(_) => as_it_stands(),
        }
    }

    /// The column with this path. An unquoted part may differ in letter case, if that leaves no doubt.
    ///
    /// Files that spell the name in another case then lack the column, and so are kept.
    pub fn resolve(&self, parts: &[Ident]) -> Result<Column, Failure> {
        let mut found = vec![0];
        for part in parts {
            let lower = part.value.to_lowercase();
            let alike = found.iter().filter_map(|&parent| self.children.get(&(parent, lower.clone()))).flatten();
            let may_be_meant = |&field: &usize| part.quote_style.is_none() || self.fields[field].name == part.value;
            found = alike.copied().filter(may_be_meant).collect();
        }
        let paths: Vec<_> = found.into_iter().map(|field| self.path(field)).collect();
        let exact = paths.iter().find(|path| path.iter().eq(parts.iter().map(|part| &part.value)));
        let written = || parts.iter().map(Ident::to_string).collect::<Vec<_>>().join(".");
        match (exact, &paths[..]) {
            (Some(path), _) | (None, [path]) => column(path),
            (None, []) => Err(self.not_found(&written())),
            (None, _) => {
                let columns: Vec<_> = paths.iter().flat_map(|path| column(path)).map(|name| name.to_string()).collect();
                Err(Failure::usage(format_args!("{} could be {}: spell it exactly", written(), columns.join(" or "))))
            }
        }
    }

    fn not_found(&self, written: &str) -> Failure {
        let wanted = written.to_lowercase();
        let likeness = |name: &str| strsim::jaro_winkler(&wanted, &name.to_lowercase());
        let mut names: Vec<_> = self.leaves.iter().map(|name| (likeness(name), name.as_str())).collect();
        names.sort_by(|a, b| b.0.total_cmp(&a.0));
        let nearest: Vec<_> = names.iter().take(NEAREST_NAMES).map(|&(_, name)| name).collect();
        Failure::usage(format_args!("no file has a column {written}; the nearest names are: {}", nearest.join(", ")))
    }

    fn add(&mut self, parent: usize, name: &'a str) -> usize {
        let alike = self.children.entry((parent, name.to_lowercase())).or_default();
        alike.iter().copied().find(|&field| self.fields[field].name == name).unwrap_or_else(|| {
            alike.push(self.fields.len());
            self.fields.push(Field { parent, name });
            self.fields.len() - 1
        })
    }

    fn path(&self, field: usize) -> Vec<&'a str> {
        let upwards = std::iter::successors(Some(field), |&field| Some(self.fields[field].parent));
        let mut path: Vec<_> = upwards.take_while(|&field| field != 0).map(|field| self.fields[field].name).collect();
        path.reverse();
        path
    }
}

fn column(path: &[&str]) -> Result<Column, Failure> {
    Column::new(path.iter().copied()).map_err(Failure::usage)
}
