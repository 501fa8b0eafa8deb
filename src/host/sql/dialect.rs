//! The SQL that is read: DuckDB's, with names in backquotes too.

use std::any::TypeId;

use sqlparser::ast::{BinaryOperator, Expr};
use sqlparser::dialect::{self, DuckDbDialect, PostgreSqlDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

/// The parser's DuckDB dialect, with what that one lacks of DuckDB's syntax.
#[derive(Debug)]
pub(super) enum Dialect {
    /// The tokenizer ends a comment at a lone CR, as DuckDB does, only for PostgreSQL.
    Tokens,
    Grammar,
}

macro_rules! as_in_duckdb {
    ($($feature:ident)*) => {$(
        fn $feature(&self) -> bool {
            DuckDbDialect.$feature()
        }
    )*};
}

macro_rules! also {
    ($($feature:ident)*) => {$(
        fn $feature(&self) -> bool {
            true
        }
    )*};
}

impl dialect::Dialect for Dialect {
    // Lambdas with `->` are left to be read as an operator. Else `json -> 'a'` would swallow the ORs that follow it.
    as_in_duckdb! {
        supports_trailing_commas supports_filter_during_aggregation supports_bitwise_shift_operators
        supports_tilde_like_match_operator supports_named_fn_args_with_assignment_operator supports_dictionary_syntax
        support_map_literal_syntax allow_extract_single_quotes supports_array_typedef_with_brackets
        supports_from_first_select supports_notnull_operator supports_comma_separated_trim
        supports_numeric_literal_underscores supports_nested_comments
    }
    also! {
        supports_in_empty_list supports_in_unparenthesized_expr supports_string_escape_constant
        supports_lambda_keyword_syntax supports_factorial_operator
    }

    fn dialect(&self) -> TypeId {
        match self {
            Self::Tokens => TypeId::of::<PostgreSqlDialect>(),
            Self::Grammar => TypeId::of::<DuckDbDialect>(),
        }
    }

    fn is_identifier_start(&self, c: char) -> bool {
        DuckDbDialect.is_identifier_start(c)
    }

    fn is_identifier_part(&self, c: char) -> bool {
        c.is_alphanumeric() || DuckDbDialect.is_identifier_part(c)
    }

    /// Else the parser would take a NOT that is nested too deeply for a name, and blame the syntax.
    fn is_reserved_for_identifier(&self, keyword: Keyword) -> bool {
        keyword == Keyword::NOT || DuckDbDialect.is_reserved_for_identifier(keyword)
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        if is_isnull(parser) {
            return Some(Ok(self.prec_value(Precedence::Is)));
        }
        missing_operator(parser).map(|_| Ok(self.prec_value(Precedence::Caret)))
    }

    fn parse_infix(&self, parser: &mut Parser, left: &Expr, precedence: u8) -> Option<Result<Expr, ParserError>> {
        if is_isnull(parser) {
            parser.advance_token();
            return Some(Ok(Expr::IsNull(Box::new(left.clone()))));
        }
        let (op, tokens) = missing_operator(parser)?;
        (0..tokens).for_each(|_| parser.advance_token());
        let join = |right| Expr::BinaryOp { left: Box::new(left.clone()), op, right: Box::new(right) };
        Some(parser.parse_subexpr(precedence).map(join))
    }
}

fn is_isnull(parser: &Parser) -> bool {
    is_word(&parser.peek_token_ref().token, "ISNULL")
}

/// The operator that comes next, if it is one of DuckDB's that the parser lacks, and how many tokens it has.
fn missing_operator(parser: &Parser) -> Option<(BinaryOperator, usize)> {
    Some(match (&parser.peek_token_ref().token, &parser.peek_nth_token_ref(1).token) {
        (Token::Overlap, _) => (BinaryOperator::PGOverlap, 1),
        (Token::CaretAt, _) => (BinaryOperator::PGStartsWith, 1),
        (Token::Div, Token::Div) => (BinaryOperator::DuckIntegerDivide, 2),
        (Token::Mul, Token::Mul) => (BinaryOperator::PGExp, 2),
        (Token::Lt, Token::Arrow) => (BinaryOperator::LtDashGt, 2),
        (word, _) if is_word(word, "GLOB") => (BinaryOperator::Glob, 1),
        // After a cast with `::`.
        (word, _) if is_word(word, "COLLATE") => (BinaryOperator::Custom("COLLATE".into()), 1),
        _ => return None,
    })
}

fn is_word(token: &Token, expected: &str) -> bool {
    matches!(token, Token::Word(word) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case(expected))
}
