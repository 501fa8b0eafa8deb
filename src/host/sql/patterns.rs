//! Tests of text as predicates.

use super::Literal;
use super::condition::{Check, Form, Scope, Text};
use super::escapes::as_spark_reads;
use crate::host::Failure;
use crate::predicate::{Column, Comparison, Predicate};

/// The longest IN list that prunes a column in another case. Each value is a pattern of its own.
const MAX_PATTERNS: usize = 1024;

/// Why a test has no predicate.
pub(super) enum Stop {
    /// It is valid, but cannot prune.
    Unusable(&'static str),
    Wrong(Failure),
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self::Wrong(Failure::usage(error))
    }
}

/// A condition that is true only where `predicate` is, and may be false anywhere.
pub(super) fn required(predicate: Predicate) -> crate::Result<Predicate> {
    Predicate::any_reading([predicate, Predicate::or([])?])
}

pub(super) fn test(column: &Column, text: &Text) -> crate::Result<Predicate> {
    let reading = |pattern: &str| test_with(column, text.form, pattern, text.ignore_case);
    match as_spark_reads(&text.pattern) {
        // An expression is taken as the engine's matcher gets it. Else no escaped dot could be required.
        Some(other) if !matches!(text.form, Form::Regex { .. }) => {
            Predicate::any_reading([reading(&text.pattern)?, reading(&other)?])
        }
        _ => reading(&text.pattern),
    }
}

/// A test of `lower(column)` or `upper(column)`. It can be true only where the column passes in some case.
pub(super) fn in_another_case(column: &Column, check: &Check) -> Result<Predicate, Stop> {
    const UNUSABLE: Stop = Stop::Unusable("in another case, only equality and patterns have evidence");
    let like = |before: &str, text: &str, after: &str| {
        let escaped = text.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
        Predicate::ilike(column.clone(), format!("{before}{escaped}{after}"), Some('\\'))
    };
    let equal = |value: &Literal| if let Literal::Text(text) = value { Ok(like("", text, "")) } else { Err(UNUSABLE) };
    Ok(required(match check {
        Check::IsNull => return Ok(Predicate::is_null(column.clone())),
        Check::Compare(Comparison::Equal, value) => equal(value)?,
        Check::In(values) if values.len() <= MAX_PATTERNS => {
            Predicate::or(values.iter().map(equal).collect::<Result<Vec<_>, _>>()?)?
        }
        Check::Contains(Literal::Text(needle)) => like("%", needle, "%"),
        Check::Text(Text { form, pattern, .. }) => match form {
            Form::Prefix => like("", pattern, "%"),
            Form::Suffix => like("%", pattern, ""),
            Form::Substring => like("%", pattern, "%"),
            Form::Token => return Err(UNUSABLE),
            Form::Regex { .. } if turns_a_flag_off(pattern) => {
                return Err(Stop::Unusable("its pattern turns a flag off"));
            }
            Form::Like | Form::LikeEscaping(_) | Form::Regex { .. } => test_with(column, *form, pattern, true)?,
        },
        _ => return Err(UNUSABLE),
    })?)
}

fn test_with(column: &Column, form: Form, pattern: &str, ignore_case: bool) -> crate::Result<Predicate> {
    let like = |escape| match ignore_case {
        true => Predicate::ilike(column.clone(), pattern, escape),
        false => Predicate::like(column.clone(), pattern, escape),
    };
    Ok(match form {
        Form::Prefix => Predicate::starts_with(column.clone(), pattern),
        Form::Suffix => Predicate::ends_with(column.clone(), pattern),
        Form::Substring => Predicate::contains(column.clone(), pattern),
        Form::Token => Predicate::has_token(column.clone(), pattern),
        // Spark and PostgreSQL take the backslash as an escape, and DuckDB as itself.
        Form::Like if pattern.contains('\\') => Predicate::any_reading([like(None), like(Some('\\'))])?,
        Form::Like => like(None),
        Form::LikeEscaping(escape) => like(escape),
        // What a search requires, a full match does too.
        Form::Regex { scope, .. } => Predicate::regex(column.clone(), pattern, scope == Scope::Whole, ignore_case),
    })
}

/// Whether a regular expression may have `(?-i)`, after which it would ask for one case of the column itself.
fn turns_a_flag_off(pattern: &str) -> bool {
    pattern
        .split("(?")
        .skip(1)
        .any(|group| group.trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with('-'))
}
