//! What a clause asks, before its names are found. Pruning and the exact filter both start from this.

use std::fmt;
use std::sync::Arc;

use super::Literal;
use crate::predicate::Comparison;

#[derive(Debug)]
pub(crate) enum Condition {
    /// TRUE, FALSE or NULL.
    Constant(Option<bool>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// False where its operand is NULL.
    IsTrue(Box<Self>),
    Test(Operand, Check),
    /// Two columns, compared.
    Pair(Operand, Comparison, Operand),
    /// `(a, b) IN ((1, 2), (3, 4))`, with the rows one after another.
    RowIn(Box<[Operand]>, Arc<[Literal]>),
    Other(Box<Other>),
}

/// Valid SQL that is none of the above.
#[derive(Debug)]
pub(crate) struct Other {
    /// Its start.
    pub(crate) text: String,
    pub(crate) why: &'static str,
    /// A name that stands where a literal is needed, and may be a string in the wrong quotes.
    pub(crate) suspect: Option<Operand>,
}

/// A column, or a part of one.
#[derive(Clone, Debug)]
pub(crate) struct Operand {
    /// The first is a name.
    pub(crate) steps: Box<[Step]>,
    /// Whether it stands in `lower()` or `upper()`.
    pub(crate) case: Option<Case>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// A column, a struct's field or a map's key.
    Name { name: Box<str>, is_quoted: bool },
    /// In square brackets: a map's key, a struct's field or a place in a list.
    Subscript(Literal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Lower,
    Upper,
}

#[derive(Debug)]
pub(crate) enum Check {
    Compare(Comparison, Literal),
    Between(Box<[Literal; 2]>),
    In(Arc<[Literal]>),
    IsNull,
    Text(Text),
    /// Text holds it, a list has it as an element, or a map as a key.
    Contains(Literal),
    /// The same for a list or a map only.
    HasElement(Literal),
    /// A list shares a value with these.
    Overlaps(Arc<[Literal]>),
}

#[derive(Debug)]
pub(crate) struct Text {
    pub(crate) form: Form,
    pub(crate) pattern: Box<str>,
    pub(crate) ignore_case: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Prefix,
    Suffix,
    Substring,
    Token,
    /// LIKE with no ESCAPE.
    Like,
    LikeEscaping(Option<char>),
    Regex {
        scope: Scope,
        dot_is_any: bool,
    },
}

/// How much of a value a regular expression has to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Part,
    Whole,
    /// `~` is a search in DuckDB 2.0 and elsewhere, and a full match in earlier releases.
    Either,
}

impl Condition {
    pub(super) fn negated_if(self, negated: bool) -> Self {
        if negated { Self::Not(Box::new(self)) } else { self }
    }

    /// Whether `wanted` is true of a column that is tested.
    pub(super) fn has_operand(&self, wanted: &mut dyn FnMut(&Operand) -> bool) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.has_operand(wanted)),
            Self::Not(inner) | Self::IsTrue(inner) => inner.has_operand(wanted),
            Self::Test(operand, _) => wanted(operand),
            Self::Pair(left, _, right) => wanted(left) || wanted(right),
            Self::RowIn(operands, _) => operands.iter().any(wanted),
            Self::Other(other) => other.suspect.as_ref().is_some_and(wanted),
        }
    }
}

impl Check {
    /// What it compares a value with.
    pub(super) fn literals(&self) -> &[Literal] {
        match self {
            Self::Compare(_, value) | Self::Contains(value) | Self::HasElement(value) => std::slice::from_ref(value),
            Self::Between(ends) => &ends[..],
            Self::In(values) | Self::Overlaps(values) => values,
            Self::IsNull | Self::Text(_) => &[],
        }
    }
}

impl Step {
    /// The name of the field that this would select of a struct, and whether its letter case has to be exact.
    pub(crate) fn as_field(&self) -> Option<(&str, bool)> {
        match self {
            Self::Name { name, is_quoted } => Some((name, *is_quoted)),
            Self::Subscript(Literal::Text(name)) => Some((name, false)),
            Self::Subscript(_) => None,
        }
    }

    /// The key that this would look up in a map.
    pub(crate) fn as_key(&self) -> Literal {
        match self {
            Self::Name { name, .. } => Literal::Text(name.clone()),
            Self::Subscript(key) => key.clone(),
        }
    }
}

/// As SQL writes it.
impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.case.map_or("", |case| if case == Case::Lower { "lower(" } else { "upper(" }))?;
        for (place, step) in self.steps.iter().enumerate() {
            let dot = if place == 0 { "" } else { "." };
            match step {
                Step::Name { name, is_quoted: true } => write!(f, "{dot}\"{}\"", name.replace('"', "\"\""))?,
                Step::Name { name, .. } => write!(f, "{dot}{name}")?,
                Step::Subscript(key) => write!(f, "[{key}]")?,
            }
        }
        f.write_str(if self.case.is_some() { ")" } else { "" })
    }
}
