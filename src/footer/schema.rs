//! A file's tree of fields, and its leaves.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Annotation, ColumnType};
use crate::Result;
use crate::error::ensure;

/// The names of a map's two parts in a column's path, whatever the file calls them.
pub(super) const MAP_PARTS: [&str; 2] = ["key", "value"];

/// The columns of a file.
pub struct Schema {
    /// Depth first. The first is the root, which has no place in a path.
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<LeafFacts>,
    pub(super) names: String,
    /// What this was read from, as an encoded `SchemaSource`.
    pub(super) source: Vec<u8>,
    /// Each node under the hash of its parent and its name, sorted: as the name is, and in lower case.
    pub(super) by_name: [OnceLock<Vec<(u64, u32)>>; 2],
    /// Each node that has a field id under that id, sorted.
    pub(super) by_id: OnceLock<Vec<(i32, u32)>>,
    /// The leaves whose dot-joined path is also another's, sorted.
    pub(super) dotted_twins: OnceLock<Vec<u32>>,
}

/// The `ARROW:schema` entry of a footer, which holds what Parquet's types leave out, such as a time zone.
// Part of `SchemaSource`, which is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ArrowSchema<'a> {
    /// The schema came from a cache of format 1, which did not record it.
    Unknown,
    /// The footer has none.
    Absent,
    /// The value as written: an Arrow IPC message in Base64.
    Base64(#[serde(serialize_with = "crate::stored::in_one_piece")] &'a [u8]),
}

pub(super) struct Node {
    pub(super) name: Range<usize>,
    pub(super) id: Option<i32>,
    pub(super) annotation: Option<Annotation>,
    pub(super) parent: u32,
    pub(super) children: u32,
    /// The first node that is not under it.
    pub(super) end: u32,
    /// The leaves at or under it.
    pub(super) leaves: Range<u32>,
    pub(super) kind: Kind,
    pub(super) step: Step,
    /// Whether it lies under an opaque group.
    pub(super) is_hidden: bool,
    /// How many of it and its ancestors are optional or repeated.
    pub(super) definitions: u16,
    /// How many of it and its ancestors are repeated.
    pub(super) repetitions: u16,
    /// The `repetitions` of the entries of the innermost map that it lies in, or 0.
    pub(super) map_repetitions: u16,
}

/// What a node is to a reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Leaf,
    Struct,
    List {
        element: u32,
    },
    Map {
        key: u32,
        value: Option<u32>,
    },
    /// A group whose leaves are an encoding and not its values: a VARIANT, or one whose annotation is unknown.
    Opaque,
}

/// What a node adds to a column's path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Name,
    /// It is a level of a list or a map that each writer names in its own way.
    Nothing,
    MapKey,
    MapValue,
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

    pub(super) fn name(&self, node: u32) -> &str {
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

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.leaves()).finish()
    }
}

/// A column that holds values.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub(super) schema: &'a Schema,
    pub(super) index: usize,
}

impl<'a> Leaf<'a> {
    /// Its place among the leaves, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The names from the top-level field down to the leaf, as the file has them. A name may hold a dot.
    pub fn path(self) -> Vec<&'a str> {
        let mut path: Vec<_> = self.nodes_upwards().map(|node| self.schema.name(node)).collect();
        path.reverse();
        path
    }

    /// The path by which a predicate names it, which does not depend on the writer. It leaves out the inner levels
    /// of lists and maps, and calls a map's parts `key` and `value`: `tags`, `items.sku`, `attributes.value`.
    pub fn column_path(self) -> Vec<&'a str> {
        let part = |node: u32| match self.schema.nodes[node as usize].step {
            Step::Name => Some(self.schema.name(node)),
            Step::Nothing => None,
            Step::MapKey => Some(MAP_PARTS[0]),
            Step::MapValue => Some(MAP_PARTS[1]),
        };
        let mut path: Vec<_> = self.nodes_upwards().filter_map(part).collect();
        path.reverse();
        path
    }

    /// The id that a table format such as Iceberg gave it.
    pub fn field_id(self) -> Option<i32> {
        self.node().id
    }

    /// Whether it lies in a VARIANT, or in a group whose annotation is unknown. No predicate binds to such a leaf.
    pub fn is_opaque(self) -> bool {
        self.node().is_hidden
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
        self.node().definitions
    }

    /// How many of it and its ancestors are repeated.
    pub fn max_repetition_level(self) -> u16 {
        self.node().repetitions
    }

    pub(crate) fn order(self) -> Order {
        self.facts().order
    }

    /// Whether another leaf's path is the same as this one's once both are joined with dots.
    pub(super) fn has_dotted_twin(self) -> bool {
        let twins = self.schema.dotted_twins.get_or_init(|| self.schema.find_dotted_twins());
        twins.binary_search(&(self.index as u32)).is_ok()
    }

    /// Whether it may be null because a group above it is.
    pub(super) fn has_nullable_ancestor(self) -> bool {
        self.schema.nodes[self.node().parent as usize].definitions > 0
    }

    fn nodes_upwards(self) -> impl Iterator<Item = u32> {
        let parent = move |&node: &u32| Some(self.schema.nodes[node as usize].parent).filter(|&parent| parent != 0);
        std::iter::successors(Some(self.facts().node), parent)
    }

    fn node(self) -> &'a Node {
        &self.schema.nodes[self.facts().node as usize]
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
