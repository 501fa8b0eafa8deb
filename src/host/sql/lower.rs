//! Turns a syntax tree into a predicate. Whatever has no counterpart becomes an unknown, which keeps.

use crate::limits::MAX_PREDICATE_DEPTH;
use crate::predicate::{Column, Comparison, Predicate, Scalar, ScalarList};
use sqlparser::ast::{
    BinaryOperator, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, InTarget, UnaryOperator,
    Value,
};

use super::literal;
use crate::host::Failure;
use crate::host::Observer;

/// How much of an expression a message quotes.
const QUOTED_CHARS: usize = 60;

pub(super) fn predicate(
    tree: &Expr,
    resolve: &dyn Fn(&[Ident]) -> Result<Column, Failure>,
    observer: &dyn Observer,
) -> Result<Predicate, Failure> {
    Lowering { resolve, observer, is_negated: false, depth: 0 }.condition(tree)
}

/// `expr` without its parentheses.
pub(super) fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Nested(inner) = expr {
        expr = inner;
    }
    expr
}

/// Why an expression has no predicate.
enum Stop {
    /// It is valid, but cannot prune.
    Unusable(&'static str),
    Wrong(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Wrong(failure)
    }
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self::Wrong(Failure::usage(error))
    }
}

#[derive(Clone, Copy)]
struct Lowering<'a> {
    resolve: &'a dyn Fn(&[Ident]) -> Result<Column, Failure>,
    observer: &'a dyn Observer,
    /// Whether an odd number of NOTs stand above.
    is_negated: bool,
    depth: u64,
}

impl Lowering<'_> {
    fn condition(self, expr: &Expr) -> Result<Predicate, Failure> {
        if self.depth == MAX_PREDICATE_DEPTH {
            return Err(Failure::usage(format_args!("the predicate's depth is past the limit of {}", self.depth)));
        }
        Self { depth: self.depth + 1, ..self }.try_condition(bare(expr)).or_else(|stop| match stop {
            Stop::Wrong(failure) => Err(failure),
            Stop::Unusable(why) => {
                let reason = format!("`{}` cannot prune: {why}", abridged(bare(expr)));
                self.observer.warning(&reason);
                Ok(Predicate::unknown_because(&reason))
            }
        })
    }

    fn try_condition(self, expr: &Expr) -> Result<Predicate, Stop> {
        let is = |tested, value: bool| self.is_the_same(self.column(tested)?, value.into());
        match expr {
            Expr::BinaryOp { op: op @ (BinaryOperator::And | BinaryOperator::Or), .. } => self.chain(expr, op),
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => self.not_if(true, |inner| Ok(inner.condition(expr)?)),
            Expr::BinaryOp { left, op: BinaryOperator::Spaceship, right } | Expr::IsNotDistinctFrom(left, right) => {
                self.is_not_distinct(left, right)
            }
            Expr::IsDistinctFrom(left, right) => Ok(self.is_not_distinct(left, right)?.negate()?),
            Expr::BinaryOp { left, op, right } => self.comparison(left, op, right),
            Expr::Between { expr, negated, low, high } => self.not_if(*negated, |_| {
                Ok(Predicate::between(self.column(expr)?, self.scalar(low)?, self.scalar(high)?))
            }),
            Expr::In { expr, target: InTarget::List(values), negated, .. } => {
                let column = self.column(expr)?;
                let values = values.iter().map(|value| self.scalar(value)).collect::<Result<Vec<_>, _>>()?;
                self.not_if(*negated, |_| Ok(Predicate::is_in(column, ScalarList::new(values)?)))
            }
            Expr::IsNull(tested) | Expr::IsUnknown(tested) => Ok(Predicate::is_null(self.column(tested)?)),
            Expr::IsNotNull(tested) | Expr::IsNotUnknown(tested) => Ok(Predicate::is_not_null(self.column(tested)?)),
            Expr::IsTrue(tested) => is(tested, true),
            Expr::IsFalse(tested) => is(tested, false),
            Expr::IsNotTrue(tested) => Ok(is(tested, true)?.negate()?),
            Expr::IsNotFalse(tested) => Ok(is(tested, false)?.negate()?),
            Expr::Like { negated, any: false, expr: tested, pattern, escape_char }
            | Expr::ILike { negated, any: false, expr: tested, pattern, escape_char } => {
                let ignore_case = matches!(expr, Expr::ILike { .. });
                self.not_if(*negated, |inner| inner.like(tested, pattern, escape_char.as_deref(), ignore_case))
            }
            Expr::Function(function) => self.function(function),
            Expr::Identifier(_) | Expr::CompoundIdentifier(_) => {
                Ok(Predicate::compare(self.column(expr)?, Comparison::Equal, true))
            }
            _ => match literal::value(expr) {
                Some(Value::Boolean(true)) => Ok(Predicate::and([])?),
                Some(Value::Boolean(false)) => Ok(Predicate::or([])?),
                _ => Err(Stop::Unusable("it is not a test of one column against literals")),
            },
        }
    }

    /// The operands of a chain of one operator, however long, without recursion.
    fn chain(self, chain: &Expr, joined_by: &BinaryOperator) -> Result<Predicate, Stop> {
        let (mut to_visit, mut operands) = (vec![chain], Vec::new());
        while let Some(expr) = to_visit.pop() {
            match bare(expr) {
                Expr::BinaryOp { left, op, right } if op == joined_by => to_visit.extend([&**right, &**left]),
                operand => operands.push(self.condition(operand)?),
            }
        }
        Ok(if *joined_by == BinaryOperator::And { Predicate::and(operands) } else { Predicate::or(operands) }?)
    }

    fn not_if(self, negated: bool, lower: impl FnOnce(Self) -> Result<Predicate, Stop>) -> Result<Predicate, Stop> {
        let predicate = lower(Self { is_negated: self.is_negated != negated, ..self })?;
        Ok(if negated { predicate.negate()? } else { predicate })
    }

    fn comparison(self, left: &Expr, op: &BinaryOperator, right: &Expr) -> Result<Predicate, Stop> {
        let (as_written, mirrored) = match op {
            BinaryOperator::Eq => (Comparison::Equal, Comparison::Equal),
            BinaryOperator::NotEq => (Comparison::NotEqual, Comparison::NotEqual),
            BinaryOperator::Lt => (Comparison::Less, Comparison::Greater),
            BinaryOperator::LtEq => (Comparison::LessOrEqual, Comparison::GreaterOrEqual),
            BinaryOperator::Gt => (Comparison::Greater, Comparison::Less),
            BinaryOperator::GtEq => (Comparison::GreaterOrEqual, Comparison::LessOrEqual),
            _ => return Err(Stop::Unusable("its operator is not a comparison")),
        };
        Ok(match literal::scalar(left)? {
            Some(value) => Predicate::compare(self.column(right)?, mirrored, value),
            None => Predicate::compare(self.column(left)?, as_written, self.scalar(right)?),
        })
    }

    fn is_not_distinct(self, left: &Expr, right: &Expr) -> Result<Predicate, Stop> {
        let (tested, value) = if literal::scalar(left)?.is_some() { (right, left) } else { (left, right) };
        match literal::value(value) {
            Some(Value::Null) => Ok(Predicate::is_null(self.column(tested)?)),
            _ => self.is_the_same(self.column(tested)?, self.scalar(value)?),
        }
    }

    /// An equality that is false, and not NULL, where the column is null.
    fn is_the_same(self, column: Column, value: Scalar) -> Result<Predicate, Stop> {
        Ok(Predicate::and([
            Predicate::is_not_null(column.clone()),
            Predicate::compare(column, Comparison::Equal, value),
        ])?)
    }

    fn like(self, tested: &Expr, pattern: &Expr, escape: Option<&Expr>, ignore_case: bool) -> Result<Predicate, Stop> {
        let (column, pattern) = (self.column(tested)?, self.text(pattern)?);
        let like = |escape| match ignore_case {
            true => Predicate::ilike(column.clone(), pattern, escape),
            false => Predicate::like(column.clone(), pattern, escape),
        };
        let Some(escape) = escape else {
            if !pattern.contains('\\') {
                return Ok(like(None));
            }
            // Spark and PostgreSQL take the backslash as an escape, and DuckDB as itself. A row is kept if either
            // reading lets it through, which under a NOT takes an AND.
            let readings = [like(None), like(Some('\\'))];
            return Ok(if self.is_negated { Predicate::and(readings) } else { Predicate::or(readings) }?);
        };
        match self.text(escape)?.chars().collect::<Vec<_>>()[..] {
            [] => Ok(like(None)),
            [escape] => Ok(like(Some(escape))),
            _ => Err(Failure::usage(format_args!("ESCAPE takes one character, not {escape}")).into()),
        }
    }

    fn function(self, call: &Function) -> Result<Predicate, Stop> {
        let operands = || {
            let [tested, value] = plain_arguments(call).ok_or_else(|| {
                Failure::usage(format_args!("{} takes two arguments: a column and a literal", call.name))
            })?;
            Ok::<_, Stop>((self.column(tested)?, value))
        };
        let on_text = |test: fn(Column, &str) -> Predicate| {
            let (column, value) = operands()?;
            Ok(test(column, self.text(value)?))
        };
        match call.name.to_string().to_lowercase().as_str() {
            "list_contains" | "array_contains" => {
                let (column, value) = operands()?;
                Ok(Predicate::list_contains(column, self.scalar(value)?))
            }
            "starts_with" | "startswith" => on_text(|column, text| Predicate::starts_with(column, text)),
            "ends_with" | "endswith" => on_text(|column, text| Predicate::ends_with(column, text)),
            "contains" => on_text(|column, text| Predicate::contains(column, text)),
            "has_token" => on_text(|column, text| Predicate::has_token(column, text)),
            _ => Err(Stop::Unusable(
                "the functions that can are list_contains, starts_with, ends_with, contains and has_token",
            )),
        }
    }

    fn column(self, expr: &Expr) -> Result<Column, Stop> {
        let parts = name(expr).ok_or(Stop::Unusable("it tests an expression, and only a bare column has evidence"))?;
        Ok((self.resolve)(parts)?)
    }

    fn scalar(self, expr: &Expr) -> Result<Scalar, Stop> {
        literal::scalar(expr)?.ok_or_else(|| self.no_literal(expr))
    }

    fn text(self, expr: &Expr) -> Result<&str, Stop> {
        literal::text(expr).ok_or_else(|| self.no_literal(expr))
    }

    fn no_literal(self, expr: &Expr) -> Stop {
        match name(expr).map(self.resolve) {
            Some(Err(Failure::Usage(message))) => {
                Failure::usage(format_args!("{message} (if it is a string, put it in single quotes)")).into()
            }
            _ => Stop::Unusable("it needs a literal where it has an expression"),
        }
    }
}

fn name(expr: &Expr) -> Option<&[Ident]> {
    match bare(expr) {
        Expr::Identifier(name) => Some(std::slice::from_ref(name)),
        Expr::CompoundIdentifier(parts) => Some(parts),
        _ => None,
    }
}

fn plain_arguments(call: &Function) -> Option<[&Expr; 2]> {
    let FunctionArguments::List(list) = &call.args else { return None };
    match &list.args[..] {
        [FunctionArg::Unnamed(FunctionArgExpr::Expr(first)), FunctionArg::Unnamed(FunctionArgExpr::Expr(second))] => {
            Some([first, second])
        }
        _ => None,
    }
}

fn abridged(expr: &Expr) -> String {
    let text = expr.to_string();
    text.char_indices().nth(QUOTED_CHARS).map_or_else(|| text.clone(), |(cut, _)| format!("{}...", &text[..cut]))
}
