//! Turns a condition into a predicate. Whatever has no counterpart becomes an unknown, which keeps.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::rc::Rc;

use super::condition::{Check, Condition, Operand, Other};
use super::names::{Found, Shape};
use super::patterns::{self, Stop, required};
use super::readings::Readings;
use super::{Literal, Names, Zone, spelling};
use crate::host::{Failure, Observer};
use crate::predicate::{Comparison, Predicate};

pub(super) struct Lowering<'a> {
    names: &'a Names<'a>,
    /// The zones that an engine's session may be in.
    sessions: Vec<Zone>,
    uses_column_zones: bool,
    /// Without one, a name that is not found is an unknown too.
    observer: Option<&'a dyn Observer>,
    /// By how they are written.
    found: HashMap<String, Result<Option<Rc<Found>>, Failure>>,
    warned: HashSet<String>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(names: &'a Names<'a>, zone: Option<&Zone>, observer: Option<&'a dyn Observer>) -> Self {
        let sessions = zone.map_or_else(|| vec![Zone::utc(), Zone::of_machine()], |zone| vec![zone.clone()]);
        let (found, warned) = Default::default();
        Self { names, sessions, uses_column_zones: zone.is_none(), observer, found, warned }
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> Result<Predicate, Failure> {
        let mut each =
            |parts: &[Condition]| parts.iter().map(|part| self.condition(part)).collect::<Result<Vec<_>, _>>();
        match condition {
            Condition::Constant(Some(true)) => Predicate::and([]),
            Condition::Constant(Some(false)) => Predicate::or([]),
            Condition::Constant(None) => Predicate::or([]).and_then(required),
            Condition::All(parts) => Predicate::and(each(parts)?),
            Condition::Any(parts) => Predicate::or(each(parts)?),
            Condition::Not(inner) => self.condition(inner)?.negate(),
            Condition::IsTrue(inner) => required(self.condition(inner)?),
            Condition::Test(operand, check) => {
                let test = self.test(operand, check);
                return self.or_unknown(test, format_args!("a test of `{operand}`"));
            }
            Condition::RowIn(operands, values) => {
                let test = self.row_in(operands, values);
                return self.or_unknown(test, format_args!("a test of `({}, ...)`", operands[0]));
            }
            Condition::Pair(left, _, right) => {
                let test = self.find(left).and_then(|_| self.check_is_no_string(right));
                let test = test.and(Err(Stop::Unusable("only a test against literals has evidence")));
                return self.or_unknown(test, format_args!("a comparison of `{left}` with `{right}`"));
            }
            Condition::Other(other) => {
                let Other { text, why, suspect } = &**other;
                let test = suspect.as_ref().map_or(Ok(()), |name| self.check_is_no_string(name));
                return self.or_unknown(test.and(Err(Stop::Unusable(why))), format_args!("`{text}`"));
            }
        }
        .map_err(Failure::usage)
    }

    pub(super) fn resolves(&mut self, operand: &Operand) -> bool {
        self.look_up(operand).is_ok()
    }

    fn or_unknown(&mut self, test: Result<Predicate, Stop>, what: impl Display) -> Result<Predicate, Failure> {
        test.or_else(|stop| match stop {
            Stop::Wrong(failure) => Err(failure),
            Stop::Unusable(why) => {
                let reason = format!("{what} cannot prune: {why}");
                if let Some(observer) = self.observer.filter(|_| self.warned.insert(reason.clone())) {
                    observer.warning(&reason);
                }
                Ok(Predicate::unknown_because(&reason))
            }
        })
    }

    fn look_up(&mut self, operand: &Operand) -> Result<Option<Rc<Found>>, Failure> {
        // A message abridges a key, which would make two of them one.
        let written = format!("{:?}", operand.steps);
        if !self.found.contains_key(&written) {
            let found = self
                .names
                .find(operand, |top, key| self.with_readings(top, false, [key], |readings| readings.scalar(key)));
            self.found.insert(written.clone(), found.map(|found| found.map(Rc::new)));
        }
        self.found[&written].clone()
    }

    fn find(&mut self, operand: &Operand) -> Result<Rc<Found>, Stop> {
        match self.look_up(operand) {
            Ok(found) => found.ok_or(Stop::Unusable("files have no evidence of that part of the column")),
            Err(_) if self.observer.is_none() => Err(Stop::Unusable("no file is known to have the column")),
            Err(failure) => Err(Stop::Wrong(failure)),
        }
    }

    /// Fails for a name that no file has, where a literal would do.
    fn check_is_no_string(&mut self, name: &Operand) -> Result<(), Stop> {
        match self.find(name) {
            Err(Stop::Wrong(failure)) => Err(Stop::Wrong(spelling::may_be_a_string(failure))),
            _ => Ok(()),
        }
    }

    fn with_readings<'l, T>(
        &self,
        top: &str,
        has_nanos: bool,
        literals: impl IntoIterator<Item = &'l Literal>,
        work: impl FnOnce(&Readings<'_>) -> T,
    ) -> T {
        let column_zones = || if self.uses_column_zones { self.names.zones_under(top) } else { Vec::new() };
        work(&Readings::new(&self.sessions, &column_zones, literals).meeting_nanos(has_nanos))
    }

    fn test(&mut self, operand: &Operand, check: &Check) -> Result<Predicate, Stop> {
        let found = self.find(operand)?;
        self.with_readings(&found.top, found.has_nanos, check.literals(), |readings| {
            test(operand, &found, check, readings)
        })
    }

    fn row_in(&mut self, operands: &[Operand], values: &[Literal]) -> Result<Predicate, Stop> {
        // In DuckDB's rows a null equals a null.
        let check = |value: &Literal| match value {
            Literal::Null => Check::IsNull,
            _ => Check::Compare(Comparison::Equal, value.clone()),
        };
        let mut rows: Vec<_> = values.chunks(operands.len()).map(|_| Vec::with_capacity(operands.len())).collect();
        for (place, operand) in operands.iter().enumerate() {
            let values = values.iter().skip(place).step_by(operands.len());
            let tests = self.find(operand).and_then(|found| {
                self.with_readings(&found.top, found.has_nanos, values.clone(), |readings| {
                    values.map(|value| test(operand, &found, &check(value), readings)).collect::<Result<Vec<_>, _>>()
                })
            });
            // Where one column cannot prune, the others still do.
            let tests = tests.or_else(|stop| {
                let unknown = self.or_unknown(Err(stop), format_args!("a test of `{operand}`"));
                unknown.map(|unknown| vec![unknown; rows.len()]).map_err(Stop::Wrong)
            });
            rows.iter_mut().zip(tests?).for_each(|(row, test)| row.push(test));
        }
        let rows = rows.into_iter().map(Predicate::and).collect::<Result<Vec<_>, _>>()?;
        // Engines differ on when a row with a null is not in the list.
        Ok(required(Predicate::or(rows)?)?)
    }
}

fn test(operand: &Operand, found: &Found, check: &Check, readings: &Readings<'_>) -> Result<Predicate, Stop> {
    if operand.case.is_some() {
        return patterns::in_another_case(&found.column, check);
    }
    let column = found.column.clone();
    let is_text_to_polars = found.has_decimals && check.literals().iter().any(|it| matches!(it, Literal::Text(_)));
    Ok(match (check, found.shape) {
        // Equal texts are equal numbers, but equal numbers may differ as text.
        (Check::Compare(Comparison::Equal, value), _) if is_text_to_polars => {
            required(Predicate::compare(column, Comparison::Equal, readings.scalar(value)?))?
        }
        (Check::Compare(..) | Check::Between(_), _) if is_text_to_polars => {
            return Err(Stop::Unusable(
                "Polars compares a decimal with a quoted number as text, so leave the quotes out",
            ));
        }
        (Check::Compare(op, value), _) => Predicate::compare(column, *op, readings.scalar(value)?),
        (Check::Between(ends), _) => Predicate::between(column, readings.scalar(&ends[0])?, readings.scalar(&ends[1])?),
        (Check::In(values), _) => Predicate::is_in(column, readings.list(values)?),
        (Check::IsNull, _) => Predicate::is_null(column),
        (Check::Text(text), _) => patterns::test(&column, text)?,
        (Check::Contains(key) | Check::HasElement(key), Shape::Map) => {
            Predicate::map_has_key(column, readings.scalar(key)?)
        }
        (Check::Contains(value) | Check::HasElement(value), Shape::List) => {
            Predicate::list_contains(column, readings.scalar(value)?)
        }
        (Check::Contains(Literal::Text(needle)), _) => Predicate::contains(column, &**needle),
        (Check::Contains(_) | Check::HasElement(_), _) => {
            return Err(Stop::Unusable("it is not a list of plain values, nor a map"));
        }
        (Check::Overlaps(values), _) => Predicate::list_overlaps(column, readings.list(values)?),
    })
}
