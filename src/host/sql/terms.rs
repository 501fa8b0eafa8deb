//! The columns and the literals in a syntax tree.

use std::sync::Arc;

use sqlparser::ast::{
    AccessExpr, DataType, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, Subscript,
    TimezoneInfo, TypedString, UnaryOperator, Value,
};

use super::condition::{Case, Operand, Step};
use super::time::{self, Moment};
use super::{Context, Literal, Parameter, literal};
use crate::host::Failure;

/// Why an expression is not a condition that pqskip knows.
pub(super) enum Stop {
    /// It is valid SQL. The operand is a name that stands where a literal is needed.
    Other(&'static str, Option<Operand>),
    Wrong(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Wrong(failure)
    }
}

/// `expr` without its parentheses.
pub(super) fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Nested(inner) = expr {
        expr = inner;
    }
    expr
}

pub(super) fn placeholder(expr: &Expr) -> Option<&str> {
    match value(expr)? {
        Value::Placeholder(name) => Some(name),
        _ => None,
    }
}

fn value(expr: &Expr) -> Option<&Value> {
    match bare(expr) {
        Expr::Value(literal) => Some(&literal.value),
        _ => None,
    }
}

/// The lower-cased name and the arguments of a plain call.
pub(super) fn call(expr: &Expr) -> Option<(String, Vec<&Expr>)> {
    let Expr::Function(Function { name, args: FunctionArguments::List(list), filter: None, over: None, .. }) =
        bare(expr)
    else {
        return None;
    };
    let arguments = list.args.iter().map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(argument)) => Some(argument),
        _ => None,
    });
    Some((name.to_string().to_lowercase(), arguments.collect::<Option<_>>()?))
}

pub(super) fn name(Ident { value, quote_style, .. }: &Ident) -> Step {
    Step::Name { name: value.as_str().into(), is_quoted: quote_style.is_some() }
}

impl Context {
    /// The value of `$1` or `$name`.
    pub(super) fn parameter(&self, placeholder: &str) -> Option<&Parameter> {
        let name = placeholder.strip_prefix('$')?;
        name.parse::<usize>().map_or_else(|_| self.named.get(name), |place| self.positional.get(place.checked_sub(1)?))
    }

    pub(super) fn operand(&self, expr: &Expr) -> Result<Operand, Stop> {
        let (inner, case) = match call(expr).as_ref().map(|(name, arguments)| (name.as_str(), &arguments[..])) {
            Some(("lower" | "lcase", &[inner])) => (inner, Some(Case::Lower)),
            Some(("upper" | "ucase", &[inner])) => (inner, Some(Case::Upper)),
            _ => (expr, None),
        };
        Ok(Operand { steps: self.steps(inner)?.into(), case })
    }

    fn steps(&self, expr: &Expr) -> Result<Vec<Step>, Stop> {
        const NO_COLUMN: Stop = Stop::Other("it tests an expression, and not a column", None);
        match bare(expr) {
            Expr::Identifier(only) => Ok(vec![name(only)]),
            Expr::CompoundIdentifier(parts) => Ok(parts.iter().map(name).collect()),
            Expr::CompoundFieldAccess { root, access_chain } => {
                let mut steps = self.steps(root)?;
                for access in access_chain {
                    steps.push(match access {
                        AccessExpr::Dot(Expr::Identifier(field)) => name(field),
                        AccessExpr::Subscript(Subscript::Index { index }) => Step::Subscript(self.literal(index)?),
                        _ => return Err(NO_COLUMN),
                    });
                }
                Ok(steps)
            }
            _ => Err(NO_COLUMN),
        }
    }

    pub(super) fn literal(&self, expr: &Expr) -> Result<Literal, Stop> {
        self.as_literal(expr)?.ok_or_else(|| {
            let is_name = matches!(bare(expr), Expr::Identifier(_));
            let suspect = is_name.then(|| self.operand(expr).ok()).flatten();
            Stop::Other("it has an expression, or a literal of an unknown spelling, where a value is needed", suspect)
        })
    }

    pub(super) fn text(&self, expr: &Expr) -> Result<Box<str>, Stop> {
        match self.literal(expr)? {
            Literal::Text(text) => Ok(text),
            _ => Err(Stop::Other("it needs a string where it has another literal", None)),
        }
    }

    /// The value of `expr`, if it is a literal.
    pub(super) fn as_literal(&self, expr: &Expr) -> Result<Option<Literal>, Failure> {
        Ok(Some(match bare(expr) {
            Expr::Value(literal) => return self.plain(&literal.value),
            Expr::UnaryOp { op: sign @ (UnaryOperator::Minus | UnaryOperator::Plus), expr } => match value(expr) {
                Some(Value::Number(digits, _)) => number(&format!("{sign}{digits}"))?,
                _ => return Ok(None),
            },
            Expr::TypedString(TypedString { data_type, value, .. }) => {
                return typed(data_type, self.plain(&value.value)?);
            }
            Expr::Cast { expr, data_type, format: None, .. } => match value(expr) {
                Some(value) => return typed(data_type, self.plain(value)?),
                None => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    /// The values of a parameter that is a list, without its nulls.
    pub(super) fn as_list(&self, expr: &Expr) -> Option<Arc<[Literal]>> {
        let Parameter::List(values) = self.parameter(placeholder(expr)?)? else { return None };
        let is_value = |value: &&Literal| !matches!(value, Literal::Null);
        let has_null = values.iter().any(|value| !is_value(&value));
        Some(if has_null { values.iter().filter(is_value).cloned().collect() } else { values.clone() })
    }

    fn plain(&self, value: &Value) -> Result<Option<Literal>, Failure> {
        Ok(Some(match value {
            Value::Null => Literal::Null,
            Value::Boolean(value) => Literal::Boolean(*value),
            Value::Number(digits, _) => number(digits)?,
            Value::SingleQuotedString(text) | Value::NationalStringLiteral(text) => Literal::Text(text.as_str().into()),
            Value::DollarQuotedString(text) => Literal::Text(text.value.as_str().into()),
            Value::HexStringLiteral(digits) => {
                let invalid = |error| Failure::usage(format_args!("X'{digits}' is not valid: {error}"));
                Literal::Blob(hex::decode(digits).map_err(invalid)?.into())
            }
            Value::Placeholder(name) => match self.parameter(name) {
                Some(Parameter::Value(value)) => value.clone(),
                Some(Parameter::List(_)) => {
                    return Err(Failure::usage(format_args!("{name} is a list, but stands where one value is needed")));
                }
                None => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }
}

fn number(text: &str) -> Result<Literal, Failure> {
    if text.contains('_') {
        return number(&text.replace('_', ""));
    }
    if text.contains(['e', 'E']) {
        text.parse().map(Literal::Double).map_err(Failure::usage)
    } else {
        Literal::decimal(text)
    }
}

/// `DATE '2024-01-31'`, `'2024-01-31'::DATE` and the like. Any other cast is no literal, as it may round.
fn typed(data_type: &DataType, value: Option<Literal>) -> Result<Option<Literal>, Failure> {
    let Some(Literal::Text(text)) = value else { return Ok(None) };
    let timestamp = |is_zoned, has_nanos| Moment::parse(&text).map(|at| Literal::timestamp(at, is_zoned, has_nanos));
    let literal = match data_type {
        DataType::Date => Moment::parse(&text).map(Literal::date),
        DataType::Timestamp(None, TimezoneInfo::Tz | TimezoneInfo::WithTimeZone) => timestamp(true, false),
        DataType::Timestamp(None, _) | DataType::TimestampNtz(None) | DataType::Datetime(None) => {
            timestamp(false, false)
        }
        DataType::Custom(name, _) if name.to_string().eq_ignore_ascii_case("timestamp_ns") => timestamp(false, true),
        DataType::Time(None, TimezoneInfo::None | TimezoneInfo::WithoutTimeZone) => {
            time::time_of_day(&text).map(|nanos| Literal::Time { nanos })
        }
        DataType::Uuid => literal::uuid(&text).map(Literal::Uuid),
        DataType::Blob(None) | DataType::Bytea => literal::blob(&text).map(|bytes| Literal::Blob(bytes.into())),
        DataType::Double(_) | DataType::DoublePrecision | DataType::Float8 => text.parse().ok().map(Literal::Double),
        _ => return Ok(None),
    };
    // Engines take more spellings than are read here, such as 'infinity'. Those are not wrong.
    if time::is_impossible_date(&text) && literal.is_none() {
        return Err(Failure::usage(format_args!("'{text}' is not a valid {data_type}")));
    }
    Ok(literal)
}
