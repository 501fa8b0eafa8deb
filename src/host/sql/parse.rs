//! Parses a clause in memory that follows its condition, not its syntax tree, which is ten times the size.
//!
//! Tokens pile up until a chain or an IN list has a batch of them. That much is then parsed and read, and a
//! placeholder stands for it.

use std::thread;

use sqlparser::ast::{BinaryOperator, Expr};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::Context;
use super::condition::Condition;
use super::dialect::{self, Dialect};
use super::read::Reader;
use super::tokens::{self, keyword};
use crate::host::Failure;
use crate::limits::{self, MAX_PREDICATE_NODES};

/// Values in all the lists of a clause's text.
const MAX_LISTED_VALUES: u64 = 10_000_000;
/// Brackets within brackets. Those around the operands of a chain add no depth to a predicate.
const MAX_NESTING: usize = 2000;
/// Tokens in one expression that is neither a chain of ANDs or ORs nor an IN list.
const MAX_PENDING_TOKENS: usize = 500_000;
const BATCH_TOKENS: usize = 1024;
const BASE_STACK_BYTES: usize = 16 << 20;
/// A chain of operators is a tree as deep as the chain is long, and dropping it recurses.
const STACK_BYTES_PER_TOKEN: usize = 128;

pub(super) fn condition(text: &str, context: &Context) -> Result<Condition, Failure> {
    let stack_bytes = BASE_STACK_BYTES + count_within_limits(text)?.min(MAX_PENDING_TOKENS) * STACK_BYTES_PER_TOKEN;
    let parse = || {
        let whole = Bracket { start: 0, is_list: false, batch: BATCH_TOKENS };
        let mut pile = Pile { tokens: Vec::new(), brackets: vec![whole], reader: Reader::new(context), marks: 0 };
        tokens::for_each(text, |token| pile.push(token))?;
        pile.finish()
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, parse);
        let worker = worker.map_err(|error| Failure::failed(format_args!("cannot read the predicate: {error}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Counts the tokens, and refuses too long a clause before any of it is parsed.
fn count_within_limits(text: &str) -> Result<usize, Failure> {
    let (mut count, mut terms, mut commas) = (0, 1u64, 0);
    tokens::for_each(text, |TokenWithSpan { token, .. }| {
        count += 1;
        commas += u64::from(token == Token::Comma);
        match keyword(&token) {
            Keyword::AND | Keyword::OR => terms += 1,
            Keyword::BETWEEN => terms = terms.saturating_sub(1),
            _ => {}
        }
        limits::check("the number of terms in the predicate", terms, MAX_PREDICATE_NODES)
            .and_then(|()| limits::check("the number of values in the predicate", commas + 1, MAX_LISTED_VALUES))
            .map_err(Failure::usage)
    })?;
    Ok(count)
}

struct Pile<'a> {
    tokens: Vec<TokenWithSpan>,
    /// Those that are open, after one for the whole clause.
    brackets: Vec<Bracket>,
    reader: Reader<'a>,
    /// How many `?` there have been.
    marks: usize,
}

struct Bracket {
    /// Where its tokens start.
    start: usize,
    is_list: bool,
    /// How many tokens it must have for a batch. This doubles each time that they turn out not to be one.
    batch: usize,
}

impl Pile<'_> {
    fn push(&mut self, mut next: TokenWithSpan) -> Result<(), Failure> {
        match &mut next.token {
            Token::LParen | Token::LBracket | Token::LBrace => {
                let follows_in = self.tokens.last().is_some_and(|last| keyword(&last.token) == Keyword::IN);
                let is_list = follows_in || next.token == Token::LBracket;
                self.brackets.push(Bracket { start: self.tokens.len() + 1, is_list, batch: BATCH_TOKENS });
                if self.brackets.len() > MAX_NESTING {
                    return Err(syntax(ParserError::RecursionLimitExceeded));
                }
            }
            Token::RParen | Token::RBracket | Token::RBrace if self.brackets.len() > 1 => {
                let start = self.brackets.pop().map_or(0, |bracket| bracket.start);
                // The parser has no list comprehensions, and none can prune.
                let is_for = |token: &TokenWithSpan| keyword(&token.token) == Keyword::FOR;
                if next.token == Token::RBracket && self.tokens[start..].iter().any(is_for) {
                    self.replace_from(start, "...".into());
                }
            }
            Token::Placeholder(name) => {
                if name == "?" {
                    self.marks += 1;
                    *name = format!("${}", self.marks);
                }
                self.reader.note_parameter(name)?;
            }
            Token::Word(word) if word.keyword == Keyword::WHERE && self.tokens.is_empty() => return Ok(()),
            token if *token == Token::Comma || matches!(keyword(token), Keyword::AND | Keyword::OR) => {
                self.fold_before(token)?;
            }
            _ => {}
        }
        dialect::push(&mut self.tokens, next);
        limits::check("the number of tokens in one expression", self.tokens.len() as u64, MAX_PENDING_TOKENS as u64)
            .map_err(Failure::usage)
    }

    /// Reads the innermost bracket's tokens, if they are a batch that is whole before `separator`.
    fn fold_before(&mut self, separator: &Token) -> Result<(), Failure> {
        let innermost = self.brackets.len() - 1;
        let Bracket { start, is_list, batch } = self.brackets[innermost];
        // An OR gets the first chance, as it can end a batch of ANDs too.
        let enough = if keyword(separator) == Keyword::AND { 2 * batch } else { batch };
        if self.tokens.len() - start < enough || is_list != (*separator == Token::Comma) {
            return Ok(());
        }
        if keyword(separator) == Keyword::AND && self.ends_in_between(start) {
            return Ok(());
        }
        let tokens = self.tokens[start..].to_vec();
        let placeholder = if is_list {
            match parse_all(tokens, |parser| parser.parse_comma_separated(Parser::parse_expr)) {
                Ok(values) => self.reader.fold_values(&values)?,
                Err(_) => None,
            }
        } else {
            match parse_all(tokens, Parser::parse_expr) {
                // The AND belongs to the OR's last operand.
                Ok(Expr::BinaryOp { op: BinaryOperator::Or, .. }) if keyword(separator) == Keyword::AND => None,
                Ok(expr) => Some(self.reader.fold_condition(&expr)?),
                Err(_) => None,
            }
        };
        match placeholder {
            Some(name) => self.replace_from(start, name),
            None => self.brackets[innermost].batch *= 2,
        }
        Ok(())
    }

    /// Whether an AND that comes next is part of a BETWEEN.
    fn ends_in_between(&self, start: usize) -> bool {
        let mut keywords = self.tokens[start..].iter().rev().map(|token| keyword(&token.token));
        keywords.find(|word| matches!(word, Keyword::AND | Keyword::OR | Keyword::BETWEEN)) == Some(Keyword::BETWEEN)
    }

    fn replace_from(&mut self, start: usize, placeholder: String) {
        self.tokens.truncate(start + 1);
        self.tokens[start].token = Token::Placeholder(placeholder);
    }

    fn finish(mut self) -> Result<Condition, Failure> {
        while self.tokens.pop_if(|last| last.token == Token::SemiColon).is_some() {}
        self.reader.finish(&parse_all(self.tokens, Parser::parse_expr).map_err(syntax)?)
    }
}

fn parse_all<T>(
    tokens: Vec<TokenWithSpan>,
    parse: impl FnOnce(&mut Parser<'static>) -> Result<T, ParserError>,
) -> Result<T, ParserError> {
    let mut parser =
        Parser::new(&Dialect::Grammar).with_recursion_limit(MAX_NESTING).with_tokens_with_locations(tokens);
    let parsed = parse(&mut parser)?;
    parser.expect_token(&Token::EOF).map(|_| parsed)
}

fn syntax(error: ParserError) -> Failure {
    Failure::usage(match error {
        ParserError::TokenizerError(cause) | ParserError::ParserError(cause) => {
            format!("the predicate is not valid SQL: {cause}")
        }
        ParserError::RecursionLimitExceeded => format!("the predicate's nesting is past the limit of {MAX_NESTING}"),
    })
}
