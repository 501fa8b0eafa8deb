//! Tokenizes a clause a piece at a time. All of a long one's tokens would take 30 times the size of its text.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan, Tokenizer};

use super::dialect::Dialect;
use crate::host::Failure;

const PIECE_BYTES: usize = 16 << 10;

/// Hands over each token of `text` but white space and comments.
pub(super) fn for_each(text: &str, mut take: impl FnMut(TokenWithSpan) -> Result<(), Failure>) -> Result<(), Failure> {
    let (mut rest, mut origin, mut piece_bytes) = (text, Location::new(1, 1), PIECE_BYTES);
    let mut tokens = Vec::new();
    loop {
        let end = (piece_bytes..rest.len()).find(|&end| rest.is_char_boundary(end)).unwrap_or(rest.len());
        let outcome = Tokenizer::new(&Dialect::Tokens, &rest[..end]).tokenize_with_location_into_buf(&mut tokens);
        let is_last = end == rest.len();
        if is_last {
            outcome.map_err(|error| {
                let place = moved(error.location, origin);
                Failure::usage(format_args!("the predicate is not valid SQL: {}{place}", error.message))
            })?;
        } else {
            // The cut may have changed the last tokens, so those are read again with the next piece.
            let whole = &tokens[..tokens.len().saturating_sub(2)];
            let kept = whole.iter().rposition(|token| is_separator(&token.token)).map_or(0, |last| last + 1);
            tokens.truncate(kept);
            piece_bytes = if kept == 0 { piece_bytes * 2 } else { PIECE_BYTES };
        }
        let taken = tokens.last().map_or(Location::new(1, 1), |last| last.span.end);
        let has_unicode_escapes = rest[..end].contains("\\u") || rest[..end].contains("\\U");
        for TokenWithSpan { token, span } in tokens.drain(..) {
            let token = match token {
                Token::Whitespace(_) => continue,
                // The tokenizer and DuckDB agree only on the escapes of ASCII.
                Token::EscapedStringLiteral(text) if text.is_ascii() && !has_unicode_escapes => {
                    Token::SingleQuotedString(text)
                }
                token => token,
            };
            take(TokenWithSpan::new(token, Span::new(moved(span.start, origin), moved(span.end, origin))))?;
        }
        if is_last {
            return Ok(());
        }
        (rest, origin) = (&rest[offset(rest, taken)..], moved(taken, origin));
    }
}

/// The keyword that `token` is, if any.
pub(super) fn keyword(token: &Token) -> Keyword {
    if let Token::Word(word) = token { word.keyword } else { Keyword::NoKeyword }
}

/// Whether what follows `token` is read the same without what came before.
fn is_separator(token: &Token) -> bool {
    // A point after one of these is part of a name, and `1e` may be the start of a number.
    !matches!(token, Token::Word(_) | Token::Period | Token::Number(..) | Token::RParen | Token::RBracket)
}

/// A place in the whole text, from one in the piece that starts at `origin`.
fn moved(place: Location, origin: Location) -> Location {
    let column = if place.line == 1 { origin.column + place.column - 1 } else { place.column };
    Location::new(origin.line + place.line - 1, column)
}

/// The byte at a line and a column.
fn offset(text: &str, place: Location) -> usize {
    let line: usize = text.split_inclusive('\n').take(place.line as usize - 1).map(str::len).sum();
    line + text[line..].chars().take(place.column as usize - 1).map(char::len_utf8).sum::<usize>()
}
