//! The union schema: which columns the files have between them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::drift::{DriftGroup, Shape, Slot};
use super::{File, readable};
use crate::footer::{ColumnType, Footer, Leaf, Schema, write_path};

/// A column of one or more files. Leaves are the same column if they have the same
/// [`column_path`](crate::footer::Leaf::column_path), and all or none of them are repeated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnionColumn {
    path: LazyPath,
    is_repeated: bool,
    is_nullable: bool,
    types: Vec<(ColumnType, usize)>,
    compressed_bytes: u64,
    uncompressed_bytes: u64,
}

/// The column path of a leaf. Leaves share their ancestors' names, so it is copied only for a host that asks.
#[derive(Clone)]
struct LazyPath {
    schema: Arc<Schema>,
    leaf: usize,
    copy: OnceLock<Vec<String>>,
}

impl LazyPath {
    fn parts(&self) -> Vec<&str> {
        self.schema.leaf(self.leaf).map(Leaf::column_path).unwrap_or_default()
    }
}

impl PartialEq for LazyPath {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for LazyPath {}

impl Hash for LazyPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl fmt::Debug for LazyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().fmt(f)
    }
}

impl UnionColumn {
    /// The path by which a predicate names it.
    pub fn path(&self) -> &[String] {
        self.path.copy.get_or_init(|| self.path.parts().into_iter().map(String::from).collect())
    }

    /// Its type in the most files.
    pub fn column_type(&self) -> ColumnType {
        self.types[0].0
    }

    /// Each type that it has, with the number of files, the most common first. There is at least one.
    pub fn types(&self) -> &[(ColumnType, usize)] {
        &self.types
    }

    /// Whether a row may have no value for it: because it is nullable in a file, or missing from one.
    pub fn is_nullable(&self) -> bool {
        self.is_nullable
    }

    /// Whether it lies in a list or a map.
    pub fn is_repeated(&self) -> bool {
        self.is_repeated
    }

    /// How many files have it.
    pub fn file_count(&self) -> usize {
        self.types.iter().map(|(_, files)| files).sum()
    }

    /// The stored size of its chunks.
    pub fn compressed_bytes(&self) -> u64 {
        self.compressed_bytes
    }

    /// The size of its chunks before compression.
    pub fn uncompressed_bytes(&self) -> u64 {
        self.uncompressed_bytes
    }
}

/// The path, as SQL writes it.
impl fmt::Display for UnionColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_path(f, &self.path.parts())
    }
}

pub(super) struct Union {
    pub(super) columns: Vec<UnionColumn>,
    pub(super) groups: Vec<DriftGroup>,
}

impl Union {
    pub(super) fn of(files: &[File]) -> Self {
        let mut builder = Builder::default();
        readable(files).for_each(|(index, footer)| builder.add(index, footer));
        builder.finish()
    }
}

/// A column's path, whether it is repeated, and how many leaves before it in one file have the same two.
type ColumnKey = (LazyPath, bool, usize);

#[derive(Default)]
struct Builder {
    columns: Vec<UnionColumn>,
    column_by_key: HashMap<ColumnKey, usize>,
    /// Each distinct shape, with its files.
    groups: Vec<(Shape, Vec<usize>)>,
    /// Schemas that differ only in what no reader sees, such as the root's name, have one shape.
    group_by_slots: HashMap<Arc<[Slot]>, usize>,
    group_by_schema: HashMap<*const Schema, usize>,
}

impl Builder {
    fn add(&mut self, file: usize, footer: &Footer) {
        let group = self.group_of(footer.shared_schema());
        let (shape, files) = &mut self.groups[group];
        files.push(file);
        for (chunk, slot) in footer.row_groups().flat_map(|group| group.chunks().zip(&shape.slots[..])) {
            let column = &mut self.columns[slot.column];
            column.compressed_bytes = column.compressed_bytes.saturating_add(chunk.compressed_bytes);
            column.uncompressed_bytes = column.uncompressed_bytes.saturating_add(chunk.uncompressed_bytes);
        }
    }

    fn group_of(&mut self, schema: &Arc<Schema>) -> usize {
        if let Some(&group) = self.group_by_schema.get(&Arc::as_ptr(schema)) {
            return group;
        }
        let slots = self.slots_of(schema);
        let group = *self.group_by_slots.entry(slots.clone()).or_insert_with(|| {
            self.groups.push((Shape { schema: schema.clone(), slots }, Vec::new()));
            self.groups.len() - 1
        });
        self.group_by_schema.insert(Arc::as_ptr(schema), group);
        group
    }

    fn slots_of(&mut self, schema: &Arc<Schema>) -> Arc<[Slot]> {
        // How often the first column of each path has come up in this schema.
        let mut seen = HashMap::new();
        let slots = schema.leaves().map(|leaf| {
            let path = || LazyPath { schema: schema.clone(), leaf: leaf.index(), copy: OnceLock::new() };
            let first = self.column((path(), leaf.is_repeated(), 0));
            let before = *seen.entry(first).and_modify(|before| *before += 1).or_insert(0);
            let column = if before == 0 { first } else { self.column((path(), leaf.is_repeated(), before)) };
            Slot { column, column_type: leaf.column_type(), is_nullable: leaf.is_nullable() }
        });
        slots.collect()
    }

    fn column(&mut self, key: ColumnKey) -> usize {
        *self.column_by_key.entry(key).or_insert_with_key(|&(ref path, is_repeated, _)| {
            self.columns.push(UnionColumn {
                path: path.clone(),
                is_repeated,
                is_nullable: false,
                types: Vec::new(),
                compressed_bytes: 0,
                uncompressed_bytes: 0,
            });
            self.columns.len() - 1
        })
    }

    fn finish(self) -> Union {
        let Self { mut columns, mut groups, .. } = self;
        // The sorts are stable, so a tie goes to what the listing has first.
        groups.sort_by_key(|(_, files)| Reverse(files.len()));
        let mut place_of_type = HashMap::new();
        for (shape, files) in &groups {
            for slot in shape.slots.iter() {
                let column = &mut columns[slot.column];
                let place = *place_of_type.entry((slot.column, slot.column_type)).or_insert_with(|| {
                    column.types.push((slot.column_type, 0));
                    column.types.len() - 1
                });
                column.types[place].1 += files.len();
                column.is_nullable |= slot.is_nullable;
            }
        }
        let readable_files: usize = groups.iter().map(|(_, files)| files.len()).sum();
        for column in &mut columns {
            column.types.sort_by_key(|&(_, files)| Reverse(files));
            column.is_nullable |= column.file_count() < readable_files;
        }
        Union { columns, groups: DriftGroup::against_the_first(groups) }
    }
}
