//! Turns a syntax tree into a condition.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::{iter, slice};

use sqlparser::ast::{BinaryOperator, Expr, InTarget, UnaryOperator};

use super::condition::{Check, Condition, Form, Operand, Other, Scope};
use super::terms::{self, Stop, bare};
use super::{Context, Literal};
use crate::host::Failure;
use crate::limits::MAX_PREDICATE_DEPTH;
use crate::predicate::Comparison;

/// How much of an expression a message quotes.
const QUOTED_CHARS: usize = 60;

pub(super) struct Reader<'a> {
    context: &'a Context,
    used_parameters: HashSet<String>,
    /// The batches that have been read, by their placeholders. A condition comes with its depth.
    conditions: HashMap<String, (Condition, u64)>,
    lists: HashMap<String, Rows>,
    batches: usize,
    depth: u64,
    deepest: u64,
}

/// The values of a list, or those of its rows, one row after another.
#[derive(Default)]
struct Rows {
    values: Vec<Literal>,
    width: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        let (used_parameters, conditions, lists) = Default::default();
        Self { context, used_parameters, conditions, lists, batches: 0, depth: 0, deepest: 0 }
    }

    pub(super) fn note_parameter(&mut self, name: &str) -> Result<(), Failure> {
        self.context
            .parameter(name)
            .ok_or_else(|| Failure::usage(format_args!("the parameter {name} has no value")))?;
        self.used_parameters.insert(name[1..].to_owned());
        Ok(())
    }

    /// Reads the start of a chain, and returns a placeholder for it.
    pub(super) fn fold_condition(&mut self, expr: &Expr) -> Result<String, Failure> {
        self.deepest = 0;
        let (condition, name) = (self.condition(expr)?, self.next_placeholder());
        self.conditions.insert(name.clone(), (condition, self.deepest));
        Ok(name)
    }

    /// Reads the start of a list, and returns a placeholder for it, if it has only literals.
    pub(super) fn fold_values(&mut self, items: &[Expr]) -> Result<Option<String>, Failure> {
        match self.rows(items) {
            Ok(rows) => {
                let name = self.next_placeholder();
                self.lists.insert(name.clone(), rows);
                Ok(Some(name))
            }
            Err(Stop::Other(..)) => Ok(None),
            Err(Stop::Wrong(failure)) => Err(failure),
        }
    }

    pub(super) fn finish(mut self, whole: &Expr) -> Result<Condition, Failure> {
        let places = (1..=self.context.positional.len()).map(|place| place.to_string());
        match places.chain(self.context.named.keys().cloned()).find(|name| !self.used_parameters.contains(name)) {
            Some(name) => Err(Failure::usage(format_args!("the predicate does not use the parameter ${name}"))),
            None => self.condition(whole),
        }
    }

    fn next_placeholder(&mut self) -> String {
        self.batches += 1;
        format!("...{}", self.batches)
    }

    fn condition(&mut self, expr: &Expr) -> Result<Condition, Failure> {
        if let Some((folded, depth)) = terms::placeholder(expr).and_then(|name| self.conditions.remove(name)) {
            return self.reach(self.depth + depth).map(|()| folded);
        }
        self.depth += 1;
        self.reach(self.depth)?;
        let condition = self.try_condition(bare(expr));
        self.depth -= 1;
        condition.or_else(|stop| match stop {
            Stop::Wrong(failure) => Err(failure),
            Stop::Other(why, suspect) => Ok(Condition::Other(Box::new(Other { text: abridged(expr), why, suspect }))),
        })
    }

    fn reach(&mut self, depth: u64) -> Result<(), Failure> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_PREDICATE_DEPTH {
            return Err(Failure::usage(format_args!(
                "the predicate's depth is past the limit of {MAX_PREDICATE_DEPTH}"
            )));
        }
        Ok(())
    }

    fn try_condition(&mut self, expr: &Expr) -> Result<Condition, Stop> {
        match expr {
            Expr::BinaryOp { op: op @ (BinaryOperator::And | BinaryOperator::Or), .. } => Ok(self.chain(expr, op)?),
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => Ok(self.condition(expr)?.negated_if(true)),
            Expr::IsTrue(tested) => self.is(tested, true),
            Expr::IsFalse(tested) => self.is(tested, false),
            Expr::IsNotTrue(tested) => Ok(self.is(tested, true)?.negated_if(true)),
            Expr::IsNotFalse(tested) => Ok(self.is(tested, false)?.negated_if(true)),
            _ => self.test(expr),
        }
    }

    /// The operands of a chain of one operator, however long, without recursion.
    fn chain(&mut self, chain: &Expr, joined_by: &BinaryOperator) -> Result<Condition, Failure> {
        let is_and = *joined_by == BinaryOperator::And;
        let (mut to_visit, mut operands) = (vec![chain], Vec::new());
        while let Some(expr) = to_visit.pop() {
            // The start of this same chain, read earlier, adds no depth.
            if let Some((Condition::All(earlier), depth)) | Some((Condition::Any(earlier), depth)) =
                terms::placeholder(expr).and_then(|name| self.take_chain(name, is_and))
            {
                self.reach(self.depth - 1 + depth)?;
                if operands.is_empty() {
                    operands = earlier
                } else {
                    operands.extend(earlier)
                }
                continue;
            }
            match bare(expr) {
                Expr::BinaryOp { left, op, right } if op == joined_by => to_visit.extend([&**right, &**left]),
                operand => operands.push(self.condition(operand)?),
            }
        }
        if operands.len() < 4 {
            operands.shrink_to_fit();
        }
        Ok(if is_and { Condition::All(operands) } else { Condition::Any(operands) })
    }

    fn take_chain(&mut self, name: &str, is_and: bool) -> Option<(Condition, u64)> {
        let is_same =
            matches!((&self.conditions.get(name)?.0, is_and), (Condition::All(_), true) | (Condition::Any(_), false));
        is_same.then(|| self.conditions.remove(name))?
    }

    fn is(&mut self, tested: &Expr, value: bool) -> Result<Condition, Stop> {
        Ok(match self.context.operand(tested) {
            Ok(column) => unless_null(column, truth(value)),
            Err(_) => Condition::IsTrue(Box::new(self.condition(tested)?.negated_if(!value))),
        })
    }

    fn test(&mut self, expr: &Expr) -> Result<Condition, Stop> {
        let context = self.context;
        let is_null = |tested| context.operand(tested).map(|column| Condition::Test(column, Check::IsNull));
        let regex = |scope| Form::Regex { scope, dot_is_any: false };
        Ok(match expr {
            Expr::BinaryOp { left, op: BinaryOperator::Spaceship, right } | Expr::IsNotDistinctFrom(left, right) => {
                self.is_not_distinct(left, right)?
            }
            Expr::IsDistinctFrom(left, right) => self.is_not_distinct(left, right)?.negated_if(true),
            Expr::BinaryOp { left, op: BinaryOperator::Custom(op), right } if op == "&&" => {
                self.overlap(left, right)?
            }
            Expr::BinaryOp { left, op, right } => self.comparison(left, op, right)?,
            Expr::Between { expr, negated, low, high } => {
                let (column, ends) = (context.operand(expr)?, [context.literal(low)?, context.literal(high)?]);
                Condition::Test(column, Check::Between(Box::new(ends))).negated_if(*negated)
            }
            Expr::In { expr, target: InTarget::List(items), negated, .. } => {
                self.is_in(expr, items)?.negated_if(*negated)
            }
            Expr::AnyOp { left, compare_op: BinaryOperator::Eq, right, .. } => match bare(right) {
                Expr::Array(array) => self.is_in(left, &array.elem)?,
                list if context.as_list(list).is_some() => self.is_in(left, slice::from_ref(list))?,
                _ => return Err(Stop::Other("ANY takes a list of literals; for a column, use list_contains", None)),
            },
            Expr::IsNull(tested) | Expr::IsUnknown(tested) => is_null(tested)?,
            Expr::IsNotNull(tested) | Expr::IsNotUnknown(tested) => is_null(tested)?.negated_if(true),
            Expr::Like { negated, any: false, expr: tested, pattern, escape_char }
            | Expr::ILike { negated, any: false, expr: tested, pattern, escape_char } => {
                let form = context.like_form(escape_char.as_deref())?;
                context.pattern(tested, form, pattern, matches!(expr, Expr::ILike { .. }))?.negated_if(*negated)
            }
            Expr::RLike { negated, expr, pattern, .. } => {
                context.pattern(expr, regex(Scope::Part), pattern, false)?.negated_if(*negated)
            }
            // DuckDB reads the pattern as a regular expression, and the standard has `%` and `_` in it.
            Expr::SimilarTo { negated, expr, pattern, escape_char: None }
                if !context.text(pattern)?.contains(['%', '_']) =>
            {
                context.pattern(expr, regex(Scope::Whole), pattern, false)?.negated_if(*negated)
            }
            Expr::Identifier(_) | Expr::CompoundIdentifier(_) | Expr::CompoundFieldAccess { .. } => {
                Condition::Test(context.operand(expr)?, truth(true))
            }
            _ => match (terms::call(expr), context.as_literal(expr)?) {
                (Some((name, arguments)), _) => match (name.as_str(), &arguments[..]) {
                    ("list_has_any" | "array_has_any" | "arrays_overlap", [left, right]) => {
                        self.overlap(left, right)?
                    }
                    _ => context.function(&name, &arguments)?,
                },
                (_, Some(Literal::Boolean(value))) => Condition::Constant(Some(value)),
                (_, Some(Literal::Null)) => Condition::Constant(None),
                _ => return Err(Stop::Other("it is not a test of a column against literals", None)),
            },
        })
    }

    fn comparison(&mut self, left: &Expr, op: &BinaryOperator, right: &Expr) -> Result<Condition, Stop> {
        let context = self.context;
        let (as_written, mirrored) = match op {
            BinaryOperator::Eq => (Comparison::Equal, Comparison::Equal),
            BinaryOperator::NotEq => (Comparison::NotEqual, Comparison::NotEqual),
            BinaryOperator::Lt => (Comparison::Less, Comparison::Greater),
            BinaryOperator::LtEq => (Comparison::LessOrEqual, Comparison::GreaterOrEqual),
            BinaryOperator::Gt => (Comparison::Greater, Comparison::Less),
            BinaryOperator::GtEq => (Comparison::GreaterOrEqual, Comparison::LessOrEqual),
            _ => return context.text_operator(left, op, right),
        };
        if matches!(bare(left), Expr::Tuple(_)) && as_written == mirrored {
            return Ok(self.is_in(left, slice::from_ref(right))?.negated_if(as_written == Comparison::NotEqual));
        }
        let (tested, op, value) = match (context.as_literal(left)?, context.as_literal(right)?) {
            // `1 = 1` starts many a clause that a program has put together.
            (Some(Literal::Number { unscaled: a, scale: 0 }), Some(Literal::Number { unscaled: b, scale: 0 }))
                if as_written == mirrored =>
            {
                return Ok(Condition::Constant(Some((a == b) == (as_written == Comparison::Equal))));
            }
            (_, Some(value)) => (left, as_written, value),
            (Some(value), None) => (right, mirrored, value),
            (None, None) => {
                let left = context.operand(left)?;
                let right = context.operand(right).or_else(|stop| context.literal(right).and(Err(stop)))?;
                return Ok(Condition::Pair(left, as_written, right));
            }
        };
        context
            .position(tested, op, &value)
            .unwrap_or_else(|| Ok(Condition::Test(context.operand(tested)?, Check::Compare(op, value))))
    }

    fn is_not_distinct(&self, left: &Expr, right: &Expr) -> Result<Condition, Stop> {
        let (tested, value) = if self.context.as_literal(left)?.is_some() { (right, left) } else { (left, right) };
        Ok(match (self.context.operand(tested)?, self.context.literal(value)?) {
            (column, Literal::Null) => Condition::Test(column, Check::IsNull),
            (column, value) => unless_null(column, Check::Compare(Comparison::Equal, value)),
        })
    }

    fn is_in(&mut self, tested: &Expr, items: &[Expr]) -> Result<Condition, Stop> {
        let context = self.context;
        if let (Some(value), [collection]) = (context.as_literal(tested)?, items) {
            return context.has_element(collection, value);
        }
        if let Expr::Tuple(columns) = bare(tested) {
            let columns = columns.iter().map(|column| context.operand(column)).collect::<Result<Box<_>, _>>()?;
            let rows = self.rows(items)?;
            if rows.width != columns.len() && !rows.values.is_empty() {
                return Err(Failure::usage(format_args!("each row after IN needs {} values", columns.len())).into());
            }
            return Ok(Condition::RowIn(columns, rows.values.into()));
        }
        let column = context.operand(tested)?;
        let list = if let [only] = items { self.list(only)? } else { None };
        Ok(match list {
            // Not even a null is in an empty list.
            Some(values) if values.is_empty() => unless_null(column, Check::In(values)),
            Some(values) => Condition::Test(column, Check::In(values)),
            None => Condition::Test(column, Check::In(self.values(items)?.into())),
        })
    }

    fn overlap(&mut self, left: &Expr, right: &Expr) -> Result<Condition, Stop> {
        let (tested, values) = match self.list(right)? {
            Some(values) => (left, values),
            None => (right, self.list(left)?.ok_or(Stop::Other("one of its lists has to be of literals", None))?),
        };
        Ok(Condition::Test(self.context.operand(tested)?, Check::Overlaps(values)))
    }

    /// The values of `[1, 2]`, `array(1, 2)` or a parameter. A null in such a list matches nothing, and is left out.
    fn list(&mut self, expr: &Expr) -> Result<Option<Arc<[Literal]>>, Stop> {
        let mut values = match (bare(expr), terms::call(expr)) {
            (Expr::Array(array), _) => self.values(&array.elem)?,
            (_, Some((name, items))) if matches!(name.as_str(), "array" | "make_array" | "list_value") => {
                items.into_iter().map(|item| self.context.literal(item)).collect::<Result<_, _>>()?
            }
            _ => return Ok(self.context.as_list(expr)),
        };
        values.retain(|value| !matches!(value, Literal::Null));
        Ok(Some(values.into()))
    }

    fn values(&mut self, items: &[Expr]) -> Result<Vec<Literal>, Stop> {
        let Rows { values, width } = self.rows(items)?;
        if width > 1 { Err(Stop::Other("it compares a column with rows", None)) } else { Ok(values) }
    }

    fn rows(&mut self, items: &[Expr]) -> Result<Rows, Stop> {
        let earlier = items.first().and_then(terms::placeholder).and_then(|name| self.lists.remove(name));
        let items = &items[usize::from(earlier.is_some())..];
        let mut rows = earlier.unwrap_or_default();
        for item in items {
            let row = if let Expr::Tuple(row) = bare(item) { row } else { slice::from_ref(item) };
            if rows.width != row.len() && !rows.values.is_empty() {
                return Err(
                    Failure::usage(format_args!("{} is not as wide as the rows before it", abridged(item))).into()
                );
            }
            rows.width = row.len();
            for value in row {
                rows.values.push(self.context.literal(value)?);
            }
        }
        Ok(rows)
    }
}

/// A test that is false, and not NULL, where the column is null.
fn unless_null(column: Operand, check: Check) -> Condition {
    Condition::All(vec![
        Condition::Test(column.clone(), Check::IsNull).negated_if(true),
        Condition::Test(column, check),
    ])
}

/// Any number but 0 is true.
fn truth(value: bool) -> Check {
    Check::Compare(if value { Comparison::NotEqual } else { Comparison::Equal }, Literal::Boolean(false))
}

fn abridged(expr: &Expr) -> String {
    // Printing recurses, so of a long chain of operators only the start is printed. That is more than is quoted.
    let starts = iter::successors(Some(bare(expr)), |expr| match expr {
        Expr::BinaryOp { left, .. } => Some(left),
        _ => None,
    });
    let text = starts.clone().nth(starts.count().saturating_sub(QUOTED_CHARS)).unwrap_or(expr).to_string();
    text.char_indices().nth(QUOTED_CHARS).map_or_else(|| text.clone(), |(cut, _)| format!("{}...", &text[..cut]))
}
