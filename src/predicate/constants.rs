//! Values that a host knows every row of a file to have, such as those of partition folders.

use std::sync::{Arc, OnceLock};

use super::check::{Check, Subject};
use super::placing::Test;
use super::readings::{self, Reading};
use super::{Bounds, Column, Logic, Operator, Predicate, Scalar};
use crate::footer::Schema;

/// The columns that have one value in all of a file. It is cheap to clone, so let the files of a folder share one.
#[derive(Clone, Debug, Default)]
pub struct Constants(Option<Arc<Vec<Constant>>>);

#[derive(Clone, Debug)]
struct Constant {
    column: Column,
    source: Source,
    /// Made when a predicate first tests the column.
    readings: OnceLock<Vec<Reading>>,
}

#[derive(Clone, Debug)]
enum Source {
    /// Whatever the file stores.
    Always(Scalar),
    IfMissing(Scalar),
    /// The text after the `=` in a folder's name. The file may store the column too.
    Folder(Box<[u8]>),
}

/// What is known of the columns that a file stores.
#[derive(Clone, Copy)]
pub(crate) enum Stored<'a> {
    Schema(&'a Schema),
    /// Nothing, but that it stores none that is named by a folder.
    NoFolderColumn,
}

/// What constants make of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    NoRow,
    SomeRows,
    EveryRow,
    /// The folder's value fails it, and the file has values of its own, which some engines read in its place.
    AskTheFile,
}

impl Constants {
    /// The values that the folders of `path` give, as in `logs/day=2026-01-03/part-0.parquet`.
    ///
    /// Names and values are percent-decoded, and `__HIVE_DEFAULT_PARTITION__` is null. A value has no type, so a
    /// prune keeps for each that it could have. Where a file stores the column too, it keeps for either value.
    pub fn from_path(path: impl AsRef<[u8]>) -> Self {
        let mut constants = Self::default();
        for (name, value) in folder_values(path.as_ref()) {
            let name = percent_encoding::percent_decode(name).decode_utf8_lossy();
            constants.add(Column::from(&*name).ignoring_case(), Source::Folder(value.into()));
        }
        constants
    }

    /// Says that `column` is `value` in every row, whatever the file stores.
    pub fn set(&mut self, column: impl Into<Column>, value: impl Into<Scalar>) {
        self.replace(column.into(), Source::Always(value.into()));
    }

    /// Says that `column` is `value` in every row if the file lacks it. With [`Scalar::NULL`], files that are older
    /// than a column are skipped by any comparison of it.
    pub fn set_if_missing(&mut self, column: impl Into<Column>, value: impl Into<Scalar>) {
        self.replace(column.into(), Source::IfMissing(value.into()));
    }

    /// The names that came from folders, outermost first, each with its value as it stands in the path.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.all().iter().filter_map(|constant| match &constant.source {
            Source::Folder(value) => Some((constant.column.as_name()?, &**value)),
            _ => None,
        })
    }

    /// Whether a file with these constants may have a row that matches, if it stores no column that a folder names.
    pub fn may_match(&self, predicate: &Predicate) -> bool {
        let rulings = self.rule_on(predicate, Stored::NoFolderColumn);
        rulings.is_empty() || may_be_true(&predicate.normal_form().logic, &rulings)
    }

    /// These and, after them, those of `more`.
    pub(crate) fn and(&self, more: &Self) -> Self {
        match (&self.0, &more.0) {
            (_, None) => self.clone(),
            (None, _) => more.clone(),
            _ => Self(Some(Arc::new([self.all(), more.all()].concat()))),
        }
    }

    /// Whether these are clones of one another, or both empty.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// The columns that come from folders, and that `predicate` tests.
    pub(crate) fn tested_folders(&self, predicate: &Predicate) -> impl Iterator<Item = &Column> {
        let folders = self.all().iter().filter(|constant| matches!(constant.source, Source::Folder(_)));
        let tested = &predicate.normal_form().columns;
        let is_tested = |folder: &&Column| tested.iter().any(|(column, _)| column.is_or_lies_in(folder).is_some());
        folders.map(|constant| &constant.column).filter(is_tested)
    }

    /// A ruling for each test of `predicate`, by its number. It is empty if there is none at all.
    pub(crate) fn rule_on(&self, predicate: &Predicate, stored: Stored<'_>) -> Vec<Option<Ruling>> {
        let (form, mut rulings) = (predicate.normal_form(), Vec::new());
        for (column, numbers) in form.columns.iter().filter(|_| self.0.is_some()) {
            let applying: Vec<_> = self.of(column).filter(|(constant, _)| constant.applies(stored)).collect();
            if applying.is_empty() {
                continue;
            }
            let is_stored_too = applying.iter().any(|(constant, _)| constant.is_stored_too(stored));
            rulings.resize(form.tests.len(), None);
            for &number in numbers {
                // Two folders may have one name.
                let each = applying.iter().map(|&(constant, is_whole)| constant.rule_on(&form.tests[number], is_whole));
                rulings[number] = each.reduce(Ruling::or).map(|ruling| match ruling {
                    Ruling::NoRow if is_stored_too => Ruling::AskTheFile,
                    _ if is_stored_too => Ruling::SomeRows,
                    _ => ruling,
                });
            }
        }
        rulings
    }

    fn all(&self) -> &[Constant] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The constants that `column` is, with true, or lies in.
    fn of<'a>(&'a self, column: &Column) -> impl Iterator<Item = (&'a Constant, bool)> {
        self.all().iter().filter_map(|constant| Some((constant, column.is_or_lies_in(&constant.column)?)))
    }

    fn replace(&mut self, column: Column, source: Source) {
        Arc::make_mut(self.0.get_or_insert_default()).retain(|other| other.column.is_or_lies_in(&column).is_none());
        self.add(column, source);
    }

    fn add(&mut self, column: Column, source: Source) {
        Arc::make_mut(self.0.get_or_insert_default()).push(Constant { column, source, readings: OnceLock::new() });
    }
}

/// Two are equal if they are clones of one another, since literals have no equality apart from a column's type.
impl PartialEq for Constants {
    fn eq(&self, other: &Self) -> bool {
        self.is_shared_with(other)
    }
}

impl Eq for Constants {}

fn may_be_true(logic: &Logic, rulings: &[Option<Ruling>]) -> bool {
    match logic {
        Logic::Test(number) => rulings[*number] != Some(Ruling::NoRow),
        Logic::Unknown(_) => true,
        Logic::Join(Operator::All | Operator::Screened, parts) => parts.iter().all(|part| may_be_true(part, rulings)),
        Logic::Join(_, parts) => parts.iter().any(|part| may_be_true(part, rulings)),
    }
}

/// Each folder of `path` that is named `name=value`.
fn folder_values(path: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut parts = path.split(|&byte| byte.is_ascii() && std::path::is_separator(byte.into()));
    parts.next_back();
    parts.filter_map(|folder| {
        let equals = folder.iter().position(|&byte| byte == b'=').filter(|&place| place > 0)?;
        Some((&folder[..equals], &folder[equals + 1..]))
    })
}

impl Constant {
    fn is_stored_too(&self, stored: Stored<'_>) -> bool {
        matches!((&self.source, stored), (Source::Folder(_), Stored::Schema(schema)) if !self.column.is_missing_from(schema))
    }

    fn applies(&self, stored: Stored<'_>) -> bool {
        match (&self.source, stored) {
            (Source::IfMissing(_), Stored::Schema(schema)) => self.column.is_missing_from(schema),
            (Source::IfMissing(_), Stored::NoFolderColumn) => false,
            _ => true,
        }
    }

    /// `is_whole` says whether the test is of this very column, and not of a part of it.
    fn rule_on(&self, test: &Test, is_whole: bool) -> Ruling {
        let readings = self.readings.get_or_init(|| match &self.source {
            Source::Always(value) | Source::IfMissing(value) => readings::of_literal(value),
            Source::Folder(text) => readings::of_folder(text),
        });
        let is_of_nulls = matches!(test.check, Check::IsNull);
        let rule = |reading: &Reading| match reading {
            Reading::Null => Some(Ruling::sure(is_of_nulls && !test.is_negated)),
            _ if !is_whole || test.subject != Subject::Value => Some(Ruling::SomeRows),
            _ if is_of_nulls => Some(Ruling::sure(test.is_negated)),
            Reading::Unknown => Some(Ruling::SomeRows),
            // An engine that gave the value this type could not run the test.
            Reading::Value(domain, key) => test.bind(*domain).ok().map(|bound| {
                let bounds = Bounds { min: key.clone(), max: key.clone(), exact: true };
                match bound.condition.may_admit(Some(&bounds)) {
                    true if !bound.is_passed_by_all(Some(&bounds), false) => Ruling::SomeRows,
                    passes => Ruling::sure(passes),
                }
            }),
        };
        // A test that fits no reading of the value proves nothing, although it fails on a null.
        let (nulls, values): (Vec<_>, Vec<_>) = readings.iter().partition(|reading| matches!(reading, Reading::Null));
        let of_values = values.iter().copied().filter_map(rule).reduce(Ruling::or);
        let of_values = of_values.or((!values.is_empty()).then_some(Ruling::SomeRows));
        nulls.into_iter().filter_map(rule).chain(of_values).reduce(Ruling::or).unwrap_or(Ruling::SomeRows)
    }
}

impl Ruling {
    fn sure(passes: bool) -> Self {
        if passes { Self::EveryRow } else { Self::NoRow }
    }

    /// The ruling where either of two may hold.
    fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::SomeRows }
    }
}
