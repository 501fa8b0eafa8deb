//! Applies one test to one file: finds its leaf, binds its literals, and asks the statistics.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::{Reason, Verdict};
use crate::error::error;
use crate::footer::{Leaf, Schema};
use crate::predicate::{Ask, BoundTest, Condition, Possible, Test};
use crate::statistics::Summary;
use crate::{ErrorKind, Result};

/// A test, for the row groups of one file.
pub(super) enum Planned<'a> {
    /// It says the same of each.
    Settled(Verdict),
    IsNull(Leaf<'a>),
    IsNotNull(Leaf<'a>),
    Values(Leaf<'a>, Arc<BoundTest>),
}

/// What the statistics make of a test.
pub(super) enum Answer<'a> {
    Settled(Verdict),
    /// A filter may yet rule it out. For equality, these are the points to probe.
    Open {
        leaf: Leaf<'a>,
        test: &'a Arc<BoundTest>,
        points: Range<usize>,
    },
}

impl<'a> Planned<'a> {
    pub(super) fn new(test: &Test, schema: &'a Schema, warnings: &mut Vec<String>) -> Self {
        Self::try_new(test, schema).unwrap_or_else(|error| {
            // A missing column is ordinary: it may be a partition value, or newer than the file.
            if error.kind() != ErrorKind::OutOfRange {
                warnings.push(error.to_string());
            }
            Self::Settled(Verdict::explained(Reason::PredicateNotUsable, error))
        })
    }

    fn try_new(test: &Test, schema: &'a Schema) -> Result<Self> {
        let (column, field) = (&test.column, test.column.find(schema)?);
        let single = field.as_leaf().filter(|leaf| !leaf.is_repeated());
        let leaf = match (&test.ask, single) {
            (Ask::IsNull, Some(leaf)) => return Ok(Self::IsNull(leaf)),
            (Ask::IsNotNull, Some(leaf)) => return Ok(Self::IsNotNull(leaf)),
            (Ask::IsNull | Ask::IsNotNull, None) => {
                let detail = format_args!("statistics do not tell whether the list or struct {column} is null");
                return Ok(Self::Settled(Verdict::explained(Reason::PredicateNotUsable, detail)));
            }
            (Ask::ListContains(_), _) => field
                .list_element()
                .ok_or_else(|| error!(InvalidArgument, "column {column} is not a list of plain values"))?,
            _ => {
                single.ok_or_else(|| error!(InvalidArgument, "column {column} is a list or a struct, not one value"))?
            }
        };
        let bound = test.bind(leaf)?;
        Ok(match bound.condition {
            Condition::Never => Self::Settled(Reason::NeverTrue.into()),
            _ => Self::Values(leaf, bound),
        })
    }

    /// `evidence` gives what the statistics of a leaf prove in the row group at hand.
    pub(super) fn answer<'e>(&self, evidence: impl FnOnce(Leaf<'a>) -> &'e Summary) -> Answer<'_> {
        let skip_if = |proven: bool| Answer::Settled(if proven { Reason::Statistics } else { Reason::MayMatch }.into());
        let (leaf, evidence, test) = match self {
            Self::Settled(verdict) => return Answer::Settled(verdict.clone()),
            Self::IsNull(leaf) => return skip_if(evidence(*leaf).no_nulls),
            Self::IsNotNull(leaf) => return skip_if(evidence(*leaf).only_nulls),
            Self::Values(leaf, test) => (*leaf, evidence(*leaf), test),
        };
        let open = |points| Answer::Open { leaf, test, points };
        let unusable = |detail: &dyn Display| Answer::Settled(Verdict::explained(Reason::PredicateNotUsable, detail));
        match (evidence.admits(&test.condition), &test.pattern, evidence.fault) {
            (Possible::No, ..) => skip_if(true),
            (Possible::IfHolds(points), ..) => open(points),
            (_, Some(Ok(needs)), _) if !needs.is_empty() => open(0..0),
            (_, Some(Ok(_)), _) if matches!(test.condition, Condition::Always) => {
                unusable(&"to prune, a pattern needs a prefix, a whole word, or three ASCII letters or digits in a row")
            }
            (_, Some(Err(declined)), _) => unusable(declined),
            (_, _, Some(fault)) => Answer::Settled(Verdict::explained(Reason::WriterDistrusted, fault)),
            _ => evidence.shortcoming(&test.condition).map_or(skip_if(false), |lack| {
                Answer::Settled(Verdict::explained(Reason::MayMatch, format_args!("column {leaf} {lack}")))
            }),
        }
    }
}
