//! The SQL that is read: DuckDB's, with names in backquotes too.

use std::any::TypeId;

use sqlparser::dialect::{self, DuckDbDialect, PostgreSqlDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan};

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
        let is_custom = matches!(parser.peek_token_ref().token, Token::CustomBinaryOperator(_));
        is_custom.then(|| Ok(self.prec_value(Precedence::Caret)))
    }
}

/// Adds `next` to `tokens`, in a form that the parser takes if it is one of DuckDB's operators that the parser lacks.
pub(super) fn push(tokens: &mut Vec<TokenWithSpan>, TokenWithSpan { token: next, span }: TokenWithSpan) {
    let custom = |operator: &str| Token::CustomBinaryOperator(operator.into());
    let follows_operand = tokens.last().is_some_and(|last| ends_operand(&last.token));
    let token = match (tokens.last().map(|last| &last.token), &next) {
        (_, Token::Overlap | Token::CaretAt) => custom(&next.to_string()),
        (Some(first @ Token::Div), Token::Div)
        | (Some(first @ Token::Mul), Token::Mul)
        | (Some(first @ Token::Lt), Token::Arrow) => {
            let joined = custom(&format!("{first}{next}"));
            tokens.pop();
            joined
        }
        _ if follows_operand && (is_word(&next, "GLOB") || is_word(&next, "COLLATE")) => custom(&next.to_string()),
        _ if follows_operand && is_word(&next, "ISNULL") => {
            tokens.push(TokenWithSpan::new(Token::make_keyword("IS"), span));
            Token::make_keyword("NULL")
        }
        // One whose value is in doubt is no literal.
        (_, Token::EscapedStringLiteral(_)) => Token::Placeholder(next.to_string()),
        _ => next,
    };
    tokens.push(TokenWithSpan::new(token, span));
}

fn ends_operand(token: &Token) -> bool {
    match token {
        Token::Word(word) => !matches!(word.keyword, Keyword::AND | Keyword::OR | Keyword::NOT | Keyword::WHEN),
        _ => matches!(token, Token::RParen | Token::RBracket | Token::Number(..) | Token::SingleQuotedString(_)),
    }
}

fn is_word(token: &Token, expected: &str) -> bool {
    matches!(token, Token::Word(word) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case(expected))
}
