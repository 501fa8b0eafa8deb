//! A predicate with every NOT pushed down into its tests.
//!
//! "May match" does not negate, so each test asks directly whether it may be true, or whether it may be false.

use std::collections::HashMap;
use std::sync::Arc;

use super::check::{Check, Subject, Text};
use super::placing::{Test, Unplaced};
use super::tree::{Kind, Node};
use super::{Column, LeafTest, Scalar, ScalarList};
use crate::footer::Schema;

/// How many composite keys share a screen. With more, a bloom filter's false positives would let most screens pass.
const SCREENED_KEYS: usize = 16;

/// ANDs and ORs over tests.
#[derive(Debug)]
pub(crate) enum Logic {
    /// With its number.
    Test(usize),
    /// It may be true or not, for this reason.
    Unknown(Arc<str>),
    Join(Operator, Vec<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    All,
    Any,
    /// It is one of the parts, but which depends on the engine.
    Readings,
    /// An AND whose last part is costly, and implies the others, which are lists of values.
    Screened,
}

pub(crate) struct NormalForm {
    pub(crate) logic: Logic,
    pub(super) tests: Vec<Test>,
    /// Each column, with the numbers of its tests.
    pub(super) columns: Vec<(Column, Vec<usize>)>,
}

impl NormalForm {
    pub(super) fn of(root: &Node) -> Self {
        let mut lowering = Lowering(Vec::new());
        let logic = lowering.node(root, false);
        let (tests, mut columns, mut places) = (lowering.0, Vec::new(), HashMap::new());
        for (number, test) in tests.iter().enumerate() {
            let place = *places.entry(&test.column).or_insert_with(|| {
                columns.push((test.column.clone(), Vec::new()));
                columns.len() - 1
            });
            columns[place].1.push(number);
        }
        Self { logic, tests, columns }
    }

    /// Each test in `schema`, by its number.
    pub(crate) fn place(&self, schema: &Schema) -> Vec<Result<LeafTest, Unplaced>> {
        self.tests.iter().enumerate().map(|(number, test)| test.place(number, schema)).collect()
    }
}

/// Strips the NOTs off the top of a node.
fn unwrap_not(mut node: &Node, mut negated: bool) -> (&Node, bool) {
    while let Kind::Not = node.kind {
        (node, negated) = (&node.children[0], !negated);
    }
    (node, negated)
}

/// Whether a node is an OR, or an AND, once negation is applied. `None` if it is neither.
fn is_any(node: &Node, negated: bool) -> Option<bool> {
    match node.kind {
        Kind::And => Some(negated),
        Kind::Or => Some(!negated),
        _ => None,
    }
}

/// The tests so far.
struct Lowering(Vec<Test>);

impl Lowering {
    /// Recurses only where operators alternate, which the limit on depth bounds.
    fn node(&mut self, node: &Node, negated: bool) -> Logic {
        let (node, negated) = unwrap_not(node, negated);
        match &node.kind {
            Kind::And | Kind::Or | Kind::Not => self.chain(node, negated),
            Kind::Readings => self.readings(node, negated),
            Kind::Unknown(reason) => Logic::Unknown(reason.clone()),
            Kind::Test(column, subject, check) => self.test(column, *subject, check, negated),
        }
    }

    fn readings(&mut self, node: &Node, negated: bool) -> Logic {
        let mut parts = Vec::new();
        for child in &node.children {
            parts.push(self.node(child, negated));
        }
        Logic::Join(Operator::Readings, parts)
    }

    fn chain(&mut self, chain: &Node, negated: bool) -> Logic {
        let any = is_any(chain, negated) == Some(true);
        let (mut parts, mut to_visit, mut lists) = (Vec::new(), vec![(chain, negated)], HashMap::new());
        while let Some((operand, negated)) = to_visit.pop() {
            let (operand, negated) = unwrap_not(operand, negated);
            match &operand.kind {
                _ if is_any(operand, negated) == Some(any) => {
                    to_visit.extend(operand.children.iter().rev().map(|child| (&**child, negated)));
                }
                // `x = 1 OR x = 2` is one list, which costs a search for each row group and not a test for each value.
                Kind::Test(column, Subject::Value, check @ Check::In(values)) if any && !negated => {
                    match lists.get(column).map(|&number: &usize| &mut self.0[number].check) {
                        Some(Check::In(earlier)) => earlier.extend_from_slice(values),
                        _ => {
                            parts.push(self.test(column, Subject::Value, check, false));
                            lists.insert(column, self.0.len() - 1);
                        }
                    }
                }
                _ => parts.push(self.node(operand, negated)),
            }
        }
        if any { Logic::Join(Operator::Any, self.screen(parts)) } else { Logic::Join(Operator::All, parts) }
    }

    /// Puts runs of composite keys, `(a = 1 AND b = 2) OR …`, behind a list of their values for each column. Most row
    /// groups fail such a list, and are then spared a test for each key.
    fn screen(&mut self, mut branches: Vec<Logic>) -> Vec<Logic> {
        let mut screened = Vec::new();
        while let Some(start) = branches.len().checked_sub(SCREENED_KEYS) {
            let Some(lists) = self.values_by_column(&branches[start..]) else {
                screened.extend(branches.pop());
                continue;
            };
            let list = |(column, values)| self.add(&column, Subject::Value, Check::In(values), false);
            let mut parts: Vec<_> = lists.into_iter().map(list).collect();
            parts.push(Logic::Join(Operator::Any, branches.split_off(start)));
            screened.push(Logic::Join(Operator::Screened, parts));
        }
        branches.extend(screened.into_iter().rev());
        branches
    }

    /// `None` unless each of `keys` is an AND of equalities, on the same columns in the same order.
    fn values_by_column(&self, keys: &[Logic]) -> Option<Vec<(Column, Vec<ScalarList>)>> {
        let equality = |part: &Logic| match *part {
            Logic::Test(number) => match &self.0[number] {
                Test { column, subject: Subject::Value, check: Check::In(values), is_negated: false, .. } => {
                    Some((column, values))
                }
                _ => None,
            },
            _ => None,
        };
        let mut lists = Vec::new();
        for (number, key) in keys.iter().enumerate() {
            let Logic::Join(Operator::All, parts) = key else { return None };
            if number == 0 {
                lists =
                    parts.iter().map(|part| Some((equality(part)?.0.clone(), Vec::new()))).collect::<Option<_>>()?;
            }
            if parts.len() != lists.len() {
                return None;
            }
            for (part, (column, list)) in parts.iter().zip(&mut lists) {
                list.extend_from_slice(equality(part).filter(|(tested, _)| *tested == column)?.1);
            }
        }
        Some(lists)
    }

    /// For a list or an equality, the last test that it adds is of that.
    fn test(&mut self, column: &Column, subject: Subject, check: &Check, negated: bool) -> Logic {
        let unknown = |reason: &str| Logic::Unknown(reason.into());
        match (check, negated) {
            (_, true) if subject != Subject::Value => {
                return unknown("nothing in a file tells of the lists and maps that lack a value");
            }
            (Check::In(lists), _) if subject != Subject::Value && lists[0].as_slice().iter().any(Scalar::is_null) => {
                return unknown("engines disagree on whether a list or a map may contain NULL");
            }
            // Even a null is not in an empty list.
            (Check::In(lists), true) if lists[0].as_slice().is_empty() => {
                return Logic::Join(Operator::All, Vec::new());
            }
            (Check::Text(text), true) if matches!(**text, Text::Holds { required: true, .. }) => {
                return unknown("a required literal says nothing of the rows that do not match");
            }
            _ => {}
        }

        // The value under a missing key is null, which passes no test but IS NULL.
        let mut parts: Vec<_> = Vec::new();
        for (map, key) in column.maps() {
            if matches!(check, Check::IsNull) && !negated {
                return unknown(
                    "a map's value is null wherever its key is missing, and nothing in a file tells of that",
                );
            }
            parts.push(self.add(&map, Subject::Key, Check::equal(key.clone()), false));
        }
        let own = match (check, negated) {
            (Check::Between(low, high), true) => Logic::Join(
                Operator::Any,
                vec![
                    self.add(column, subject, Check::Above { low: low.clone(), inclusive: true }, true),
                    self.add(column, subject, Check::Above { low: high.clone(), inclusive: false }, false),
                ],
            ),
            _ => self.add(column, subject, check.clone(), negated),
        };
        if parts.is_empty() {
            return own;
        }
        parts.push(own);
        Logic::Join(Operator::All, parts)
    }

    fn add(&mut self, column: &Column, subject: Subject, check: Check, negated: bool) -> Logic {
        self.0.push(Test::new(column.clone(), subject, check, negated));
        Logic::Test(self.0.len() - 1)
    }
}
