//! The predicate as a host builds it.

use std::sync::{Arc, OnceLock};
use std::{fmt, mem};

use super::normal_form::NormalForm;
use super::{Column, Scalar, ScalarList};
use crate::text::Pins;
use crate::{Result, limits};

/// How a column is compared with a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `<>`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

/// A condition on rows, in SQL's three-valued logic. A row matches where it is true.
///
/// It is immutable and cheap to clone, and threads may share it. It remembers how its literals were bound and
/// hashed, so use one for all the files of a query.
#[derive(Clone)]
pub struct Predicate(pub(super) Arc<Node>);

pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) children: Vec<Predicate>,
    depth: u64,
    size: u64,
    normal_form: OnceLock<Box<NormalForm>>,
}

pub(super) enum Kind {
    And,
    Or,
    Not,
    /// With the reason.
    Unknown(Arc<str>),
    Test(Column, Operation),
}

pub(super) enum Operation {
    In(ScalarList),
    /// `column > low` or `column >= low`. Its negation is the other direction.
    Above {
        low: Scalar,
        inclusive: bool,
    },
    Between(Scalar, Scalar),
    IsNull,
    ListContains(Scalar),
    Text(Arc<Text>),
}

pub(crate) enum Text {
    StartsWith(Box<[u8]>),
    Like {
        pattern: Box<[u8]>,
        escape: Option<char>,
        ignore_case: bool,
    },
    /// The value holds `literal`. If it is only `required`, a value that holds it may still not match.
    Holds {
        literal: Box<[u8]>,
        pins: Pins,
        ignore_case: bool,
        required: bool,
    },
}

impl Predicate {
    /// `column op value`.
    pub fn compare(column: impl Into<Column>, op: Comparison, value: impl Into<Scalar>) -> Self {
        let value = value.into();
        let (operation, negated) = match op {
            Comparison::Equal => (Operation::In(ScalarList::one(value)), false),
            Comparison::NotEqual => (Operation::In(ScalarList::one(value)), true),
            Comparison::Greater => (Operation::Above { low: value, inclusive: false }, false),
            Comparison::GreaterOrEqual => (Operation::Above { low: value, inclusive: true }, false),
            Comparison::LessOrEqual => (Operation::Above { low: value, inclusive: false }, true),
            Comparison::Less => (Operation::Above { low: value, inclusive: true }, true),
        };
        let test = Self::test(column, operation);
        if negated { test.negated_test() } else { test }
    }

    /// `column BETWEEN low AND high`, both ends included.
    pub fn between(column: impl Into<Column>, low: impl Into<Scalar>, high: impl Into<Scalar>) -> Self {
        Self::test(column, Operation::Between(low.into(), high.into()))
    }

    /// `column IN (values)`.
    pub fn is_in(column: impl Into<Column>, values: ScalarList) -> Self {
        Self::test(column, Operation::In(values))
    }

    /// `column NOT IN (values)`.
    pub fn is_not_in(column: impl Into<Column>, values: ScalarList) -> Self {
        Self::is_in(column, values).negated_test()
    }

    /// `column IS NULL`. The column may be a struct or a list.
    pub fn is_null(column: impl Into<Column>) -> Self {
        Self::test(column, Operation::IsNull)
    }

    /// `column IS NOT NULL`.
    pub fn is_not_null(column: impl Into<Column>) -> Self {
        Self::is_null(column).negated_test()
    }

    /// The list `column` has an element equal to `value`.
    pub fn list_contains(column: impl Into<Column>, value: impl Into<Scalar>) -> Self {
        Self::test(column, Operation::ListContains(value.into()))
    }

    /// `column` starts with these bytes.
    pub fn starts_with(column: impl Into<Column>, prefix: impl AsRef<[u8]>) -> Self {
        Self::text(column, Text::StartsWith(prefix.as_ref().into()))
    }

    /// `column` ends with these bytes.
    pub fn ends_with(column: impl Into<Column>, suffix: impl AsRef<[u8]>) -> Self {
        Self::holds(column, suffix.as_ref(), Pins { left: false, right: true })
    }

    /// `column` holds these bytes.
    pub fn contains(column: impl Into<Column>, needle: impl AsRef<[u8]>) -> Self {
        Self::holds(column, needle.as_ref(), Pins { left: false, right: false })
    }

    /// `column` holds each token of `word` as a whole token, ignoring ASCII case.
    pub fn has_token(column: impl Into<Column>, word: impl AsRef<[u8]>) -> Self {
        Self::holds(column, word.as_ref(), Pins { left: true, right: true })
    }

    /// `column LIKE pattern`, with the engine's escape character if it has one.
    pub fn like(column: impl Into<Column>, pattern: impl AsRef<[u8]>, escape: Option<char>) -> Self {
        Self::text(column, Text::Like { pattern: pattern.as_ref().into(), escape, ignore_case: false })
    }

    /// `column ILIKE pattern`, under any of Unicode's case mappings.
    pub fn ilike(column: impl Into<Column>, pattern: impl AsRef<[u8]>, escape: Option<char>) -> Self {
        Self::text(column, Text::Like { pattern: pattern.as_ref().into(), escape, ignore_case: true })
    }

    /// Some condition, such as a regular expression, that is true only where `column` holds `literal`.
    ///
    /// Pin an edge where the match has no ASCII letter or digit beside it, as at an anchor or a word boundary.
    /// Its negation keeps every row group.
    pub fn requires_literal(
        column: impl Into<Column>,
        literal: impl AsRef<[u8]>,
        pins: Pins,
        ignore_case: bool,
    ) -> Self {
        Self::text(column, Text::Holds { literal: literal.as_ref().into(), pins, ignore_case, required: true })
    }

    /// Whatever the host cannot translate. It may be true, and so may its negation.
    pub fn unknown() -> Self {
        Self::unknown_because("a part of the predicate is unknown")
    }

    /// As [`unknown`](Self::unknown), with the `reason` that a verdict then gives as its detail.
    pub fn unknown_because(reason: &str) -> Self {
        Self::node(Kind::Unknown(reason.into()), Vec::new())
    }

    /// All of `children` are true. With none, it is TRUE.
    pub fn and(children: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::node(Kind::And, children.into_iter().collect()).within_limits()
    }

    /// One of `children` is true. With none, it is FALSE.
    pub fn or(children: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::node(Kind::Or, children.into_iter().collect()).within_limits()
    }

    /// `NOT self`: true where this is false, and not where it is NULL.
    pub fn negate(self) -> Result<Self> {
        Self::node(Kind::Not, vec![self]).within_limits()
    }

    pub(crate) fn normal_form(&self) -> &NormalForm {
        self.0.normal_form.get_or_init(|| Box::new(NormalForm::of(self)))
    }

    fn holds(column: impl Into<Column>, literal: &[u8], pins: Pins) -> Self {
        Self::text(column, Text::Holds { literal: literal.into(), pins, ignore_case: false, required: false })
    }

    fn text(column: impl Into<Column>, text: Text) -> Self {
        Self::test(column, Operation::Text(Arc::new(text)))
    }

    fn test(column: impl Into<Column>, operation: Operation) -> Self {
        Self::node(Kind::Test(column.into(), operation), Vec::new())
    }

    fn negated_test(self) -> Self {
        Self::node(Kind::Not, vec![self])
    }

    fn node(kind: Kind, children: Vec<Self>) -> Self {
        let (mut depth, mut size) = (1, 1u64);
        for Self(child) in &children {
            // Engines hand over long chains two operands at a time. Those flatten, so they add no depth.
            let is_chain = matches!((&kind, &child.kind), (Kind::And, Kind::And) | (Kind::Or, Kind::Or));
            depth = depth.max(child.depth + u64::from(!is_chain));
            size = size.saturating_add(child.size);
        }
        Self(Arc::new(Node { kind, children, depth, size, normal_form: OnceLock::new() }))
    }

    fn within_limits(self) -> Result<Self> {
        limits::check("the predicate's depth", self.0.depth, limits::MAX_PREDICATE_DEPTH)?;
        limits::check("the number of nodes in the predicate", self.0.size, limits::MAX_PREDICATE_NODES)?;
        Ok(self)
    }
}

/// A chain may be a million nodes deep, so it is taken apart in a loop.
impl Drop for Node {
    fn drop(&mut self) {
        let mut orphans = mem::take(&mut self.children);
        while let Some(Predicate(orphan)) = orphans.pop() {
            if let Some(mut last_reference) = Arc::into_inner(orphan) {
                orphans.append(&mut last_reference.children);
            }
        }
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Predicate").field("nodes", &self.0.size).field("depth", &self.0.depth).finish_non_exhaustive()
    }
}
