//! The tests that are written as functions, patterns or operators on text.

use sqlparser::ast::{BinaryOperator, Expr};

use super::condition::{Check, Condition, Form, Scope, Text};
use super::terms::{self, Stop};
use super::{Context, Literal};
use crate::host::Failure;
use crate::predicate::Comparison;

impl Context {
    /// A function that is true or false, but for those that take a list of literals.
    pub(super) fn function(&self, name: &str, arguments: &[&Expr]) -> Result<Condition, Stop> {
        let two = || {
            let wrong = |_| Failure::usage(format_args!("{name} takes two arguments: a column and a literal"));
            <[&Expr; 2]>::try_from(arguments).map_err(wrong)
        };
        let on_text =
            |form| two().map_err(Stop::from).and_then(|[tested, text]| self.pattern(tested, form, text, false));
        match name {
            "list_contains" | "array_contains" | "list_has" | "array_has" | "map_contains" | "map_contains_key" => {
                let [tested, value] = two()?;
                self.has_element(tested, self.literal(value)?)
            }
            "contains" => {
                let [tested, value] = two()?;
                Ok(Condition::Test(self.operand(tested)?, Check::Contains(self.literal(value)?)))
            }
            "starts_with" | "startswith" | "prefix" => on_text(Form::Prefix),
            "ends_with" | "endswith" | "suffix" => on_text(Form::Suffix),
            "has_token" => on_text(Form::Token),
            "regexp_matches" | "regexp_like" | "rlike" => self.regex_function(name, arguments, Scope::Part),
            "regexp_full_match" => self.regex_function(name, arguments, Scope::Whole),
            _ => Err(Stop::Other("it calls a function that pqskip does not know", None)),
        }
    }

    pub(super) fn has_element(&self, tested: &Expr, value: Literal) -> Result<Condition, Stop> {
        let tested = match terms::call(tested) {
            Some((name, arguments)) if name == "map_keys" && arguments.len() == 1 => arguments[0],
            _ => tested,
        };
        Ok(Condition::Test(self.operand(tested)?, Check::HasElement(value)))
    }

    pub(super) fn pattern(&self, tested: &Expr, form: Form, text: &Expr, ignore_case: bool) -> Result<Condition, Stop> {
        Ok(Condition::Test(self.operand(tested)?, Check::Text(Text { form, pattern: self.text(text)?, ignore_case })))
    }

    pub(super) fn like_form(&self, escape: Option<&Expr>) -> Result<Form, Stop> {
        let Some(escape) = escape else { return Ok(Form::Like) };
        match self.text(escape)?.chars().collect::<Vec<_>>()[..] {
            [] => Ok(Form::LikeEscaping(None)),
            [escape] => Ok(Form::LikeEscaping(Some(escape))),
            _ => Err(Failure::usage(format_args!("ESCAPE takes one character, not {escape}")).into()),
        }
    }

    /// `~`, `~~`, `^@` and their variants.
    pub(super) fn text_operator(&self, tested: &Expr, op: &BinaryOperator, text: &Expr) -> Result<Condition, Stop> {
        let regex = Form::Regex { scope: Scope::Either, dot_is_any: false };
        let (form, ignore_case, negated) = match op {
            BinaryOperator::Custom(operator) if operator == "^@" => (Form::Prefix, false, false),
            BinaryOperator::PGRegexMatch => (regex, false, false),
            BinaryOperator::PGRegexIMatch => (regex, true, false),
            BinaryOperator::PGRegexNotMatch => (regex, false, true),
            BinaryOperator::PGRegexNotIMatch => (regex, true, true),
            BinaryOperator::PGLikeMatch => (Form::Like, false, false),
            BinaryOperator::PGILikeMatch => (Form::Like, true, false),
            BinaryOperator::PGNotLikeMatch => (Form::Like, false, true),
            BinaryOperator::PGNotILikeMatch => (Form::Like, true, true),
            _ => return Err(Stop::Other("its operator is not a comparison", None)),
        };
        Ok(self.pattern(tested, form, text, ignore_case)?.negated_if(negated))
    }

    /// `instr(c, 'x') > 0` and the like. `None` if `position` is no such call.
    pub(super) fn position(&self, position: &Expr, op: Comparison, value: &Literal) -> Option<Result<Condition, Stop>> {
        let (tested, needle) = match (terms::bare(position), terms::call(position)) {
            (Expr::Position { expr, r#in }, _) => (&**r#in, &**expr),
            (_, Some((name, arguments))) => match (name.as_str(), &arguments[..]) {
                ("instr" | "strpos", &[tested, needle]) => (tested, needle),
                _ => return None,
            },
            _ => return None,
        };
        let place = if let Literal::Number { unscaled, scale: 0 } = value { Some(*unscaled) } else { None };
        let (form, negated) = match (op, place) {
            (Comparison::Greater | Comparison::NotEqual, Some(0)) | (Comparison::GreaterOrEqual, Some(1)) => {
                (Form::Substring, false)
            }
            (Comparison::Equal | Comparison::LessOrEqual, Some(0)) | (Comparison::Less, Some(1)) => {
                (Form::Substring, true)
            }
            (Comparison::Equal, Some(1)) => (Form::Prefix, false),
            (Comparison::NotEqual, Some(1)) => (Form::Prefix, true),
            _ => return Some(Err(Stop::Other("a position is only compared with 0 or 1", None))),
        };
        Some(self.pattern(tested, form, needle, false).map(|test| test.negated_if(negated)))
    }

    fn regex_function(&self, name: &str, arguments: &[&Expr], scope: Scope) -> Result<Condition, Stop> {
        let (tested, pattern, flags) = match *arguments {
            [tested, pattern] => (tested, pattern, "".into()),
            [tested, pattern, flags] => (tested, pattern, self.text(flags)?),
            _ => return Err(Failure::usage(format_args!("{name} takes a column, a pattern and perhaps flags")).into()),
        };
        let (mut pattern, mut ignore_case, mut dot_is_any) = (self.text(pattern)?, false, false);
        for flag in flags.chars() {
            match flag {
                'i' | 'c' => ignore_case = flag == 'i',
                's' | 'n' | 'p' => dot_is_any = flag == 's',
                'l' => {}
                // DuckDB's `m` is its `n`. In DataFusion it lets `^` and `$` match at each line.
                'm' if !pattern.contains(['^', '$']) => dot_is_any = false,
                _ => return Err(Stop::Other("engines do not agree on its flags", None)),
            }
        }
        if flags.contains('l') {
            pattern = regex::escape(&pattern).into();
        }
        let text = Text { form: Form::Regex { scope, dot_is_any }, pattern, ignore_case };
        Ok(Condition::Test(self.operand(tested)?, Check::Text(text)))
    }
}
