//! One test of a normal form, and its binding to each type of column that it meets.

use std::ops::Bound;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::tree::Text;
use super::value_set::sorted_distinct;
use super::{Binding, Column, Condition, Domain, Meaning, Scalar, ScalarList, ValueSet};
use crate::error::{ensure, error};
use crate::footer::Leaf;
use crate::sbbf::Sbbf;
use crate::text::{Pins, TextNeeds, TextPattern};
use crate::{Error, Result, memory};

/// The longest IN list whose values are looked up by their tokens. A bloom index serves any length.
const MAX_TOKENIZED_VALUES: usize = 1024;

/// What a test asks of a row. A comparison's flag says whether it includes the literal.
pub(crate) enum Ask {
    AnyOf(Vec<ScalarList>),
    NoneOf(ScalarList),
    Below(Scalar, bool),
    Above(Scalar, bool),
    Between(Scalar, Scalar),
    IsNull,
    IsNotNull,
    ListContains(Scalar),
    Text(Arc<Text>),
    NotText(Arc<Text>),
}

pub(crate) struct Test {
    pub(crate) column: Column,
    pub(crate) ask: Ask,
    bound: Mutex<Vec<(Domain, Result<Arc<BoundTest>>)>>,
}

/// A test for one type of column.
#[derive(Debug)]
pub(crate) struct BoundTest {
    pub(crate) domain: Domain,
    pub(crate) condition: Condition,
    /// For a pattern, what it needs of a text index, or why it was declined.
    pub(crate) pattern: Option<Result<TextNeeds>>,
    needs_of_points: OnceLock<Vec<TextNeeds>>,
}

impl Test {
    pub(super) fn new(column: Column, ask: Ask) -> Self {
        Self { column, ask, bound: Mutex::default() }
    }

    /// Binds the test to a leaf, or says why it cannot be. The work is done once for each type.
    pub(crate) fn bind(&self, leaf: Leaf<'_>) -> Result<Arc<BoundTest>> {
        let describe = || format!("column {} is {}", self.column, leaf.column_type());
        let domain = Domain::of(leaf.column_type()).ok_or_else(|| incomparable_type().context(describe()))?;
        let mut known = self.bound.lock().unwrap_or_else(PoisonError::into_inner);
        let index = known.iter().position(|(known, _)| *known == domain).unwrap_or_else(|| {
            let bound = self.ask.bind(domain).map(Arc::new);
            known.push((domain, bound));
            known.len() - 1
        });
        known[index].1.clone().map_err(|error| error.context(describe()))
    }
}

fn incomparable_type() -> Error {
    error!(Unsupported, "values of this type are not compared")
}

fn bind(literal: &Scalar, domain: Domain) -> Result<Binding> {
    Binding::of(literal, domain)
        .ok_or_else(|| error!(InvalidArgument, "{} cannot be compared with it", literal.0.describe()))
}

fn any_of<'a>(literals: impl IntoIterator<Item = &'a Scalar>, domain: Domain) -> Result<ValueSet> {
    ValueSet::new(literals.into_iter().map(|literal| bind(literal, domain)), domain)
}

impl Ask {
    fn bind(&self, domain: Domain) -> Result<BoundTest> {
        let mut pattern = None;
        let condition = match self {
            Self::AnyOf(lists) => Condition::any_of(any_of(lists.iter().flat_map(ScalarList::as_slice), domain)?),
            Self::NoneOf(list) => none_of(list.as_slice(), domain)?,
            Self::Below(high, inclusive) => match bind(high, domain)? {
                Binding::Null => Condition::Never,
                high => Condition::within((Bound::Unbounded, high.upper_end(*inclusive)), true, domain),
            },
            Self::Above(low, inclusive) => match bind(low, domain)? {
                Binding::Null => Condition::Never,
                low => Condition::within((low.lower_end(*inclusive), Bound::Unbounded), true, domain),
            },
            Self::Between(low, high) => match (bind(low, domain)?, bind(high, domain)?) {
                (Binding::Null, _) | (_, Binding::Null) => Condition::Never,
                (low, high) => {
                    let nan = matches!(low, Binding::Nan) || matches!(high, Binding::Nan);
                    Condition::within((low.lower_end(true), high.upper_end(true)), nan, domain)
                }
            },
            Self::IsNull | Self::IsNotNull => Condition::Always,
            Self::ListContains(value) => {
                let is_null = matches!(bind(value, domain)?, Binding::Null);
                ensure!(!is_null, InvalidArgument, "engines disagree on whether a list may contain NULL");
                Condition::any_of(any_of([value], domain)?)
            }
            Self::Text(text) | Self::NotText(text) => {
                ensure!(domain.meaning == Meaning::Bytes, InvalidArgument, "it holds no text to match");
                if matches!(self, Self::Text(_)) {
                    let (condition, needs) = text.bind(domain)?;
                    pattern = needs;
                    condition
                } else {
                    text.bind_negated()
                }
            }
        };
        Ok(BoundTest { domain, condition, pattern, needs_of_points: OnceLock::new() })
    }
}

fn none_of(literals: &[Scalar], domain: Domain) -> Result<Condition> {
    let (mut points, mut has_null) = (memory::with_capacity(literals.len())?, false);
    for literal in literals {
        let binding = bind(literal, domain)?;
        has_null |= matches!(binding, Binding::Null);
        points.extend(binding.surely_equal());
    }
    Ok(if has_null { Condition::Never } else { Condition::NoneOf(sorted_distinct(points)) })
}

impl Text {
    /// The condition on the bounds, and what is left for a text index.
    fn bind(&self, domain: Domain) -> Result<(Condition, Option<Result<TextNeeds>>)> {
        let (condition, pattern, ignore_case) = match *self {
            Self::StartsWith(ref prefix) => {
                let pattern = TextPattern::literal(prefix, Pins { left: true, right: false }, false);
                (Condition::has_prefix(prefix, domain), pattern, false)
            }
            Self::Holds { ref literal, pins, ignore_case, .. } => {
                (Condition::Always, TextPattern::literal(literal, pins, ignore_case), ignore_case)
            }
            Self::Like { ref pattern, escape, ignore_case } => match TextPattern::like(pattern, escape, ignore_case) {
                Err(declined) => return Ok((Condition::Always, Some(Err(declined)))),
                Ok(pattern) => match pattern.exact() {
                    Some(text) => return Ok((Condition::any_of(any_of([&Scalar::string(text)], domain)?), None)),
                    None if pattern.prefix().0.is_empty() => (Condition::Always, pattern, ignore_case),
                    None => (Condition::has_prefix(pattern.prefix().0, domain), pattern, ignore_case),
                },
            },
        };
        Ok((condition, Some(Ok(TextNeeds::of(&pattern, ignore_case)))))
    }

    /// Only bounds can show that every value matches.
    fn bind_negated(&self) -> Condition {
        match *self {
            Self::StartsWith(ref prefix) => Condition::LacksPrefix(prefix.clone()),
            Self::Like { ref pattern, escape, ignore_case: false } => {
                let Ok(pattern) = TextPattern::like(pattern, escape, false) else { return Condition::Always };
                match (pattern.exact(), pattern.prefix()) {
                    (Some(text), _) => Condition::NoneOf(vec![text.into()]),
                    (None, (prefix, true)) => Condition::LacksPrefix(prefix.into()),
                    _ => Condition::Always,
                }
            }
            _ => Condition::Always,
        }
    }
}

impl BoundTest {
    /// The values of an equality or an IN list.
    pub(crate) fn value_set(&self) -> Option<&ValueSet> {
        match &self.condition {
            Condition::AnyOf(set) => Some(set),
            _ => None,
        }
    }

    /// Which index would let this test skip row groups.
    pub(crate) fn what_would_help(&self) -> &'static str {
        match &self.pattern {
            Some(Ok(needs)) if needs.tokens.is_empty() => {
                "the pattern bounds no word on both sides, so it needs a substrings index of the column"
            }
            Some(Ok(needs)) if needs.trigrams.is_empty() => "the pattern needs a tokens index of the column",
            Some(_) => "the pattern needs a tokens or substrings index of the column",
            None => "a bloom index of the column would help",
        }
    }

    /// What each point of a short list of strings needs of a text index.
    pub(crate) fn needs_of_points(&self) -> Option<&[TextNeeds]> {
        let texts = self.value_set().filter(|_| self.domain.meaning == Meaning::Bytes)?.texts();
        let needs = |text| TextNeeds::of(&TextPattern::literal(text, Pins { left: true, right: true }, false), false);
        (texts.len() <= MAX_TOKENIZED_VALUES)
            .then(|| &self.needs_of_points.get_or_init(|| texts.map(needs).collect())[..])
    }
}

impl Scalar {
    /// Whether the chunk of `leaf` whose filter this is may hold a value equal to this one.
    ///
    /// Take the filter from [`RowGroup::filter_decoder`](crate::footer::RowGroup::filter_decoder), which gives none
    /// that cannot be trusted. A literal that cannot be bound to the leaf is an error.
    pub fn may_be_in(&self, filter: &Sbbf, leaf: Leaf<'_>) -> Result<bool> {
        let column = leaf.column_type();
        let set = Domain::of(column).ok_or_else(incomparable_type).and_then(|domain| any_of([self], domain));
        let set = set.map_err(|error| error.context(format_args!("column {leaf} is {column}")))?;
        Ok(leaf.why_filters_prove_nothing().is_some() || set.may_be_in(filter))
    }
}
