//! Which files have the same columns, and how each such group differs from the largest.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::footer::{ColumnType, Schema};

/// Files that have the same columns, in the same order, with the same types and nullability.
pub struct DriftGroup {
    files: Vec<usize>,
    shape: Shape,
    usual: Shape,
    // All of them together may come to groups times columns, so each is made when it is asked for.
    differences: OnceLock<Vec<Difference>>,
}

/// A schema, with its leaves placed in the union.
#[derive(Clone)]
pub(super) struct Shape {
    pub(super) schema: Arc<Schema>,
    pub(super) slots: Arc<[Slot]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub(super) column: usize,
    pub(super) column_type: ColumnType,
    pub(super) is_nullable: bool,
}

/// One way in which a [`DriftGroup`] differs from the largest. It displays as a phrase, such as `adds region`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    kind: DifferenceKind,
    column: Option<usize>,
    message: String,
}

/// What a [`Difference`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DifferenceKind {
    /// It has a column that the largest group lacks.
    Added,
    /// It lacks a column that the largest group has.
    Missing,
    /// A column has another type.
    Retyped,
    /// A column is nullable in only one of the two.
    Nullability,
    /// The columns that both have stand in another order.
    Reordered,
}

impl DriftGroup {
    pub(super) fn against_the_first(groups: Vec<(Shape, Vec<usize>)>) -> Vec<Self> {
        let Some(usual) = groups.first().map(|(shape, _)| shape.clone()) else { return Vec::new() };
        let group = |(shape, files)| Self { files, shape, usual: usual.clone(), differences: OnceLock::new() };
        groups.into_iter().map(group).collect()
    }

    /// The places of its files in the listing, in order. There is at least one.
    pub fn files(&self) -> &[usize] {
        &self.files
    }

    /// The schema of its first file.
    pub fn schema(&self) -> &Schema {
        &self.shape.schema
    }

    /// The place in the union schema of a leaf of its files.
    pub fn column_of(&self, leaf: usize) -> Result<usize> {
        Ok(self.shape.slots[self.schema().leaf(leaf)?.index()].column)
    }

    /// How it differs from the largest group. That one alone has no differences.
    pub fn differences(&self) -> &[Difference] {
        self.differences.get_or_init(|| compare(&self.shape, &self.usual))
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        self.shape.slots.iter().map(|slot| slot.column)
    }

    pub(super) fn slots(&self) -> &[Slot] {
        &self.shape.slots
    }
}

impl fmt::Debug for DriftGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DriftGroup").field("files", &self.files).field("differences", &self.differences()).finish()
    }
}

fn compare(shape: &Shape, usual: &Shape) -> Vec<Difference> {
    let mut differences = Vec::new();
    let mut add = |kind, column, message| differences.push(Difference { kind, column, message });
    let mut unmatched: HashMap<_, _> = usual.slots.iter().enumerate().map(|(leaf, slot)| (slot.column, leaf)).collect();
    let mut usual_order = Vec::new();
    for (slot, leaf) in shape.slots.iter().zip(shape.schema.leaves()) {
        let column = Some(slot.column);
        let Some(usual_leaf) = unmatched.remove(&slot.column) else {
            add(DifferenceKind::Added, column, format!("adds {leaf} ({})", slot.column_type));
            continue;
        };
        usual_order.push(usual_leaf);
        let Slot { column_type, is_nullable, .. } = usual.slots[usual_leaf];
        if slot.column_type != column_type {
            add(DifferenceKind::Retyped, column, format!("has {leaf} as {}, not {column_type}", slot.column_type));
        }
        if slot.is_nullable != is_nullable {
            let how = if slot.is_nullable { "nullable, not required" } else { "required, not nullable" };
            add(DifferenceKind::Nullability, column, format!("has {leaf} as {how}"));
        }
    }
    for (slot, leaf) in usual.slots.iter().zip(usual.schema.leaves()) {
        if unmatched.contains_key(&slot.column) {
            add(DifferenceKind::Missing, Some(slot.column), format!("lacks {leaf}"));
        }
    }
    if !usual_order.is_sorted() {
        add(DifferenceKind::Reordered, None, "has its columns in another order".to_owned());
    }
    differences
}

impl Difference {
    /// What it is about.
    pub fn kind(&self) -> DifferenceKind {
        self.kind
    }

    /// The place in the union schema of the column that it is about, if it is about one.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The difference, in words. It may quote names from a file, so escape it before printing to a terminal.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl DifferenceKind {
    /// A name that never changes, such as `retyped`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Missing => "missing",
            Self::Retyped => "retyped",
            Self::Nullability => "nullability",
            Self::Reordered => "reordered",
        }
    }
}
