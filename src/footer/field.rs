//! How a path or a field id finds a field, and which leaf holds its values.

use std::borrow::Cow;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::schema::{Kind, MAP_PARTS, Node};
use super::{Annotation, Leaf, Schema};

/// Why a name or an id gives no field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NotFound {
    /// The file surely lacks it. In every other case an engine may still find values there.
    Missing,
    Ambiguous,
    /// It lies in something whose parts the schema does not list: a VARIANT, a map or a plain value.
    Opaque,
    NoFieldIds,
}

/// A leaf or a group.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    schema: &'a Schema,
    node: u32,
    /// How many of the repeated levels above it are maps of which one entry has been picked.
    picked: u16,
}

impl Schema {
    /// The group that holds the top-level fields.
    pub(crate) fn root(&self) -> Field<'_> {
        Field { schema: self, node: 0, picked: 0 }
    }

    /// Finds a field by a [`Leaf::column_path`] or its start, or else by the names that the file has.
    /// With `ignore_case`, a part must still match only one name.
    pub(crate) fn field(&self, path: &[String], ignore_case: bool) -> Result<Field<'_>, NotFound> {
        let root = self.root();
        let as_stored = || path.iter().try_fold(root, |field, part| field.stored_child(part, ignore_case));
        match path.iter().try_fold(root, |field, part| field.child(part, ignore_case)) {
            Err(cause @ (NotFound::Missing | NotFound::Opaque)) => as_stored().map_err(|other| match other {
                NotFound::Missing => cause,
                other => other,
            }),
            found => found,
        }
    }

    /// Finds a field by its id.
    pub(crate) fn field_by_id(&self, id: i32) -> Result<Field<'_>, NotFound> {
        let by_id =
            self.by_id.get_or_init(|| sorted(self.nodes.iter().zip(0..).filter_map(|(node, at)| Some((node.id?, at)))));
        if by_id.is_empty() {
            return Err(NotFound::NoFieldIds);
        }
        let field = Field { schema: self, node: only(nodes_under(by_id, id))?, picked: 0 };
        if field.facts().is_hidden { Err(NotFound::Opaque) } else { Ok(field) }
    }

    /// The children of `parent` that have this name.
    fn children_named(&self, parent: u32, name: &str, ignore_case: bool) -> impl Iterator<Item = u32> {
        let key = |parent: u32, name: &str| xxh3_64_with_seed(name.as_bytes(), u64::from(parent));
        let parent_of = |node: u32| self.nodes[node as usize].parent;
        let name_of = move |node| folded(self.name(node), ignore_case);
        let by_name = self.by_name[usize::from(ignore_case)].get_or_init(|| {
            sorted((1..self.nodes.len() as u32).map(|node| (key(parent_of(node), &name_of(node)), node)))
        });
        let name = folded(name, ignore_case);
        nodes_under(by_name, key(parent, &name)).filter(move |&node| parent_of(node) == parent && name_of(node) == name)
    }
}

impl<'a> Field<'a> {
    /// A field of this struct, or of the structs in this list. A map has the fields `key` and `value`.
    pub(crate) fn child(self, name: &str, ignore_case: bool) -> Result<Self, NotFound> {
        let content = self.inside_lists();
        match content.facts().kind {
            Kind::Map { key, value } => {
                let name = folded(name, ignore_case);
                let part =
                    MAP_PARTS.iter().zip([Some(key), value]).find_map(|(part, node)| node.filter(|_| name == *part));
                part.map(|node| Self { node, ..self }).ok_or(NotFound::Opaque)
            }
            _ => content.stored_child(name, ignore_case),
        }
    }

    /// The leaf, if this has one plain value for each row, or for each entry that [`map_value`](Self::map_value) picks.
    pub(crate) fn single_value(self) -> Option<Leaf<'a>> {
        self.as_leaf().filter(|_| self.is_single())
    }

    /// The leaf that holds the elements, if this is a list of plain values, or a plain field of a list's structs.
    pub(crate) fn list_element(self) -> Option<Leaf<'a>> {
        let element = self.inside_lists().facts();
        // To some engines `attributes.key` is the value under the key "key", so a map's parts are no lists.
        self.named_leaf().filter(|_| element.repetitions == self.picked + 1 && element.map_repetitions <= self.picked)
    }

    pub(crate) fn is_map(self) -> bool {
        matches!(self.facts().kind, Kind::Map { .. })
    }

    /// The leaf that holds the keys, if this is one map with plain keys.
    pub(crate) fn map_key(self) -> Option<Leaf<'a>> {
        let Kind::Map { key, .. } = self.facts().kind else { return None };
        self.in_one_entry(key)?.single_value()
    }

    /// The value of one entry, if this is one map.
    pub(crate) fn map_value(self) -> Option<Self> {
        let Kind::Map { value, .. } = self.facts().kind else { return None };
        self.in_one_entry(value?)
    }

    /// This, if it is a leaf.
    pub(crate) fn as_leaf(self) -> Option<Leaf<'a>> {
        let facts = self.facts();
        (facts.kind == Kind::Leaf).then_some(Leaf { schema: self.schema, index: facts.leaves.start as usize })
    }

    /// The leaf that has this field's path for its [`Leaf::column_path`].
    pub(crate) fn named_leaf(self) -> Option<Leaf<'a>> {
        self.inside_lists().as_leaf()
    }

    /// The leaves at or under it that a predicate can bind to.
    pub(crate) fn leaves(self) -> impl Iterator<Item = Leaf<'a>> {
        let all = self.leaf_range().map(move |index| Leaf { schema: self.schema, index });
        all.filter(|leaf| !leaf.is_opaque())
    }

    fn stored_child(self, name: &str, ignore_case: bool) -> Result<Self, NotFound> {
        if matches!(self.facts().kind, Kind::Leaf | Kind::Opaque) {
            return Err(NotFound::Opaque);
        }
        only(self.schema.children_named(self.node, name, ignore_case)).map(|node| Self { node, ..self })
    }

    fn inside_lists(mut self) -> Self {
        while let Kind::List { element } = self.facts().kind {
            self.node = element;
        }
        self
    }

    fn in_one_entry(self, node: u32) -> Option<Self> {
        self.is_single().then_some(Self { node, picked: self.picked + 1, ..self })
    }

    fn is_single(self) -> bool {
        self.facts().repetitions == self.picked
    }

    fn facts(self) -> &'a Node {
        &self.schema.nodes[self.node as usize]
    }
}

/// The tree as the file has it, for a reader of its pages.
impl<'a> Field<'a> {
    pub(crate) fn name(self) -> &'a str {
        self.schema.name(self.node)
    }

    pub(crate) fn annotation(self) -> Option<Annotation> {
        self.facts().annotation
    }

    /// Whether it is repeated itself, whatever its ancestors are.
    pub(crate) fn is_repeated(self) -> bool {
        self.facts().repetitions > self.parent_facts().repetitions
    }

    /// Whether it is neither optional nor repeated itself.
    pub(crate) fn is_required(self) -> bool {
        self.facts().definitions == self.parent_facts().definitions
    }

    /// The places of all the leaves at or under it.
    pub(crate) fn leaf_range(self) -> Range<usize> {
        self.facts().leaves.start as usize..self.facts().leaves.end as usize
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        let at = move |node| (node < self.facts().end).then_some(Self { node, ..self });
        std::iter::successors(at(self.node + 1), move |child| at(child.facts().end))
    }

    fn parent_facts(self) -> &'a Node {
        &self.schema.nodes[self.facts().parent as usize]
    }
}

fn folded(name: &str, ignore_case: bool) -> Cow<'_, str> {
    if ignore_case { name.to_lowercase().into() } else { name.into() }
}

fn sorted<K: Ord>(entries: impl Iterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_unstable();
    entries
}

fn nodes_under<K: Ord>(sorted: &[(K, u32)], key: K) -> impl Iterator<Item = u32> {
    let from = &sorted[sorted.partition_point(|entry| entry.0 < key)..];
    from.iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1)
}

fn only(mut nodes: impl Iterator<Item = u32>) -> Result<u32, NotFound> {
    match (nodes.next(), nodes.next()) {
        (Some(node), None) => Ok(node),
        (None, _) => Err(NotFound::Missing),
        _ => Err(NotFound::Ambiguous),
    }
}
