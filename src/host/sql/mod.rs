//! From the text of a WHERE clause to a predicate.

mod literal;
mod lower;
mod names;

pub use names::Names;

use std::mem::ManuallyDrop;
use std::thread;

use crate::limits::MAX_PREDICATE_NODES;
use crate::predicate::{Column, Predicate};
use sqlparser::ast::{Expr, Ident};
use sqlparser::keywords::{Keyword, RESERVED_FOR_IDENTIFIER};
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

use crate::host::{Failure, Observer};

/// Parentheses within parentheses. Those around the operands of a chain add no depth to a predicate.
const MAX_NESTING: usize = 2000;
/// A comparison and the word that joins it to the next take this many words and operators, at most.
const WORDS_PER_NODE: u64 = 4;
const BASE_STACK_BYTES: usize = 16 << 20;
const STACK_BYTES_PER_WORD: usize = 256;

/// Standard SQL, in which no name is special, with names in backquotes too.
#[derive(Debug)]
struct Dialect;

impl sqlparser::dialect::Dialect for Dialect {
    fn is_identifier_start(&self, c: char) -> bool {
        c.is_alphabetic() || c == '_'
    }

    fn is_identifier_part(&self, c: char) -> bool {
        c.is_alphanumeric() || c == '_'
    }

    /// Else the parser would take a NOT that is nested too deeply for a name, and blame the syntax.
    fn is_reserved_for_identifier(&self, keyword: Keyword) -> bool {
        keyword == Keyword::NOT || RESERVED_FOR_IDENTIFIER.contains(&keyword)
    }

    fn supports_in_empty_list(&self) -> bool {
        true
    }
}

/// A parsed WHERE clause.
pub struct Clause {
    /// A chain of operators is a tree as deep as the chain is long, and dropping it would recurse.
    tree: ManuallyDrop<Expr>,
    /// Enough to walk the deepest tree that its words could make.
    stack_bytes: usize,
}

impl Clause {
    pub fn parse(text: &str) -> Result<Self, Failure> {
        let tokens = Tokenizer::new(&Dialect, text).tokenize_with_location().map_err(|error| syntax(error.into()))?;
        let words = tokens.iter().filter(|token| may_add_depth(token)).count();
        let limit = MAX_PREDICATE_NODES * WORDS_PER_NODE;
        if words as u64 > limit {
            return Err(Failure::usage(format_args!(
                "the predicate has {words} words and operators, past the limit of {limit}"
            )));
        }
        let stack_bytes = BASE_STACK_BYTES + words * STACK_BYTES_PER_WORD;
        with_stack(stack_bytes, || {
            let mut parser = Parser::new(&Dialect).with_recursion_limit(MAX_NESTING).with_tokens_with_locations(tokens);
            let tree = ManuallyDrop::new(parser.parse_expr().map_err(syntax)?);
            parser.expect_token(&Token::EOF).map_err(syntax)?;
            Ok(Self { tree, stack_bytes })
        })
    }

    /// The predicate, with each name found by `resolve`. It warns of each part that cannot prune.
    pub fn lower(
        &self,
        resolve: &(dyn Fn(&[Ident]) -> Result<Column, Failure> + Sync),
        observer: &dyn Observer,
    ) -> Result<Predicate, Failure> {
        with_stack(self.stack_bytes, || lower::predicate(&self.tree, resolve, observer))
    }
}

fn may_add_depth(token: &TokenWithSpan) -> bool {
    use Token::{Comma, HexStringLiteral, Number, SingleQuotedString, Whitespace};
    !matches!(token.token, Whitespace(_) | Comma | Number(..) | SingleQuotedString(_) | HexStringLiteral(_))
}

fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| Failure::failed(format_args!("cannot read the predicate: {error}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn syntax(error: ParserError) -> Failure {
    Failure::usage(match error {
        ParserError::TokenizerError(cause) | ParserError::ParserError(cause) => {
            format!("the predicate is not valid SQL: {cause}")
        }
        ParserError::RecursionLimitExceeded => format!("the predicate's nesting is past the limit of {MAX_NESTING}"),
    })
}
