//! Builds a [`Schema`] from the footer's flat list of elements, without recursion.

use std::sync::OnceLock;

use super::logical_type::Annotation;
use super::schema::{Kind, LeafFacts, MAP_PARTS, Node, Step};
use super::{ColumnType, LogicalType, Order, Schema};
use crate::error::{ensure, error};
use crate::thrift::{self, Malformed, Reader};
use crate::values::PhysicalType;
use crate::{Result, limits, memory};

const REQUIRED: i32 = 0;
const OPTIONAL: i32 = 1;

/// A Thrift `SchemaElement`.
#[derive(Default)]
struct Element<'a> {
    physical: Option<i32>,
    length: Option<i32>,
    repetition: Option<i32>,
    name: &'a [u8],
    children: i32,
    id: Option<i32>,
    annotation: Option<Annotation>,
}

impl<'a> Element<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Malformed> {
        let mut element = Self::default();
        let (mut converted, mut scale, mut precision) = (None, None, None);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1, thrift::I32) => element.physical = Some(reader.i32()?),
                (2, thrift::I32) => element.length = Some(reader.i32()?),
                (3, thrift::I32) => element.repetition = Some(reader.i32()?),
                (4, thrift::BINARY) => element.name = reader.binary()?,
                (5, thrift::I32) => element.children = reader.i32()?,
                (6, thrift::I32) => converted = Some(reader.i32()?),
                (7, thrift::I32) => scale = Some(reader.i32()?),
                (8, thrift::I32) => precision = Some(reader.i32()?),
                (9, thrift::I32) => element.id = Some(reader.i32()?),
                (10, thrift::STRUCT) => element.annotation = Some(Annotation::read(reader)?),
                _ => reader.skip(kind)?,
            }
            Ok::<_, Malformed>(())
        })?;
        element.annotation =
            match (element.annotation, converted.map(|code| Annotation::converted(code, precision, scale))) {
                // These two have no logical type, so parquet-java writes UNKNOWN beside them.
                (Some(Annotation::Null), legacy @ Some(Annotation::MapKeyValue | Annotation::Interval)) => legacy,
                (logical, legacy) => logical.or(legacy),
            };
        Ok(element)
    }

    /// The type of a leaf, or `None` for a group.
    fn column_type(&self) -> Result<Option<ColumnType>> {
        let Some(code) = self.physical.filter(|_| self.children == 0) else { return Ok(None) };
        let name = || String::from_utf8_lossy(self.name);
        let physical = PhysicalType::from_code(code)
            .ok_or_else(|| error!(Unsupported, "column {} has an unknown physical type, number {code}", name()))?;
        let length = self.length.and_then(|length| u32::try_from(length).ok());
        ensure!(
            length.is_some() || physical != PhysicalType::FixedLenByteArray,
            Corrupt,
            "the fixed-length column {} has no length",
            name()
        );
        let logical = match self.annotation {
            None => LogicalType::None,
            Some(Annotation::Leaf(logical)) => logical,
            Some(_) => LogicalType::Other,
        };
        Ok(Some(ColumnType::new(physical, length.unwrap_or(0), logical)))
    }
}

impl Schema {
    /// Reads the footer's `schema` list and its `column_orders` list, which is empty if the footer has none.
    ///
    /// `source` is kept, for the schema to be stored by.
    pub(super) fn parse(elements: &[u8], orders: &[u8], source: Vec<u8>) -> Result<Self> {
        let mut reader = Reader::new(elements);
        let count = reader.list_of(thrift::STRUCT)?.unwrap_or(0);
        ensure!(count > 0, Corrupt, "the schema has no root");
        limits::check("the number of fields in the schema", count as u64 - 1, limits::MAX_SCHEMA_FIELDS)?;

        let mut schema = Self {
            nodes: memory::with_capacity(count)?,
            leaves: memory::with_capacity(count - 1)?,
            names: String::new(),
            source,
            by_name: Default::default(),
            by_id: OnceLock::new(),
            dotted_twins: OnceLock::new(),
        };
        // The groups that are being read, each with how many children are yet to come.
        let mut open: Vec<(u32, u32)> = Vec::new();
        for index in 0..count as u32 {
            ensure!(index == 0 || !open.is_empty(), Corrupt, "the schema has fields outside its root");
            limits::check("the schema's nesting depth", open.len() as u64, limits::MAX_SCHEMA_DEPTH)?;
            let parent = open.last_mut().map(|(parent, to_come)| {
                *to_come -= 1;
                *parent
            });
            open.push((index, schema.add(&Element::read(&mut reader)?, parent)?));
            while let Some(&(complete, 0)) = open.last() {
                let group = &mut schema.nodes[complete as usize];
                (group.end, group.leaves.end) = (index + 1, schema.leaves.len() as u32);
                open.pop();
            }
        }
        ensure!(open.is_empty(), Corrupt, "the schema ends inside a group");
        limits::check("the total length of the columns' paths", schema.path_bytes(), limits::MAX_SCHEMA_PATH_BYTES)?;
        (1..count).for_each(|node| schema.interpret(node));
        if !orders.is_empty() {
            schema.read_orders(orders)?;
        }
        Ok(schema)
    }

    /// Refuses paths that would take far more memory written out than their footer does. Real footers spell out each
    /// path in each chunk, so only a crafted one gets near.
    pub(super) fn check_paths_against(&self, footer_bytes: u64) -> Result<()> {
        let parts = self.nodes[1..].iter().map(|node| node.leaves.len() as u64).sum();
        limits::check("the number of parts in the columns' paths", parts, 100_000 + 2 * footer_bytes)?;
        limits::check("the total length of the columns' paths", self.path_bytes(), (1 << 20) + 16 * footer_bytes)
    }

    /// The bytes in all the leaves' dot-joined paths. Here they share their ancestors' names, but not once written out.
    fn path_bytes(&self) -> u64 {
        self.nodes[1..].iter().map(|node| (node.name.len() as u64 + 1) * node.leaves.len() as u64).sum()
    }

    /// Adds a node, and gives how many children it has.
    fn add(&mut self, element: &Element<'_>, parent: Option<u32>) -> Result<u32> {
        let children = u32::try_from(element.children).map_err(|_| error!(Corrupt, "a group has a negative size"))?;
        let column_type = if parent.is_some() { element.column_type()? } else { None };
        // The root's own repetition means nothing. A missing one counts as optional and an unknown one as
        // repeated, since those prove the least.
        let (definitions, repetitions) = parent.map_or((0, 0), |parent| {
            let parent = &self.nodes[parent as usize];
            let repetition = element.repetition.unwrap_or(OPTIONAL);
            let repeated = !matches!(repetition, REQUIRED | OPTIONAL);
            (parent.definitions + u16::from(repetition != REQUIRED), parent.repetitions + u16::from(repeated))
        });

        let (name, name_start) = (String::from_utf8_lossy(element.name), self.names.len());
        self.names.try_reserve(name.len()).map_err(|_| error!(OutOfMemory, "cannot allocate the schema's names"))?;
        self.names.push_str(&name);
        let first_leaf = self.leaves.len() as u32;
        if let Some(column_type) = column_type {
            self.leaves.push(LeafFacts { node: self.nodes.len() as u32, column_type, order: Order::Undeclared });
        }
        self.nodes.push(Node {
            name: name_start..self.names.len(),
            id: element.id.filter(|_| parent.is_some()),
            annotation: element.annotation,
            parent: parent.unwrap_or(0),
            children,
            end: 0,
            leaves: first_leaf..first_leaf,
            kind: if column_type.is_some() { Kind::Leaf } else { Kind::Struct },
            step: Step::Name,
            is_hidden: false,
            definitions,
            repetitions,
            map_repetitions: 0,
        });
        Ok(children)
    }

    /// Decides what a node is to a reader, once its ancestors are decided.
    fn interpret(&mut self, index: usize) {
        let parent = &self.nodes[self.nodes[index].parent as usize];
        let is_hidden = parent.is_hidden || parent.kind == Kind::Opaque;
        let is_map_entry = matches!(parent.kind, Kind::Map { .. });
        let map_repetitions = if is_map_entry { parent.repetitions + 1 } else { parent.map_repetitions };
        let node = &mut self.nodes[index];
        (node.is_hidden, node.map_repetitions) = (is_hidden, map_repetitions);
        if is_hidden || is_map_entry || node.kind == Kind::Leaf {
            return;
        }
        self.nodes[index].kind = match node.annotation {
            None => Kind::Struct,
            Some(Annotation::List) => self.as_list(index).unwrap_or(Kind::Opaque),
            Some(Annotation::Map) => self.as_map(index).unwrap_or(Kind::Opaque),
            Some(Annotation::MapKeyValue) => self.as_map(index).unwrap_or(Kind::Struct),
            Some(_) => Kind::Opaque,
        };
    }

    /// Finds a list's element by the format's rules for old files, and names the levels down to it.
    fn as_list(&mut self, list: usize) -> Option<Kind> {
        let middle = self.only_repeated_child(list)?;
        let name = self.name(middle as u32);
        let is_the_element = self.nodes[middle].children != 1
            || self.only_repeated_child(middle).is_some()
            || self.nodes[middle].annotation.is_some()
            || name == "array"
            || name.strip_suffix("_tuple") == Some(self.name(list as u32));
        let element = if is_the_element { middle } else { middle + 1 };
        self.nodes[middle..=element].iter_mut().for_each(|node| node.step = Step::Nothing);
        Some(Kind::List { element: element as u32 })
    }

    /// Finds a map's key and value, and names the levels down to them.
    fn as_map(&mut self, map: usize) -> Option<Kind> {
        let entry = self.only_repeated_child(map).filter(|&entry| matches!(self.nodes[entry].children, 1 | 2))?;
        let key = entry as u32 + 1;
        let value = Some(self.nodes[key as usize].end).filter(|_| self.nodes[entry].children == 2);
        // Some readers go by place and some by name.
        if value.is_some_and(|value| [self.name(value), self.name(key)] == MAP_PARTS) {
            return None;
        }
        self.nodes[entry].step = Step::Nothing;
        self.nodes[key as usize].step = Step::MapKey;
        if let Some(value) = value {
            self.nodes[value as usize].step = Step::MapValue;
        }
        Some(Kind::Map { key, value })
    }

    fn only_repeated_child(&self, group: usize) -> Option<usize> {
        let node = &self.nodes[group];
        (node.children == 1 && self.nodes[group + 1].repetitions > node.repetitions).then_some(group + 1)
    }

    fn read_orders(&mut self, orders: &[u8]) -> Result<()> {
        let mut reader = Reader::new(orders);
        // With more or fewer orders than leaves, nothing says which belongs to which.
        let one_each = reader.list_of(thrift::STRUCT)? == Some(self.leaves.len());
        for leaf in &mut self.leaves {
            leaf.order = match if one_each { reader.union_tag()? } else { None } {
                Some(1) => Order::TypeDefined,
                Some(2) => Order::Ieee754Total,
                Some(3) => Order::Int96Timestamp,
                _ => Order::Unknown,
            };
        }
        Ok(())
    }
}
