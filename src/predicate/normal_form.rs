//! A predicate with every NOT pushed down into its tests.
//!
//! "May match" does not negate, so each test asks directly whether it may be true, or whether it may be false.

use std::collections::HashMap;
use std::sync::Arc;

use super::tree::{Kind, Operation, Text};
use super::{Ask, Column, Predicate, ScalarList, Test};

/// ANDs and ORs over leaves.
#[derive(Debug)]
pub(crate) enum Logic<T> {
    Leaf(T),
    All(Vec<Self>),
    Any(Vec<Self>),
}

pub(crate) struct NormalForm {
    pub(crate) logic: Part,
    pub(crate) tests: Vec<Test>,
}

/// Each leaf is the index of a test, or why there is none for that part.
type Part = Logic<Result<usize, Arc<str>>>;

impl NormalForm {
    pub(super) fn of(predicate: &Predicate) -> Self {
        let mut tests = Vec::new();
        let logic = lower(predicate, false, &mut tests);
        Self { logic, tests }
    }
}

/// Strips the NOTs off the top of a predicate.
fn unwrap_not(mut predicate: &Predicate, mut negated: bool) -> (&Predicate, bool) {
    while let Kind::Not = predicate.0.kind {
        (predicate, negated) = (&predicate.0.children[0], !negated);
    }
    (predicate, negated)
}

/// Whether a node is an OR, or an AND, once negation is applied. `None` if it is neither.
fn is_any(predicate: &Predicate, negated: bool) -> Option<bool> {
    match predicate.0.kind {
        Kind::And => Some(negated),
        Kind::Or => Some(!negated),
        _ => None,
    }
}

/// Recurses only where AND and OR alternate, which the limit on depth bounds.
fn lower(predicate: &Predicate, negated: bool, tests: &mut Vec<Test>) -> Part {
    let (predicate, negated) = unwrap_not(predicate, negated);
    let Some(any) = is_any(predicate, negated) else { return lower_test(&predicate.0.kind, negated, tests) };

    let mut parts = Vec::new();
    let mut to_visit = vec![(predicate, negated)];
    let mut lists = HashMap::new();
    while let Some((operand, negated)) = to_visit.pop() {
        let (operand, negated) = unwrap_not(operand, negated);
        match &operand.0.kind {
            _ if is_any(operand, negated) == Some(any) => {
                to_visit.extend(operand.0.children.iter().rev().map(|child| (child, negated)));
            }
            Kind::Test(column, Operation::In(values)) if any && !negated => {
                parts.extend(join_list(column, values, &mut lists, tests));
            }
            _ => parts.push(lower(operand, negated, tests)),
        }
    }
    if any { Logic::Any(parts) } else { Logic::All(parts) }
}

/// Makes `x = 1 OR x = 2` one list, which costs a search for each row group and not a test for each value.
fn join_list<'a>(
    column: &'a Column,
    values: &ScalarList,
    lists: &mut HashMap<&'a Column, usize>,
    tests: &mut Vec<Test>,
) -> Option<Part> {
    if let Some(Ask::AnyOf(earlier)) = lists.get(column).map(|&index| &mut tests[index].ask) {
        earlier.push(values.clone());
        return None;
    }
    lists.insert(column, tests.len());
    Some(add(tests, column, Ask::AnyOf(vec![values.clone()])))
}

fn lower_test(kind: &Kind, negated: bool, tests: &mut Vec<Test>) -> Part {
    let (column, operation) = match kind {
        Kind::Test(column, operation) => (column, operation),
        Kind::Unknown(reason) => return Logic::Leaf(Err(reason.clone())),
        Kind::And | Kind::Or | Kind::Not => unreachable!("the caller takes these apart"),
    };
    let ask = match (operation, negated) {
        (Operation::In(values), false) => Ask::AnyOf(vec![values.clone()]),
        // Even a null is not in an empty list.
        (Operation::In(values), true) if values.as_slice().is_empty() => return Logic::All(Vec::new()),
        (Operation::In(values), true) => Ask::NoneOf(values.clone()),
        (Operation::Above { low, inclusive }, false) => Ask::Above(low.clone(), *inclusive),
        (Operation::Above { low, inclusive }, true) => Ask::Below(low.clone(), !inclusive),
        (Operation::Between(low, high), false) => Ask::Between(low.clone(), high.clone()),
        (Operation::Between(low, high), true) => {
            let sides = [Ask::Below(low.clone(), false), Ask::Above(high.clone(), false)];
            return Logic::Any(sides.map(|side| add(tests, column, side)).into());
        }
        (Operation::IsNull, false) => Ask::IsNull,
        (Operation::IsNull, true) => Ask::IsNotNull,
        (Operation::ListContains(value), false) => Ask::ListContains(value.clone()),
        // An empty list passes, and nothing in a file tells of those.
        (Operation::ListContains(_), true) => return Logic::All(Vec::new()),
        (Operation::Text(text), false) => Ask::Text(text.clone()),
        (Operation::Text(text), true) if matches!(**text, Text::Holds { required: true, .. }) => {
            return Logic::Leaf(Err("a required literal says nothing of the rows that do not match".into()));
        }
        (Operation::Text(text), true) => Ask::NotText(text.clone()),
    };
    add(tests, column, ask)
}

fn add(tests: &mut Vec<Test>, column: &Column, ask: Ask) -> Part {
    tests.push(Test::new(column.clone(), ask));
    Logic::Leaf(Ok(tests.len() - 1))
}
