//! Lowers a regular expression to the literals that every match holds.
//!
//! The host's engine may be RE2, Java's or Rust's, so this reads the syntax tree, in which their differences still
//! show. A construct that they match differently is taken to match anything. One that they may end in different
//! places leaves the rest in doubt, so that the whole expression requires nothing.

mod required;
mod shape;

use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::ast::{
    AssertionKind, Ast, ClassBracketed, ClassSet, ClassSetItem, Flag, Flags, FlagsItemKind, HexLiteralKind, Literal,
    LiteralKind, Repetition, RepetitionKind, RepetitionRange, SpecialLiteralKind,
};

pub(crate) use self::required::Required;
use self::shape::Shape;
use crate::Result;
use crate::error::{ensure, error};

const MAX_PATTERN_BYTES: usize = 64 << 10;
/// Groups, repetitions, alternations and sequences inside one another. It bounds the recursion.
const MAX_NESTING: u32 = 64;
/// The most literals that one expression requires. Each costs reads.
const MAX_LITERALS: usize = 64;
/// A class of more characters is taken to match anything.
const MAX_CLASS: usize = 4;

/// What every value must hold in which `pattern` finds a match or, if `whole`, that it matches from end to end.
///
/// If that is nothing, the error says why.
pub(crate) fn required_by_regex(pattern: &str, whole: bool, ignore_case: bool) -> Result<Required> {
    ensure!(
        pattern.len() <= MAX_PATTERN_BYTES,
        Unsupported,
        "a regular expression of more than {MAX_PATTERN_BYTES} bytes does not prune"
    );
    let tree = ParserBuilder::new().nest_limit(MAX_NESTING).build().parse(pattern).map_err(|failure| {
        let (what, at) = (failure.kind(), failure.span().start.offset);
        error!(
            Unsupported,
            "the regular expression prunes only in syntax that RE2, Java and Rust share: {what}, at byte {at}"
        )
    })?;
    let mut reader = Reader { pattern, ignore_case };
    let mut shape = reader.read(&tree)?;
    if whole {
        shape = Shape::boundary().then(shape).then(Shape::boundary());
    }
    let required = shape.required().ok_or_else(|| {
        error!(
            Unsupported,
            "the regular expression needs 3 literal characters in a row, or a whole token, in each of its alternatives"
        )
    })?;
    required.within(MAX_LITERALS, reader.ignore_case).ok_or_else(|| {
        error!(
            Unsupported,
            "the regular expression has more than {MAX_LITERALS} alternatives; an IN list may have any number"
        )
    })
}

struct Reader<'a> {
    pattern: &'a str,
    /// Whether case is ignored anywhere. An index folds case, so nothing is lost by ignoring it everywhere.
    ignore_case: bool,
}

impl Reader<'_> {
    fn read(&mut self, tree: &Ast) -> Result<Shape> {
        Ok(match tree {
            Ast::Empty(_) => Shape::empty(),
            Ast::Flags(set) => {
                self.read_flags(&set.flags)?;
                Shape::empty()
            }
            Ast::Literal(literal) => agreed(literal).map_or_else(Shape::anything, |c| Shape::one_of(&[c])),
            Ast::Dot(_) | Ast::ClassUnicode(_) | Ast::ClassPerl(_) => Shape::anything(),
            Ast::ClassBracketed(class) => read_class(class)?,
            // Engines differ on what ends a line or a word, but for none is it an ASCII letter or digit.
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine
                | AssertionKind::EndLine
                | AssertionKind::StartText
                | AssertionKind::EndText
                | AssertionKind::WordBoundary => Shape::boundary(),
                AssertionKind::NotWordBoundary => Shape::empty(),
                // `\<` is a literal outside Rust.
                _ => Shape::anything(),
            },
            Ast::Repetition(repetition) => {
                let shape = self.read(&repetition.ast)?;
                self.agreed_counts(repetition).map_or_else(Shape::anything, |(min, max)| shape.repeated(min, max))
            }
            Ast::Group(group) => {
                group.flags().map_or(Ok(()), |flags| self.read_flags(flags))?;
                self.read(&group.ast)?
            }
            Ast::Alternation(alternation) => Shape::any_of(self.read_each(&alternation.asts)?),
            Ast::Concat(concat) => self.read_each(&concat.asts)?.into_iter().fold(Shape::empty(), Shape::then),
        })
    }

    fn read_each(&mut self, trees: &[Ast]) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for tree in trees {
            shapes.push(self.read(tree)?);
        }
        Ok(shapes)
    }

    fn read_flags(&mut self, flags: &Flags) -> Result<()> {
        ensure!(
            flags.items.iter().all(|item| item.kind != FlagsItemKind::Flag(Flag::IgnoreWhitespace)),
            Unsupported,
            "engines differ on the flag x in a regular expression; write it without white space and comments"
        );
        self.ignore_case |= flags.flag_state(Flag::CaseInsensitive) == Some(true);
        Ok(())
    }

    /// The least and the most times that every engine repeats the operand.
    fn agreed_counts(&self, repetition: &Repetition) -> Option<(u32, Option<u32>)> {
        let operator = &self.pattern[repetition.op.span.start.offset..repetition.op.span.end.offset];
        let (min, max, spelling) = match repetition.op.kind {
            RepetitionKind::ZeroOrOne => (0, Some(1), "?".to_owned()),
            RepetitionKind::ZeroOrMore => (0, None, "*".to_owned()),
            RepetitionKind::OneOrMore => (1, None, "+".to_owned()),
            RepetitionKind::Range(RepetitionRange::Exactly(n)) => (n, Some(n), format!("{{{n}}}")),
            RepetitionKind::Range(RepetitionRange::AtLeast(n)) => (n, None, format!("{{{n},}}")),
            RepetitionKind::Range(RepetitionRange::Bounded(n, m)) => (n, Some(m), format!("{{{n},{m}}}")),
        };
        // RE2 reads `{ 2}` and `{02}` as literals, and Java reads the `+` of `a{2}+` as part of the first operator.
        let is_stacked = matches!(*repetition.ast, Ast::Repetition(_));
        (operator.starts_with(&spelling) && !is_stacked).then_some((min, max))
    }
}

/// The character, if it is the same one for every engine.
fn agreed(literal: &Literal) -> Option<char> {
    match literal.kind {
        // Java matches it to any bytes that are not UTF-8.
        _ if literal.c == char::REPLACEMENT_CHARACTER => None,
        // In Java, `\v` is a class.
        LiteralKind::Special(SpecialLiteralKind::VerticalTab) => None,
        // It is a byte if the engine matches bytes.
        LiteralKind::HexFixed(HexLiteralKind::X) | LiteralKind::HexBrace(HexLiteralKind::X)
            if matches!(literal.c, '\u{80}'..='\u{ff}') =>
        {
            None
        }
        _ => Some(literal.c),
    }
}

fn read_class(class: &ClassBracketed) -> Result<Shape> {
    let disputed = || {
        error!(Unsupported, "engines differ on [, &&, -- and ~~ inside a class of a regular expression; escape them")
    };
    let items = match &class.kind {
        ClassSet::BinaryOp(_) => return Err(disputed()),
        ClassSet::Item(ClassSetItem::Union(union)) => &union.items[..],
        ClassSet::Item(item) => std::slice::from_ref(item),
    };
    let (mut members, mut is_listed) = (Vec::new(), !class.negated);
    for item in items {
        let ends = match item {
            ClassSetItem::Bracketed(_) => return Err(disputed()),
            ClassSetItem::Literal(literal) => [literal, literal],
            ClassSetItem::Range(range) => [&range.start, &range.end],
            _ => {
                is_listed = false;
                continue;
            }
        };
        let has_bare = |c| ends.iter().any(|end| end.kind == LiteralKind::Verbatim && end.c == c);
        if has_bare('[') {
            return Err(disputed());
        }
        // Next to `-` or a leading `]`, engines differ on where a range starts.
        match ends.map(agreed) {
            [Some(first), Some(last)] if !has_bare('-') && !has_bare(']') => {
                members.extend((first..=last).take(MAX_CLASS + 1));
            }
            _ => is_listed = false,
        }
    }
    let is_listed = is_listed && members.len() <= MAX_CLASS && !members.contains(&char::REPLACEMENT_CHARACTER);
    Ok(if is_listed { Shape::one_of(&members) } else { Shape::anything() })
}

#[cfg(test)]
mod tests;
