//! The calls that build a predicate.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::check::{Check, Subject, Text};
use super::normal_form::NormalForm;
use super::tree::{Kind, Node};
use super::{Column, Scalar, ScalarList};
use crate::text::{Pins, Required, required_by_regex};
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
pub struct Predicate {
    root: Arc<Node>,
    normal_form: Arc<OnceLock<Box<NormalForm>>>,
}

impl Predicate {
    /// `column op value`.
    pub fn compare(column: impl Into<Column>, op: Comparison, value: impl Into<Scalar>) -> Self {
        let value = value.into();
        let (check, negated) = match op {
            Comparison::Equal => (Check::equal(value), false),
            Comparison::NotEqual => (Check::equal(value), true),
            Comparison::Greater => (Check::Above { low: value, inclusive: false }, false),
            Comparison::GreaterOrEqual => (Check::Above { low: value, inclusive: true }, false),
            Comparison::LessOrEqual => (Check::Above { low: value, inclusive: false }, true),
            Comparison::Less => (Check::Above { low: value, inclusive: true }, true),
        };
        let test = Self::test(column, check);
        if negated { test.negated_test() } else { test }
    }

    /// `column BETWEEN low AND high`, both ends included.
    pub fn between(column: impl Into<Column>, low: impl Into<Scalar>, high: impl Into<Scalar>) -> Self {
        Self::test(column, Check::Between(low.into(), high.into()))
    }

    /// `column IN (values)`.
    pub fn is_in(column: impl Into<Column>, values: ScalarList) -> Self {
        Self::test(column, Check::In(vec![values]))
    }

    /// `column NOT IN (values)`.
    pub fn is_not_in(column: impl Into<Column>, values: ScalarList) -> Self {
        Self::is_in(column, values).negated_test()
    }

    /// `column IS NULL`. The column may be a struct or a list.
    pub fn is_null(column: impl Into<Column>) -> Self {
        Self::test(column, Check::IsNull)
    }

    /// `column IS NOT NULL`.
    pub fn is_not_null(column: impl Into<Column>) -> Self {
        Self::is_null(column).negated_test()
    }

    /// The list `column` has an element equal to `value`.
    pub fn list_contains(column: impl Into<Column>, value: impl Into<Scalar>) -> Self {
        Self::list_overlaps(column, ScalarList::one(value.into()))
    }

    /// The list `column` has an element equal to one of `values`.
    pub fn list_overlaps(column: impl Into<Column>, values: ScalarList) -> Self {
        Self::node(Kind::Test(column.into(), Subject::Element, Check::In(vec![values])), [])
    }

    /// The map `column` has this key. To test its value, use [`Column::map_value`].
    pub fn map_has_key(column: impl Into<Column>, key: impl Into<Scalar>) -> Self {
        Self::node(Kind::Test(column.into(), Subject::Key, Check::equal(key.into())), [])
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
        Self::text(column, Text::HasTokens(word.as_ref().into()))
    }

    /// `column LIKE pattern`, with the engine's escape character if it has one.
    pub fn like(column: impl Into<Column>, pattern: impl AsRef<[u8]>, escape: Option<char>) -> Self {
        Self::text(column, Text::Like { pattern: pattern.as_ref().into(), escape, ignore_case: false })
    }

    /// `column ILIKE pattern`, under any of Unicode's case mappings.
    pub fn ilike(column: impl Into<Column>, pattern: impl AsRef<[u8]>, escape: Option<char>) -> Self {
        Self::text(column, Text::Like { pattern: pattern.as_ref().into(), escape, ignore_case: true })
    }

    /// The regular expression `pattern` matches somewhere in `column` or, if `whole`, matches all of it.
    ///
    /// It prunes by the literals that every match holds. What RE2, Java and Rust read differently requires nothing, and
    /// so does a pattern that does not parse. Its negation keeps every row.
    pub fn regex(column: impl Into<Column>, pattern: &str, whole: bool, ignore_case: bool) -> Self {
        match required_by_regex(pattern, whole, ignore_case) {
            Ok(required) => Self::requiring(&column.into(), required),
            Err(why_not) => Self::unknown_because(why_not.message()),
        }
    }

    /// Some condition that is true only where `column` holds `literal`.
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
        Self::node(Kind::Unknown(reason.into()), [])
    }

    /// All of `children` are true. With none, it is TRUE.
    pub fn and(children: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::node(Kind::And, children).within_limits()
    }

    /// One of `children` is true. With none, it is FALSE.
    pub fn or(children: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::node(Kind::Or, children).within_limits()
    }

    /// One of `readings`, where which one depends on the engine. A row is kept if any of them may be true or, under a
    /// NOT, false. With none, it is unknown.
    pub fn any_reading(readings: impl IntoIterator<Item = Self>) -> Result<Self> {
        let node = Self::node(Kind::Readings, readings);
        if node.root.children.is_empty() { Ok(Self::unknown()) } else { node.within_limits() }
    }

    /// `NOT self`: true where this is false, and not where it is NULL.
    pub fn negate(self) -> Result<Self> {
        Self::node(Kind::Not, [self]).within_limits()
    }

    pub(crate) fn normal_form(&self) -> &NormalForm {
        self.normal_form.get_or_init(|| Box::new(NormalForm::of(&self.root)))
    }

    fn requiring(column: &Column, required: Required) -> Self {
        let each = |parts: Vec<Required>| parts.into_iter().map(|part| Self::requiring(column, part));
        match required {
            Required::Literal { bytes, pins, ignore_case } => {
                Self::requires_literal(column.clone(), bytes, pins, ignore_case)
            }
            Required::All(parts) => Self::node(Kind::And, each(parts)),
            Required::Any(parts) => Self::node(Kind::Or, each(parts)),
        }
    }

    fn holds(column: impl Into<Column>, literal: &[u8], pins: Pins) -> Self {
        Self::text(column, Text::Holds { literal: literal.into(), pins, ignore_case: false, required: false })
    }

    fn text(column: impl Into<Column>, text: Text) -> Self {
        Self::test(column, Check::Text(Arc::new(text)))
    }

    fn test(column: impl Into<Column>, check: Check) -> Self {
        Self::node(Kind::Test(column.into(), Subject::Value, check), [])
    }

    fn negated_test(self) -> Self {
        Self::node(Kind::Not, [self])
    }

    fn node(kind: Kind, children: impl IntoIterator<Item = Self>) -> Self {
        let root = Node::new(kind, children.into_iter().map(|child| child.root).collect());
        Self { root: Arc::new(root), normal_form: Arc::default() }
    }

    fn within_limits(self) -> Result<Self> {
        limits::check("the predicate's depth", self.root.depth, limits::MAX_PREDICATE_DEPTH)?;
        limits::check("the number of nodes in the predicate", self.root.size, limits::MAX_PREDICATE_NODES)?;
        Ok(self)
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Predicate")
            .field("nodes", &self.root.size)
            .field("depth", &self.root.depth)
            .finish_non_exhaustive()
    }
}
