//! The nodes of a predicate, as a host builds them.

use std::mem;
use std::sync::Arc;

use super::Column;
use super::check::{Check, Subject};

pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) children: Vec<Arc<Node>>,
    pub(super) depth: u64,
    pub(super) size: u64,
}

pub(super) enum Kind {
    And,
    Or,
    Not,
    Readings,
    /// With the reason.
    Unknown(Arc<str>),
    Test(Column, Subject, Check),
}

impl Node {
    pub(super) fn new(kind: Kind, children: Vec<Arc<Self>>) -> Self {
        let (mut depth, mut size) = (1, 1u64);
        for child in &children {
            // Engines hand over long chains two operands at a time. Those flatten, so they add no depth.
            let is_chain = matches!((&kind, &child.kind), (Kind::And, Kind::And) | (Kind::Or, Kind::Or));
            depth = depth.max(child.depth + u64::from(!is_chain));
            size = size.saturating_add(child.size);
        }
        Self { kind, children, depth, size }
    }
}

/// A chain may be a million nodes deep, so it is taken apart in a loop.
impl Drop for Node {
    fn drop(&mut self) {
        let mut orphans = mem::take(&mut self.children);
        while let Some(orphan) = orphans.pop() {
            if let Some(mut last_reference) = Arc::into_inner(orphan) {
                orphans.append(&mut last_reference.children);
            }
        }
    }
}
