//! What a test asks of a value, before it has met any column.

use std::sync::Arc;

use super::scalar::Value;
use super::{Scalar, ScalarList};
use crate::text::Pins;

#[derive(Clone)]
pub(super) enum Check {
    /// It is in one of these lists.
    In(Vec<ScalarList>),
    /// `> low` or `>= low`. Its negation is the other direction.
    Above {
        low: Scalar,
        inclusive: bool,
    },
    Between(Scalar, Scalar),
    IsNull,
    Text(Arc<Text>),
}

pub(super) enum Text {
    StartsWith(Box<[u8]>),
    /// It holds each token of this as a whole token.
    HasTokens(Box<[u8]>),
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

/// Which of a column's values a test is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// Its one value.
    Value,
    /// Some element of a list.
    Element,
    /// Some key of a map.
    Key,
}

impl Scalar {
    pub(super) fn is_null(&self) -> bool {
        matches!(self.0, Value::Null)
    }
}

impl Check {
    pub(super) fn equal(value: Scalar) -> Self {
        Self::In(vec![ScalarList::one(value)])
    }
}
