//! Builds a [`Schema`] from the footer's flat list of elements, without recursion.

use std::sync::OnceLock;

use super::logical_type::Annotation;
use super::schema::{LeafFacts, Node};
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
                (10, thrift::STRUCT) => element.annotation = Some(Annotation::read(reader)?),
                _ => reader.skip(kind)?,
            }
            Ok::<_, Malformed>(())
        })?;
        element.annotation = element.annotation.or(converted.map(|code| Annotation::converted(code, precision, scale)));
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
            Some(Annotation::List) => LogicalType::Other,
        };
        Ok(Some(ColumnType::new(physical, length.unwrap_or(0), logical)))
    }
}

impl Schema {
    /// Reads the footer's `schema` list and its `column_orders` list, which is empty if the footer has none.
    pub(crate) fn parse(elements: &[u8], orders: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(elements);
        let count = reader.list_of(thrift::STRUCT)?.unwrap_or(0);
        ensure!(count > 0, Corrupt, "the schema has no root");
        limits::check("the number of fields in the schema", count as u64 - 1, limits::MAX_SCHEMA_FIELDS)?;

        let mut schema = Self {
            nodes: memory::with_capacity(count)?,
            leaves: memory::with_capacity(count - 1)?,
            names: String::new(),
            elements: memory::copy(elements)?,
            orders: memory::copy(orders)?,
            by_name: OnceLock::new(),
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
                schema.nodes[complete as usize].leaves.end = schema.leaves.len() as u32;
                open.pop();
            }
        }
        ensure!(open.is_empty(), Corrupt, "the schema ends inside a group");
        // Leaves share their ancestors' names here, but not once their paths are written out.
        let path_bytes = schema.leaves.iter().map(|leaf| schema.nodes[leaf.node as usize].path_bytes).sum();
        limits::check("the total length of the columns' paths", path_bytes, limits::MAX_SCHEMA_PATH_BYTES)?;
        if !orders.is_empty() {
            schema.read_orders(orders)?;
        }
        Ok(schema)
    }

    /// The two lists that [`parse`](Self::parse) took.
    pub(crate) fn thrift(&self) -> (&[u8], &[u8]) {
        (&self.elements, &self.orders)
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
            parent: parent.unwrap_or(0),
            children,
            path_bytes: parent.map_or(0, |parent| self.nodes[parent as usize].path_bytes + 1 + name.len() as u64),
            leaves: first_leaf..first_leaf,
            is_leaf: column_type.is_some(),
            is_list: element.annotation == Some(Annotation::List),
            definitions,
            repetitions,
        });
        Ok(children)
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
