//! A test bound to one type of column: the stored values that may pass it, and what it needs of a text index.

use std::fmt;
use std::ops::Bound;
use std::sync::OnceLock;

use super::check::{Check, Text};
use super::value_set::sorted_distinct;
use super::{Binding, Bounds, Condition, Domain, Meaning, Scalar, ScalarList, ValueSet};
use crate::error::{ensure, error};
use crate::footer::Leaf;
use crate::sbbf::Sbbf;
use crate::text::{Pins, TextNeeds, TextPattern};
use crate::{Error, Result, memory};

/// The longest IN list whose values are looked up by their text. An index of values serves any length.
const MAX_TOKENIZED_VALUES: usize = 1024;

pub(crate) struct BoundTest {
    pub(crate) domain: Domain,
    pub(crate) condition: Condition,
    /// For a pattern, what it needs of a text index, or why it was declined.
    pub(crate) pattern: Option<Result<TextNeeds>>,
    check: Check,
    is_negated: bool,
    needs_of_points: OnceLock<Vec<TextNeeds>>,
    /// A value that is not null may fail only if it meets one of these.
    ways_to_fail: OnceLock<Vec<Condition>>,
}

impl BoundTest {
    pub(super) fn new(check: &Check, is_negated: bool, domain: Domain) -> Result<Self> {
        let (condition, pattern) = match check {
            Check::Text(text) if !is_negated => text.bind(domain)?,
            _ => (check.condition(is_negated, domain)?, None),
        };
        let (needs_of_points, ways_to_fail) = (OnceLock::new(), OnceLock::new());
        Ok(Self { domain, condition, pattern, check: check.clone(), is_negated, needs_of_points, ways_to_fail })
    }

    /// The values of an equality or an IN list.
    pub(crate) fn value_set(&self) -> Option<&ValueSet> {
        match &self.condition {
            Condition::AnyOf(set) => Some(set),
            _ => None,
        }
    }

    /// Whether every value within `bounds` passes, in every engine. With `nan`, NaN is among them too.
    pub(crate) fn is_passed_by_all(&self, bounds: Option<&Bounds>, nan: bool) -> bool {
        // Sorting a long list a second time is worth it only where it could fill the bounds.
        if let Some(set) = self.value_set()
            && !bounds.is_some_and(|bounds| bounds.may_be_filled_by(set.texts().len()))
        {
            return false;
        }
        let ways = self.ways_to_fail.get_or_init(|| self.find_ways_to_fail().unwrap_or(vec![Condition::Always]));
        !matches!(self.condition, Condition::Never)
            && !ways.iter().any(|way| way.may_admit(bounds) || nan && way.admits_nan())
    }

    /// Whether a text index could rule it out by its pattern.
    pub(crate) fn has_text_keys(&self) -> bool {
        matches!(&self.pattern, Some(Ok(needs)) if !needs.is_empty())
    }

    /// Why it is a pattern that no evidence serves.
    pub(crate) fn why_unusable(&self) -> Option<&str> {
        match self.pattern.as_ref()? {
            Err(declined) => Some(declined.message()),
            Ok(needs) => {
                (needs.is_empty() && matches!(self.condition, Condition::Always)).then(|| needs.what_would_help())
            }
        }
    }

    /// Which index would let this test skip rows.
    pub(crate) fn what_would_help(&self) -> &'static str {
        match &self.pattern {
            Some(Ok(needs)) => needs.what_would_help(),
            Some(Err(_)) => "no index serves this pattern",
            None => "a bloom index of the column would help",
        }
    }

    /// What each point of a short list of strings needs of a text index.
    pub(crate) fn needs_of_points(&self) -> Option<&[TextNeeds]> {
        let texts = self.value_set().filter(|_| self.domain.meaning == Meaning::Bytes)?.texts();
        let needs = |text| TextNeeds::of(&TextPattern::literal(text, Pins { left: true, right: true }), false);
        (texts.len() <= MAX_TOKENIZED_VALUES)
            .then(|| &self.needs_of_points.get_or_init(|| texts.map(needs).collect())[..])
    }

    fn find_ways_to_fail(&self) -> Result<Vec<Condition>> {
        let domain = self.domain;
        Ok(match &self.check {
            // A NULL in the list keeps the test from being false, but does not make it true.
            Check::In(lists) if !self.is_negated => vec![none_of(lists, domain)?.0],
            Check::Between(low, high) => vec![below(low, false, domain)?, above(high, false, domain)?],
            check => vec![check.condition(!self.is_negated, domain)?],
        })
    }
}

impl fmt::Debug for BoundTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoundTest").field("condition", &self.condition).finish_non_exhaustive()
    }
}

impl Check {
    /// The values for which it may be true or, if `is_negated`, false.
    fn condition(&self, is_negated: bool, domain: Domain) -> Result<Condition> {
        Ok(match (self, is_negated) {
            (Self::In(lists), false) => Condition::any_of(any_of(lists.iter().flat_map(ScalarList::as_slice), domain)?),
            (Self::In(lists), true) => match none_of(lists, domain)? {
                (_, true) => Condition::Never,
                (condition, false) => condition,
            },
            (Self::Above { low, inclusive }, false) => above(low, *inclusive, domain)?,
            (Self::Above { low, inclusive }, true) => below(low, !inclusive, domain)?,
            (Self::Between(low, high), false) => match (bind(low, domain)?, bind(high, domain)?) {
                (Binding::Null, _) | (_, Binding::Null) => Condition::Never,
                (low, high) => {
                    let nan = matches!(low, Binding::Nan) || matches!(high, Binding::Nan);
                    Condition::within((low.lower_end(true), high.upper_end(true)), nan, domain)
                }
            },
            (Self::Between(..), true) | (Self::IsNull, _) => Condition::Always,
            (Self::Text(text), false) => text.bind(domain)?.0,
            (Self::Text(text), true) => text.bind_negated(domain)?,
        })
    }
}

pub(super) fn incomparable_type() -> Error {
    error!(Unsupported, "values of this type are not compared")
}

fn bind(literal: &Scalar, domain: Domain) -> Result<Binding> {
    Binding::of(literal, domain)
        .ok_or_else(|| error!(InvalidArgument, "{} cannot be compared with it", literal.0.describe()))
}

fn any_of<'a>(literals: impl IntoIterator<Item = &'a Scalar>, domain: Domain) -> Result<ValueSet> {
    ValueSet::new(literals.into_iter().map(|literal| bind(literal, domain)), domain)
}

/// The values that may differ from every literal, and whether one of those is NULL.
fn none_of(lists: &[ScalarList], domain: Domain) -> Result<(Condition, bool)> {
    let (mut points, mut has_null) = (Vec::new(), false);
    for literal in lists.iter().flat_map(ScalarList::as_slice) {
        let binding = bind(literal, domain)?;
        has_null |= matches!(binding, Binding::Null);
        binding.surely_equal().map_or(Ok(()), |point| memory::push(&mut points, point))?;
    }
    Ok((Condition::NoneOf(sorted_distinct(points)), has_null))
}

fn above(low: &Scalar, inclusive: bool, domain: Domain) -> Result<Condition> {
    Ok(match bind(low, domain)? {
        Binding::Null => Condition::Never,
        low => Condition::within((low.lower_end(inclusive), Bound::Unbounded), true, domain),
    })
}

fn below(high: &Scalar, inclusive: bool, domain: Domain) -> Result<Condition> {
    Ok(match bind(high, domain)? {
        Binding::Null => Condition::Never,
        high => Condition::within((Bound::Unbounded, high.upper_end(inclusive)), true, domain),
    })
}

impl Text {
    /// The condition on the bounds, and what is left for a text index.
    fn bind(&self, domain: Domain) -> Result<(Condition, Option<Result<TextNeeds>>)> {
        check_is_text(domain)?;
        let (condition, pattern, ignore_case) = match *self {
            Self::StartsWith(ref prefix) => {
                let pattern = TextPattern::literal(prefix, Pins { left: true, right: false });
                (Condition::has_prefix(prefix, domain), pattern, false)
            }
            Self::HasTokens(ref word) => (Condition::Always, TextPattern::tokens(word), false),
            Self::Holds { ref literal, pins, ignore_case, .. } => {
                (Condition::Always, TextPattern::literal(literal, pins), ignore_case)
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
    fn bind_negated(&self, domain: Domain) -> Result<Condition> {
        check_is_text(domain)?;
        Ok(match *self {
            Self::StartsWith(ref prefix) => Condition::LacksPrefix(prefix.clone()),
            Self::Like { ref pattern, escape, ignore_case: false } => {
                let Ok(pattern) = TextPattern::like(pattern, escape, false) else { return Ok(Condition::Always) };
                match (pattern.exact(), pattern.prefix()) {
                    (Some(text), _) => Condition::NoneOf(vec![text.into()]),
                    (None, (prefix, true)) => Condition::LacksPrefix(prefix.into()),
                    _ => Condition::Always,
                }
            }
            _ => Condition::Always,
        })
    }
}

fn check_is_text(domain: Domain) -> Result<()> {
    ensure!(domain.meaning == Meaning::Bytes, InvalidArgument, "it holds no text to match");
    Ok(())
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
