//! Compiles a condition for the types of a table's columns.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::slice;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Fields, Schema};
use regex::bytes::Regex;

use super::casts::{self, Common, Place};
use super::compare::Test;
use super::keys::Kind;
use super::node::{Node, Row};
use super::path::{self, Access, Path};
use super::pattern::{self, Pattern};
use crate::host::Failure;
use crate::host::sql::condition::{Check, Condition, Form, Operand, Step, Text};
use crate::host::sql::{Literal, Zone, spelling};
use crate::predicate::Comparison;

/// A longer clause has only its first patterns highlighted.
const MAX_HIGHLIGHTS: usize = 64;

pub(super) struct Compiler<'a> {
    schema: &'a Schema,
    zone: Zone,
    pub(super) columns: BTreeSet<usize>,
    pub(super) highlights: Vec<(String, Regex)>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(schema: &'a Schema, zone: Zone) -> Self {
        Self { schema, zone, columns: BTreeSet::new(), highlights: Vec::new() }
    }

    pub(super) fn condition(&mut self, condition: &Condition, is_negated: bool) -> Result<Node, Failure> {
        let mut each =
            |parts: &[Condition]| parts.iter().map(|part| self.condition(part, is_negated)).collect::<Result<_, _>>();
        Ok(match condition {
            Condition::Constant(value) => Node::Constant(*value),
            Condition::All(parts) => Node::All(each(parts)?),
            Condition::Any(parts) => Node::Any(each(parts)?),
            Condition::Not(inner) => Node::Not(Box::new(self.condition(inner, !is_negated)?)),
            Condition::IsTrue(inner) => Node::IsTrue(Box::new(self.condition(inner, is_negated)?)),
            Condition::Test(operand, check) => self.test(operand, check, is_negated)?,
            Condition::Pair(left, op, right) => self.pair(left, *op, right)?,
            Condition::RowIn(operands, values) => self.row_in(operands, values)?,
            Condition::Other(other) => {
                other.suspect.as_ref().map(|name| self.path(name)).transpose().map_err(spelling::may_be_a_string)?;
                return Err(Failure::usage(format_args!(
                    "`{}` cannot be evaluated exactly: {}",
                    other.text, other.why
                )));
            }
        })
    }

    fn test(&mut self, operand: &Operand, check: &Check, is_negated: bool) -> Result<Node, Failure> {
        let (path, field) = self.path(operand)?;
        let members = path::element(field.data_type()).or(path::entry(field.data_type()).map(|[key, _]| key));
        Ok(match (check, members) {
            (Check::IsNull, _) => Node::IsNull(path),
            (Check::Compare(op, value), _) => {
                Node::Value(path, Box::new(self.compare(operand, &field, *op, value, slice::from_ref(value))?))
            }
            (Check::Between(ends), _) => {
                let low = self.compare(operand, &field, Comparison::GreaterOrEqual, &ends[0], &ends[..])?;
                let high = self.compare(operand, &field, Comparison::LessOrEqual, &ends[1], &ends[..])?;
                Node::All(vec![Node::Value(path, Box::new(low)), Node::Value(self.path(operand)?.0, Box::new(high))])
            }
            (Check::In(values), _) => {
                let is_among = Node::Value(path, Box::new(self.among(operand, &field, values)?));
                let has_null = values.iter().any(|value| matches!(value, Literal::Null));
                if has_null { Node::Any(vec![is_among, Node::Constant(None)]) } else { is_among }
            }
            (Check::Contains(Literal::Null) | Check::HasElement(Literal::Null), _) => Node::Constant(None),
            (Check::Contains(value) | Check::HasElement(value), Some(member)) => Node::Member(
                path,
                Box::new(self.compare(operand, member, Comparison::Equal, value, slice::from_ref(value))?),
            ),
            (Check::Overlaps(values), Some(member)) if path::entry(field.data_type()).is_none() => {
                Node::Member(path, Box::new(self.among(operand, member, values)?))
            }
            (Check::Contains(Literal::Text(needle)), None) => {
                let text = Text { form: Form::Substring, pattern: needle.clone(), ignore_case: false };
                self.text(operand, path, &field, &text, is_negated)?
            }
            (Check::Text(text), _) => self.text(operand, path, &field, text, is_negated)?,
            _ if field.data_type().is_null() => Node::Constant(None),
            _ => return Err(refusal(operand, format_args!("it is {}, and not a list", field.data_type()))),
        })
    }

    /// `value` is one of `literals`, which all take one type.
    fn compare(
        &self,
        operand: &Operand,
        field: &Field,
        op: Comparison,
        value: &Literal,
        literals: &[Literal],
    ) -> Result<Test, Failure> {
        let kind = kind(operand, field)?;
        let common = Common::of(kind, literals.iter(), &self.zone);
        Test::compare(kind, &common, op, value).map_err(|value| mismatch(operand, field, value))
    }

    fn among(&self, operand: &Operand, field: &Field, values: &[Literal]) -> Result<Test, Failure> {
        let kind = kind(operand, field)?;
        Test::among(kind, &Common::of(kind, values.iter(), &self.zone), values)
            .map_err(|value| mismatch(operand, field, value))
    }

    fn text(
        &mut self,
        operand: &Operand,
        mut path: Path,
        field: &Field,
        text: &Text,
        is_negated: bool,
    ) -> Result<Node, Failure> {
        if !matches!(kind(operand, field)?, Kind::Text | Kind::Blob | Kind::Null) {
            return Err(refusal(operand, format_args!("it is {}, and not text", field.data_type())));
        }
        if !is_negated && path.steps.is_empty() && self.highlights.len() < MAX_HIGHLIGHTS {
            self.highlights.extend(pattern::highlight(text, path.case).ok().map(|found| (path.column.clone(), found)));
        }
        let in_case = path.case.map_or(Ok(None), |case| Pattern::in_case(text, case)).transpose();
        path.case = path.case.filter(|_| in_case.is_none());
        let pattern = in_case.unwrap_or_else(|| Pattern::new(text)).map_err(|why| refusal(operand, why))?;
        Ok(Node::Value(path, Box::new(Test::Pattern(pattern))))
    }

    fn pair(&mut self, left: &Operand, op: Comparison, right: &Operand) -> Result<Node, Failure> {
        let ((left_path, left_field), (right_path, right_field)) =
            (self.path(left)?, self.path(right).map_err(spelling::may_be_a_string)?);
        let casts = match (kind(left, &left_field)?, kind(right, &right_field)?) {
            (Kind::Null, _) | (_, Kind::Null) => return Ok(Node::Constant(None)),
            (one, other) if one.is_bytes() && one == other => None,
            (one, other) => Some(casts::for_pair(one, other, &self.zone).ok_or_else(|| {
                mismatch(left, &left_field, format_args!("`{right}`, which is {},", right_field.data_type()))
            })?),
        };
        Ok(Node::Pair(Box::new(([left_path, right_path], casts)), op))
    }

    fn row_in(&mut self, operands: &[Operand], values: &[Literal]) -> Result<Node, Failure> {
        let (mut columns, mut rows) = (Vec::new(), vec![Some(Row::default()); values.len() / operands.len()]);
        for (place, operand) in operands.iter().enumerate() {
            let (path, field) = self.path(operand)?;
            let (kind, values) = (kind(operand, &field)?, values.iter().skip(place).step_by(operands.len()));
            let common = Common::of(kind, values.clone(), &self.zone);
            for (row, value) in rows.iter_mut().zip(values) {
                let cell = match value {
                    Literal::Null => Some(Some(None)),
                    _ if kind == Kind::Null => Some(None),
                    Literal::Text(text) if !casts::is_as_printed(text, kind) => {
                        return Err(refusal(
                            operand,
                            format_args!("in a row, DuckDB compares {value} as text: give it a type"),
                        ));
                    }
                    _ if kind.is_bytes() => casts::bytes(value, kind).map(|bytes| Some(Some(bytes))),
                    _ => common.place(value).map(Place::key).map(|key| key.map(|key| Some(key.to_le_bytes().into()))),
                };
                // A row drops out if one of its values equals none that the column can hold.
                match (row.as_mut(), cell.ok_or_else(|| mismatch(operand, &field, value))?) {
                    (Some(row), Some(cell)) => row.push(cell.as_deref()),
                    _ => *row = None,
                }
            }
            columns.push((path, (!kind.is_bytes()).then_some(common.cast)));
        }
        Ok(Node::RowIn(columns, rows.into_iter().flatten().collect()))
    }

    /// The way to what `operand` names, and the field that is there.
    fn path(&mut self, operand: &Operand) -> Result<(Path, FieldRef), Failure> {
        let place = place_among(self.schema.fields(), &operand.steps[0], operand)?;
        self.columns.insert(place);
        let mut field = self.schema.fields()[place].clone();
        let mut path = Path { column: field.name().clone(), steps: Vec::new(), case: operand.case };
        for step in &operand.steps[1..] {
            let (access, inner) = self.step(operand, &field, step)?;
            path.steps.push(access);
            field = inner;
        }
        if operand.case.is_some() && !matches!(kind(operand, &field)?, Kind::Text | Kind::Null) {
            return Err(refusal(operand, format_args!("{} has no letter case", field.data_type())));
        }
        Ok((path, field))
    }

    fn step(&self, operand: &Operand, field: &Field, step: &Step) -> Result<(Access, FieldRef), Failure> {
        let data_type = field.data_type();
        if let Some([key, value]) = path::entry(data_type) {
            let wanted = [step.as_key()];
            return Ok((
                Access::Key(self.compare(operand, key, Comparison::Equal, &wanted[0], &wanted)?),
                value.clone(),
            ));
        }
        match (data_type, path::element(data_type), step) {
            (DataType::Struct(fields), _, _) if step.as_field().is_some() => {
                let inner = &fields[place_among(fields, step, operand)?];
                Ok((Access::Field(inner.name().clone()), inner.clone()))
            }
            (_, Some(element), Step::Subscript(Literal::Number { unscaled, scale: 0 })) => {
                Ok((Access::Place(i64::try_from(*unscaled).unwrap_or(0)), element.clone()))
            }
            (_, Some(element), Step::Name { .. }) if matches!(element.data_type(), DataType::Struct(_)) => {
                let (access, inner) = self.step(operand, element, step)?;
                Ok((access, Arc::new(Field::new(inner.name(), DataType::LargeList(inner.clone()), true))))
            }
            _ => Err(refusal(operand, format_args!("{data_type} has no such part"))),
        }
    }
}

fn place_among(fields: &Fields, step: &Step, operand: &Operand) -> Result<usize, Failure> {
    let place = step.as_field().map_or(Ok(None), |(name, is_quoted)| path::place_of(fields, name, is_quoted))?;
    place.ok_or_else(|| spelling::not_found(operand, fields.iter().map(|field| field.name().clone())))
}

fn kind(operand: &Operand, field: &Field) -> Result<Kind, Failure> {
    Kind::of(field).ok_or_else(|| refusal(operand, format_args!("values of {} are not compared", field.data_type())))
}

fn mismatch(operand: &Operand, field: &Field, value: impl Display) -> Failure {
    refusal(operand, format_args!("{value} cannot be compared with {}", field.data_type()))
}

fn refusal(operand: &Operand, why: impl Display) -> Failure {
    Failure::usage(format_args!("a test of `{operand}` cannot be evaluated exactly: {why}"))
}
