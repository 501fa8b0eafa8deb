//! A file's tree of fields, and how a path finds one.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ColumnType;
use crate::Result;
use crate::error::ensure;

/// The columns of a file.
pub struct Schema {
    /// Depth first. The first is the root, which has no place in a path.
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<LeafFacts>,
    pub(super) names: String,
    /// The Thrift lists that this was read from, which a cache stores.
    pub(super) elements: Vec<u8>,
    pub(super) orders: Vec<u8>,
    /// Each node under the hash of its parent and lower-cased name, sorted.
    pub(super) by_name: OnceLock<Vec<(u64, u32)>>,
    /// The leaves whose dot-joined path is also another's, sorted.
    pub(super) dotted_twins: OnceLock<Vec<u32>>,
}

pub(super) struct Node {
    pub(super) name: Range<usize>,
    pub(super) parent: u32,
    pub(super) children: u32,
    /// The length of its dot-joined path.
    pub(super) path_bytes: u64,
    /// The leaves at or under it.
    pub(super) leaves: Range<u32>,
    pub(super) is_leaf: bool,
    pub(super) is_list: bool,
    /// How many of it and its ancestors are optional or repeated.
    pub(super) definitions: u16,
    /// How many of it and its ancestors are repeated.
    pub(super) repetitions: u16,
}

pub(super) struct LeafFacts {
    pub(super) node: u32,
    pub(super) column_type: ColumnType,
    pub(super) order: Order,
}

/// The order in which a leaf's `min_value` and `max_value` were computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Undeclared,
    TypeDefined,
    Ieee754Total,
    Int96Timestamp,
    Unknown,
}

/// What a path names.
pub(crate) enum Lookup<'a> {
    Found(Field<'a>),
    Missing,
    Ambiguous,
}

impl Schema {
    /// How many leaves, which is how many chunks each row group has.
    pub fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// One leaf.
    pub fn leaf(&self, index: usize) -> Result<Leaf<'_>> {
        let count = self.leaf_count();
        ensure!(index < count, OutOfRange, "there is no leaf {index}: the schema has {count}");
        Ok(Leaf { schema: self, index })
    }

    /// The leaves, in the order of the chunks.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = Leaf<'_>> {
        (0..self.leaf_count()).map(|index| Leaf { schema: self, index })
    }

    /// Finds a field by the parts of its path. With `ignore_case`, a part must still match only one name.
    pub(crate) fn find(&self, path: &[String], ignore_case: bool) -> Lookup<'_> {
        let by_name = self.by_name.get_or_init(|| {
            let key = |node: u32| name_key(self.nodes[node as usize].parent, self.name(node));
            let mut keys: Vec<_> = (1..self.nodes.len() as u32).map(|node| (key(node), node)).collect();
            keys.sort_unstable();
            keys
        });
        let mut found = 0;
        for part in path {
            let key = name_key(found, part);
            let same_key =
                by_name[by_name.partition_point(|entry| entry.0 < key)..].iter().take_while(|entry| entry.0 == key);
            let mut matches = same_key.map(|entry| entry.1).filter(|&node| {
                let name = self.name(node);
                self.nodes[node as usize].parent == found
                    && (name == part || ignore_case && name.to_lowercase() == part.to_lowercase())
            });
            found = match (matches.next(), matches.next()) {
                (Some(only), None) => only,
                (None, _) => return Lookup::Missing,
                _ => return Lookup::Ambiguous,
            };
        }
        Lookup::Found(Field { schema: self, node: found })
    }

    fn name(&self, node: u32) -> &str {
        &self.names[self.nodes[node as usize].name.clone()]
    }

    fn find_dotted_twins(&self) -> Vec<u32> {
        // Hashing piece by piece gives `s.a` and `"s.a"` one hash without building either path.
        // A collision only costs a filter.
        let mut hashes = vec![0];
        for node in 1..self.nodes.len() {
            let parent = hashes[self.nodes[node].parent as usize];
            hashes.push(
                self.name(node as u32).split('.').fold(parent, |hash, piece| xxh3_64_with_seed(piece.as_bytes(), hash)),
            );
        }
        let mut leaves: Vec<_> =
            self.leaves.iter().zip(0..).map(|(leaf, index)| (hashes[leaf.node as usize], index)).collect();
        leaves.sort_unstable();
        let shared = leaves.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1);
        let mut twins: Vec<_> = shared.flatten().map(|&(_, index)| index).collect();
        twins.sort_unstable();
        twins
    }
}

fn name_key(parent: u32, name: &str) -> u64 {
    xxh3_64_with_seed(name.to_lowercase().as_bytes(), u64::from(parent))
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.leaves()).finish()
    }
}

/// A leaf or a group.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    schema: &'a Schema,
    node: u32,
}

impl<'a> Field<'a> {
    pub(crate) fn as_leaf(self) -> Option<Leaf<'a>> {
        self.leaves().next().filter(|_| self.facts().is_leaf)
    }

    fn leaves(self) -> impl Iterator<Item = Leaf<'a>> {
        self.facts().leaves.clone().map(move |index| Leaf { schema: self.schema, index: index as usize })
    }

    /// The leaf that holds the elements, if this is a list of primitives in any of the format's layouts.
    pub(crate) fn list_element(self) -> Option<Leaf<'a>> {
        let (list, nodes) = (self.facts(), &self.schema.nodes);
        if nodes[list.parent as usize].repetitions > 0 || list.leaves.len() != 1 {
            return None;
        }
        let element = self.leaves().next()?;
        let is_list = match element.facts().node - self.node {
            0 => true,
            1 => list.is_list && list.repetitions == 0,
            2 => {
                // By the rules for old files, a repeated group with one of these names is itself the element.
                let middle = self.schema.name(self.node + 1);
                let is_struct = middle == "array" || middle.strip_suffix("_tuple") == Some(self.schema.name(self.node));
                list.is_list
                    && list.repetitions == 0
                    && list.children == 1
                    && nodes[self.node as usize + 1].repetitions == 1
                    && !is_struct
            }
            _ => false,
        };
        (is_list && element.field().facts().repetitions == 1).then_some(element)
    }

    fn facts(self) -> &'a Node {
        &self.schema.nodes[self.node as usize]
    }
}

/// A column that holds values.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    schema: &'a Schema,
    index: usize,
}

impl<'a> Leaf<'a> {
    /// Its place among the leaves, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The names from the top-level field down to the leaf. A name may hold a dot.
    pub fn path(self) -> Vec<&'a str> {
        let mut path: Vec<_> = self.names_upwards().collect();
        path.reverse();
        path
    }

    /// The path by which a predicate names it: for the element of a list of plain values, that of the list.
    pub fn column_path(self) -> Vec<&'a str> {
        let mut path = self.path();
        let is_list = |levels_up: &usize| {
            Field { schema: self.schema, node: self.facts().node - *levels_up as u32 }
                .list_element()
                .is_some_and(|element| element.index == self.index)
        };
        let levels_up =
            [2, 1].into_iter().filter(|&levels_up| self.is_repeated() && levels_up < path.len()).find(is_list);
        path.truncate(path.len() - levels_up.unwrap_or(0));
        path
    }

    /// How its values are stored, and what they mean.
    pub fn column_type(self) -> ColumnType {
        self.facts().column_type
    }

    /// Whether a row may have no value for it.
    pub fn is_nullable(self) -> bool {
        self.max_definition_level() > 0
    }

    /// Whether it lies in a list or a map, so that a row may have many values for it.
    pub fn is_repeated(self) -> bool {
        self.max_repetition_level() > 0
    }

    /// How many of it and its ancestors are optional or repeated, which a reader of its pages has to know.
    pub fn max_definition_level(self) -> u16 {
        self.field().facts().definitions
    }

    /// How many of it and its ancestors are repeated.
    pub fn max_repetition_level(self) -> u16 {
        self.field().facts().repetitions
    }

    pub(crate) fn order(self) -> Order {
        self.facts().order
    }

    /// Whether another leaf's path is the same as this one's once both are joined with dots.
    pub(super) fn has_dotted_twin(self) -> bool {
        let twins = self.schema.dotted_twins.get_or_init(|| self.schema.find_dotted_twins());
        twins.binary_search(&(self.index as u32)).is_ok()
    }

    fn names_upwards(self) -> impl Iterator<Item = &'a str> {
        let parent = move |&node: &u32| Some(self.schema.nodes[node as usize].parent).filter(|&parent| parent != 0);
        std::iter::successors(Some(self.facts().node), parent).map(move |node| self.schema.name(node))
    }

    fn field(self) -> Field<'a> {
        Field { schema: self.schema, node: self.facts().node }
    }

    fn facts(self) -> &'a LeafFacts {
        &self.schema.leaves[self.index]
    }
}

/// The path by which a predicate names it, as SQL writes it.
impl fmt::Display for Leaf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_path(f, &self.column_path())
    }
}

impl fmt::Debug for Leaf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}: {}", self.column_type())
    }
}

/// Joins a path with dots, and quotes each part that is not a plain word.
pub(crate) fn write_path(f: &mut fmt::Formatter<'_>, path: &[impl AsRef<str>]) -> fmt::Result {
    for (index, part) in path.iter().map(AsRef::as_ref).enumerate() {
        let dot = if index == 0 { "" } else { "." };
        let is_word =
            part.starts_with(|c: char| !c.is_numeric()) && part.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_word { write!(f, "{dot}{part}")? } else { write!(f, "{dot}\"{}\"", part.replace('"', "\"\""))? }
    }
    Ok(())
}
