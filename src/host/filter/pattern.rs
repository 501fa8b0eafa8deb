//! Tests of text. A needle goes to one of Arrow's kernels, and anything else becomes a regular expression.

use arrow_array::{Array, BooleanArray};
use arrow_schema::ArrowError;
use arrow_string::like;
use regex::bytes::Regex;

use super::compare::{Kernel, against_bytes, each_bytes};
use super::{case, re2};
use crate::host::sql::condition::{Case, Form, Scope, Text};

const ANY_BYTES: &str = "(?s-u:.)*?";

#[derive(Debug)]
pub(super) enum Pattern {
    Needle(Kernel, Box<[u8]>),
    /// All of these match.
    Regexes(Vec<Regex>),
}

/// A part of a LIKE pattern.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Char(char),
    AnyChar,
    AnyText,
}

impl Pattern {
    /// The error says why there is none.
    pub(super) fn new(text: &Text) -> Result<Self, String> {
        let pattern = &*text.pattern;
        match text.form {
            Form::Regex { .. } => Ok(Self::Regexes(vec![highlight(text, None)?])),
            Form::Token => {
                let whole = |token| compile(&format!("(?i-u)(?:^|[^a-z0-9]){token}(?:$|[^a-z0-9])"));
                tokens(pattern).map(whole).collect::<Result<_, _>>().map(Self::Regexes)
            }
            _ if text.ignore_case => Ok(Self::Regexes(vec![highlight(text, None)?])),
            _ => {
                let pieces = pieces(text)?;
                let (is_open_before, inner, is_open_after) = without_open_ends(&pieces);
                let needle = inner.iter().map(|piece| if let Piece::Char(c) = piece { Some(*c) } else { None });
                let Some(needle) = needle.collect::<Option<String>>() else {
                    return Ok(Self::Regexes(vec![highlight(text, None)?]));
                };
                let kernel: Kernel = match (is_open_before, is_open_after) {
                    (false, false) => arrow_ord::cmp::eq,
                    (false, true) => like::starts_with,
                    (true, false) => like::ends_with,
                    (true, true) => like::contains,
                };
                Ok(Self::Needle(kernel, needle.into_bytes().into()))
            }
        }
    }

    /// A test of the text in another case that needs no copy of it, if `text` has one.
    pub(super) fn in_case(text: &Text, case: Case) -> Result<Option<Self>, String> {
        if text.ignore_case || matches!(text.form, Form::Regex { .. } | Form::Token) {
            return Ok(None);
        }
        Ok(Some(Self::Regexes(vec![highlight(text, Some(case))?])))
    }

    pub(super) fn evaluate(&self, array: &dyn Array) -> Result<BooleanArray, ArrowError> {
        match self {
            Self::Needle(kernel, needle) => against_bytes(*kernel, array, needle),
            Self::Regexes(regexes) => {
                // A clone has scratch space of its own, so threads do not contend for it at each value.
                let regexes = regexes.clone();
                each_bytes(array, |value| regexes.iter().all(|regex| regex.is_match(value)))
            }
        }
    }
}

/// Finds the part of a value that passes `text`, once the value is in that `case`. For tokens, it finds more.
pub(super) fn highlight(text: &Text, case: Option<Case>) -> Result<Regex, String> {
    let pattern = &*text.pattern;
    let translated: String = match text.form {
        Form::Regex { scope, dot_is_any } => {
            let flag = |is_set: bool, letter: &'static str| if is_set { letter } else { "" };
            let flags = [flag(text.ignore_case || case.is_some(), "i"), flag(dot_is_any, "s")].concat();
            let group = format!("(?{flags}:{})", re2::translate(pattern)?);
            if scope == Scope::Whole { format!(r"\A{group}\z") } else { group }
        }
        Form::Token => format!("(?i-u){}", tokens(pattern).collect::<Vec<_>>().join("|")),
        _ => {
            let pieces = pieces(text)?;
            let (is_open_before, inner, is_open_after) = without_open_ends(&pieces);
            let translated = inner.iter().map(|&piece| match (piece, case) {
                (Piece::AnyText, _) => ANY_BYTES.into(),
                (Piece::AnyChar, _) => "(?s:.)".into(),
                (Piece::Char(c), _) if text.ignore_case => {
                    one_of(case::sources(case::of_char(c, Case::Lower), Case::Lower))
                }
                (Piece::Char(c), Some(case)) => one_of(case::sources(c, case)),
                (Piece::Char(c), None) => one_of([c].into_iter()),
            });
            let anchor = |is_open: bool, anchor: &str| (!is_open).then(|| anchor.to_owned());
            anchor(is_open_before, r"\A").into_iter().chain(translated).chain(anchor(is_open_after, r"\z")).collect()
        }
    };
    compile(&translated)
}

fn compile(pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern).map_err(|error| error.to_string().lines().last().unwrap_or_default().replace("error: ", ""))
}

fn one_of(chars: impl Iterator<Item = char>) -> String {
    let members: String = chars.map(|c| format!(r"\x{{{:x}}}", u32::from(c))).collect();
    if members.is_empty() { "[a&&b]".into() } else { format!("[{members}]") }
}

fn tokens(word: &str) -> impl Iterator<Item = &str> {
    word.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !token.is_empty())
}

fn pieces(text: &Text) -> Result<Vec<Piece>, String> {
    let (mut chars, mut pieces) = (text.pattern.chars(), Vec::new());
    let escape = match text.form {
        Form::Like => None,
        Form::LikeEscaping(Some(escape)) if text.ignore_case && escape.is_alphabetic() => {
            return Err("engines differ where a letter is the escape of an ILIKE".into());
        }
        Form::LikeEscaping(escape) => escape,
        form => {
            let open = |is_open: bool| is_open.then_some(Piece::AnyText);
            let before = open(form != Form::Prefix).into_iter();
            return Ok(before.chain(chars.map(Piece::Char)).chain(open(form != Form::Suffix)).collect());
        }
    };
    while let Some(c) = chars.next() {
        pieces.push(match c {
            _ if Some(c) == escape => Piece::Char(chars.next().ok_or("its pattern ends with the escape character")?),
            '%' => Piece::AnyText,
            '_' => Piece::AnyChar,
            _ => Piece::Char(c),
        });
    }
    Ok(pieces)
}

/// Whether there is a `%` first, what lies between, and whether there is one last.
fn without_open_ends(pieces: &[Piece]) -> (bool, &[Piece], bool) {
    let is_fixed = |piece: &Piece| *piece != Piece::AnyText;
    let inner = pieces.iter().position(is_fixed).zip(pieces.iter().rposition(is_fixed));
    let is_open = |end: Option<&Piece>| end == Some(&Piece::AnyText);
    (is_open(pieces.first()), inner.map_or(&[], |(first, last)| &pieces[first..=last]), is_open(pieces.last()))
}
